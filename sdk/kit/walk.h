/* What the walks of pieces.h share. */
#ifndef SQL2SQLX_KIT_WALK_H
#define SQL2SQLX_KIT_WALK_H

#include <sql2sqlx/kit/pieces.h>
#include <sql2sqlx/kit/records.h>

/* A stretch of a text that holds variables. */
typedef struct s2x_excerpt {
    s2x_phrase phrase;
    s2x_span span;
    bool in_file; /* the phrase is a file's whole text, so the span is a place in that file */
} s2x_excerpt;

void s2x_walk_start(s2x_walk *walk);

/* The result is valid until the next piece is added. */
s2x_piece *s2x_walk_add(s2x_walk *walk, uint32_t kind, s2x_text text, s2x_span source);

void s2x_walk_add_excerpt(s2x_walk *walk, s2x_excerpt excerpt);

s2x_phrase s2x_phrase_of_file(const s2x_file *file);

/* The phrase if there is one, and otherwise the text, with its variables if it lies in the file. */
s2x_excerpt s2x_excerpt_of(const s2x_file *file, s2x_text text, const s2x_phrase *phrase);

#endif
