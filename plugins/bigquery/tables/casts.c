/* Which values need a CAST, and how a select list of them is spelled.
 *
 * A statement that ran gave each column a value of its type, or one that BigQuery coerces to it.
 * For most types only a literal is ever coerced, so `name` in a STRING column is a STRING already.
 * The exceptions are numbers that widen, a DATE in a DATETIME, and the field names of a struct. */
#include "catalog/builtins.h"
#include "tables/tables.h"

enum { LONGEST_SELECT_LINE = 88 };

/* Moves to the one token that is left without parentheses and a sign, if there is just one. */
static bool find_lone_token(cursor *at) {
    while (take(at, '(') || take(at, '-') || take(at, '+')) {
    }
    cursor rest = *at;
    advance(&rest, 1);
    while (take(&rest, ')')) {
    }
    return at_end(&rest);
}

/* The type that a number, a string or NULL has on its own; NULL for any other expression. TRUE and
 * FALSE are left out, since nothing coerces them. */
static const char *find_literal_type(cursor at) {
    if (!find_lone_token(&at) || peek(&at) == KEYWORD_TRUE || peek(&at) == KEYWORD_FALSE) {
        return NULL;
    }
    if (peek(&at) == KEYWORD_NULL) {
        return "INT64";
    }
    const s2x_field *type = builtin_literal_type(&at);
    return type ? type->base_type : NULL;
}

bool value_is_literal(cursor at, const s2x_node *expression) {
    const s2x_node *operand = expression->children;
    bool is_constructor = operand && !operand->next &&
                          (operand->kind == S2X_NODE_ARRAY || operand->kind == S2X_NODE_STRUCT);
    return is_constructor || find_literal_type(cursor_within(&at, expression->tokens));
}

bool value_needs_cast(cursor at, const s2x_node *expression, const s2x_field *known,
                      const s2x_field *column) {
    static const char *const coerced[] = {"FLOAT64",  "NUMERIC", "BIGNUMERIC",
                                          "DATETIME", "STRUCT",  NULL};
    const char *wanted = schema_spell_type(at.context, column);
    const char *literal =
        expression ? find_literal_type(cursor_within(&at, expression->tokens)) : NULL;
    if (!*wanted || literal) {
        return *wanted && strcmp(literal, wanted) != 0;
    }
    if (known && strcmp(schema_spell_type(at.context, known), wanted) == 0) {
        return false;
    }
    return (expression && value_is_literal(at, expression)) || column->fields.count ||
           s2x_string_is_one_of(column->base_type, coerced);
}

s2x_text spell_column_name(s2x_context *context, s2x_text name) {
    const char *quote = name_is_plain(name) ? "" : "`";
    return s2x_text_from(s2x_format(context, "%s%.*s%s", quote, S2X_TEXT_ARGUMENTS(name), quote));
}

s2x_text spell_select_item(s2x_context *context, s2x_text value, bool cast,
                           const s2x_field *column) {
    s2x_text name = spell_column_name(context, column->name);
    const char *type = cast ? schema_spell_type(context, column) : "";
    if (*type) {
        return s2x_text_from(s2x_format(context, "CAST(%.*s AS %s) AS %s",
                                        S2X_TEXT_ARGUMENTS(value), type, name.data));
    }
    if (s2x_text_equal(value, name)) {
        return value;
    }
    return s2x_text_from(s2x_format(context, "%.*s AS %s", S2X_TEXT_ARGUMENTS(value), name.data));
}

s2x_text spell_null_item(s2x_context *context, const s2x_field *column) {
    return spell_select_item(context, s2x_text_from("NULL"), true, column);
}

const char *spell_select_list(s2x_context *context, const output_name_list *items) {
    size_t size = 0;
    for (uint32_t index = 0; index < items->count; index++) {
        size += items->items[index].size + 2;
    }
    s2x_buffer out = {.context = context};
    s2x_append(&out, "SELECT");
    for (uint32_t index = 0; index < items->count; index++) {
        s2x_append(&out, index ? "," : "");
        s2x_append(&out, size > LONGEST_SELECT_LINE ? "\n  " : " ");
        s2x_append_text(&out, items->items[index]);
    }
    s2x_append_byte(&out, '\n');
    return s2x_buffer_text(&out).data;
}
