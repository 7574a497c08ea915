/* Compares one compiled graph with the source, action by action. */
#include "verify/audit.h"

bool was_warned(const warned_places *warned, const s2x_file *file, s2x_span span) {
    uint32_t low = 0;
    for (uint32_t high = warned->count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        const s2x_place *place = &warned->places[middle];
        if (!place->file || place->file->index < file->index ||
            (place->file == file && place->offset < span.start)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < warned->count && warned->places[low].file == file &&
           warned->places[low].offset <= span.end;
}

static warned_places list_warned(s2x_context *context, const char *code) {
    warned_places warned = {0};
    warned.places = context->host->warned_places(context, code, &warned.count);
    return warned;
}

/* A probe ignores errors in files that people wrote, which need not cope with its values. */
static void report_compile_errors(graph_audit *audit) {
    s2x_context *context = audit->context;
    const json_t *errors = compile_errors(audit->graph);
    s2x_map actions = {0}; /* by Dataform's name for their files */
    for (uint32_t index = 0; json_array_size(errors) && index < context->run->action_count;
         index++) {
        s2x_action *action = context->run->actions[index];
        const char *path =
            s2x_format(context, "%s%s", audit->copy->output_place, action->output_path);
        *s2x_map_slot(context, &actions, s2x_text_from(path)) = action;
    }
    for (size_t index = 0; index < json_array_size(errors); index++) {
        const json_t *error = json_array_get(errors, index);
        s2x_text path = member_text(error, "fileName");
        const char *message = member_text(error, "message").data;
        const s2x_action *action = s2x_map_get(&actions, path);
        if (audit->probe && !action) {
            continue;
        }
        report_difference(audit, "VERIFY_COMPILE_ERROR",
                          action ? source_place(action) : s2x_at(NULL, 0), path.data, "%.*s",
                          (int)strcspn(message, "\n"), message);
    }
}

static void audit_action(graph_audit *audit, const s2x_action *action,
                         const compiled_action *compiled) {
    audit_config(audit, action, compiled);
    audit_additions(audit, action, compiled);
    if (action->file) {
        audit_statements(audit, action, compiled);
    }
    if (action->file && !audit->probe) {
        audit_rebuilt(audit, action, compiled);
    }
    if (audit->probe && !audit->probe->has_suffix) {
        audit_variables_of_name(audit, action, compiled);
        audit_guards(audit, action, compiled);
    }
}

void audit_graph(graph_audit *audit) {
    const s2x_run *run = audit->context->run;
    audit->inlined = list_warned(audit->context, "VARIABLE_INLINED");
    audit->unmoved = list_warned(audit->context, "SUFFIX_UNSAFE");
    report_compile_errors(audit);
    match_actions(audit);
    index_moves(audit);
    index_row_assertions(audit);
    for (uint32_t index = 0; index < run->action_count; index++) {
        if (audit->matches[index]) {
            audit_action(audit, run->actions[index], audit->matches[index]);
        }
    }
    if (!audit->probe) {
        audit_leftovers(audit);
    }
}
