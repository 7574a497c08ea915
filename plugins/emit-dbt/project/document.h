/* A YAML file that is built as a tree. dbt renders the values in such files as Jinja. */
#ifndef DBT_PROJECT_DOCUMENT_H
#define DBT_PROJECT_DOCUMENT_H

#include <sql2sqlx/kit.h>
#include <yaml.h>

/* A node is known by its number. The root, a map, is ROOT. */
enum { ROOT = 1 };

typedef struct yaml_file {
    yaml_document_t document;
    bool failed;
} yaml_file;

void yaml_file_start(yaml_file *file);

/* Each adds a node to a map under `key`, or with a NULL key to a list, and returns the node. */
int add_map(yaml_file *file, int parent, const char *key);
int add_list(yaml_file *file, int parent, const char *key);
int add_text(yaml_file *file, int parent, const char *key, s2x_text text);

/* Without quotes, so that YAML reads `true` or `2` as such. */
int add_word(yaml_file *file, int parent, const char *key, const char *word);

/* Writes the file as an output with these flags, and releases it. */
s2x_status yaml_file_finish(s2x_context *context, yaml_file *file, const char *path,
                            uint32_t flags);

#endif
