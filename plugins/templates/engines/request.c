#include "engines/request.h"

static json_t *describe_value(const s2x_value *value, bool is_constant) {
    static const char *const types[] = {[S2X_SCALAR_TEXT] = "text",
                                        [S2X_SCALAR_NULL] = "null",
                                        [S2X_SCALAR_BOOLEAN] = "boolean",
                                        [S2X_SCALAR_INTEGER] = "integer",
                                        [S2X_SCALAR_FLOAT] = "float"};
    if (value->kind == S2X_VALUE_SCALAR) {
        return json_pack("{s:s, s:s, s:o*}", "type", types[value->type], "text", value->text,
                         "constant", is_constant ? json_true() : NULL);
    }
    json_t *items = value->kind == S2X_VALUE_LIST ? json_array() : json_object();
    for (const s2x_value *item = value->items; item; item = item->next) {
        if (value->kind == S2X_VALUE_LIST) {
            json_array_append_new(items, describe_value(item, is_constant));
        } else {
            json_object_set_new(items, item->key, describe_value(item, is_constant));
        }
    }
    return value->kind == S2X_VALUE_LIST ? items : json_pack("{s:o}", "map", items);
}

/* The map under `key`, which is added if need be; NULL if something else is there. */
static json_t *inner_map(json_t *entries, s2x_text key) {
    if (!json_object_getn(entries, key.data, key.size)) {
        json_object_setn_new(entries, key.data, key.size, json_pack("{s:{}}", "map"));
    }
    return json_object_get(json_object_getn(entries, key.data, key.size), "map");
}

/* Two maps with one name are merged. */
static void set_entry(json_t *entries, s2x_text key, const s2x_value *value, bool is_constant) {
    json_t *inner = value->kind == S2X_VALUE_MAP ? inner_map(entries, key) : NULL;
    if (!inner) {
        json_object_setn_new(entries, key.data, key.size, describe_value(value, is_constant));
    }
    for (const s2x_value *item = inner ? value->items : NULL; item; item = item->next) {
        set_entry(inner, s2x_text_from(item->key), item, is_constant);
    }
}

static s2x_text first_part(s2x_text name) {
    const char *dot = memchr(name.data, '.', name.size);
    return (s2x_text){name.data, dot ? (size_t)(dot - name.data) : name.size};
}

/* The name params.day is the entry `day` of the map `params`. */
static void add_entry(json_t *entries, s2x_text name, const s2x_value *value, bool is_constant) {
    for (s2x_text part = first_part(name); entries && part.size < name.size;
         part = first_part(name)) {
        entries = inner_map(entries, part);
        name = (s2x_text){name.data + part.size + 1, name.size - part.size - 1};
    }
    if (entries) {
        set_entry(entries, name, value, is_constant);
    }
}

char *describe_setup(s2x_context *context) {
    json_t *vars = json_object();
    for (const s2x_value *item = s2x_option_items(context, "vars"); item; item = item->next) {
        add_entry(vars, s2x_value_name(item), item, false);
    }
    json_t *rendered = json_object();
    for (const s2x_value *item = s2x_option_items(context, "rendered-vars"); item;
         item = item->next) {
        json_object_set_new(rendered, item->key, json_string(item->text));
    }
    json_t *settings = json_array();
    for (const s2x_value *item = s2x_option_items(context, "jinja-settings"); item;
         item = item->next) {
        json_array_append_new(settings, json_string(item->text));
    }
    json_t *setup = json_pack("{s:o, s:s?, s:o, s:o}", "vars", vars, "first_run",
                              s2x_option_text(context, "first-run"), "rendered", rendered,
                              "settings", settings);
    char *line = json_dumps(setup, JSON_COMPACT);
    json_decref(setup);
    return line;
}

/* A task that gives params.day still sees the run's params.shop. */
static json_t *describe_task_values(s2x_context *context, const s2x_value *own) {
    s2x_map names = {0};
    for (const s2x_value *item = own; item; item = item->next) {
        *s2x_map_slot(context, &names, first_part(s2x_value_name(item))) = &names;
    }
    json_t *values = json_object();
    for (const s2x_value *item = own ? s2x_option_items(context, "vars") : NULL; item;
         item = item->next) {
        if (s2x_map_get(&names, first_part(s2x_value_name(item)))) {
            add_entry(values, s2x_value_name(item), item, false);
        }
    }
    for (const s2x_value *item = own; item; item = item->next) {
        add_entry(values, s2x_value_name(item), item, true);
    }
    return values;
}

static json_t *describe_dates(const template_options *options) {
    json_t *dates = json_object();
    for (const s2x_date_root *root = s2x_date_roots; options->is_dated && root->name; root++) {
        if (root->is_airflow && !s2x_map_get(&options->constants, s2x_text_from(root->name))) {
            json_object_set_new(dates, root->name,
                                json_pack("{s:s, s:s}", "kind", root->is_text ? "text" : "instant",
                                          "format", root->format));
        }
    }
    return dates;
}

json_t *describe_request(s2x_context *context, const template_options *options, bool both_runs) {
    const s2x_value *own = context->file->task->values;
    return json_pack("{s:[], s:[], s:[], s:o, s:o, s:b}", "documents", "links", "imports", "values",
                     describe_task_values(context, own ? own->items : NULL), "dates",
                     describe_dates(options), "both_runs", both_runs);
}

void describe_documents(const document_set *documents, json_t *request) {
    json_t *listed = json_object_get(request, "documents");
    for (size_t index = json_array_size(listed); index < documents->all.count; index++) {
        const template_document *next = &documents->all.items[index];
        json_t *text = json_stringn(next->text.size ? next->text.data : "", next->text.size);
        json_array_append_new(listed, json_pack("{s:o}", "text", text));
    }
}

static void append_value(s2x_buffer *out, const s2x_value *value) {
    if (value->kind == S2X_VALUE_SCALAR) {
        s2x_append(out, value->text);
        return;
    }
    s2x_append(out, value->kind == S2X_VALUE_LIST ? "[" : "{");
    for (const s2x_value *item = value->items; item; item = item->next) {
        if (value->kind == S2X_VALUE_MAP) {
            s2x_append_format(out, "%s: ", item->key);
        }
        append_value(out, item);
        s2x_append(out, item->next ? ", " : "");
    }
    s2x_append(out, value->kind == S2X_VALUE_LIST ? "]" : "}");
}

s2x_text spell_value(s2x_context *context, const s2x_value *value) {
    s2x_buffer out = {.context = context};
    append_value(&out, value);
    return s2x_buffer_text(&out);
}
