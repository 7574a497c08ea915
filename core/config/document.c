/* Turns libyaml's events into values. Scalars stay the text that was typed. An alias shares the
 * items of its anchor, but counts in full against the limits, since stages walk it in full. */
#include "base/files.h"
#include "base/utf8.h"
#include "config/session.h"

#include <yaml.h>

enum { LARGEST_DOCUMENT = 4 << 20, DEEPEST_VALUE = 64, HEAVIEST_DOCUMENT = 64 << 20 };

typedef struct anchor {
    const s2x_value *value;
    size_t weight;
    uint32_t height;
} anchor;

typedef struct reader {
    s2x_context *context;
    yaml_parser_t parser;
    yaml_event_t event;
    const char *path;
    s2x_text text;
    s2x_map anchors;
    size_t weight;    /* the bytes that the values so far would take without sharing */
    uint32_t deepest; /* under the value that is being read */
    s2x_value *root;
} reader;

static s2x_value place_of(const reader *in, yaml_mark_t mark) {
    return (s2x_value){.text = "",
                       .source = in->path,
                       .position = {(uint32_t)mark.line + 1, (uint32_t)mark.column + 1}};
}

static s2x_status fail_here(reader *in, const char *message) {
    s2x_value place = place_of(in, in->event.start_mark);
    return fail_at(in->context, &place, "%s", message);
}

/* YAML that was pasted from a web page may hold tabs, a Markdown fence or no-break spaces.
 * libyaml's messages name none of those. */
static const char *guess_cause(reader *in) {
    if (in->parser.error == YAML_SCANNER_ERROR && *in->parser.buffer.pointer == '\t') {
        return "; indent with spaces, not tabs";
    }
    if (in->parser.error == YAML_SCANNER_ERROR && *in->parser.buffer.pointer == '`') {
        return "; remove a Markdown fence, or put quotes around a value in backticks";
    }
    const char *space = memmem(in->text.data, in->text.size, "\xc2\xa0", 2);
    if (!space) {
        return "";
    }
    s2x_position at =
        utf8_advance((s2x_position){1, 1}, in->text.data, (size_t)(space - in->text.data));
    return s2x_format(in->context, "; the no-break space at %u:%u is not a space to YAML", at.line,
                      at.column);
}

static s2x_status next_event(reader *in) {
    yaml_event_delete(&in->event);
    const yaml_parser_t *parser = &in->parser;
    if (yaml_parser_parse(&in->parser, &in->event)) {
        return S2X_OK;
    }
    if (!parser->problem) {
        return fail(in->context, OUT_OF_MEMORY);
    }
    s2x_value place = place_of(in, parser->problem_mark);
    if (parser->error == YAML_READER_ERROR) {
        place.position = utf8_advance((s2x_position){1, 1}, in->text.data, parser->problem_offset);
    }
    const char *within = parser->context
                             ? s2x_format(in->context, " %s from line %zu", parser->context,
                                          parser->context_mark.line + 1)
                             : "";
    return fail_at(in->context, &place, "invalid YAML: %s%s%s", parser->problem, within,
                   guess_cause(in));
}

/* Counts a value against the limits on size and depth. */
static s2x_status weigh(reader *in, size_t weight, uint32_t depth) {
    in->weight += weight;
    in->deepest = depth > in->deepest ? depth : in->deepest;
    if (depth > DEEPEST_VALUE) {
        return fail_here(
            in, s2x_format(in->context, "values nest deeper than the limit of %d", DEEPEST_VALUE));
    }
    if (in->weight > HEAVIEST_DOCUMENT) {
        return fail_here(in, s2x_format(in->context,
                                        "with its aliases expanded, the file is larger than the "
                                        "limit of %d MiB",
                                        HEAVIEST_DOCUMENT >> 20));
    }
    return S2X_OK;
}

static s2x_status read_value(reader *in, uint32_t depth, s2x_value *value);

static s2x_status read_list(reader *in, uint32_t depth, s2x_value *list) {
    list->kind = S2X_VALUE_LIST;
    const s2x_value **link = &list->items;
    while (next_event(in) == S2X_OK) {
        if (in->event.type == YAML_SEQUENCE_END_EVENT) {
            return S2X_OK;
        }
        s2x_value *item = S2X_NEW(in->context, s2x_value, 1);
        if (read_value(in, depth + 1, item)) {
            break;
        }
        *link = item;
        link = &item->next;
    }
    return S2X_FAILED;
}

typedef struct map_builder {
    const s2x_value **link;
    s2x_map keys;
} map_builder;

/* Returns the item that already has the key, if there is one. */
static const s2x_value *add_item(reader *in, map_builder *map, s2x_value item) {
    void **held = s2x_map_slot(in->context, &map->keys, s2x_text_from(item.key));
    if (*held) {
        return *held;
    }
    item.next = NULL;
    s2x_value *copy = s2x_keep_bytes(in->context, &item, sizeof item);
    *held = copy;
    *map->link = copy;
    map->link = &copy->next;
    return NULL;
}

/* `<<: *defaults` or `<<: [*a, *b]` adds the keys that the map does not have yet. */
static s2x_status merge_maps(reader *in, map_builder *map, const s2x_value *merged) {
    for (const s2x_value *source = merged->kind == S2X_VALUE_LIST ? merged->items : merged; source;
         source = source->next) {
        if (source->kind != S2X_VALUE_MAP) {
            return fail_at(in->context, source, "'<<' takes a map or a list of maps");
        }
        for (const s2x_value *item = source->items; item; item = item->next) {
            add_item(in, map, *item);
        }
    }
    return S2X_OK;
}

