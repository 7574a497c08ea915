#include "defaults.h"

typedef struct prefix {
    s2x_buffer text;
    S2X_ARRAY(s2x_substitution) variables;
} prefix;

static void append_part(s2x_context *context, prefix *out, const s2x_phrase *part) {
    s2x_append_byte(&out->text, '`');
    uint32_t start = (uint32_t)out->text.size;
    for (uint32_t index = 0; index < part->variable_count; index++) {
        s2x_substitution variable = part->variables[index];
        variable.span = (s2x_span){start + variable.span.start, start + variable.span.end};
        S2X_PUSH(context, out->variables) = variable;
    }
    s2x_append_text(&out->text, part->text);
    s2x_append(&out->text, "`.");
}

/* Not a name in a string, the new name of a RENAME, or a path that may lead into a column. */
static bool can_take_prefix(const s2x_file *file, const s2x_mention *mention) {
    const char *before = mention->span.start ? &file->text.data[mention->span.start - 1] : " ";
    bool in_string = strchr("'\"", *before) || strchr("'\"", file->text.data[mention->span.start]);
    bool renamed = (mention->flags & S2X_MENTION_FIXED) && mention->role == S2X_ROLE_CREATE;
    return !in_string && !renamed && !(mention->flags & S2X_MENTION_DOUBTFUL);
}

static void spell_defaults_of(s2x_context *context, s2x_action *action,
                              const s2x_mention *mention) {
    const s2x_sql_task *task = action->file->task;
    s2x_name full = s2x_mention_name(mention);
    bool lacks_project = full.project.size && !mention->name.project.size;
    bool lacks_dataset = full.dataset.size && !mention->name.dataset.size;
    if (!lacks_project && !lacks_dataset) {
        return;
    }
    if (!can_take_prefix(action->file, mention)) {
        /* The new name of a RENAME is in its table's dataset anyway. */
        if (mention->role != S2X_ROLE_CREATE) {
            s2x_warn(context, "DEFAULT_NOT_APPLIED", s2x_at(action->file, mention->span.start),
                     "%s stays as written, although in its task it meant %s",
                     s2x_name_string(context, &mention->name), s2x_name_string(context, &full));
        }
        return;
    }
    prefix out = {.text = {.context = context}};
    if (lacks_project) {
        append_part(context, &out, &task->default_project);
    }
    if (lacks_dataset) {
        append_part(context, &out, &task->default_dataset);
    }
    s2x_add_phrase_edit(
        context, action, (s2x_span){mention->span.start, mention->span.start},
        (s2x_phrase){s2x_buffer_text(&out.text), out.variables.items, out.variables.count});
}

void spell_task_defaults(s2x_context *context, s2x_action *action) {
    const s2x_sql_task *task = action->file ? action->file->task : NULL;
    if (!task || (!task->default_project.text.size && !task->default_dataset.text.size)) {
        return;
    }
    for (const s2x_mention *mention = NULL; (mention = s2x_next_mention(action, mention));) {
        if (mention->object && mention->binding == S2X_BINDING_LITERAL &&
            s2x_mention_is_in_output(action, mention)) {
            spell_defaults_of(context, action, mention);
        }
    }
}
