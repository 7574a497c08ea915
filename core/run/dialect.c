/* Passes questions about syntax and tables on to the scanner that can answer them. */
#include "run/run.h"

static const s2x_dialect no_dialect = {0};
static const s2x_table unknown_table = {0};

/* Whose turn it was before the question. */
typedef struct dialect_call {
    const s2x_dialect *dialect;
    const step *caller;
    void *state;
} dialect_call;

/* A scanner that has no dialect may have taken the place of one that has. */
static const step *find_dialect(const s2x_result *result) {
    for (uint32_t index = 0; index < result->step_count; index++) {
        for (const step *next = &result->steps[index]; next; next = next->replaced) {
            if (next->active && next->stage->dialect) {
                return next;
            }
        }
    }
    return NULL;
}

static dialect_call begin_call(s2x_context *context) {
    const step *answerer = find_dialect(result_of(context));
    dialect_call call = {&no_dialect, worker_of(context)->step, context->state};
    if (answerer) {
        call.dialect = answerer->stage->dialect;
        step_enter(context, answerer);
    }
    return call;
}

static bool has_objects(const s2x_result *result, const step *caller) {
    uint32_t kind = caller->stage->kind;
    return (kind == S2X_STAGE_STRATEGY || (kind >= S2X_STAGE_PASS && kind <= S2X_STAGE_CHECK)) &&
           (result->run.object_count || result->run.schedule);
}

/* An answer that was worked out too early would be kept, and be wrong for later callers. */
static dialect_call begin_description(s2x_context *context) {
    const s2x_result *result = result_of(context);
    dialect_call refused = {&no_dialect, worker_of(context)->step, context->state};
    if (worker_of(context) != &result->main) {
        step_fail(context, "it asked the catalogue off the main thread");
        return refused;
    }
    return has_objects(result, refused.caller) ? begin_call(context) : refused;
}

static void end_call(s2x_context *context, dialect_call call) {
    worker_of(context)->step = call.caller;
    context->state = call.state;
}

static const s2x_table *end_description(s2x_context *context, dialect_call call,
                                        const s2x_table *answer) {
    end_call(context, call);
    return answer ? answer : &unknown_table;
}

const s2x_tree *dialect_parse(s2x_context *context, const s2x_statement *statement) {
    dialect_call call = begin_call(context);
    bool possible = call.dialect->parse && (statement->action || context->file);
    const s2x_tree *tree = possible ? call.dialect->parse(context, statement) : NULL;
    end_call(context, call);
    return tree;
}

const s2x_table *dialect_describe_table(s2x_context *context, const s2x_object *table) {
    dialect_call call = begin_description(context);
    bool possible = call.dialect->describe_table && table;
    return end_description(context, call,
                           possible ? call.dialect->describe_table(context, table) : NULL);
}

const s2x_table *dialect_describe_mention(s2x_context *context, const s2x_mention *mention) {
    dialect_call call = begin_description(context);
    bool possible = call.dialect->describe_mention && mention;
    return end_description(context, call,
                           possible ? call.dialect->describe_mention(context, mention) : NULL);
}

const s2x_table *dialect_describe_query(s2x_context *context, const s2x_statement *statement) {
    dialect_call call = begin_description(context);
    bool possible = call.dialect->describe_query && statement;
    return end_description(context, call,
                           possible ? call.dialect->describe_query(context, statement) : NULL);
}

const s2x_field *dialect_describe_column(s2x_context *context, const s2x_statement *statement,
                                         uint32_t offset) {
    dialect_call call = begin_description(context);
    bool possible = call.dialect->describe_column && statement;
    const s2x_field *column =
        possible ? call.dialect->describe_column(context, statement, offset) : NULL;
    end_call(context, call);
    return column;
}
