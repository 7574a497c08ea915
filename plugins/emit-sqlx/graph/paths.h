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

/* Gives every action its plain path. Where two would have the same, a folder tells them apart. */
void place_plainly(s2x_context *context, naming style);

#endif
