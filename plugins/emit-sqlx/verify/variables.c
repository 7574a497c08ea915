/* In a probe of the variables: each value in the compiled project must come from the variable that
 * the source has in that place. */
#include "verify/audit.h"

/* One use of a variable, on either side, in the terms of a token_alignment. */
typedef struct placed_variable {
    const char *key;
    /* A value that ends between two tokens touches both groups. */
    uint32_t first_group;
    uint32_t last_group;
    uint32_t inner; /* where it ends inside a token that stands as written; else zero */
    uint32_t token;
    bool is_optional;
} placed_variable;

typedef S2X_ARRAY(placed_variable) placed_variables;

bool is_varied(const graph_audit *audit, const char *key) {
    const probed_variable *variable =
        audit->probe && key ? s2x_map_get(&audit->probe->by_key, s2x_text_from(key)) : NULL;
    return variable && !variable->is_held;
}

/* NULL unless the probe has given the variable another value. */
static const char *varied_key(const graph_audit *audit, const variable_use *use) {
    const s2x_variable *variable =
        s2x_find_variable(audit->variables, use->substitution->name, use->value);
    return variable && is_varied(audit, variable->key) ? variable->key : NULL;
}

/* The emitter has said that the output has only the present value here. */
static bool is_inlined(const graph_audit *audit, const variable_use *use) {
    uint32_t start = use->substitution->span.start;
    return use->file && was_warned(&audit->inlined, use->file, (s2x_span){start, start});
}

static bool is_same_use(const placed_variable *expected, const placed_variable *actual) {
    return !strcmp(expected->key, actual->key) && expected->first_group <= actual->last_group &&
           actual->first_group <= expected->last_group &&
           (!expected->inner || !actual->inner || expected->inner == actual->inner);
}

/* The first uses that don't agree. One of the two may be NULL; both are if all agree. */
typedef struct variable_mismatch {
    const placed_variable *expected;
    const placed_variable *actual;
} variable_mismatch;

static variable_mismatch find_mismatch(placed_variables expected, placed_variables actual) {
    uint32_t next = 0;
    for (uint32_t index = 0; index < expected.count; index++) {
        const placed_variable *wanted = &expected.items[index];
        const placed_variable *found = next < actual.count ? &actual.items[next] : NULL;
        if (found && is_same_use(wanted, found)) {
            next++;
        } else if (!wanted->is_optional) {
            bool found_is_earlier = found && found->last_group < wanted->first_group;
            bool found_is_later = found && found->first_group > wanted->last_group;
            return (variable_mismatch){found_is_earlier ? NULL : wanted,
                                       found_is_later ? NULL : found};
        }
    }
    return (variable_mismatch){NULL, next < actual.count ? &actual.items[next] : NULL};
}

static const char *describe_mismatch(s2x_context *context, variable_mismatch mismatch) {
    if (!mismatch.actual) {
        return s2x_format(context, "does not follow the variable %s", mismatch.expected->key);
    }
    if (!mismatch.expected || !strcmp(mismatch.expected->key, mismatch.actual->key)) {
        return s2x_format(context, "follows the variable %s where the source does not",
                          mismatch.actual->key);
    }
    return s2x_format(context, "follows the variable %s where the source has %s",
                      mismatch.actual->key, mismatch.expected->key);
}

/* Appends the uses as they are at `place`. */
static void place_uses(const graph_audit *audit, const variable_use *use, placed_variable place,
                       placed_variables *placed) {
    for (; use; use = use->next) {
        place.key = varied_key(audit, use);
        place.is_optional = is_inlined(audit, use);
        if (place.key) {
            S2X_PUSH(audit->context, *placed) = place;
        }
    }
}

/* What a name leaves out, its task's defaults give. */
static void place_defaults(const graph_audit *audit, const s2x_mention *mention,
                           placed_variable place, placed_variables *placed) {
    const s2x_sql_task *task = mention->statement->action->file->task;
    if (!mention->name.project.size) {
        place_uses(audit, uses_in_phrase(audit->context, &task->default_project), place, placed);
    }
    if (!mention->name.dataset.size) {
        place_uses(audit, uses_in_phrase(audit->context, &task->default_dataset), place, placed);
    }
}

/* ---- In SQL. */

