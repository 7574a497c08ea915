/* The files of the input as bigquery.procedures sees them: definitions and calls among tokens. */
#ifndef BIGQUERY_PROCEDURES_INLINER_H
#define BIGQUERY_PROCEDURES_INLINER_H

#include "syntax/cursor.h"

typedef struct saved_file saved_file;

typedef struct plain_procedure {
    saved_file *file;
    s2x_text path;                  /* without backticks */
    s2x_span header;                /* from CREATE up to BEGIN */
    s2x_span body;                  /* between BEGIN and END */
    uint32_t end;                   /* of the definition, with its `;` */
    uint32_t uses;                  /* how often its name stands in the input */
    bool has_state;                 /* variables or temporary objects, which end with the call */
    saved_file *caller;             /* NULL unless it has one call, which its body could replace */
    struct plain_procedure *holder; /* whose body has the call, or NULL */
    bool is_inlined;
} plain_procedure;

typedef struct plain_call {
    s2x_text path;
    s2x_text leaf;
    s2x_span span;
    plain_procedure *holder;
} plain_call;

struct saved_file {
    s2x_sql_task *task;
    s2x_text text;
    const s2x_document *document;
    S2X_ARRAY(plain_procedure *) procedures;
    S2X_ARRAY(plain_call) calls;
    uint32_t statement_count; /* outside procedures, and without their definitions */
    s2x_span begin;           /* of a block that holds the whole file; or empty */
    s2x_span end;
    bool has_state;
    bool is_plain;   /* it can be rewritten, and all of it is understood */
    bool is_changed; /* it defines or calls a procedure that is inlined */
};

typedef struct call_inliner {
    s2x_context *context;
    s2x_map by_leaf; /* the procedures, by the last word of their names */
    s2x_buffer text; /* of the file that is being rewritten */
    S2X_ARRAY(s2x_origin) origins;
} call_inliner;

/* reading.c: fills in a file that has only its `task`. */
void inliner_read(call_inliner *inliner, saved_file *file);

/* rewriting.c: gives the file's task its new text, or withdraws it if nothing is left. */
void inliner_rewrite(call_inliner *inliner, saved_file *file);

#endif
