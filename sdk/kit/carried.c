/* Finds the variables of an action's SQL that its output does not carry. */
#include <sql2sqlx/kit/variables.h>

#include <sql2sqlx/kit/guards.h>
#include <sql2sqlx/kit/messages.h>
#include <sql2sqlx/kit/records.h>
#include <sql2sqlx/kit/references.h>

/* The SQL whose variables the output must carry. A declaration keeps nothing but its name. */
static s2x_span accountable_span(const s2x_action *action) {
    if (action->type == S2X_ACTION_DECLARATION) {
        return action->target ? action->target->span : (s2x_span){0};
    }
    return (s2x_span){action->first->extent.start, s2x_main_statement(action)->extent.end};
}

static void note_index(s2x_carried *carried, uint32_t index) {
    if (index - carried->first < carried->done.count) {
        carried->done.items[index - carried->first] = true;
    }
}

void s2x_note_carried_span(s2x_carried *carried, s2x_span span) {
    const s2x_file *file = carried->action->file;
    for (uint32_t index = s2x_find_substitution(file, span.start);
         index < file->substitution_count && file->substitutions[index].span.end <= span.end;
         index++) {
        if (file->substitutions[index].span.start >= span.start) {
            note_index(carried, index);
        }
    }
}

static s2x_text placeholder_key(const s2x_substitution *variable) {
    return S2X_KEY(variable->original);
}

/* A reference is equal to the name that it replaces for any values, and guards see to it that the
 * name in a DROP that the action absorbed stays equal to its target. */
static void excuse_names(s2x_carried *carried) {
    const s2x_action *action = carried->action;
    for (const s2x_mention *mention = NULL; (mention = s2x_next_mention(action, mention));) {
        bool bound = mention->binding != S2X_BINDING_LITERAL;
        bool is_own_name = mention == action->target && s2x_action_owns(action);
        bool absorbed = mention != action->target && !s2x_mention_is_in_output(action, mention);
        if (absorbed || (bound && !is_own_name)) {
            s2x_note_carried_span(carried, mention->span);
        }
    }
}

/* An edit that has a phrase says itself which variables take the place of those that it replaces.
 */
static void excuse_edits(s2x_carried *carried) {
    for (const s2x_edit *edit = carried->action->edits; edit; edit = edit->next) {
        if (edit->phrase) {
            s2x_note_carried_span(carried, edit->span);
        }
    }
}

/* A setting's phrase holds copies of the file's substitutions. They still know their placeholders.
 */
static void excuse_settings(s2x_context *context, s2x_carried *carried) {
    s2x_map copied = {0};
    for (const s2x_setting *setting = carried->action->settings; setting; setting = setting->next) {
        for (uint32_t index = 0; setting->phrase && index < setting->phrase->variable_count;
             index++) {
            *s2x_map_slot(context, &copied, placeholder_key(&setting->phrase->variables[index])) =
                carried;
        }
    }
    const s2x_substitution *own = carried->action->file->substitutions + carried->first;
    for (uint32_t index = 0; copied.count && index < carried->done.count; index++) {
        carried->done.items[index] |= s2x_map_get(&copied, placeholder_key(&own[index])) != NULL;
    }
}

void s2x_expect_variables(s2x_context *context, s2x_carried *carried, const s2x_action *action) {
    const s2x_file *file = action->file;
    carried->action = action;
    carried->done.count = 0;
    if (!file || !file->substitution_count || s2x_action_is_unrendered(action)) {
        return;
    }
    s2x_span span = accountable_span(action);
    /* An empty variable between two actions belongs to the first. */
    carried->first = span.start ? s2x_find_substitution(file, span.start + 1) : 0;
    for (uint32_t index = carried->first;
         index < file->substitution_count && (file->substitutions[index].span.start < span.end ||
                                              file->substitutions[index].span.end == span.end);
         index++) {
        S2X_PUSH(context, carried->done) = !s2x_is_variable(&file->substitutions[index]);
    }
    excuse_names(carried);
    excuse_edits(carried);
    excuse_settings(context, carried);
}

void s2x_note_carried(s2x_carried *carried, const s2x_substitution *variable) {
    if (!carried->done.count) {
        return;
    }
    const s2x_file *file = carried->action->file;
    uintptr_t index = ((uintptr_t)variable - (uintptr_t)file->substitutions) / sizeof *variable;
    if (index < file->substitution_count) {
        note_index(carried, (uint32_t)index);
    }
}

static bool is_in_comment(const s2x_file *file, s2x_span span) {
    uint32_t index = s2x_find_comment(file, span.start);
    return index < file->comment_count && file->comments[index].start < span.start &&
           span.end <= file->comments[index].end;
}

bool s2x_guard_lost_variables(s2x_context *context, const s2x_carried *carried,
                              s2x_action *action) {
    const s2x_file *file = action->file;
    s2x_map guarded = {0};
    for (uint32_t index = 0; index < carried->done.count; index++) {
        const s2x_substitution *lost = &file->substitutions[carried->first + index];
        if (carried->done.items[index]) {
            continue;
        }
        s2x_warn(context, "VARIABLE_INLINED", s2x_at(file, lost->span.start),
                 "%.*s can't be a variable here, so %s has its present value",
                 S2X_TEXT_ARGUMENTS(lost->name), action->output_path);
        if (!is_in_comment(file, lost->span) && !s2x_map_get(&guarded, lost->name)) {
            *s2x_map_slot(context, &guarded, lost->name) =
                s2x_guard_value(context, &action->guards, lost->name,
                                s2x_file_slice(file, lost->span), "its value is written out here");
        }
    }
    return guarded.count;
}
