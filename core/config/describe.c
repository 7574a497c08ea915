/* Writes a session as one pipeline file, which loads from any folder to the same effect. */
#include "base/files.h"
#include "base/utf8.h"
#include "config/session.h"

#include <yaml.h>

typedef struct writer {
    s2x_context *context;
    yaml_document_t document;
    yaml_emitter_t emitter;
    s2x_text text;
    bool failed; /* libyaml fails only when memory runs out */
} writer;

static int checked(writer *out, int result) {
    out->failed |= !result;
    return result;
}

static int add_scalar(writer *out, const char *text, yaml_scalar_style_t style) {
    const char *valid = utf8_keep_repaired(out->context, text);
    return checked(
        out, yaml_document_add_scalar(&out->document, NULL, (const yaml_char_t *)valid, -1, style));
}

static int add_text(writer *out, const char *text) {
    return add_scalar(out, text, YAML_ANY_SCALAR_STYLE);
}

static int add_list(writer *out) {
    return checked(out, yaml_document_add_sequence(&out->document, NULL, YAML_ANY_SEQUENCE_STYLE));
}

static int add_map(writer *out, yaml_mapping_style_t style) {
    return checked(out, yaml_document_add_mapping(&out->document, NULL, style));
}

/* Adds `node` to a map under `key`, or with no key to a list. Returns `node`. */
static int put(writer *out, int parent, const char *key, int node) {
    int name = key ? add_text(out, key) : 0;
    if (!out->failed) {
        checked(out, key ? yaml_document_append_mapping_pair(&out->document, parent, name, node)
                         : yaml_document_append_sequence_item(&out->document, parent, node));
    }
    return node;
}

static int add_value(writer *out, const s2x_value *value) {
    if (value->kind == S2X_VALUE_SCALAR) {
        return add_text(out, value->text);
    }
    int node = value->kind == S2X_VALUE_MAP ? add_map(out, YAML_ANY_MAPPING_STYLE) : add_list(out);
    for (const s2x_value *item = value->items; item; item = item->next) {
        /* The text 'false' must not come back as a boolean. */
        bool needs_quotes = item->kind == S2X_VALUE_SCALAR && item->type != scalar_type(item->text);
        put(out, node, item->key,
            needs_quotes ? add_scalar(out, item->text, YAML_SINGLE_QUOTED_SCALAR_STYLE)
                         : add_value(out, item));
    }
    return node;
}

static void add_plugins(writer *out, int list) {
    const s2x_session *session = session_of(out->context);
    for (uint32_t index = 0; index < session->plugins.count; index++) {
        const loaded_plugin *plugin = session->plugins.items[index];
        const char *name = path_name(plugin->info.path);
        const char *library = plugin->builtin
                                  ? s2x_format(out->context, "%.*s", (int)strcspn(name, "."), name)
                                  : plugin->info.path;
        const char *abi =
            s2x_format(out->context, "%u.%u", plugin->info.abi_major, plugin->info.abi_minor);
        int entry = put(out, list, NULL, add_map(out, YAML_FLOW_MAPPING_STYLE));
        put(out, entry, "library", add_text(out, library));
        put(out, entry, "abi", add_text(out, abi));
    }
}

static void add_stage(writer *out, int list, const slot *item) {
    if (!item->replaced) {
        put(out, list, NULL, add_text(out, item->known->stage.name));
        return;
    }
    add_stage(out, list, item->replaced);
    int entry = put(out, list, NULL, add_map(out, YAML_FLOW_MAPPING_STYLE));
    put(out, entry, "use", add_text(out, item->known->stage.name));
    put(out, entry, "replace", add_text(out, item->replaced->known->stage.name));
}

static void add_options(writer *out, int map) {
    const s2x_session *session = session_of(out->context);
    const char *here = path_real(out->context, ".");
    for (uint32_t index = 0; index < session->options.count; index++) {
        const known_option *option = session->options.items[index];
        if (!option->given) {
            continue;
        }
        s2x_value value = *option->value;
        if (option->info.option->type == S2X_OPTION_PATH && here && strcmp(value.text, "-") != 0) {
            value.text = path_join(out->context, here, value.text);
        }
        put(out, map, value.key, add_value(out, &value));
    }
}

static s2x_status build_document(s2x_context *context, void *data) {
    const s2x_session *session = session_of(context);
    writer *out = data;
    int root = add_map(out, YAML_BLOCK_MAPPING_STYLE);
    add_plugins(out, put(out, root, "plugins", add_list(out)));
    int stages = put(out, root, "stages", add_list(out));
    for (uint32_t index = 0; index < session->slots.count; index++) {
        add_stage(out, stages, &session->slots.items[index]);
    }
    add_options(out, put(out, root, "options", add_map(out, YAML_BLOCK_MAPPING_STYLE)));
    return out->failed ? S2X_FAILED : S2X_OK;
}

/* An s2x_buffer would leave libyaml by a long jump when memory runs out, and leak what it holds. */
static int append_output(void *data, unsigned char *bytes, size_t size) {
    writer *out = data;
    size_t old_size = out->text.size;
    char *grown = arena_grow(&actor_of(out->context)->scratch, (char *)out->text.data, old_size,
                             old_size + size);
    if (grown) {
        memcpy(grown + old_size, bytes, size);
        out->text = (s2x_text){grown, old_size + size};
    }
    return grown != NULL;
}

const char *describe_session(s2x_context *context) {
    writer out = {.context = context};
    bool built = yaml_document_initialize(&out.document, NULL, NULL, NULL, true, true) &&
                 actor_protect(context, build_document, &out) == S2X_OK &&
                 yaml_emitter_initialize(&out.emitter);
    if (built) {
        yaml_emitter_set_output(&out.emitter, append_output, &out);
        yaml_emitter_set_unicode(&out.emitter, true);
        yaml_emitter_set_width(&out.emitter, -1);
        built = yaml_emitter_dump(&out.emitter, &out.document);
        yaml_emitter_delete(&out.emitter);
    } else {
        yaml_document_delete(&out.document);
    }
    if (!built) {
        fail(context, OUT_OF_MEMORY);
        return NULL;
    }
    return s2x_keep(context, out.text).data;
}
