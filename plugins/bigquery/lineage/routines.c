/* What passes into and out of functions and procedures. */
#include "lineage/analysis.h"

static bool may_write_temporary(const s2x_statement *statement) {
    const s2x_mention *target = statement->target;
    return statement->kind == S2X_STATEMENT_CALL || statement->kind == S2X_STATEMENT_EXECUTE ||
           (target && target->kind == S2X_OBJECT_TABLE &&
            (!target->name.dataset.size || (target->flags & S2X_MENTION_TEMPORARY)));
}

static procedure *new_procedure(analysis *state, const node *parameters) {
    const s2x_statement *head = state->statement;
    procedure *made = S2X_NEW(state->work.context, procedure, 1);
    for (const node *next = parameters; next; next = next->next) {
        made->parameter_count++;
    }
    made->parameters = S2X_NEW(state->work.context, parameter, made->parameter_count + 1);
    const s2x_statement *inner = head->next;
    while (inner && inner->span.start < head->span.end && !may_write_temporary(inner) &&
           inner->kind != S2X_STATEMENT_CREATE_PROCEDURE) {
        inner = inner->next;
    }
    made->spares_temporaries = !inner || inner->span.start >= head->span.end;
    return made;
}

/* [IN | OUT | INOUT] name type. A function's arguments are traced where it is called, so only the
 * parameter of a procedure has a `record`. */
static void declare_parameter(analysis *state, const node *declared, parameter *record) {
    cursor at = cursor_within(&state->at, declared->tokens);
    s2x_text word = cursor_token_text(&at, at.index);
    bool gives_back = s2x_text_is(word, "OUT") || s2x_text_is(word, "INOUT");
    bool has_mode = (gives_back || s2x_text_is(word, "IN")) && at.end > at.index + 2;
    advance(&at, has_mode);
    origin *value = origin_new(&state->work, record ? ORIGIN_UNKNOWN : ORIGIN_COMPUTED);
    value->name = cursor_name(&at, at.index);
    if (record) {
        record->gives_back = has_mode && gives_back;
        value->reason = "it is a parameter that one procedure passes to another";
        value->sinks = &record->sinks;
    }
    session_declare(&state->script, value->name, value);
}

void declare_parameters(analysis *state, const use *routine) {
    const node *list = node_child(state->tree, NODE_PARAMETERS);
    const node *declared = list ? list->children : NULL;
    procedure *made = NULL;
    if (state->tree->detail == S2X_STATEMENT_CREATE_PROCEDURE && routine->after) {
        made = state->procedure = routine->after->procedure = new_procedure(state, declared);
    }
    for (uint32_t index = 0; declared; declared = declared->next, index++) {
        declare_parameter(state, declared, made ? &made->parameters[index] : NULL);
    }
}

void store_function(analysis *state, const use *function, origin *body) {
    if (!function->mention->object) {
        *slot_of(state, &state->temporary_functions, function->mention->name.leaf) = body;
    } else if (function->after) {
        function->after->sources = origin_sources(&state->work, body);
    }
}

static definition definition_at(const analysis *state, const node *path) {
    node name = *path;
    if (name.tokens.end > name.tokens.first + 2 && s2x_text_is(name_of(state, path), "SAFE")) {
        name.tokens.first += 2;
    }
    const use *routine = find_use(state, &name);
    return known_definition(state->plan, routine ? routine->before : NULL);
}

static origin *origin_of_source(analysis *state, const s2x_flow *source) {
    if (!source->source_table) {
        return origin_unknown(&state->work, source->source_column, source->reason);
    }
    origin *row = row_of_object(state, &source->source_table);
    return s2x_text_equal(source->source_column, all_columns())
               ? row->rest
               : origin_member(&state->work, row, source->source_column);
}

origin *trace_stored_function(analysis *state, const node *path) {
    workspace *work = &state->work;
    const s2x_flow *source = definition_at(state, path).sources;
    origin *body = source ? origin_new(work, ORIGIN_COMPUTED) : work->constant;
    for (; source && workspace_spend(work, 1); source = source->next) {
        if (source->kind == S2X_FLOW_UNKNOWN) {
            origin_add_doubt(work, body, origin_of_source(state, source), source->reason);
        } else {
            origin_add(work, body, origin_of_source(state, source), source->kind);
        }
    }
    return body;
}

static void pass_argument(analysis *state, const parameter *receiver, origin *value) {
    workspace *work = &state->work;
    origin *passed = origin_new(work, ORIGIN_COMPUTED);
    origin_add_doubt(work, passed, value, "it is passed to a procedure");
    if (state->rehearsals || !receiver->sinks || !origin_has_sources(work, passed)) {
        return;
    }
    for (const sink *next = receiver->sinks; next; next = next->next) {
        add_flows(work, state->statement, next->table, next->column, passed);
    }
}

/* An argument that is a variable may come back with anything in it. */
static void doubt_argument(analysis *state, const node *argument) {
    workspace *work = &state->work;
    bool is_name = argument->tokens.end == argument->tokens.first + 1 && argument->children;
    origin *before = is_name ? session_variable(&state->script, name_of(state, argument)) : NULL;
    if (before) {
        static const char reason[] = "a procedure may have set the variable";
        origin *after = origin_new(work, ORIGIN_COMPUTED);
        origin_add_doubt(work, after, before, reason);
        origin_add_doubt(work, after, origin_unknown(work, name_of(state, argument), reason),
                         reason);
        session_set(&state->script, name_of(state, argument), after);
    }
}

void analyse_call(analysis *state) {
    const node *call = node_child(state->tree, NODE_CALL);
    definition defined = definition_at(state, call->children);
    const procedure *called = defined.procedure;
    uint32_t index = 0;
    for (const node *argument = call->children->next; argument;
         argument = argument->next, index++) {
        const parameter *receiver =
            called && index < called->parameter_count ? &called->parameters[index] : NULL;
        if (receiver && argument->kind == NODE_EXPRESSION) {
            pass_argument(state, receiver, trace_expression(state, NULL, argument));
        }
        if (!receiver || receiver->gives_back) {
            doubt_argument(state, argument);
        }
    }
    /* The body was traced with the tables as they were at its definition, so doubt remains. */
    if (called && called->effects && defined.maker == state->plan) {
        session_admit(&state->script, called->effects);
    }
    state->script.unseen_writes += !called || !called->spares_temporaries;
}
