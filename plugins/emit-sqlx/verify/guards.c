/* A guard makes the project refuse a value for which it would be wrong. So in a probe a guard's
 * error is a pass: its variables get their own values back, and the probe is compiled again. A
 * guard that should have failed and did not is a difference. */
#include "verify/audit.h"

static void add_probed(s2x_context *context, compile_probe *probe, const char *key,
                       const json_t *values) {
    if (s2x_map_get(&probe->by_key, s2x_text_from(key))) {
        return;
    }
    probed_variable *variable = S2X_SCRATCH(context, probed_variable, 1);
    *variable =
        (probed_variable){key, s2x_format(context, "%s", member_text(values, key).data), false};
    *s2x_map_slot(context, &probe->by_key, s2x_text_from(key)) = variable;
    S2X_PUSH(context, probe->variables) = variable;
}

compile_probe probe_of_variables(s2x_context *context, const s2x_variables *variables,
                                 const json_t *graph) {
    compile_probe probe = {0};
    const json_t *values = json_object_get(json_object_get(graph, "projectConfig"), "vars");
    for (uint32_t index = 0; index < variables->all.count; index++) {
        add_probed(context, &probe, variables->all.items[index]->key, values);
    }
    for (uint32_t index = 0; index < context->run->action_count; index++) {
        for (const s2x_guard *guard = context->run->actions[index]->guards; guard;
             guard = guard->next) {
            if (guard->kind == S2X_GUARD_UNSET) {
                add_probed(context, &probe, s2x_guard_key(context, variables, guard), values);
            }
        }
    }
    return probe;
}

/* Returns how many variables are held now that were not before. */
static uint32_t hold_named(compile_probe *probe, s2x_text words) {
    uint32_t count = 0;
    for (size_t start = 0, end = 0; start < words.size; start = end + 1) {
        for (end = start; end < words.size && s2x_is_word_part(words.data[end]);) {
            end++;
        }
        probed_variable *named =
            s2x_map_get(&probe->by_key, (s2x_text){words.data + start, end - start});
        if (named && !named->is_held) {
            named->is_held = true;
            count++;
        }
    }
    return count;
}

uint32_t hold_guarded_variables(compile_probe *probe, const json_t *graph) {
    const json_t *errors = compile_errors(graph);
    const s2x_text prefix = s2x_text_from(S2X_GUARD_PREFIX);
    uint32_t count = 0;
    for (size_t index = 0; index < json_array_size(errors); index++) {
        s2x_text message = member_text(json_array_get(errors, index), "message");
        if (s2x_text_starts_with(message, prefix)) {
            /* "env must be 'prod', because ...": only the words up to the demand are keys. */
            const char *start = message.data + prefix.size;
            const char *demand = strstr(start, " must ");
            count += hold_named(
                probe, (s2x_text){start, demand ? (size_t)(demand - start) : strlen(start)});
        }
    }
    return count;
}

void audit_guards(graph_audit *audit, const s2x_action *action, const compiled_action *compiled) {
    for (const s2x_guard *guard = action->guards; guard; guard = guard->next) {
        if (guard->kind != S2X_GUARD_VALUE && guard->kind != S2X_GUARD_UNSET) {
            continue;
        }
        const char *key = s2x_guard_key(audit->context, audit->variables, guard);
        if (is_varied(audit, key)) {
            report_difference(audit, "VERIFY_CONFIG_DIFFERS", source_place(action),
                              locate_key(audit, compiled, "type"),
                              "nothing refuses another value of %s, although %s", key,
                              guard->reason);
        }
    }
}
