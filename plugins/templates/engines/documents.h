/* The files that one template includes or imports. Only the input and `template-path` are read. */
#ifndef TEMPLATES_DOCUMENTS_H
#define TEMPLATES_DOCUMENTS_H

#include "options.h"

/* A folder that templates may read. */
typedef struct search_root {
    const char *folder; /* to open it by */
    const char *real;   /* without links; NULL if there is no such folder */
    const char *label;  /* what messages put before the paths in it: "", or ends in a slash */
} search_root;

/* What the options say. It lasts for the run. */
typedef struct template_library {
    search_root *roots;
    uint32_t root_count;
    const s2x_value *imports;
} template_library;

typedef struct template_document {
    const s2x_document *document; /* NULL for the file itself */
    const search_root *root;
    const char *path; /* in its root */
    s2x_text text;
} template_document;

/* Scratch. The first is the file itself. */
typedef struct document_set {
    s2x_context *context;
    const template_library *library;
    search_root input;
    S2X_ARRAY(template_document) all;
    s2x_map by_label;
    const char *problem; /* why a file that exists could not be used */
} document_set;

enum { NO_DOCUMENT = -1 };

s2x_status library_load(s2x_context *context, template_library *library);

/* `documents` must not move afterwards. */
void documents_start(s2x_context *context, const template_library *library,
                     document_set *documents);

/* The number of the document that `name` means in document `from`, or NO_DOCUMENT. */
int documents_find(document_set *documents, uint32_t from, const char *name);

/* The same for an item of `template-imports`, which may also be beside its pipeline file. */
int documents_find_import(document_set *documents, const s2x_value *item);

#endif
