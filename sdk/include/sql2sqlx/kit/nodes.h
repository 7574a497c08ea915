/* Reading the trees of tree.h and the tables of catalog.h. */
#ifndef SQL2SQLX_KIT_NODES_H
#define SQL2SQLX_KIT_NODES_H

#include "../catalog.h"
#include "text.h"

/* The first child of a kind, or NULL. */
static inline const s2x_node *s2x_node_child(const s2x_node *parent, uint32_t kind) {
    const s2x_node *child = parent->children;
    while (child && child->kind != kind) {
        child = child->next;
    }
    return child;
}

/* The operand that is all of an expression, or NULL. */
static inline const s2x_node *s2x_node_sole_operand(const s2x_node *expression) {
    const s2x_node *operand = expression->children;
    bool whole = operand && operand->tokens.first == expression->tokens.first &&
                 operand->tokens.end == expression->tokens.end;
    return whole ? operand : NULL;
}

/* Whether the keyword of a node is `word`, which is in capitals: "WHERE". */
static inline bool s2x_node_is(const s2x_tree *tree, const s2x_node *node, const char *word) {
    return tree->keywords[node->keyword] && strcmp(tree->keywords[node->keyword], word) == 0;
}

/* Where a node is in the text of its file. */
static inline s2x_span s2x_node_span(const s2x_tree *tree, const s2x_node *node) {
    uint32_t start = tree->tokens[node->tokens.first].start;
    bool empty = node->tokens.first >= node->tokens.end;
    s2x_span span = {start, empty ? start : tree->tokens[node->tokens.end - 1].end};
    span.end -= node->kind == S2X_NODE_TYPE && (node->flags & S2X_NODE_ENDS_IN_TOKEN);
    return span;
}

static inline s2x_text s2x_node_text(const s2x_tree *tree, const s2x_node *node) {
    return s2x_text_slice(tree->file->text, s2x_node_span(tree, node));
}

/* The column or field that is called `name`, in any case, or NULL. It looks at each in turn. */
static inline const s2x_field *s2x_find_field(s2x_field_list fields, s2x_text name) {
    for (uint32_t index = 0; index < fields.count && name.size; index++) {
        if (s2x_text_equal_folded(fields.items[index]->name, name)) {
            return fields.items[index];
        }
    }
    return NULL;
}

/* The first property with `key` in a list, or NULL. */
static inline const s2x_property *s2x_find_property(const s2x_property *properties, uint32_t key) {
    while (properties && properties->key != key) {
        properties = properties->next;
    }
    return properties;
}

#endif
