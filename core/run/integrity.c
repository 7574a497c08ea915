/* Holds stages to the rules that keep the SQL whole and the graph free of cycles. */
#include "run/run.h"

static int compare_spans(const void *left, const void *right) {
    const s2x_span *one = left;
    const s2x_span *other = right;
    return one->start != other->start ? S2X_COMPARE(one->start, other->start)
                                      : S2X_COMPARE(one->end, other->end);
}

static s2x_status refuse_span(s2x_context *context, const s2x_action *action, s2x_span span,
                              const char *problem) {
    if (!action->file) {
        return step_fail(context, problem);
    }
    s2x_position at = position_locate(context, action->file, span.start);
    return step_fail(context, s2x_format(context, "%s at %s:%u:%u", problem, action->file->path,
                                         at.line, at.column));
}

static s2x_status refuse_action(s2x_context *context, const s2x_action *action,
                                const char *problem) {
    return refuse_span(context, action, action->first ? action->first->span : (s2x_span){0},
                       problem);
}

static bool is_inside(s2x_span outer, s2x_span inner) {
    return inner.start <= inner.end && s2x_span_holds(outer, inner);
}

static const char *find_form_fault(const s2x_action *action) {
    if (action->type > S2X_ACTION_DECLARATION) {
        return "it gave an action a type that does not exist";
    }
    if (!action->target && action->type != S2X_ACTION_OPERATION &&
        action->type != S2X_ACTION_ASSERTION) {
        return "it gave no target to an action that needs one";
    }
    if (!action->file || (action->file->flags & S2X_FILE_UNRENDERED)) {
        return NULL;
    }
    s2x_span whole = s2x_action_extent(action);
    bool strays = (!s2x_span_empty(action->body) && !is_inside(whole, action->body)) ||
                  (!s2x_span_empty(action->setup) && !is_inside(whole, action->setup));
    return strays ? "it gave a body or a setup that leaves the statements" : NULL;
}

static s2x_status check_edits(s2x_context *context, const s2x_action *action) {
    S2X_ARRAY(s2x_span) spans = {0};
    for (const s2x_edit *edit = action->edits; edit; edit = edit->next) {
        if (!action->file ||
            !(is_inside(action->body, edit->span) ||
              (edit->span.start <= edit->span.end && s2x_runs_ahead_of_body(action, edit->span)))) {
            return refuse_span(context, action, edit->span,
                               "it made an edit that leaves its statement's body");
        }
        S2X_PUSH(context, spans) = edit->span;
    }
    S2X_SORT(spans, compare_spans);
    for (uint32_t index = 1; index < spans.count; index++) {
        if (spans.items[index].start < spans.items[index - 1].end) {
            return refuse_span(context, action, spans.items[index], "it made edits that overlap");
        }
    }
    return S2X_OK;
}

s2x_status integrity_check_action(s2x_context *context, const s2x_action *action) {
    const char *fault = find_form_fault(action);
    if (fault) {
        return refuse_action(context, action, fault);
    }
    return action->edits ? check_edits(context, action) : S2X_OK;
}

/* After the classifier and the scanner: the drafts must run each statement once, in order. */
s2x_status integrity_check_drafts(s2x_context *context) {
    const s2x_statement *expected = context->file->statements;
    const s2x_action *draft = context->file->actions;
    for (; draft && draft->first == expected && draft->last->action == draft; draft = draft->next) {
        if (integrity_check_action(context, draft)) {
            return S2X_FAILED;
        }
        expected = draft->last->next;
    }
    worker_of(context)->edited = false;
    return draft || expected
               ? step_fail(context, "its drafts do not hold each statement once, in order")
               : S2X_OK;
}

static s2x_status check_needs(s2x_context *context, const s2x_action *action) {
    for (uint32_t index = 0; index < action->need_count; index++) {
        const s2x_action *needed = action->needs[index];
        if (needed->file && needed->position >= action->position) {
            return refuse_action(
                context, action,
                "it made an action wait for one that is not earlier in the schedule,");
        }
    }
    return S2X_OK;
}

/* After a pass. A walk of a large graph takes as long as most passes do, so the built-in ones,
 * which the tests hold to these rules, are spared it unless they made edits. */
s2x_status integrity_check_graph(s2x_context *context, const step *done) {
    s2x_result *result = result_of(context);
    bool suspect = !((const loaded_plugin *)done->plugin)->builtin;
    for (uint32_t index = 0; index < worker_count(result); index++) {
        worker *each = worker_at(result, index);
        suspect |= each->edited;
        each->edited = false;
    }
    for (uint32_t index = 0; suspect && index < result->run.action_count; index++) {
        const s2x_action *action = result->run.actions[index];
        if (integrity_check_action(context, action) || check_needs(context, action)) {
            return S2X_FAILED;
        }
    }
    return S2X_OK;
}
