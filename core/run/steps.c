/* Calls into stages, and turns what they return into what the host does next. */
#include "run/run.h"

void step_enter(s2x_context *context, const step *entered) {
    worker_of(context)->step = entered;
    context->state = entered ? entered->state : NULL;
}

s2x_status step_fail(s2x_context *context, const char *message) {
    const step *current = worker_of(context)->step;
    const char *where = context->file ? s2x_format(context, " on %s", context->file->path) : "";
    return fail(context, "the stage %s of the plugin '%s' failed%s: %s", current->stage->name,
                current->plugin->name, where, message ? message : "it gave no reason");
}

/* A failure stands whatever the callback returns, and no status is taken on trust. */
s2x_status step_judge(s2x_context *context, s2x_status status) {
    if (actor_of(context)->error || (context->file && source_of(context->file)->failure)) {
        return S2X_FAILED;
    }
    bool check = worker_of(context)->step->stage->kind == S2X_STAGE_CHECK;
    if (status == S2X_OK || status == S2X_DECLINED || (status == S2X_GATE_FAILED && check)) {
        return status;
    }
    return step_fail(context, s2x_format(context, "it returned %d and gave no reason", status));
}

s2x_status step_run(s2x_context *context, const step *called) {
    step_enter(context, called);
    return step_judge(context, called->stage->run(context));
}

s2x_status step_run_replaced(s2x_context *context) {
    const step *current = worker_of(context)->step;
    const step *replaced = current->replaced;
    if (!replaced || !replaced->stage->run) {
        return step_fail(context, "it called run_replaced, but it replaces no stage with a `run`");
    }
    s2x_status status = replaced->active ? step_run(context, replaced) : S2X_DECLINED;
    step_enter(context, current);
    return status;
}

void step_forgo(s2x_context *context, const char *name) {
    step *current = (step *)worker_of(context)->step;
    current->forgone = keep_string(
        context, s2x_format(context, "%s %s", current->forgone ? current->forgone : "", name));
}

uint32_t step_is_forgone(s2x_context *context, const char *name) {
    const s2x_result *result = result_of(context);
    s2x_text wanted = s2x_text_from(name);
    bool forgone = false;
    for (const step *next = result->steps; next < result->steps + result->step_count; next++) {
        if (!next->active || next->stage->kind < S2X_STAGE_PASS ||
            next->stage->kind > S2X_STAGE_CHECK) {
            continue;
        }
        bool forgoes = next->forgone && names_include(next->forgone, wanted);
        if (!forgoes && (!next->plugin->abi_minor || names_include(next->stage->needs, wanted))) {
            return false;
        }
        forgone |= forgoes;
    }
    return forgone && result->session->model_forgone;
}

/* A lexer that asks the host to lex gets the lexer that it replaced. */
s2x_tokens step_lex(s2x_context *context, s2x_text text, s2x_span span) {
    worker *self = worker_of(context);
    const step *caller = self->step;
    void *state = context->state;
    bool nested = self->lexing;
    const step *lexer = nested ? caller->replaced : self->result->lexer;
    s2x_tokens tokens = {0};
    if (!lexer || !lexer->active) {
        step_fail(context, "it called lex, but there is no lexer to call");
    } else {
        step_enter(context, lexer);
        self->lexing = true;
        tokens = lexer->stage->lex(context, text, span);
        self->lexing = nested;
        if (!tokens.items || tokens.items[tokens.count].kind != S2X_TOKEN_END) {
            step_fail(context, "its tokens do not close with an end token");
        }
    }
    self->step = caller;
    context->state = state;
    if (self->self.error) {
        tokens = (s2x_tokens){S2X_SCRATCH(context, s2x_token, 1), 0};
    }
    return tokens;
}

static void make_step(s2x_context *context, step *made, const slot *from) {
    for (; from; from = from->replaced, made = made->replaced) {
        *made = (step){.stage = &from->known->stage,
                       .plugin = from->known->info.plugin,
                       .replaced = from->replaced ? S2X_NEW(context, step, 1) : NULL,
                       .ready = from->ready};
    }
}

static s2x_status call_start(s2x_context *context, void *data) {
    const step *started = data;
    return started->stage->start ? step_judge(context, started->stage->start(context)) : S2X_OK;
}

static s2x_status start_step(s2x_context *context, step *started) {
    if (started->replaced && start_step(context, started->replaced)) {
        return S2X_FAILED;
    }
    step_enter(context, started);
    started->started = true;
    s2x_status status = actor_protect(context, call_start, started);
    started->state = context->state;
    started->active = status == S2X_OK;
    arena_reset(&actor_of(context)->scratch);
    uint32_t kind = started->stage->kind;
    if (status == S2X_DECLINED && kind >= S2X_STAGE_LEXER && kind <= S2X_STAGE_CLASSIFIER) {
        return step_fail(context, "no run can do without it, but its `start` declined");
    }
    return status == S2X_FAILED ? S2X_FAILED : S2X_OK;
}

static bool has_switch_on(s2x_context *context, const step *owner, uint32_t flag) {
    for (const s2x_option *row = owner->stage->options; row->name; row++) {
        if ((row->flags & flag) && s2x_option_on(context, row->name)) {
            return true;
        }
    }
    return false;
}

static bool is_wanted(s2x_context *context, const step *candidate, const step *sole) {
    uint32_t kind = candidate->stage->kind;
    bool is_output = kind == S2X_STAGE_EMITTER || kind == S2X_STAGE_CHECK;
    switch (result_of(context)->request.reach) {
    case REACH_TOKENS:
        return kind == S2X_STAGE_LEXER;
    case REACH_DRAFTS:
        return !is_output && kind != S2X_STAGE_PASS;
    case REACH_BLOCKS:
        return !is_output;
    default:
        return !is_output || !sole || candidate == sole;
    }
}

s2x_status steps_start(s2x_context *context) {
    s2x_result *result = result_of(context);
    const s2x_session *session = result->session;
    const step *sole = NULL;
    result->steps = S2X_NEW(context, step, session->slots.count);
    for (uint32_t index = 0; index < session->slots.count; index++) {
        step *made = &result->steps[index];
        make_step(context, made, &session->slots.items[index]);
        result->step_count++;
        result->lexer = made->stage->kind == S2X_STAGE_LEXER ? made : result->lexer;
        sole = !sole && has_switch_on(context, made, S2X_OPTION_SOLE_OUTPUT) ? made : sole;
    }
    result->destination.sole = sole != NULL;
    /* The lexer starts first, since another stage's `start` may lex. */
    if (start_step(context, (step *)result->lexer)) {
        return S2X_FAILED;
    }
    for (step *next = result->steps; next < result->steps + result->step_count; next++) {
        if (!next->started && is_wanted(context, next, sole) && start_step(context, next)) {
            return S2X_FAILED;
        }
    }
    return S2X_OK;
}

void steps_finish(s2x_result *result) {
    s2x_context *context = &result->main.self.context;
    for (uint32_t index = result->step_count; index--;) {
        for (const step *ended = &result->steps[index]; ended; ended = ended->replaced) {
            if (ended->started && ended->stage->finish) {
                step_enter(context, ended);
                ended->stage->finish(context);
            }
        }
    }
    step_enter(context, NULL);
}