static s2x_status read_map(reader *in, uint32_t depth, s2x_value *value) {
    value->kind = S2X_VALUE_MAP;
    map_builder map = {.link = &value->items};
    s2x_value merged = {0};
    while (next_event(in) == S2X_OK) {
        if (in->event.type == YAML_MAPPING_END_EVENT) {
            return merged.key ? merge_maps(in, &map, &merged) : S2X_OK;
        }
        s2x_value key;
        s2x_value item;
        if (read_value(in, depth + 1, &key) || next_event(in) || read_value(in, depth + 1, &item)) {
            break;
        }
        if (key.kind != S2X_VALUE_SCALAR) {
            return fail_at(in->context, &key,
                           "a key must be text; put quotes around a value that starts with '{'");
        }
        item.key = key.text;
        item.position = key.position;
        const s2x_value *earlier = NULL;
        if (!strcmp(item.key, "<<") && !merged.key) {
            merged = item;
        } else if ((earlier = add_item(in, &map, item))) {
            return fail_at(in->context, &key, "'%s' is already given on line %u", item.key,
                           earlier->position.line);
        }
    }
    return S2X_FAILED;
}

static s2x_status read_scalar(reader *in, uint32_t depth, s2x_value *value) {
    s2x_text text = {(const char *)in->event.data.scalar.value, in->event.data.scalar.length};
    if (s2x_text_has(text, '\0')) {
        return fail_here(in, "a value may not hold a NUL");
    }
    value->text = s2x_keep(in->context, text).data;
    if (in->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE && !in->event.data.scalar.tag) {
        value->type = scalar_type(value->text);
    }
    return weigh(in, text.size, depth);
}

static s2x_status read_alias(reader *in, uint32_t depth, s2x_value *value) {
    const char *name = (const char *)in->event.data.alias.anchor;
    const anchor *found = s2x_map_get(&in->anchors, s2x_text_from(name));
    if (!found) {
        return fail_here(in, s2x_format(in->context,
                                        "no earlier value has the anchor '%s'; put quotes around "
                                        "text that starts with '*'",
                                        name));
    }
    value->kind = found->value->kind;
    value->text = found->value->text;
    value->type = found->value->type;
    value->items = found->value->items;
    return weigh(in, found->weight, depth + found->height);
}

static s2x_status read_content(reader *in, uint32_t depth, s2x_value *value) {
    switch (in->event.type) {
    case YAML_SCALAR_EVENT:
        return read_scalar(in, depth, value);
    case YAML_SEQUENCE_START_EVENT:
        return read_list(in, depth, value);
    default:
        return read_map(in, depth, value);
    }
}

/* The name after the `&` of a value, or NULL. */
static const yaml_char_t *anchor_of(const yaml_event_t *event) {
    switch (event->type) {
    case YAML_SCALAR_EVENT:
        return event->data.scalar.anchor;
    case YAML_SEQUENCE_START_EVENT:
        return event->data.sequence_start.anchor;
    default:
        return event->data.mapping_start.anchor;
    }
}

/* Reads the value that starts with the current event. */
static s2x_status read_value(reader *in, uint32_t depth, s2x_value *value) {
    const yaml_event_t *event = &in->event;
    *value = place_of(in, event->start_mark);
    if (event->type == YAML_ALIAS_EVENT) {
        return read_alias(in, depth, value);
    }
    const yaml_char_t *given = anchor_of(event);
    const char *name = given ? s2x_format(in->context, "%s", given) : NULL;
    size_t weight = in->weight;
    uint32_t deepest = in->deepest;
    in->deepest = depth;
    if (weigh(in, sizeof *value, depth) || read_content(in, depth, value)) {
        return S2X_FAILED;
    }
    if (name) {
        anchor *fresh = S2X_SCRATCH(in->context, anchor, 1);
        *fresh = (anchor){s2x_keep_bytes(in->context, value, sizeof *value), in->weight - weight,
                          in->deepest - depth};
        *s2x_map_slot(in->context, &in->anchors, s2x_text_from(name)) = fresh;
    }
    return weigh(in, 0, deepest);
}

static s2x_status read_stream(s2x_context *context, void *data) {
    reader *in = data;
    in->root = S2X_NEW(context, s2x_value, 1);
    *in->root = place_of(in, (yaml_mark_t){0});
    bool read_one = false;
    while (next_event(in) == S2X_OK) {
        if (in->event.type == YAML_STREAM_END_EVENT) {
            return S2X_OK;
        }
        if (in->event.type != YAML_DOCUMENT_START_EVENT) {
            continue;
        }
        if (next_event(in)) {
            break;
        }
        /* A closing `---` starts a document with nothing in it. */
        if (in->event.type == YAML_SCALAR_EVENT && !in->event.data.scalar.length) {
            continue;
        }
        if (read_one) {
            return fail_here(in, "a second YAML document starts here; a pipeline file has one");
        }
        read_one = true;
        if (read_value(in, 0, in->root)) {
            break;
        }
    }
    return S2X_FAILED;
}

s2x_status document_read(s2x_context *context, s2x_layer layer, const s2x_value *origin,
                         const s2x_value **root) {
    reader in = {.context = context,
                 .path = keep_string(context, layer.name),
                 .text = utf8_without_mark(s2x_text_from(layer.text))};
    const char *problem =
        layer.text ? NULL : file_read_text(context, layer.name, LARGEST_DOCUMENT, &in.text);
    if (problem) {
        return fail_at(context, origin, "cannot read the pipeline %s: %s", layer.name, problem);
    }
    if (!yaml_parser_initialize(&in.parser)) {
        return fail(context, OUT_OF_MEMORY);
    }
    yaml_parser_set_input_string(&in.parser, (const unsigned char *)in.text.data, in.text.size);
    s2x_status status = actor_protect(context, read_stream, &in);
    yaml_event_delete(&in.event);
    yaml_parser_delete(&in.parser);
    *root = in.root;
    return status;
}
