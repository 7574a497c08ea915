/* A YAML file that is built as a tree, and then written by libyaml. A plugin that calls any of this
 * must link libyaml. Since 1.1. */
#ifndef SQL2SQLX_KIT_YAML_H
#define SQL2SQLX_KIT_YAML_H

#include "../host.h"

typedef struct s2x_yaml s2x_yaml;

/* A node is known by its number. The root is a map. */
enum { S2X_YAML_ROOT = 1 };

/* It holds memory until s2x_yaml_finish or s2x_yaml_write releases it. */
s2x_yaml *s2x_yaml_start(s2x_context *context);

/* Each adds a node to a map under `key`, or with a NULL key to a list, and returns the node. */
int s2x_yaml_add_map(s2x_yaml *file, int parent, const char *key);
int s2x_yaml_add_list(s2x_yaml *file, int parent, const char *key);
int s2x_yaml_add_text(s2x_yaml *file, int parent, const char *key, s2x_text text);

/* Without quotes, so that YAML reads `true` or `2` as such. */
int s2x_yaml_add_word(s2x_yaml *file, int parent, const char *key, const char *word);

/* The file's text, which is scratch. It is empty if a key or a value was not UTF-8. */
s2x_text s2x_yaml_finish(s2x_yaml *file);

/* Finishes the file, and writes it as an output with these flags. */
s2x_status s2x_yaml_write(s2x_yaml *file, const char *path, uint32_t flags);

#endif
