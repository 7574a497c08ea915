/* Partitioning, keys, defaults and options, as DDL declares and changes them. A list of properties
 * is shared by the versions of a table, so a change makes a new list. */
#include "catalog/fields.h"
#include "syntax/literal.h"

/* Real tables have a few dozen at most. Past this, what is said later is not recorded. */
enum { PROPERTY_LIMIT = 64 };

typedef S2X_ARRAY(s2x_property) property_array;

typedef struct property_editor {
    const ddl_reader *reader;
    property_array list;
    s2x_text *description;
} property_editor;

static property_editor begin_edit(const ddl_reader *reader, const s2x_property *list,
                                  s2x_text *description) {
    property_editor editor = {.reader = reader, .description = description};
    for (; list; list = list->next) {
        S2X_PUSH(reader->at->context, editor.list) = *list;
    }
    return editor;
}

static const s2x_property *end_edit(const property_editor *editor) {
    uint32_t count = editor->list.count;
    if (!count) {
        return NULL;
    }
    s2x_property *kept =
        s2x_keep_bytes(editor->reader->at->context, editor->list.items, count * sizeof *kept);
    for (uint32_t index = 0; index < count; index++) {
        kept[index].next = index + 1 < count ? &kept[index + 1] : NULL;
    }
    return kept;
}

static void forget(property_editor *editor, uint32_t key, s2x_text name) {
    uint32_t kept = 0;
    for (uint32_t index = 0; index < editor->list.count; index++) {
        s2x_property next = editor->list.items[index];
        if (next.key != key || !s2x_text_equal_folded(next.name, name)) {
            editor->list.items[kept++] = next;
        }
    }
    editor->list.count = kept;
}

static void add(property_editor *editor, uint32_t key, s2x_text name, s2x_token_range value) {
    const cursor *at = editor->reader->at;
    if (editor->list.count < PROPERTY_LIMIT) {
        S2X_PUSH(at->context, editor->list) = (s2x_property){.source = editor->reader->statement,
                                                             .name = name,
                                                             .value = cursor_text(at, value),
                                                             .span = cursor_span(at, value),
                                                             .key = key};
    }
}

/* Empty unless the value is one string. */
static s2x_text decode_text(const cursor *at, s2x_token_range value) {
    s2x_text text;
    bool plain = value.end == value.first + 1 && at->tokens[value.first].kind == S2X_TOKEN_STRING &&
                 literal_string(at->context, cursor_text(at, value), &text);
    return plain ? text : (s2x_text){0};
}

/* An option that is set to NULL is taken away. */
static void apply_options(property_editor *editor, const s2x_node *options) {
    const cursor *at = editor->reader->at;
    for (const s2x_node *option = options->children; option; option = option->next) {
        s2x_text name = cursor_name(at, option->tokens.first);
        s2x_token_range value = option->last_child->tokens;
        forget(editor, S2X_PROPERTY_OPTION, name);
        if (!s2x_text_is(cursor_text(at, value), "NULL")) {
            add(editor, S2X_PROPERTY_OPTION, name, value);
        }
        if (s2x_text_is(name, "description")) {
            *editor->description = decode_text(at, value);
        }
    }
}

/* One property for each child of `values`. */
static void replace(property_editor *editor, uint32_t key, const s2x_node *property,
                    const s2x_node *values) {
    forget(editor, key, (s2x_text){0});
    if (property->flags & S2X_NODE_REMOVED) {
        return;
    }
    if (!values) { /* PRIMARY KEY on a column */
        add(editor, key, (s2x_text){0},
            (s2x_token_range){property->tokens.first, property->tokens.first});
    }
    for (const s2x_node *value = values ? values->children : NULL; value; value = value->next) {
        add(editor, key, (s2x_text){0}, value->tokens);
    }
}

static void apply(property_editor *editor, const s2x_node *property) {
    switch (property->keyword) {
    case KEYWORD_OPTIONS:
        apply_options(editor, property);
        break;
    case KEYWORD_PARTITION:
        replace(editor, S2X_PROPERTY_PARTITION_BY, property, property);
        break;
    case KEYWORD_CLUSTER:
        replace(editor, S2X_PROPERTY_CLUSTER_BY, property, property);
        break;
    case KEYWORD_DEFAULT:
        replace(editor, S2X_PROPERTY_DEFAULT, property, property);
        break;
    case KEYWORD_COLLATE:
        replace(editor, S2X_PROPERTY_COLLATION, property, property);
        break;
    case KEYWORD_PRIMARY:
        replace(editor, S2X_PROPERTY_PRIMARY_KEY, property, property->children);
        break;
    case KEYWORD_REFERENCES:
        add(editor, S2X_PROPERTY_FOREIGN_KEY, (s2x_text){0}, property->tokens);
        break;
    case KEYWORD_CONNECTION:
        add(editor, S2X_PROPERTY_CONNECTION, (s2x_text){0}, property->tokens);
        break;
    case CODE_NONE:
        add(editor, S2X_PROPERTY_OTHER, (s2x_text){0}, property->tokens);
        break;
    default: /* it says where the columns or the rows come from */
        break;
    }
}

void field_apply_properties(const ddl_reader *reader, s2x_field *column, const s2x_node *property) {
    property_editor editor = begin_edit(reader, column->properties, &column->description);
    for (; property; property = property->next) {
        if (property->keyword == KEYWORD_NULL) {
            column->flags &= ~(uint32_t)S2X_FIELD_NOT_NULL;
            column->flags |= property->flags & S2X_NODE_REMOVED ? 0 : S2X_FIELD_NOT_NULL;
        } else {
            apply(&editor, property);
        }
    }
    column->properties = end_edit(&editor);
}

static void apply_children(property_editor *editor, const s2x_node *parent) {
    for (const s2x_node *part = parent->children; part; part = part->next) {
        if (part->kind == S2X_NODE_PROPERTY) {
            apply(editor, part);
        } else if (part->kind == S2X_NODE_COLUMNS) {
            apply_children(editor, part);
        }
    }
}

void table_apply_properties(const ddl_reader *reader, s2x_table *table, const s2x_node *parent) {
    property_editor editor = begin_edit(reader, table->properties, &table->description);
    apply_children(&editor, parent);
    table->properties = end_edit(&editor);
}
