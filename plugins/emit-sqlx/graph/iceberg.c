#include "graph/iceberg.h"

bool is_iceberg_option(const s2x_action *action, const s2x_setting *setting) {
    return setting->key == S2X_SETTING_OPTION &&
           (s2x_text_is(setting->name, "table_format") ||
            s2x_text_is(setting->name, "file_format") ||
            s2x_text_is(setting->name, "storage_uri")) &&
           s2x_find_setting(action->settings, S2X_SETTING_CONNECTION);
}

/* Walks an option, and returns the span between the quotes of its string. That is empty for any
 * other value, and for a string with escapes. */
static s2x_span walk_string_option(s2x_walk *walk, const s2x_action *action, const char *name) {
    const s2x_setting *option = s2x_find_setting(action->settings, S2X_SETTING_OPTION);
    while (option && !s2x_text_is(option->name, name)) {
        option = s2x_find_setting(option->next, S2X_SETTING_OPTION);
    }
    if (!option) {
        return (s2x_span){0};
    }
    s2x_walk_setting(walk, action, option);
    s2x_text sql = s2x_buffer_text(&walk->text);
    bool is_plain = sql.size > 2 && strchr("'\"", sql.data[0]) &&
                    strcspn(sql.data + 1, "'\"\\") + 2 == sql.size;
    return is_plain ? (s2x_span){1, (uint32_t)sql.size - 1} : (s2x_span){0};
}

static bool option_is(s2x_context *context, const s2x_action *action, const char *name,
                      const char *word) {
    s2x_walk walk = {.context = context};
    s2x_span value = walk_string_option(&walk, action, name);
    return !s2x_span_empty(value) && !walk.variable_count &&
           s2x_text_is(s2x_text_slice(s2x_buffer_text(&walk.text), value), word);
}

typedef struct uri_splitter {
    s2x_phrase *parts;
    uint32_t part; /* the one in hand */
    s2x_phrase_builder out;
} uri_splitter;

static void add_uri_byte(uri_splitter *splitter, char byte) {
    if (byte == '/' && splitter->part < STORAGE_SUBPATH) {
        splitter->parts[splitter->part++] = s2x_finish_phrase(&splitter->out);
        splitter->out = (s2x_phrase_builder){.text = {.context = splitter->out.text.context}};
    } else {
        s2x_append_byte(&splitter->out.text, byte);
    }
}

bool split_storage_uri(s2x_context *context, const s2x_action *action,
                       s2x_phrase parts[STORAGE_PART_COUNT], s2x_carried *carried) {
    s2x_walk walk = {.context = context};
    s2x_span uri = walk_string_option(&walk, action, "storage_uri");
    s2x_text scheme = s2x_text_from("gs://");
    if (s2x_span_empty(uri) ||
        !s2x_text_starts_with(s2x_text_slice(s2x_buffer_text(&walk.text), uri), scheme)) {
        return false;
    }
    uri.start += (uint32_t)scheme.size;
    uri_splitter splitter = {.parts = parts, .out = {.text = {.context = context}}};
    for (const s2x_piece *piece = NULL; (piece = s2x_next_piece(&walk));) {
        if (piece->kind != S2X_PIECE_VARIABLE) {
            uint32_t offset = piece->span.start > uri.start ? piece->span.start : uri.start;
            for (; offset < piece->span.end && offset < uri.end; offset++) {
                add_uri_byte(&splitter, walk.text.data[offset]);
            }
            continue;
        }
        if (piece->part || !s2x_span_holds(uri, piece->span)) {
            return false;
        }
        s2x_append_variable(&splitter.out, piece->variable, piece->text);
        if (carried) {
            s2x_note_carried(carried, piece->variable);
        }
    }
    parts[splitter.part] = s2x_finish_phrase(&splitter.out);
    return splitter.part == STORAGE_SUBPATH && parts[STORAGE_BUCKET].text.size &&
           parts[STORAGE_ROOT].text.size && parts[STORAGE_SUBPATH].text.size;
}

/* DEFAULT, project.location.name, or projects/.../connections/name. */
static bool is_full_connection(s2x_text name) {
    uint32_t dots = 0;
    bool is_plain = true;
    for (size_t index = 0; index < name.size; index++) {
        dots += name.data[index] == '.';
        is_plain &= s2x_is_word_part(name.data[index]) || strchr(".-", name.data[index]);
    }
    return (is_plain && dots == 2) || s2x_text_equal(name, s2x_text_from("DEFAULT")) ||
           s2x_text_starts_with(name, s2x_text_from("projects/"));
}

const char *check_iceberg(s2x_context *context, const s2x_action *action) {
    s2x_phrase parts[STORAGE_PART_COUNT];
    if (!option_is(context, action, "table_format", "ICEBERG") ||
        !option_is(context, action, "file_format", "PARQUET")) {
        return "Dataform takes a connection only for an Iceberg table of Parquet files";
    }
    if (!split_storage_uri(context, action, parts, NULL)) {
        return "Dataform needs a storage_uri of the form 'gs://bucket/folder/folder'";
    }
    return is_full_connection(s2x_find_setting(action->settings, S2X_SETTING_CONNECTION)->value)
               ? NULL
               : "Dataform needs a connection of the form project.location.name";
}
