#include <sql2sqlx/kit/variables.h>

#include "walk.h"

#include <sql2sqlx/kit/ranges.h>
#include <sql2sqlx/kit/words.h>
#include <stdlib.h>

static s2x_variable *intern(s2x_context *context, s2x_variables *variables, s2x_text name,
                            s2x_text value) {
    s2x_variable **link = (s2x_variable **)s2x_map_slot(context, &variables->by_name, name);
    while (*link && !s2x_text_equal((*link)->value, value)) {
        link = &(*link)->namesake;
    }
    if (!*link) {
        *link = S2X_SCRATCH(context, s2x_variable, 1);
        **link = (s2x_variable){.name = name, .value = value};
        S2X_PUSH(context, variables->all) = *link;
    }
    return *link;
}

static void collect_phrase(s2x_context *context, s2x_variables *variables,
                           const s2x_phrase *phrase) {
    for (uint32_t index = 0; phrase && index < phrase->variable_count; index++) {
        const s2x_substitution *use = &phrase->variables[index];
        if (s2x_is_variable(use)) {
            intern(context, variables, use->name, s2x_text_slice(phrase->text, use->span))->given |=
                !(use->flags & S2X_SUBSTITUTION_UNSET);
        }
    }
}

/* Whether it may have variables that its file's text has not. */
static bool may_add_variables(const s2x_action *action) {
    bool found = action->edits || action->guards;
    for (const s2x_mention *mention = NULL; (mention = s2x_next_mention(action, mention));) {
        found |= mention->phrase != NULL;
    }
    for (const s2x_setting *setting = action->settings; setting; setting = setting->next) {
        found |= setting->phrase != NULL;
    }
    return found;
}

static void collect_action(s2x_context *context, s2x_variables *variables,
                           const s2x_action *action) {
    for (const s2x_mention *mention = NULL; (mention = s2x_next_mention(action, mention));) {
        collect_phrase(context, variables, mention->role == S2X_ROLE_NONE ? NULL : mention->phrase);
    }
    for (const s2x_setting *setting = action->settings; setting; setting = setting->next) {
        collect_phrase(context, variables, setting->phrase);
    }
    for (const s2x_edit *edit = action->edits; edit; edit = edit->next) {
        collect_phrase(context, variables, edit->phrase);
    }
    for (const s2x_guard *guard = action->guards; guard; guard = guard->next) {
        if (guard->variable.size && guard->kind != S2X_GUARD_UNSET) {
            intern(context, variables, guard->variable, guard->value)->given |=
                !s2x_text_equal(guard->value, s2x_stand_in(context, guard->variable));
        }
    }
}

/* `params.day` gives `params_day`. */
static void append_key(s2x_buffer *key, s2x_text name) {
    if (s2x_is_plain_key(name)) {
        s2x_append_text(key, name);
    } else {
        s2x_append_word(key, name, "variable");
    }
    if (s2x_is_digit(s2x_buffer_text(key).data[0])) {
        key->size = 0;
        s2x_append_byte(key, '_');
        s2x_append_word(key, name, "");
    }
}

static void give_key(s2x_buffer *key, s2x_map *taken, s2x_variable *variable) {
    append_key(key, variable->name);
    variable->key = s2x_claim_word(key, taken, "");
}

static int compare_keys(const void *left, const void *right) {
    return strcmp((*(s2x_variable *const *)left)->key, (*(s2x_variable *const *)right)->key);
}

/* A name that is a key already keeps it, so `params_day` goes ahead of `params.day`. */
static void give_keys(s2x_context *context, s2x_variables *variables) {
    s2x_map taken = {0};
    s2x_buffer key = {.context = context};
    for (uint32_t index = 0; index < variables->all.count; index++) {
        s2x_variable *variable = variables->all.items[index];
        if (s2x_is_plain_key(variable->name) && !s2x_map_get(&taken, variable->name)) {
            give_key(&key, &taken, variable);
        }
    }
    for (uint32_t index = 0; index < variables->all.count; index++) {
        if (!variables->all.items[index]->key) {
            give_key(&key, &taken, variables->all.items[index]);
        }
    }
    if (variables->all.count) {
        qsort(variables->all.items, variables->all.count, sizeof(s2x_variable *), compare_keys);
    }
}

s2x_variables s2x_collect_variables(s2x_context *context) {
    const s2x_run *run = context->run;
    s2x_variables variables = {0};
    for (uint32_t index = 0; index < run->file_count; index++) {
        const s2x_file *file = run->files[index];
        if (file->actions) {
            s2x_phrase text = s2x_phrase_of_file(file);
            collect_phrase(context, &variables, &text);
            collect_phrase(context, &variables, &file->task->default_project);
            collect_phrase(context, &variables, &file->task->default_dataset);
        }
    }
    s2x_selection holders =
        s2x_select_actions(context, run->actions, run->action_count, may_add_variables);
    for (uint32_t index = 0; index < holders.count; index++) {
        collect_action(context, &variables, holders.items[index]);
    }
    give_keys(context, &variables);
    return variables;
}

const s2x_variable *s2x_find_variable(const s2x_variables *variables, s2x_text name,
                                      s2x_text value) {
    const s2x_variable *first = s2x_map_get(&variables->by_name, name);
    for (const s2x_variable *variable = first; variable; variable = variable->namesake) {
        if (s2x_text_equal(variable->value, value)) {
            return variable;
        }
    }
    return first;
}

const char *s2x_guard_key(s2x_context *context, const s2x_variables *variables,
                          const s2x_guard *guard) {
    const s2x_variable *variable = s2x_find_variable(variables, guard->variable, guard->value);
    if (variable) {
        return variable->key;
    }
    s2x_buffer key = {.context = context};
    append_key(&key, guard->variable);
    return s2x_buffer_text(&key).data;
}
