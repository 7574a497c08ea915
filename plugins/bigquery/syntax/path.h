/* The dotted paths that name tables, routines, models and datasets. */
#ifndef BIGQUERY_SYNTAX_PATH_H
#define BIGQUERY_SYNTAX_PATH_H

#include "syntax/cursor.h"

/* Takes a path, however it is quoted: d.t, `p.d`.t, my-project-1.d.2024_t, d.events_*.
 * The range is empty if none starts here. */
s2x_token_range take_path(cursor *at);

/* Takes one segment of a path, and the dot after it. A quoted segment may hold dots. */
s2x_token_range take_segment(cursor *path);

/* The decoded text of a segment. */
s2x_text segment_name(const cursor *at, s2x_token_range segment);

typedef struct path_name {
    s2x_name name;
    uint16_t flags; /* of a mention */
    bool too_long;  /* it has more parts than a project, a dataset and a table */
} path_name;

/* What a path names. The texts last for the run. */
path_name path_decode(const cursor *at, s2x_token_range path, uint32_t object_kind);

/* Adds a mention of what a path names. */
s2x_mention *path_add_mention(const cursor *at, s2x_statement *statement, s2x_token_range path,
                              uint32_t role, uint32_t object_kind);

#endif
