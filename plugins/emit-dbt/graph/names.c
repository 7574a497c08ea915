/* dbt.names: dbt knows a model by its file's name, which must be unique in the whole project. So a
 * model is named after its table, and namesakes after their datasets too: sales_orders. */
#include "stages.h"

enum { LONGEST_NAME = 120 };

/* A project's macro replaces any of dbt's own that has its name, such as create_schema, and would
 * then run by itself. None of dbt's starts like this. */
#define MACRO_PREFIX "manual_"

typedef struct namer {
    s2x_walk walk;
    s2x_map wanted; /* each description that two actions have points to the map itself */
    s2x_map taken;
} namer;

static void append_short_word(s2x_buffer *out, s2x_text text, const char *fallback) {
    size_t start = out->size;
    s2x_append_word(out, text, fallback);
    out->size = out->size - start > LONGEST_NAME ? start + LONGEST_NAME : out->size;
}

static s2x_text describe(namer *state, const s2x_action *action) {
    s2x_buffer word = {.context = state->walk.context};
    s2x_append(&word, resource_of(action) == DBT_MACRO ? MACRO_PREFIX : "");
    append_short_word(&word, s2x_describe_action(&state->walk, action, true), "action");
    return s2x_buffer_text(&word);
}

static const char *choose_name(namer *state, const s2x_action *action) {
    s2x_buffer name = {.context = state->walk.context};
    s2x_text description = describe(state, action);
    if (resource_of(action) == DBT_MODEL &&
        s2x_map_get(&state->wanted, description) == &state->wanted) {
        s2x_buffer dataset = {.context = name.context};
        s2x_append_lasting_name(&dataset, &state->walk, action->target, S2X_PART_DATASET);
        append_short_word(&name, s2x_buffer_text(&dataset), "");
        s2x_append(&name, name.size ? "_" : "");
    }
    s2x_append_text(&name, description);
    return s2x_claim_word(&name, &state->taken, "");
}

static const char *choose_path(s2x_context *context, const s2x_action *action) {
    static const char *const roots[] = {
        [DBT_MODEL] = "models/", [DBT_TEST] = "tests/", [DBT_MACRO] = "macros/"};
    s2x_buffer path = {.context = context};
    s2x_append(&path, roots[resource_of(action)]);
    const char *rest = action->file->path;
    for (const char *slash = NULL; (slash = strchr(rest, '/')); rest = slash + 1) {
        s2x_text folder = {rest, (size_t)(slash - rest)};
        append_short_word(&path, folder, "folder");
        /* dbt keeps these two for other things than single tests. */
        bool is_reserved = resource_of(action) == DBT_TEST && rest == action->file->path &&
                           (s2x_text_is(folder, "generic") || s2x_text_is(folder, "fixtures"));
        s2x_append(&path, is_reserved ? "_tests/" : "/");
    }
    s2x_append_format(&path, "%s.sql", action->name);
    return s2x_keep(context, s2x_buffer_text(&path)).data;
}

static s2x_status name_actions(s2x_context *context) {
    const s2x_run *run = context->run;
    namer state = {
        .walk = {.context = context}, .wanted = {.folded = true}, .taken = {.folded = true}};
    for (uint32_t index = 0; index < run->action_count; index++) {
        s2x_action *action = run->actions[index];
        if (resource_of(action) == DBT_MODEL) {
            void **slot = s2x_map_slot(context, &state.wanted, describe(&state, action));
            *slot = *slot ? (void *)&state.wanted : action;
        }
    }
    for (uint32_t index = 0; index < run->action_count; index++) {
        s2x_action *action = run->actions[index];
        if (resource_of(action) == DBT_SOURCE) { /* its source keeps it apart from namesakes */
            action->name = s2x_keep(context, describe(&state, action)).data;
            action->output_path = SOURCES_FILE;
        } else {
            action->name = choose_name(&state, action);
            action->output_path = choose_path(context, action);
        }
    }
    return S2X_OK;
}

const s2x_stage names_stage = {
    .name = "dbt.names",
    .summary = "Names each model, test and macro, and its file",
    .kind = S2X_STAGE_PASS,
    .needs = "owners",
    .provides = "names",
    .run = name_actions,
};
