#include <sql2sqlx/kit/memory.h>
#include <sql2sqlx/kit/messages.h>
#include <sql2sqlx/kit/records.h>

const s2x_statement *s2x_find_obstacle_to_setup(const s2x_action *action) {
    const s2x_statement *main = s2x_main_statement(action);
    for (const s2x_statement *statement = action->first; statement != main;
         statement = statement->next) {
        if (!(statement->flags & S2X_STATEMENT_SETUP) ||
            (statement->flags & S2X_STATEMENT_OPAQUE)) {
            return statement;
        }
    }
    return NULL;
}

void s2x_use_query_as_body(s2x_action *trial) {
    const s2x_statement *main = s2x_main_statement(trial);
    for (const s2x_statement *statement = trial->first; statement != main;
         statement = statement->next) {
        trial->setup = (s2x_span){trial->first->span.start, statement->span.end};
    }
    trial->body = main->query;
    trial->label = main->label;
    trial->flags &= (uint16_t) ~(S2X_ACTION_SCRIPT | S2X_ACTION_MAY_OWN);
}

bool s2x_runs_ahead_of_body(const s2x_action *action, s2x_span span) {
    for (uint32_t index = 0; index < action->rework->borrowed_count; index++) {
        if (s2x_span_holds(action->rework->borrowed[index]->span, span)) {
            return true;
        }
    }
    return (!s2x_span_empty(action->setup) && s2x_span_holds(action->setup, span)) ||
           (!s2x_span_empty(action->rework->clearing) &&
            s2x_span_holds(action->rework->clearing, span));
}

void s2x_refuse_action(s2x_context *context, s2x_action *action, const char *reason) {
    const s2x_statement *main = s2x_main_statement(action);
    s2x_place place = s2x_at(action->file, main->span.start);
    if (action->flags & S2X_ACTION_TENTATIVE) {
        if (action->rework->fallback) {
            s2x_warn(context, action->rework->fallback, place, "%s stays an operation because %s",
                     main->label, reason);
        }
        context->host->retract(context, action, reason);
        return;
    }
    s2x_warn(context, "DESTINATION_REFUSED", place,
             "this query stays an operation and does not become the %s %s: %s",
             s2x_action_type_name(action->type), s2x_name_string(context, &action->target->name),
             reason);
    context->host->demote(context, action);
}

const char *s2x_action_type_name(uint32_t type) {
    static const char *const names[] = {
        [S2X_ACTION_OPERATION] = "operations",
        [S2X_ACTION_TABLE] = "table",
        [S2X_ACTION_VIEW] = "view",
        [S2X_ACTION_INCREMENTAL] = "incremental",
        [S2X_ACTION_ASSERTION] = "assertion",
        [S2X_ACTION_DECLARATION] = "declaration",
    };
    return type < S2X_COUNT(names) ? names[type] : "unknown";
}

/* A slice of the file lasts already, and carries its variables only while it stays one. */
static s2x_text make_lasting(s2x_context *context, const s2x_action *action, s2x_text text) {
    bool slice = action->file && (uintptr_t)text.data - (uintptr_t)action->file->text.data <=
                                     action->file->text.size;
    return slice || !text.data ? text : s2x_keep(context, text);
}

void s2x_add_setting(s2x_context *context, s2x_action *action, uint32_t key, uint32_t form,
                     s2x_text name, s2x_text value) {
    s2x_setting *setting = context->host->add_setting(context, action);
    setting->key = key;
    setting->form = form;
    setting->name = make_lasting(context, action, name);
    setting->value = make_lasting(context, action, value);
}

void s2x_add_edit(s2x_context *context, s2x_action *action, s2x_span span, s2x_text replacement) {
    s2x_edit *edit = context->host->add_edit(context, action);
    edit->span = span;
    edit->replacement = make_lasting(context, action, replacement);
}

void s2x_add_need(s2x_context *context, s2x_action *action, s2x_action *needed) {
    s2x_action **needs = S2X_NEW(context, s2x_action *, action->need_count + 1);
    for (uint32_t index = 0; index < action->need_count; index++) {
        if (action->needs[index] == needed) {
            return;
        }
        needs[index] = action->needs[index];
    }
    needs[action->need_count++] = needed;
    action->needs = needs;
}

const s2x_setting *s2x_find_setting(const s2x_setting *settings, uint32_t key) {
    while (settings && settings->key != key) {
        settings = settings->next;
    }
    return settings;
}

const s2x_setting *s2x_find_last_setting(const s2x_setting *settings, uint32_t key) {
    const s2x_setting *last = NULL;
    for (; settings; settings = settings->next) {
        last = settings->key == key ? settings : last;
    }
    return last;
}

/* Removes the last part of `dotted`, with its dot, and returns it. */
static s2x_text take_last_part(s2x_text *dotted) {
    size_t start = dotted->size;
    while (start && dotted->data[start - 1] != '.') {
        start--;
    }
    s2x_text part = {dotted->data + start, dotted->size - start};
    dotted->size = start ? start - 1 : 0;
    return part;
}

s2x_name s2x_name_parse(s2x_text dotted) {
    s2x_name name;
    name.leaf = take_last_part(&dotted);
    name.dataset = take_last_part(&dotted);
    name.project = dotted;
    return name;
}

void s2x_append_name(s2x_buffer *buffer, const s2x_name *name) {
    const s2x_text parts[] = {name->project, name->dataset, name->leaf};
    size_t start = buffer->size;
    for (size_t index = 0; index < S2X_COUNT(parts); index++) {
        if (parts[index].size && buffer->size > start) {
            s2x_append_byte(buffer, '.');
        }
        s2x_append_text(buffer, parts[index]);
    }
}

const char *s2x_name_string(s2x_context *context, const s2x_name *name) {
    s2x_buffer buffer = {.context = context};
    s2x_append_name(&buffer, name);
    return s2x_buffer_text(&buffer).data;
}

s2x_text s2x_stand_in(s2x_context *context, s2x_text variable) {
    s2x_buffer name = {.context = context};
    s2x_append(&name, S2X_STAND_IN_PREFIX);
    for (size_t index = 0; index < variable.size; index++) {
        s2x_append_byte(
            &name, (char)(s2x_is_word_part(variable.data[index]) ? variable.data[index] : '_'));
    }
    return s2x_buffer_text(&name);
}

uint32_t s2x_find_substitution(const s2x_file *file, uint32_t offset) {
    uint32_t low = 0;
    for (uint32_t high = file->substitution_count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (file->substitutions[middle].span.end < offset) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

uint32_t s2x_find_token(s2x_tokens tokens, uint32_t offset) {
    uint32_t low = 0;
    for (uint32_t high = tokens.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (tokens.items[middle].start < offset) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}
