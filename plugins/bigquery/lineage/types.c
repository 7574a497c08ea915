/* The types of expressions, where they are plain. The catalogue asks for them, and lineage doesn't.
 * A wrong type could make a conversion change a table, so any doubt means no type. */
#include "catalog/builtins.h"
#include "catalog/catalog.h"
#include "lineage/analysis.h"

const s2x_field *type_of_node(analysis *state, const s2x_node *type) {
    s2x_field *made = S2X_NEW(state->work.context, s2x_field, 1);
    field_set_type(&state->reader, made, type);
    return made;
}

const s2x_field *type_of_call(analysis *state, s2x_text name, const s2x_node *call,
                              const origin *first_argument) {
    const s2x_node *cast = s2x_node_child(call, S2X_NODE_TYPE);
    if (cast) {
        return s2x_text_is_one_of(name, S2X_WORDS("CAST", "SAFE_CAST")) ? type_of_node(state, cast)
                                                                        : NULL;
    }
    return builtin_result_type(name, first_argument ? first_argument->typed : NULL);
}

/* ["-"] number  |  [type] string  |  TRUE  |  FALSE  |  CURRENT_DATE and its kin */
static const s2x_field *type_of_constant(cursor at) {
    bool negative = take(&at, '-');
    uint32_t size = at.end - at.index;
    const s2x_field *literal = size == 1 ? builtin_literal_type(&at) : NULL;
    if (literal) {
        return literal;
    }
    bool named = size == 1 || (size == 2 && peek_kind_at(&at, 1) == S2X_TOKEN_STRING);
    return named && !negative ? builtin_result_type(cursor_token_text(&at, at.index), NULL) : NULL;
}

origin *origin_with_type(analysis *state, origin *value, const s2x_field *type) {
    if (!state->facts || value->typed == type) {
        return value;
    }
    origin *retyped = origin_wrap(&state->work, ORIGIN_CARRIED, value);
    retyped->typed = type;
    return retyped;
}

origin *trace_constant(analysis *state, const s2x_node *constant) {
    const s2x_field *type =
        state->facts ? type_of_constant(cursor_within(&state->at, constant->tokens)) : NULL;
    return origin_with_type(state, state->work.constant, type);
}

void note_column(analysis *state, const s2x_node *column, const origin *value) {
    if (state->facts && value->typed) {
        s2x_context *context = state->work.context;
        const uint32_t *offset =
            s2x_keep_bytes(context, &state->at.tokens[column->tokens.first].start, sizeof *offset);
        *s2x_map_slot(context, &state->facts->columns, S2X_KEY(*offset)) = (void *)value->typed;
    }
}

void note_query(analysis *state, const shape *columns) {
    if (state->facts && columns) {
        table_set_columns(&state->facts->query, fields_of_shape(&state->work, columns));
        state->facts->query.source = state->statement;
    }
}
