/* The statements that give values to script variables. */
#include "lineage/analysis.h"

static void assign(analysis *state, const s2x_node *name, origin *value) {
    if (state->tree->detail == S2X_STATEMENT_SET) {
        script_set(&state->script, name_of(state, name), value);
    } else {
        script_declare(&state->script, name_of(state, name), value);
    }
}

/* EXECUTE IMMEDIATE ... INTO name {"," name} */
static void assign_after_into(analysis *state, origin *value) {
    cursor at = cursor_within(&state->at, state->tree->tokens);
    while (!at_end(&at) && !take(&at, KEYWORD_INTO)) {
        skip_balanced(&at);
    }
    for (bool more = true; more && at_name(&at); more = take(&at, ',')) {
        script_set(&state->script, cursor_name(&at, at.index), value);
        advance(&at, 1);
    }
}

void assign_variables(analysis *state, origin *value) {
    if (state->tree->detail == S2X_STATEMENT_EXECUTE) {
        assign_after_into(state, value);
    }
    for (const s2x_node *name = s2x_node_child(state->tree, S2X_NODE_NAME);
         name && name->kind == S2X_NODE_NAME; name = name->next) {
        assign(state, name, value);
    }
}

/* The variable of a FOR is a row of its query. */
static origin *trace_value(analysis *state, const s2x_node *expression) {
    const s2x_node *operand = s2x_node_sole_operand(expression);
    if (state->tree->detail == S2X_STATEMENT_CONDITION && operand &&
        operand->kind == S2X_NODE_SUBQUERY) {
        return trace_query(state, NULL, operand->children).row;
    }
    return trace_expression(state, NULL, expression);
}

/* `SET (a, b) = (...)` takes a struct apart. */
void analyse_variables(analysis *state) {
    const s2x_node *expression = s2x_node_child(state->tree, S2X_NODE_EXPRESSION);
    const s2x_node *name = s2x_node_child(state->tree, S2X_NODE_NAME);
    origin *value = expression ? trace_value(state, expression) : state->work.constant;
    bool several =
        state->tree->detail == S2X_STATEMENT_SET && name->next && name->next->kind == S2X_NODE_NAME;
    const shape *parts = several ? origin_fields(&state->work, value) : NULL;
    for (uint32_t index = 0; name && name->kind == S2X_NODE_NAME; name = name->next, index++) {
        bool placed = parts && !parts->rests.count && index < parts->fields.count;
        assign(state, name, placed ? parts->fields.items[index].value : value);
    }
}

void analyse_execute(analysis *state) {
    assign_after_into(state, origin_unknown(&state->work, s2x_text_from("EXECUTE IMMEDIATE"),
                                            "the value comes from dynamic SQL"));
    state->script.unseen_writes++;
}
