/* Merges a scaffold in YAML key by key, since a merge of lines would find a conflict wherever a new
 * variable comes next to an edited one. It changes the edited text in place, so comments stay.
 *
 * A value that people did not touch follows the new text, and one that they edited stays. A new key
 * is added, unless it is at the top level and people may have taken it out on purpose. */
#include "output/commit.h"

#include <yaml.h>

/* One of the three texts. */
typedef struct settings_text {
    s2x_text text;
    yaml_document_t document;
    bool loaded;
    uint32_t *offsets; /* of each character, which is what libyaml counts */
} settings_text;

typedef struct splice {
    s2x_span span; /* of the edited text */
    s2x_text text;
    uint32_t order;
} splice;

typedef struct settings_merge {
    s2x_context *context;
    const char *path;
    settings_text base;
    settings_text edited;
    settings_text fresh;
    S2X_ARRAY(splice) splices;
    s2x_text result;
} settings_merge;

static bool load(settings_text *file) {
    yaml_parser_t parser;
    if (file->text.data && yaml_parser_initialize(&parser)) {
        yaml_parser_set_input_string(&parser, (const unsigned char *)file->text.data,
                                     file->text.size);
        yaml_parser_set_encoding(&parser, YAML_UTF8_ENCODING);
        file->loaded = yaml_parser_load(&parser, &file->document);
        yaml_parser_delete(&parser);
    }
    return file->loaded;
}

static void unload(settings_text *file) {
    if (file->loaded) {
        yaml_document_delete(&file->document);
    }
}

static void index_characters(s2x_context *context, settings_text *file) {
    file->offsets = S2X_SCRATCH(context, uint32_t, file->text.size + 1);
    uint32_t count = 0;
    for (uint32_t offset = 0; offset <= file->text.size; offset++) {
        if (offset == file->text.size || !s2x_is_continuation(file->text.data[offset])) {
            file->offsets[count++] = offset;
        }
    }
}

static s2x_span span_of(const settings_text *file, const yaml_node_t *node) {
    return (s2x_span){file->offsets[node->start_mark.index], file->offsets[node->end_mark.index]};
}

static bool is_map(const yaml_node_t *node) {
    return node && node->type == YAML_MAPPING_NODE;
}

static s2x_text scalar_of(const yaml_node_t *node) {
    return node && node->type == YAML_SCALAR_NODE
               ? (s2x_text){(const char *)node->data.scalar.value, node->data.scalar.length}
               : (s2x_text){0};
}

static const yaml_node_t *node_at(settings_text *file, int index) {
    return yaml_document_get_node(&file->document, index);
}

static const yaml_node_t *root_of(settings_text *file) {
    return file->loaded ? yaml_document_get_root_node(&file->document) : NULL;
}

/* The values of a map by their keys. `map` may be anything. */
static s2x_map index_values(s2x_context *context, settings_text *file, const yaml_node_t *map) {
    s2x_map values = {0};
    for (const yaml_node_pair_t *pair = is_map(map) ? map->data.mapping.pairs.start : NULL;
         pair && pair < map->data.mapping.pairs.top; pair++) {
        *s2x_map_slot(context, &values, scalar_of(node_at(file, pair->key))) =
            (void *)node_at(file, pair->value);
    }
    return values;
}

static void add_splice(settings_merge *merge, s2x_span span, const char *text) {
    splice added = {span, s2x_text_from(text), merge->splices.count};
    S2X_PUSH(merge->context, merge->splices) = added;
}

static s2x_text fresh_text(const settings_merge *merge, const yaml_node_t *node) {
    return s2x_text_trim(s2x_text_slice(merge->fresh.text, span_of(&merge->fresh, node)));
}

/* A value of the new text, to follow a key and its colon. `indent` is that of the key, or -1 in a
 * map that has braces. */
/* NOLINTNEXTLINE(misc-no-recursion): only as deep as the maps that an emitter writes */
static void append_value(s2x_buffer *out, settings_merge *merge, const yaml_node_t *value,
                         int indent) {
    if (!is_map(value) || value->data.mapping.style == YAML_FLOW_MAPPING_STYLE) {
        s2x_append_format(out, " %.*s", S2X_TEXT_ARGUMENTS(fresh_text(merge, value)));
        return;
    }
    for (const yaml_node_pair_t *pair = value->data.mapping.pairs.start;
         pair < value->data.mapping.pairs.top; pair++) {
        if (indent < 0) {
            s2x_append(out, pair == value->data.mapping.pairs.start ? " {" : ", ");
        } else {
            s2x_append_format(out, "\n%*s", indent + 2, "");
        }
        s2x_append_text(out, fresh_text(merge, node_at(&merge->fresh, pair->key)));
        s2x_append_byte(out, ':');
        append_value(out, merge, node_at(&merge->fresh, pair->value), indent < 0 ? -1 : indent + 2);
    }
    s2x_append(out, indent < 0 ? "}" : "");
}

/* The column of a map's keys, or -1 if it has braces. */
static int indent_of(const yaml_node_t *map) {
    return map->data.mapping.style == YAML_FLOW_MAPPING_STYLE ? -1 : (int)map->start_mark.column;
}

