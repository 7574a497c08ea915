/* Where an action's file goes. Paths here have no extension. */
#ifndef DATAFORM_GRAPH_PATHS_H
#define DATAFORM_GRAPH_PATHS_H

#include <sql2sqlx/kit.h>

#define EXTENSION ".sqlx"

typedef struct naming {
    bool mirror; /* the input's folders are kept */
    bool plain;  /* the option `plain-file-names` */
} naming;

/* The folder of an action's file, with its slash. */
void append_action_folder(s2x_buffer *out, const s2x_action *action, naming style);

/* What an action is called, before that is cleaned and made unique: `orders` for the owner of that
 * table, `orders_insert` for an INSERT into it, and otherwise the name of its SQL file. Scratch. */
s2x_text describe_action(s2x_walk *walk, const s2x_action *action, naming style);

/* Gives every action its plain path. Where two would have the same, a folder tells them apart. */
void place_plainly(s2x_context *context, naming style);

#endif
