/* Finds generated files that the source no longer yields, which Dataform would still run. A file
 * is a leftover by its actions and not by its path, since people may move what we generated. */
#include "compare/comparison.h"
#include "stages.h"
#include "verify/audit.h"
#include "verify/files.h"

static s2x_map index_manifest(s2x_context *context) {
    s2x_map manifest = {0};
    uint32_t count = 0;
    const char *const *paths = context->host->list_generated(context, &count);
    for (uint32_t index = 0; index < count; index++) {
        s2x_map_add(context, &manifest, s2x_text_from(paths[index]));
    }
    return manifest;
}

static bool is_signed(const graph_audit *audit, const char *path) {
    s2x_context *context = audit->context;
    s2x_text text = {0};
    return !context->host->read_text(context, join_path(context, audit->copy->project, path),
                                     &text) &&
           memmem(text.data, text.size, emit_stage.signature, strlen(emit_stage.signature));
}

/* Outside the output folder, a signed file is another input's. */
static bool is_generated(const graph_audit *audit, const s2x_map *manifest, s2x_text path) {
    s2x_text place = s2x_text_from(audit->copy->output_place);
    return s2x_text_starts_with(path, place) &&
           (s2x_map_get(manifest, s2x_text_from(path.data + place.size)) ||
            is_signed(audit, path.data));
}

/* What --compare adds comes from no statement of the source, and is off in production. */
static bool is_for_trials(const compiled_action *compiled) {
    s2x_text tag = text_of(json_array_get(json_object_get(compiled->json, "tags"), 0));
    s2x_text name = member_text(json_object_get(compiled->json, "target"), "name");
    return (s2x_text_is(tag, COMPARE_TAG) &&
            s2x_text_starts_with(name, s2x_text_from("compare_"))) ||
           (s2x_text_is(tag, CLONE_TAG) && s2x_text_starts_with(name, s2x_text_from("clone_")));
}

void audit_leftovers(graph_audit *audit) {
    s2x_context *context = audit->context;
    s2x_map manifest = index_manifest(context);
    s2x_map accounted = {0};
    for (uint32_t index = 0; index < context->run->action_count; index++) {
        if (audit->matches[index]) {
            s2x_map_add(context, &accounted, member_text(audit->matches[index]->json, "fileName"));
        }
    }
    for (uint32_t index = 0; index < audit->compiled.count; index++) {
        compiled_action *compiled = audit->compiled.items[index];
        s2x_text path = member_text(compiled->json, "fileName");
        if (s2x_map_add(context, &accounted, path) && !is_for_trials(compiled) &&
            is_generated(audit, &manifest, path)) {
            report_difference(audit, "VERIFY_ACTION_STALE", s2x_at(NULL, 0), path.data,
                              "the source no longer yields the generated action %s",
                              compiled->target.data);
        }
    }
}
