/* Reading the compiler's graph. An action is found by its name, so its file may have been moved. */
#include "verify/audit.h"

s2x_text text_of(const json_t *json) {
    return json_is_string(json) ? (s2x_text){json_string_value(json), json_string_length(json)}
                                : s2x_text_from("");
}

s2x_text member_text(const json_t *object, const char *key) {
    return text_of(json_object_get(object, key));
}

const json_t *compile_errors(const json_t *graph) {
    return json_object_get(json_object_get(graph, "graphErrors"), "compilationErrors");
}

s2x_text target_text(s2x_context *context, const json_t *target) {
    s2x_name name = {member_text(target, "database"), member_text(target, "schema"),
                     member_text(target, "name")};
    return s2x_text_from(s2x_name_string(context, &name));
}

static s2x_text project_setting(const graph_audit *audit, const char *key) {
    return member_text(json_object_get(audit->graph, "projectConfig"), key);
}

s2x_text complete_name(const graph_audit *audit, s2x_name name) {
    name.project = name.project.size ? name.project : project_setting(audit, "defaultDatabase");
    name.dataset = name.dataset.size ? name.dataset : project_setting(audit, "defaultSchema");
    return s2x_text_from(s2x_name_string(audit->context, &name));
}

s2x_text expected_name(const graph_audit *audit, const s2x_action *action) {
    bool owns = s2x_action_owns(action);
    s2x_name name =
        owns ? action->target->object->name : (s2x_name){.leaf = s2x_text_from(action->name)};
    if (action->type == S2X_ACTION_ASSERTION && !(owns && action->target->name.dataset.size)) {
        name.dataset = project_setting(audit, "assertionSchema");
    }
    return complete_name(audit, name);
}

/* `type` is NULL for the list whose actions say theirs. */
static void index_list(graph_audit *audit, const char *key, const char *type) {
    s2x_context *context = audit->context;
    const json_t *list = json_object_get(audit->graph, key);
    for (size_t index = 0; index < json_array_size(list); index++) {
        const json_t *json = json_array_get(list, index);
        compiled_action *compiled = S2X_SCRATCH(context, compiled_action, 1);
        S2X_PUSH(context, audit->compiled) = compiled;
        compiled->json = json;
        compiled->type = type ? type : member_text(json, "type").data;
        compiled->target = target_text(context, json_object_get(json, "target"));
        const json_t *dataset = json_object_get(json_object_get(json, "target"), "schema");
        compiled->has_probe_suffix =
            audit->probe && audit->probe->has_suffix && marks_of(audit->probe, dataset).count;
        s2x_text name = target_text(context, json_object_get(json, "canonicalTarget"));
        *s2x_map_slot(context, &audit->by_name, name) = compiled;
        *s2x_map_slot(context, &audit->by_target, compiled->target) = compiled;
        void **first_of_file =
            s2x_map_slot(context, &audit->by_file, member_text(json, "fileName"));
        *first_of_file = *first_of_file ? *first_of_file : compiled;
    }
}

static compiled_action *match_action(graph_audit *audit, const s2x_action *action) {
    s2x_text name = expected_name(audit, action);
    compiled_action *compiled = s2x_map_get(&audit->by_name, name);
    if (compiled) {
        return compiled;
    }
    const char *path =
        s2x_format(audit->context, "%s%s", audit->copy->output_place, action->output_path);
    compiled = s2x_map_get(&audit->by_file, s2x_text_from(path));
    if (compiled) {
        s2x_text actual =
            target_text(audit->context, json_object_get(compiled->json, "canonicalTarget"));
        report_difference(audit, "VERIFY_CONFIG_DIFFERS", source_place(action),
                          locate_key(audit, compiled, "name"), "the action is named %s, not %s",
                          actual.data, name.data);
    } else {
        report_difference(audit, "VERIFY_ACTION_MISSING", source_place(action), path,
                          "the compiled project has no action %s", name.data);
    }
    return compiled;
}

void match_actions(graph_audit *audit) {
    const s2x_run *run = audit->context->run;
    index_list(audit, "tables", NULL);
    index_list(audit, "operations", "operations");
    index_list(audit, "declarations", "declaration");
    index_list(audit, "assertions", "assertion");
    audit->matches = S2X_SCRATCH(audit->context, compiled_action *, run->action_count);
    for (uint32_t index = 0; index < run->action_count; index++) {
        audit->matches[index] = match_action(audit, run->actions[index]);
    }
}
