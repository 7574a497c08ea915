#include "sqlx/workflow.h"

#include "graph/regions.h"
#include "graph/roster.h"

#include <yaml.h>

/* The output folder without the slashes, or the `/.`, that it may end in. */
static s2x_text output_folder(const s2x_run *run) {
    s2x_text folder = s2x_text_from(run->output_folder);
    while (folder.size > 1 && (folder.data[folder.size - 1] == '/' ||
                               !memcmp(folder.data + folder.size - 2, "/.", 2))) {
        folder.size--;
    }
    return folder;
}

/* The length of the folder's path without its last name. */
static size_t parent_size(s2x_text folder) {
    const char *slash = s2x_text_find_last(folder, '/');
    return slash ? (size_t)(slash + 1 - folder.data) : 0;
}

bool output_is_definitions(const s2x_run *run) {
    s2x_text folder = output_folder(run);
    size_t parent = parent_size(folder);
    return folder.size && s2x_text_equal((s2x_text){folder.data + parent, folder.size - parent},
                                         s2x_text_from("definitions"));
}

const char *project_file_path(s2x_context *context, const char *name) {
    s2x_text folder = output_folder(context->run);
    if (output_is_definitions(context->run)) {
        return s2x_format(context, "%.*s%s", (int)parent_size(folder), folder.data, name);
    }
    return folder.size ? s2x_format(context, "%.*s/%s", S2X_TEXT_ARGUMENTS(folder), name) : NULL;
}

const char *workflow_path(s2x_context *context) {
    return project_file_path(context, WORKFLOW_FILE);
}

s2x_status write_project_file(s2x_context *context, const char *name, s2x_text content) {
    uint32_t beside = output_is_definitions(context->run) ? S2X_OUTPUT_BESIDE : 0;
    return context->host->write(context, name, content, NULL, S2X_OUTPUT_SCAFFOLD | beside);
}

/* ---- Writing. */

static s2x_text option_or(s2x_context *context, const char *name, const char *fallback) {
    const char *given = s2x_option_text(context, name);
    return s2x_text_from(given && *given ? given : fallback);
}

/* Every value is a quoted text: Dataform stops at one that YAML reads as a number or a date. */
s2x_text render_workflow(s2x_context *context, const s2x_variables *variables) {
    const int root = S2X_YAML_ROOT;
    s2x_yaml *file = s2x_yaml_start(context);
    s2x_yaml_add_text(file, root, "defaultProject",
                      option_or(context, "default-project", FALLBACK_PROJECT));
    s2x_yaml_add_text(file, root, "defaultLocation", s2x_text_from(project_location(context)));
    s2x_yaml_add_text(file, root, "defaultDataset",
                      option_or(context, "default-dataset", FALLBACK_DATASET));
    s2x_yaml_add_text(file, root, "defaultAssertionDataset", s2x_text_from(ASSERTION_DATASET));
    s2x_yaml_add_text(file, root, "dataformCoreVersion", s2x_text_from(CORE_VERSION));
    int vars = variables->all.count ? s2x_yaml_add_map(file, root, "vars") : 0;
    for (uint32_t index = 0; index < variables->all.count; index++) {
        const s2x_variable *variable = variables->all.items[index];
        s2x_yaml_add_text(file, vars, variable->key, variable->value);
    }
    return s2x_yaml_finish(file);
}

/* ---- Reading. */

static s2x_text scalar_text(const yaml_node_t *node) {
    return node->type == YAML_SCALAR_NODE
               ? (s2x_text){(const char *)node->data.scalar.value, node->data.scalar.length}
               : (s2x_text){0};
}

/* libyaml counts characters. */
static uint32_t byte_offset(s2x_text text, size_t characters) {
    uint32_t offset = 0;
    for (; offset < text.size; offset++) {
        if (!s2x_is_continuation(text.data[offset]) && !characters--) {
            break;
        }
    }
    return offset;
}

static void read_pair(s2x_context *context, s2x_text yaml, yaml_document_t *document,
                      const yaml_node_pair_t *pair, workflow_facts *facts) {
    const yaml_node_t *key = yaml_document_get_node(document, pair->key);
    const yaml_node_t *value = yaml_document_get_node(document, pair->value);
    if (s2x_text_is(scalar_text(key), "dataformCoreVersion")) {
        facts->core_version = s2x_keep(context, scalar_text(value));
        facts->core_version_line = (s2x_span){byte_offset(yaml, key->start_mark.index),
                                              byte_offset(yaml, value->end_mark.index)};
    } else if (s2x_text_is(scalar_text(key), "defaultProject")) {
        facts->defaults.project = s2x_keep(context, scalar_text(value));
    } else if (s2x_text_is(scalar_text(key), "defaultDataset")) {
        facts->defaults.dataset = s2x_keep(context, scalar_text(value));
    } else if (s2x_text_is(scalar_text(key), "vars") && value->type == YAML_MAPPING_NODE) {
        for (const yaml_node_pair_t *variable = value->data.mapping.pairs.start;
             variable < value->data.mapping.pairs.top; variable++) {
            s2x_text name = scalar_text(yaml_document_get_node(document, variable->key));
            s2x_text text = scalar_text(yaml_document_get_node(document, variable->value));
            *s2x_map_slot(context, &facts->variables, s2x_keep(context, name)) =
                (void *)s2x_keep(context, text).data;
        }
    }
}

workflow_facts read_workflow(s2x_context *context, s2x_text yaml) {
    workflow_facts facts = {0};
    yaml_parser_t parser;
    yaml_document_t document;
    if (!yaml.size || !yaml_parser_initialize(&parser)) {
        return facts;
    }
    yaml_parser_set_input_string(&parser, (const unsigned char *)yaml.data, yaml.size);
    if (yaml_parser_load(&parser, &document)) {
        const yaml_node_t *root = yaml_document_get_root_node(&document);
        if (root && root->type == YAML_MAPPING_NODE) {
            for (const yaml_node_pair_t *pair = root->data.mapping.pairs.start;
                 pair < root->data.mapping.pairs.top; pair++) {
                read_pair(context, yaml, &document, pair, &facts);
            }
        }
        yaml_document_delete(&document);
    }
    yaml_parser_delete(&parser);
    return facts;
}
