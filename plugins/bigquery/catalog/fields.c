/* Columns and their types, as DDL declares them. */
#include "catalog/fields.h"

const s2x_field unknown_columns = {.base_type = "", .flags = S2X_FIELD_REST};

/* Each declared field is stored twice: as declared, and without the constraints that a query drops.
 * Views share the second, so thousands of `SELECT *` of a wide table stay small. */
typedef struct declared_field {
    s2x_field declared;
    s2x_field selected;
} declared_field;

typedef S2X_ARRAY(const s2x_field *) field_array;

static s2x_field_list field_list_keep(s2x_context *context, const field_array *fields) {
    if (!fields->count) {
        return (s2x_field_list){0};
    }
    size_t size = fields->count * sizeof(const s2x_field *);
    return (s2x_field_list){s2x_keep_bytes(context, fields->items, size), fields->count};
}

void table_set_columns(s2x_table *table, s2x_field_list columns) {
    bool complete = columns.count > 0;
    for (uint32_t index = 0; complete && index < columns.count; index++) {
        complete = !field_stands_for_rest(columns.items[index]);
    }
    table->columns = columns;
    table->flags &= ~(uint32_t)S2X_TABLE_COMPLETE;
    table->flags |= complete ? S2X_TABLE_COMPLETE : 0;
}

const s2x_field *field_declare(s2x_context *context, s2x_field declared) {
    declared_field *pair = S2X_NEW(context, declared_field, 1);
    pair->declared = pair->selected = declared;
    pair->declared.flags |= S2X_FIELD_DECLARED;
    pair->selected.flags &= S2X_FIELD_SCALAR;
    pair->selected.description = (s2x_text){0};
    pair->selected.properties = NULL;
    return &pair->declared;
}

const s2x_field *field_selected(const s2x_field *column) {
    return column->flags & S2X_FIELD_DECLARED ? &((const declared_field *)column)->selected
                                              : column;
}

/* The usual name of a type, as INT64 is of INTEGER; "" for a word that names none. */
static const char *base_type_of(s2x_text word) {
    static const char *const usual[] = {"STRING",    "INT64",    "FLOAT64", "BOOL",    "DATE",
                                        "TIMESTAMP", "DATETIME", "TIME",    "NUMERIC", "BIGNUMERIC",
                                        "BYTES",     "ARRAY",    "STRUCT",  "JSON",    "GEOGRAPHY",
                                        "INTERVAL",  "RANGE"};
    static const char *const aliases[][2] = {
        {"BOOLEAN", "BOOL"},   {"INT", "INT64"},       {"INTEGER", "INT64"},
        {"SMALLINT", "INT64"}, {"BIGINT", "INT64"},    {"TINYINT", "INT64"},
        {"BYTEINT", "INT64"},  {"DECIMAL", "NUMERIC"}, {"BIGDECIMAL", "BIGNUMERIC"}};
    for (size_t index = 0; index < S2X_COUNT(usual); index++) {
        if (s2x_text_is(word, usual[index])) {
            return usual[index];
        }
    }
    for (size_t index = 0; index < S2X_COUNT(aliases); index++) {
        if (s2x_text_is(word, aliases[index][0])) {
            return aliases[index][1];
        }
    }
    return "";
}

static void add_definitions(const ddl_reader *reader, field_array *fields, const s2x_node *list) {
    for (const s2x_node *part = list->children; part; part = part->next) {
        if (part->kind == S2X_NODE_DEFINITION) {
            const s2x_field *added = field_of_definition(reader, part);
            S2X_PUSH(reader->at->context, *fields) = added;
        }
    }
}

void field_set_type(const ddl_reader *reader, s2x_field *column, const s2x_node *type) {
    column->type = cursor_text(reader->at, type->tokens);
    column->type.size -= type->flags & S2X_NODE_ENDS_IN_TOKEN;
    column->base_type = base_type_of(cursor_token_text(reader->at, type->tokens.first));
    column->source = reader->statement;
    column->element = NULL;
    column->fields = (s2x_field_list){0};
    column->flags &= ~(uint32_t)S2X_FIELD_SCALAR;
    if (type->keyword == KEYWORD_STRUCT || type->keyword == KEYWORD_TABLE) {
        field_array fields = {0};
        add_definitions(reader, &fields, type);
        column->fields = field_list_keep(reader->at->context, &fields);
    } else if (type->keyword == KEYWORD_ARRAY && type->children) {
        column->element = field_of_definition(reader, type->children);
        column->fields = column->element->fields;
        column->flags |= column->element->flags & S2X_FIELD_SCALAR;
    } else if (type->keyword != KEYWORD_ARRAY) {
        column->flags |= S2X_FIELD_SCALAR;
    }
}

const s2x_field *field_of_definition(const ddl_reader *reader, const s2x_node *definition) {
    s2x_field column = {.base_type = "", .source = reader->statement};
    for (const s2x_node *part = definition->children; part; part = part->next) {
        if (part->kind == S2X_NODE_NAME) {
            column.name = cursor_name(reader->at, part->tokens.first);
        } else if (part->kind == S2X_NODE_TYPE) {
            field_set_type(reader, &column, part);
        } else {
            field_apply_properties(reader, &column, part);
            break;
        }
    }
    return field_declare(reader->at->context, column);
}

/* A table WITH PARTITION COLUMNS has two lists of columns. If it leaves either out, BigQuery takes
 * those columns from the files, and they are not known here. */
s2x_field_list fields_of_statement(const ddl_reader *reader, const s2x_node *statement) {
    const s2x_node *partitions = node_property(statement, KEYWORD_COLUMNS);
    const s2x_node *lists[] = {s2x_node_child(statement, S2X_NODE_COLUMNS),
                               partitions ? partitions->children : NULL};
    field_array columns = {0};
    for (size_t index = 0; index < (partitions ? 2U : 1U); index++) {
        if (lists[index]) {
            add_definitions(reader, &columns, lists[index]);
        } else if (partitions) {
            S2X_PUSH(reader->at->context, columns) = &unknown_columns;
        }
    }
    return field_list_keep(reader->at->context, &columns);
}

static bool are_alike(const s2x_field *one, const s2x_field *other) {
    return field_stands_for_rest(one) == field_stands_for_rest(other) &&
           s2x_text_equal_folded(one->name, other->name);
}

s2x_field_list fields_either(s2x_context *context, s2x_field_list one, s2x_field_list other) {
    uint32_t common = 0;
    while (common < one.count && common < other.count &&
           are_alike(one.items[common], other.items[common])) {
        common++;
    }
    bool ends_in_rest = common + 1 == one.count && field_stands_for_rest(one.items[common]);
    if (ends_in_rest || (common == one.count && common == other.count)) {
        return one;
    }
    const s2x_field **items = S2X_NEW(context, const s2x_field *, common + 1);
    for (uint32_t index = 0; index <= common; index++) {
        items[index] = index < common ? one.items[index] : &unknown_columns;
    }
    return (s2x_field_list){items, common + 1};
}
