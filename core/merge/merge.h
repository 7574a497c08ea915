/* The three-way merge of lines. It is a module of its own, merge.so, which is loaded only when a
 * file needs merging: libgit2 and what it links would otherwise slow the start of every run. */
#ifndef CORE_MERGE_MERGE_H
#define CORE_MERGE_MERGE_H

#include <sql2sqlx/base.h>

/* Three versions of one file. */
typedef struct file_versions {
    s2x_text base;   /* what was generated last time; no data if that is not known */
    s2x_text edited; /* what people made of that */
    s2x_text fresh;  /* what is generated now */
} file_versions;

typedef enum { MERGE_CLEAN, MERGE_CONFLICT, MERGE_OUT_OF_MEMORY } merge_outcome;

/* After a clean merge, `merged` is `size` bytes from malloc. */
typedef merge_outcome merge_function(const file_versions *versions, char **merged, size_t *size);

/* The one symbol that the module exports. */
S2X_EXPORT extern merge_function *const sql2sqlx_merge;

#endif
