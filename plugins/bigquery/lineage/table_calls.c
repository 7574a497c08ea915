/* What table functions give: those that the input defines, and APPENDS and CHANGES. */
#include "lineage/analysis.h"

static const char argument_reason[] = "it is an argument of a table function";

/* One call, while its arguments are traced. */
typedef struct table_call {
    const routine_summary *called; /* or NULL */
    bool reads_history;            /* APPENDS or CHANGES */
    relation result;
    shape *columns; /* of the result, once a table argument has flowed into them */
    origin *others; /* the arguments of which nothing more is known */
} table_call;

static relation trace_table_argument(analysis *state, const scope *names,
                                     const s2x_node *argument) {
    if (argument->kind == S2X_NODE_TABLE_CALL) {
        return trace_table_call(state, names, argument->children, NULL);
    }
    if (argument->kind == S2X_NODE_OBJECT) {
        return trace_path(state, names, argument->children);
    }
    const s2x_node *subquery = s2x_node_sole_operand(argument);
    if (subquery && subquery->kind == S2X_NODE_SUBQUERY) {
        return trace_query(state, names, subquery->children);
    }
    return (relation){trace_argument(state, names, argument, state->work.constant),
                      state->work.constant, false};
}

/* The columns of the table, and then those that say how each row changed. */
static relation with_change_columns(analysis *state, relation table, bool has_updates) {
    static const char *const names[] = {"_CHANGE_TYPE", "_CHANGE_TIMESTAMP",
                                        "_CHANGE_IS_FOR_UPDATE"};
    shape *columns = shape_new(&state->work);
    shape_add_all(&state->work, columns, columns_of(state, table));
    for (size_t index = 0; index < S2X_COUNT(names) - !has_updates; index++) {
        shape_add_named(&state->work, columns, s2x_text_from(names[index]), state->work.constant);
    }
    return relation_of(state, columns, table.filters);
}

/* Feeds a table argument into the columns of the result that the function fills from that
 * parameter. */
static void pass_table(analysis *state, table_call *call, const routine_parameter *parameter,
                       relation given) {
    origin_store *work = &state->work;
    if (!call->columns) {
        call->columns = shape_carry(work, columns_of(state, call->result));
        call->result.row = origin_struct(work, call->columns);
    }
    for (const sink *fed = parameter->sinks; fed && budget_spend(work, 1); fed = fed->next) {
        origin *value = feed_sink(state, fed, given);
        const shape_field *column = shape_find(work, call->columns, fed->column);
        if (!column && fed->kind != S2X_FLOW_FILTER && call->columns->rests.count) {
            column = &call->columns->fields.items[call->columns->rests.items[0]];
        }
        origin_add(work, column ? column->value : call->result.filters, value,
                   column ? S2X_FLOW_DIRECT : S2X_FLOW_FILTER);
    }
}

/* The parameter that takes an argument, by its position or by `name =>`; or NULL. */
static const routine_parameter *find_parameter(const analysis *state, const routine_summary *called,
                                               const s2x_node *argument, uint32_t position) {
    uint32_t before = argument ? argument->tokens.first - 1 : 0;
    before -= argument && state->at.tokens[before].code == KEYWORD_TABLE;
    bool named = argument && state->at.tokens[before].code == SYMBOL_NAMED;
    for (uint32_t index = 0; called && index < called->parameter_count; index++) {
        if (named ? s2x_text_equal_folded(called->parameters[index].name,
                                          cursor_name(&state->at, before - 1))
                  : index == position) {
            return &called->parameters[index];
        }
    }
    return NULL;
}

/* `argument` is NULL for the input of `|> CALL`. */
static void take_argument(analysis *state, const scope *names, table_call *call,
                          const s2x_node *argument, uint32_t position, const relation *piped) {
    origin_store *work = &state->work;
    const routine_parameter *parameter = find_parameter(state, call->called, argument, position);
    bool is_history = call->reads_history && !position;
    if (!is_history && !(parameter && parameter->is_table)) {
        origin *value =
            argument ? trace_argument(state, names, argument, work->constant) : piped->row;
        origin_add(work, call->others, value, S2X_FLOW_DIRECT);
        return;
    }
    relation given = argument ? trace_table_argument(state, names, argument) : *piped;
    if (is_history) {
        call->result.row = given.row;
        origin_add(work, call->result.filters, given.filters, S2X_FLOW_FILTER);
    } else {
        pass_table(state, call, parameter, given);
    }
}

relation trace_table_call(analysis *state, const scope *names, const s2x_node *node,
                          const relation *piped) {
    origin_store *work = &state->work;
    s2x_text name = cursor_text(&state->at, node->children->tokens);
    const object_use *routine = find_use(state, node->children);
    bool defined = routine && routine->before;
    table_call call = {
        .called = defined ? known_version(state->plan, routine->before)->routine : NULL,
        .reads_history = !defined && (s2x_text_is(name, "APPENDS") || s2x_text_is(name, "CHANGES")),
        .result = {defined ? row_of_use(state, routine) : NULL, origin_new(work, ORIGIN_COMPUTED),
                   false},
        .others = origin_new(work, ORIGIN_COMPUTED)};
    uint32_t position = 0;
    if (piped) {
        take_argument(state, names, &call, NULL, position++, piped);
    }
    for (const s2x_node *part = node->children->next; part; part = part->next) {
        if (part->kind != S2X_NODE_CLAUSE && part->kind != S2X_NODE_WINDOW &&
            part->kind != S2X_NODE_TYPE) {
            take_argument(state, names, &call, part, position++, NULL);
        }
    }
    if (defined) {
        origin_add_doubt(work, call.result.filters, call.others, argument_reason);
        return call.result;
    }
    if (call.result.row) {
        origin_add(work, call.result.filters, call.others, S2X_FLOW_FILTER);
        return with_change_columns(state, call.result, s2x_text_is(name, "CHANGES"));
    }
    call.result.row =
        origin_wrap(work, ORIGIN_COMPUTED,
                    origin_unknown(work, name, "the table function is not defined here"));
    origin_add_doubt(work, call.result.row, call.others, argument_reason);
    return call.result;
}