static placed_variables place_expected(const graph_audit *audit, const token_alignment *both) {
    placed_variables placed = {0};
    for (uint32_t index = 0; index < both->expected.count; index++) {
        const expected_token *token = &both->expected.items[index];
        uint32_t group = both->expected_groups[index];
        placed_variable place = {.first_group = group, .last_group = group, .token = index};
        if (both->is_full_name[index]) {
            place_defaults(audit, token->mention, place, &placed);
        }
        for (const variable_use *use = token->uses; use; use = use->next) {
            bool is_inside = use->end < token->text.size;
            place.last_group = is_inside ? group : both->expected_groups[index + 1];
            place.inner = is_inside && !both->is_full_name[group] ? use->end : 0;
            variable_use alone = *use;
            alone.next = NULL;
            place_uses(audit, &alone, place, &placed);
        }
    }
    return placed;
}

static placed_variables place_actual(const graph_audit *audit, const token_alignment *both) {
    placed_variables placed = {0};
    for (uint32_t index = 0; index < both->marks.count; index++) {
        probe_mark mark = both->marks.items[index];
        uint32_t token = token_of_mark(both, mark);
        if (!mark.key || token == NO_TOKEN || both->actual_groups[token] == ADDED_ALIAS) {
            continue;
        }
        const s2x_token *holder = &both->actual.items[token];
        bool is_inside = mark.offset < holder->end;
        S2X_PUSH(audit->context, placed) =
            (placed_variable){.key = mark.key,
                              .first_group = both->actual_groups[token],
                              .last_group = both->actual_groups[is_inside ? token : token + 1],
                              .inner = is_inside ? mark.offset - holder->start : 0,
                              .token = token};
    }
    return placed;
}

const char *compare_variables_in_sql(const graph_audit *audit, const token_alignment *both,
                                     token_pair *at) {
    variable_mismatch mismatch =
        find_mismatch(place_expected(audit, both), place_actual(audit, both));
    if (!mismatch.expected && !mismatch.actual) {
        return NULL;
    }
    at->expected = mismatch.expected ? mismatch.expected->token : mismatch.actual->first_group;
    at->actual = mismatch.actual ? mismatch.actual->token
                                 : first_actual_of(both, mismatch.expected->first_group);
    return s2x_format(
        audit->context, "%s %s",
        excerpt(audit->context, s2x_token_text(both->sql, &both->actual.items[at->actual])),
        describe_mismatch(audit->context, mismatch));
}

/* ---- In config, where only their order is compared. */

static void append_marks(const graph_audit *audit, const json_t *string, placed_variables *placed) {
    probe_marks marks = marks_of(audit->probe, string);
    for (uint32_t index = 0; index < marks.count; index++) {
        if (marks.items[index].key) {
            S2X_PUSH(audit->context, *placed) = (placed_variable){.key = marks.items[index].key};
        }
    }
}

static void compare_in_config(graph_audit *audit, const s2x_action *action, const char *key,
                              placed_variables expected, placed_variables actual) {
    variable_mismatch mismatch = find_mismatch(expected, actual);
    if (mismatch.expected || mismatch.actual) {
        report_difference(audit, "VERIFY_CONFIG_DIFFERS", source_place(action),
                          locate_key(audit, audit->matches[action->index], key), "%s %s", key,
                          describe_mismatch(audit->context, mismatch));
    }
}

void audit_variables_of_setting(graph_audit *audit, const s2x_action *action, const char *key,
                                const s2x_setting *setting, const json_t *value) {
    placed_variables expected = {0};
    placed_variables actual = {0};
    place_uses(audit, uses_in_value(audit->context, action->file, setting->value, setting->phrase),
               (placed_variable){0}, &expected);
    append_marks(audit, value, &actual);
    compare_in_config(audit, action, key, expected, actual);
}

void audit_variables_of_name(graph_audit *audit, const s2x_action *action,
                             const compiled_action *compiled) {
    static const char *const parts[] = {"database", "schema", "name"};
    placed_variables expected = {0};
    placed_variables actual = {0};
    if (s2x_action_owns(action)) {
        place_uses(audit, uses_in_name(audit->context, action->target), (placed_variable){0},
                   &expected);
    }
    const json_t *name = json_object_get(compiled->json, "canonicalTarget");
    for (size_t index = 0; index < S2X_COUNT(parts); index++) {
        append_marks(audit, json_object_get(name, parts[index]), &actual);
    }
    compare_in_config(audit, action, "name", expected, actual);
}
