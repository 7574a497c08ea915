/* What passes into and out of functions and procedures. */
#include "lineage/analysis.h"

static bool may_write_temporary(const s2x_statement *statement) {
    const s2x_mention *target = statement->target;
    return statement->kind == S2X_STATEMENT_CALL || statement->kind == S2X_STATEMENT_EXECUTE ||
           (target && target->kind == S2X_OBJECT_TABLE &&
            (!target->name.dataset.size || (target->flags & S2X_MENTION_TEMPORARY)));
}

static routine_summary *new_summary(analysis *state, const s2x_node *parameters) {
    const s2x_statement *head = state->statement;
    routine_summary *made = S2X_NEW(state->work.context, routine_summary, 1);
    for (const s2x_node *next = parameters; next; next = next->next) {
        made->parameter_count++;
    }
    made->parameters = S2X_NEW(state->work.context, routine_parameter, made->parameter_count + 1);
    const s2x_statement *inner = head->next;
    while (inner && inner->span.start < head->span.end && !may_write_temporary(inner) &&
           inner->kind != S2X_STATEMENT_CREATE_PROCEDURE) {
        inner = inner->next;
    }
    made->spares_temporaries = !inner || inner->span.start >= head->span.end;
    return made;
}

/* What flows into a scalar parameter of a function is traced at each call. A procedure's parameter
 * collects sinks: the columns that its value is written to. */
static void declare_parameter(analysis *state, const s2x_node *declared,
                              routine_parameter *record) {
    const s2x_node *type = s2x_node_child(declared, S2X_NODE_TYPE);
    s2x_text name = alias_of(state, declared);
    bool has_sinks = record && state->tree->detail == S2X_STATEMENT_CREATE_PROCEDURE;
    if (record) {
        record->name = name;
        record->gives_back = declared->flags & S2X_NODE_GIVES_BACK;
    }
    if (record && type && type->keyword == KEYWORD_TABLE) {
        relation *table = S2X_SCRATCH(state->work.context, relation, 1);
        *table = expect_table(state, record, type_of_node(state, type)->fields);
        *slot_of(state, &state->table_parameters, name) = table;
        return;
    }
    origin *value = origin_new(&state->work, has_sinks ? ORIGIN_UNKNOWN : ORIGIN_COMPUTED);
    value->name = name;
    if (has_sinks) {
        value->reason = "it is a parameter that one procedure passes to another";
        value->sinks = &record->sinks;
    }
    script_declare(&state->script, name, value);
}

void declare_parameters(analysis *state, const object_use *routine) {
    const s2x_node *list = s2x_node_child(state->tree, S2X_NODE_PARAMETERS);
    const s2x_node *declared = list ? list->children : NULL;
    routine_summary *made = NULL;
    bool is_procedure = state->tree->detail == S2X_STATEMENT_CREATE_PROCEDURE;
    if ((is_procedure || state->tree->variety == S2X_VARIETY_TABLE_FUNCTION) && routine->after) {
        made = routine->after->routine = new_summary(state, declared);
    }
    state->routine = is_procedure ? made : state->routine;
    state->table_parameters = (s2x_map){.folded = true};
    for (uint32_t index = 0; declared; declared = declared->next, index++) {
        declare_parameter(state, declared, made ? &made->parameters[index] : NULL);
    }
}

void store_function(analysis *state, const object_use *function, origin *body) {
    if (!function->history) {
        *slot_of(state, &state->temporary_functions, function->mention->name.leaf) = body;
    } else if (function->after) {
        function->after->sources = origin_sources(&state->work, body);
    }
}

static const object_version *definition_at(const analysis *state, const s2x_node *path) {
    s2x_node name = *path;
    if (name.tokens.end > name.tokens.first + 2 && s2x_text_is(name_of(state, path), "SAFE")) {
        name.tokens.first += 2;
    }
    const object_use *routine = find_use(state, &name);
    return known_version(state->plan, routine ? routine->before : NULL);
}

static origin *origin_of_source(analysis *state, const s2x_flow *source) {
    if (!source->source_table) {
        return origin_unknown(&state->work, source->source_column, source->reason);
    }
    origin *row = row_of_object(state, &source->source_table);
    return s2x_text_equal(source->source_column, all_columns())
               ? row->rest
               : origin_path(&state->work, origin_member(&state->work, row, source->source_column),
                             source->source_field);
}

origin *origin_of_sources(analysis *state, const s2x_flow *sources) {
    origin_store *work = &state->work;
    const s2x_flow *source = sources;
    origin *body = source ? origin_new(work, ORIGIN_COMPUTED) : work->constant;
    for (; source && budget_spend(work, 1); source = source->next) {
        if (source->kind == S2X_FLOW_UNKNOWN) {
            origin_add_doubt(work, body, origin_of_source(state, source), source->reason);
        } else {
            origin_add_clause(work, body, origin_of_source(state, source), source->kind,
                              source->clauses);
        }
    }
    return body;
}

origin *trace_stored_function(analysis *state, const s2x_node *path) {
    return origin_of_sources(state, definition_at(state, path)->sources);
}

static void pass_argument(analysis *state, const routine_parameter *receiver, origin *value) {
    origin_store *work = &state->work;
    origin *passed = origin_new(work, ORIGIN_COMPUTED);
    origin_add_doubt(work, passed, value, "it is passed to a procedure");
    if (!adds_flows(state) || !receiver->sinks || !origin_has_sources(work, passed)) {
        return;
    }
    for (const sink *next = receiver->sinks; next; next = next->next) {
        add_flows(work, (flow_target){state->statement, next->table, next->column}, passed);
    }
}

/* An argument that is a variable may come back with anything in it. */
static void doubt_argument(analysis *state, const s2x_node *argument) {
    origin_store *work = &state->work;
    bool is_name = argument->tokens.end == argument->tokens.first + 1 && argument->children;
    origin *before = is_name ? script_variable(&state->script, name_of(state, argument)) : NULL;
    if (before) {
        static const char reason[] = "a procedure may have set the variable";
        origin *after = origin_new(work, ORIGIN_COMPUTED);
        origin_add_doubt(work, after, before, reason);
        origin_add_doubt(work, after, origin_unknown(work, name_of(state, argument), reason),
                         reason);
        script_set(&state->script, name_of(state, argument), after);
    }
}

void analyse_call(analysis *state) {
    const s2x_node *call = s2x_node_child(state->tree, S2X_NODE_CALL);
    const object_version *defined = definition_at(state, call->children);
    const routine_summary *called = defined->routine;
    uint32_t index = 0;
    for (const s2x_node *argument = call->children->next; argument;
         argument = argument->next, index++) {
        const routine_parameter *receiver =
            called && index < called->parameter_count ? &called->parameters[index] : NULL;
        if (receiver && argument->kind == S2X_NODE_EXPRESSION) {
            pass_argument(state, receiver, trace_expression(state, NULL, argument));
        }
        if (!receiver || receiver->gives_back) {
            doubt_argument(state, argument);
        }
    }
    if (called) {
        lend_tables(state, called);
    }
    /* The body was traced with the tables as they were at its definition, so doubt remains. */
    if (called && called->effects && defined->maker == state->plan) {
        script_admit(&state->script, called->effects);
    }
    state->script.unseen_writes += !called || !called->spares_temporaries;
    if (called && defined->maker != state->plan) {
        take_left_tables(state, called);
    }
}
