/* The settings of a probe go into the copy's settings file. The flag --vars of `dataform compile`
 * would not do: it can't give a value that holds a comma. */
#include "verify/probe.h"

#include <stdio.h>
#include <yaml.h>

/* By variable, its value in the probe; NULL where that is the project's own. */
static const char **list_values(s2x_context *context, const compile_probe *probe) {
    const char **values = S2X_SCRATCH(context, const char *, probe->variables.count + 1);
    for (uint32_t index = 0; index < probe->variables.count; index++) {
        const probed_variable *variable = probe->variables.items[index];
        if (!variable->is_held) {
            values[index] =
                s2x_format(context, "%s%s", variable->value, variable_marker(context, index));
        }
    }
    return values;
}

static bool write_json(const project_copy *copy, const compile_probe *probe, const char **values) {
    json_t *settings = json_loadb(copy->settings.data, copy->settings.size, 0, NULL);
    if (!json_is_object(json_object_get(settings, "vars"))) {
        json_object_set_new(settings, "vars", json_object());
    }
    bool failed = probe->has_suffix &&
                  json_object_set_new(settings, "schemaSuffix", json_string(SUFFIX_MARKER));
    for (uint32_t index = 0; index < probe->variables.count; index++) {
        failed |= values[index] && json_object_set_new(json_object_get(settings, "vars"),
                                                       probe->variables.items[index]->key,
                                                       json_string(values[index]));
    }
    failed = failed || json_dump_file(settings, copy->settings_path, 0);
    json_decref(settings);
    return !failed;
}

static int add_text(yaml_document_t *document, const char *text) {
    return yaml_document_add_scalar(document, NULL, (const yaml_char_t *)text, (int)strlen(text),
                                    YAML_DOUBLE_QUOTED_SCALAR_STYLE);
}

static yaml_node_pair_t *find_pair(yaml_document_t *document, int map, const char *key) {
    const yaml_node_t *node = yaml_document_get_node(document, map);
    for (yaml_node_pair_t *pair = node->data.mapping.pairs.start;
         pair < node->data.mapping.pairs.top; pair++) {
        const yaml_node_t *name = yaml_document_get_node(document, pair->key);
        if (name->type == YAML_SCALAR_NODE && !strcmp((const char *)name->data.scalar.value, key)) {
            return pair;
        }
    }
    return NULL;
}

static bool is_map(yaml_document_t *document, int index) {
    const yaml_node_t *node = yaml_document_get_node(document, index);
    return node && node->type == YAML_MAPPING_NODE;
}

static bool set_member(yaml_document_t *document, int map, const char *key, int value) {
    yaml_node_pair_t *pair = find_pair(document, map, key);
    if (pair && value) {
        pair->value = value;
        return true;
    }
    int name = value ? add_text(document, key) : 0;
    return name && yaml_document_append_mapping_pair(document, map, name, value);
}

static bool change_document(yaml_document_t *document, const compile_probe *probe,
                            const char **values) {
    enum { ROOT = 1 };
    if (!is_map(document, ROOT)) {
        return false;
    }
    if (probe->has_suffix) {
        return set_member(document, ROOT, "datasetSuffix", add_text(document, SUFFIX_MARKER));
    }
    const yaml_node_pair_t *pair = find_pair(document, ROOT, "vars");
    int vars = pair && is_map(document, pair->value)
                   ? pair->value
                   : yaml_document_add_mapping(document, NULL, YAML_BLOCK_MAPPING_STYLE);
    bool changed = set_member(document, ROOT, "vars", vars);
    for (uint32_t index = 0; changed && index < probe->variables.count; index++) {
        changed = !values[index] || set_member(document, vars, probe->variables.items[index]->key,
                                               add_text(document, values[index]));
    }
    return changed;
}

/* It releases the document. */
static bool save_document(yaml_document_t *document, const char *path) {
    yaml_emitter_t emitter;
    FILE *file = fopen(path, "we");
    bool saved = false;
    if (file && yaml_emitter_initialize(&emitter)) {
        yaml_emitter_set_output_file(&emitter, file);
        saved = yaml_emitter_dump(&emitter, document) && yaml_emitter_flush(&emitter);
        yaml_emitter_delete(&emitter);
    } else {
        yaml_document_delete(document);
    }
    return file && fclose(file) == 0 && saved;
}

static bool write_yaml(const project_copy *copy, const compile_probe *probe, const char **values) {
    yaml_parser_t parser;
    yaml_document_t document;
    if (!yaml_parser_initialize(&parser)) {
        return false;
    }
    yaml_parser_set_input_string(&parser, (const unsigned char *)copy->settings.data,
                                 copy->settings.size);
    bool loaded = yaml_parser_load(&parser, &document);
    yaml_parser_delete(&parser);
    if (loaded && !change_document(&document, probe, values)) {
        yaml_document_delete(&document);
        return false;
    }
    return loaded && save_document(&document, copy->settings_path);
}

bool write_probe_settings(s2x_context *context, const project_copy *copy,
                          const compile_probe *probe) {
    const char **values = list_values(context, probe);
    return copy->has_json_settings ? write_json(copy, probe, values)
                                   : write_yaml(copy, probe, values);
}