/* After the map's last line if that is easy to tell, or else ahead of its first key. */
static void add_pair(settings_merge *merge, const yaml_node_t *map, const yaml_node_pair_t *pair) {
    s2x_context *context = merge->context;
    int indent = indent_of(map);
    s2x_buffer added = {.context = context};
    s2x_append_text(&added, fresh_text(merge, node_at(&merge->fresh, pair->key)));
    s2x_append_byte(&added, ':');
    append_value(&added, merge, node_at(&merge->fresh, pair->value), indent);
    const char *text = s2x_buffer_text(&added).data;
    uint32_t at = span_of(&merge->edited, map).start;
    if (indent < 0) {
        add_splice(merge, (s2x_span){at + 1, at + 1}, s2x_format(context, "%s, ", text));
        return;
    }
    const yaml_node_pair_t *last = map->data.mapping.pairs.top - 1;
    const yaml_node_t *value = node_at(&merge->edited, last->value);
    if (scalar_of(value).data &&
        value->end_mark.line == node_at(&merge->edited, last->key)->start_mark.line) {
        at = span_of(&merge->edited, value).end;
        at += (uint32_t)strcspn(merge->edited.text.data + at, "\n");
        add_splice(merge, (s2x_span){at, at}, s2x_format(context, "\n%*s%s", indent, "", text));
    } else {
        add_splice(merge, (s2x_span){at, at}, s2x_format(context, "%s\n%*s", text, indent, ""));
    }
}

/* The same key of the three texts. Each node may be NULL. */
typedef struct setting_nodes {
    const yaml_node_t *base;
    const yaml_node_t *edited;
    const yaml_node_t *fresh;
} setting_nodes;

static void merge_scalar(settings_merge *merge, s2x_text key, setting_nodes nodes, bool is_top) {
    s2x_text base = scalar_of(nodes.base);
    s2x_text edited = scalar_of(nodes.edited);
    s2x_text fresh = scalar_of(nodes.fresh);
    if (!edited.data || !fresh.data || s2x_text_equal(edited, fresh) ||
        (base.data ? s2x_text_equal(base, fresh) : is_top)) {
        return;
    }
    if (base.data && s2x_text_equal(base, edited)) {
        add_splice(
            merge, span_of(&merge->edited, nodes.edited),
            s2x_format(merge->context, "%.*s", S2X_TEXT_ARGUMENTS(fresh_text(merge, nodes.fresh))));
        return;
    }
    s2x_warn(merge->context, "UPDATE_SETTING_KEPT", s2x_at(NULL, 0),
             "%s keeps %.*s at '%s', but this run would set it to '%s'", merge->path,
             S2X_TEXT_ARGUMENTS(key), edited.data, fresh.data);
}

/* NOLINTNEXTLINE(misc-no-recursion): only as deep as the maps that an emitter writes */
static void merge_maps(settings_merge *merge, setting_nodes maps, bool is_top) {
    s2x_context *context = merge->context;
    s2x_map base = index_values(context, &merge->base, maps.base);
    s2x_map edited = index_values(context, &merge->edited, maps.edited);
    for (const yaml_node_pair_t *pair = maps.fresh->data.mapping.pairs.start;
         pair < maps.fresh->data.mapping.pairs.top; pair++) {
        s2x_text key = scalar_of(node_at(&merge->fresh, pair->key));
        setting_nodes nodes = {s2x_map_get(&base, key), s2x_map_get(&edited, key),
                               node_at(&merge->fresh, pair->value)};
        if (!nodes.edited) {
            if (!is_top || is_map(nodes.fresh) || (maps.base && !nodes.base)) {
                add_pair(merge, maps.edited, pair);
            }
        } else if (!is_map(nodes.fresh)) {
            merge_scalar(merge, key, nodes, is_top);
        } else if (is_map(nodes.edited)) {
            merge_maps(merge, nodes, false);
        } else { /* as in `vars:` with nothing under it */
            s2x_buffer value = {.context = context};
            append_value(&value, merge, nodes.fresh, indent_of(maps.edited));
            s2x_span span = span_of(&merge->edited, nodes.edited);
            add_splice(merge, span, s2x_buffer_text(&value).data);
        }
    }
}

static int compare_splices(const void *left, const void *right) {
    const splice *one = left;
    const splice *other = right;
    int order = S2X_COMPARE(one->span.start, other->span.start);
    return order ? order : S2X_COMPARE(one->order, other->order);
}

static s2x_status merge_documents(s2x_context *context, void *data) {
    settings_merge *merge = data;
    setting_nodes roots = {root_of(&merge->base), root_of(&merge->edited), root_of(&merge->fresh)};
    if (!is_map(roots.edited) || !is_map(roots.fresh)) {
        return S2X_OK;
    }
    index_characters(context, &merge->edited);
    index_characters(context, &merge->fresh);
    merge_maps(merge, roots, true);
    S2X_SORT(merge->splices, compare_splices);
    s2x_buffer out = {.context = context};
    s2x_span rest = {0, (uint32_t)merge->edited.text.size};
    for (uint32_t index = 0; index < merge->splices.count; index++) {
        const splice *next = &merge->splices.items[index];
        if (next->span.start < rest.start) { /* two keys share one value through an anchor */
            return S2X_OK;
        }
        s2x_append_text(
            &out, s2x_text_slice(merge->edited.text, (s2x_span){rest.start, next->span.start}));
        s2x_append_text(&out, next->text);
        rest.start = next->span.end;
    }
    s2x_append_text(&out, s2x_text_slice(merge->edited.text, rest));
    merge->result = s2x_buffer_text(&out);
    return S2X_OK;
}

s2x_text merge_settings(s2x_context *context, const char *path, file_versions versions) {
    settings_merge merge = {.context = context,
                            .path = path,
                            .base.text = versions.base,
                            .edited.text = versions.edited,
                            .fresh.text = versions.fresh};
    load(&merge.base);
    if (load(&merge.edited) && load(&merge.fresh)) {
        actor_protect(context, merge_documents, &merge);
    }
    settings_text merged = {.text = merge.result};
    bool is_valid = load(&merged);
    unload(&merged);
    unload(&merge.base);
    unload(&merge.edited);
    unload(&merge.fresh);
    return is_valid ? merge.result : (s2x_text){0};
}
