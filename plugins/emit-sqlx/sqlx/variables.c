#include "sqlx/variables.h"

#include "graph/rewrites.h"
#include "graph/spelling.h"

#include <stdlib.h>

typedef struct collector {
    variable_table table;
    s2x_map known; /* by name, a NUL and value */
    s2x_buffer key;
} collector;

/* An unset parameter is still @name in the text. */
static s2x_text value_of(s2x_context *context, const s2x_file *file, const s2x_substitution *use) {
    return use->flags & S2X_SUBSTITUTION_UNSET ? s2x_stand_in(context, use->name)
                                               : s2x_file_slice(file, use->span);
}

static project_variable *intern(collector *state, s2x_text name, s2x_text value) {
    s2x_context *context = state->key.context;
    state->key.size = 0;
    s2x_append_text(&state->key, name);
    s2x_append_byte(&state->key, '\0');
    s2x_append_text(&state->key, value);
    project_variable *variable = s2x_map_get(&state->known, s2x_buffer_text(&state->key));
    if (!variable) {
        variable = S2X_SCRATCH(context, project_variable, 1);
        *variable = (project_variable){.name = name, .value = value};
        S2X_PUSH(context, state->table.all) = variable;
        *s2x_map_slot(context, &state->known, s2x_buffer_text(&state->key)) = variable;
        state->key = (s2x_buffer){.context = context}; /* the map has the old one now */
    }
    return variable;
}

static void collect_file(s2x_context *context, collector *state, const s2x_file *file) {
    const project_variable ***uses = &state->table.uses[file->index];
    for (uint32_t index = 0; index < file->substitution_count; index++) {
        const s2x_substitution *use = &file->substitutions[index];
        if (!is_variable(use)) {
            continue;
        }
        if (!*uses) {
            *uses = S2X_SCRATCH(context, const project_variable *, file->substitution_count);
        }
        project_variable *variable = intern(state, use->name, value_of(context, file, use));
        variable->given |= !(use->flags & S2X_SUBSTITUTION_UNSET);
        (*uses)[index] = variable;
    }
}

static void give_key(s2x_buffer *key, s2x_map *taken, project_variable *variable) {
    if (is_plain_key(variable->name)) {
        s2x_append_text(key, variable->name);
    } else {
        append_word(key, variable->name, "variable");
    }
    if (s2x_is_digit(s2x_buffer_text(key).data[0])) {
        key->size = 0;
        s2x_append_byte(key, '_');
        append_word(key, variable->name, "");
    }
    variable->key = claim_word(key, taken, "");
}

static int compare_keys(const void *left, const void *right) {
    return strcmp((*(project_variable *const *)left)->key,
                  (*(project_variable *const *)right)->key);
}

/* A name that is a key already keeps it, so `params_day` goes ahead of `params.day`. */
static void give_keys(s2x_context *context, variable_table *table) {
    s2x_map taken = {0};
    s2x_buffer key = {.context = context};
    for (uint32_t index = 0; index < table->all.count; index++) {
        project_variable *variable = table->all.items[index];
        if (is_plain_key(variable->name) && !s2x_map_get(&taken, variable->name)) {
            give_key(&key, &taken, variable);
        }
    }
    for (uint32_t index = 0; index < table->all.count; index++) {
        if (!table->all.items[index]->key) {
            give_key(&key, &taken, table->all.items[index]);
        }
    }
    if (table->all.count) {
        qsort(table->all.items, table->all.count, sizeof table->all.items[0], compare_keys);
    }
}

variable_table collect_variables(s2x_context *context) {
    const s2x_run *run = context->run;
    collector state = {.key = {.context = context}};
    state.table.uses = S2X_SCRATCH(context, const project_variable **, run->file_count);
    for (uint32_t index = 0; index < run->file_count; index++) {
        const s2x_file *file = run->files[index];
        if (file->actions && !(file->flags & (S2X_FILE_FAILED | S2X_FILE_UNRENDERED))) {
            collect_file(context, &state, file);
        }
    }
    give_keys(context, &state.table);
    return state.table;
}
