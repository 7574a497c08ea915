/* The config block. Keys come in one fixed order, so that two runs differ only where the SQL did.
 */
#include "graph/iceberg.h"
#include "graph/settings.h"
#include "sqlx/javascript.h"
#include "sqlx/page.h"

enum { DEEPEST = 3, LONGEST_LIST_LINE = 72, LONGEST_DAY_COUNT = 9 };

#define CUSTOM_PREFIX "dataform."

typedef struct config_writer {
    sqlx_page *page;
    s2x_buffer *out;
    uint32_t keys; /* a bit for each key of a setting that is to be written */
    uint32_t depth;
    /* The list in hand is written one entry a line, and is joined afterwards if it is short. */
    const char *list_key;
    size_t list_start;
    uint32_t list_count;
} config_writer;

/* ---- Layout. Every entry ends in a comma, and whatever closes takes the last one back. */

static inline void start_line(config_writer *writer) {
    s2x_append(writer->out, "\n      "); /* a fixed size is the quicker copy */
    writer->out->size -= 2 * (size_t)(DEEPEST - writer->depth);
}

/* Once it is inlined, the size of the key is a constant. */
__attribute__((always_inline)) static inline void start_entry(config_writer *writer,
                                                              const char *key) {
    start_line(writer);
    s2x_append(writer->out, key);
    s2x_append(writer->out, ": ");
}

static void end_entry(config_writer *writer) {
    s2x_append_byte(writer->out, ',');
}

static void write_entry(config_writer *writer, const char *key, const char *javascript) {
    start_entry(writer, key);
    s2x_append(writer->out, javascript);
    end_entry(writer);
}

static inline void open_group(config_writer *writer, const char *key, char bracket) {
    start_entry(writer, key);
    s2x_append_byte(writer->out, bracket);
    writer->depth++;
}

static void close_group(config_writer *writer, char bracket) {
    writer->out->size--;
    writer->depth--;
    start_line(writer);
    s2x_append_byte(writer->out, bracket);
    end_entry(writer);
}

static void start_list(config_writer *writer, const char *key) {
    writer->list_key = key;
    writer->list_count = 0;
}

static void start_item(config_writer *writer) {
    if (!writer->list_count++) {
        open_group(writer, writer->list_key, '[');
        writer->list_start = writer->out->size;
    }
    start_line(writer);
}

static const char *find_line_end(const char *start, const char *end) {
    const char *found = memchr(start, '\n', (size_t)(end - start));
    return found ? found : end;
}

/* Puts the list on one line, unless that is too long or an entry has line ends of its own. */
static bool join_list(config_writer *writer) {
    char *list = writer->out->data + writer->list_start;
    size_t size = writer->out->size - writer->list_start;
    size_t indent = 2 * (size_t)writer->depth;
    size_t joined_size = size - writer->list_count * indent;
    if (joined_size > LONGEST_LIST_LINE) {
        return false;
    }
    const char *end = list + size - 1; /* the last comma */
    uint32_t lines = 0;
    for (const char *line = list; line < end; line = find_line_end(line + 1, end)) {
        lines++;
    }
    if (lines != writer->list_count) {
        return false;
    }
    char *next = list;
    /* The last space of an entry's indentation stays, to follow the comma before it. */
    for (const char *entry = list + indent + 1; lines--;) {
        size_t entry_size = (size_t)((lines ? find_line_end(entry, end) : end) - entry);
        memmove(next, entry, entry_size);
        next += entry_size;
        entry += lines ? entry_size + indent : 0;
    }
    writer->out->size = (size_t)(next - writer->out->data);
    writer->depth--;
    s2x_append(writer->out, "],");
    return true;
}

static void end_list(config_writer *writer) {
    if (writer->list_count && !join_list(writer)) {
        close_group(writer, ']');
    }
}

/* ---- Settings. */

static bool has_key(const config_writer *writer, uint32_t key) {
    return writer->keys & (1U << key);
}

static const s2x_setting *first_setting(const config_writer *writer, uint32_t key) {
    return has_key(writer, key) ? s2x_find_setting(writer->page->action->settings, key) : NULL;
}

static void write_setting(config_writer *writer, const s2x_setting *setting) {
    sqlx_page *page = writer->page;
    if (s2x_setting_is_plain(page->action, setting)) {
        append_string_literal(writer->out, setting->value);
    } else {
        s2x_walk_setting(&page->value, page->action, setting);
        write_value(page);
    }
    end_entry(writer);
}

static inline void write_single(config_writer *writer, const char *name, uint32_t key) {
    const s2x_setting *last = s2x_find_last_setting(first_setting(writer, key), key);
    if (last) {
        start_entry(writer, name);
        write_setting(writer, last);
    }
}

static inline void write_list(config_writer *writer, const char *name, uint32_t key) {
    start_list(writer, name);
    for (const s2x_setting *item = first_setting(writer, key); item;
         item = s2x_next_setting(item)) {
        start_item(writer);
        write_setting(writer, item);
    }
    end_list(writer);
}

static void write_member(config_writer *writer, s2x_text key, const s2x_setting *setting) {
    s2x_walk *walk = &writer->page->value;
    s2x_walk_text(walk, writer->page->action->file, key);
    /* In quotes, __proto__ would still set the object's prototype. */
    bool computed = walk->variable_count || s2x_text_is(key, "__proto__") || !fits_in_quotes(key);
    start_line(writer);
    if (!computed && s2x_is_plain_key(key)) {
        s2x_append_text(writer->out, key);
    } else {
        s2x_append(writer->out, computed ? "[" : "");
        write_value(writer->page);
        s2x_append(writer->out, computed ? "]" : "");
    }
    s2x_append(writer->out, ": ");
    write_setting(writer, setting);
}

static bool is_whole_days(s2x_text value) {
    for (size_t index = 0; index < value.size; index++) {
        if (!s2x_is_digit(value.data[index])) {
            return false;
        }
    }
    return value.size && value.size <= LONGEST_DAY_COUNT && value.data[0] != '0';
}

/* The key that Dataform has for a table option, where that key holds the value exactly. It cuts
 * fractions of a day, and refuses zero, false, and both keys on anything but a partitioned table.
 */
static const char *find_native_key(const config_writer *writer, const s2x_setting *setting) {
    const s2x_action *action = writer->page->action;
    if (setting->key != S2X_SETTING_OPTION || action->type == S2X_ACTION_VIEW ||
        !has_key(writer, S2X_SETTING_PARTITION_BY)) {
        return NULL;
    }
    s2x_walk_setting(&writer->page->value, action, setting);
    if (writer->page->value.variable_count) {
        return NULL;
    }
    if (s2x_text_is(setting->name, "partition_expiration_days") && is_whole_days(setting->value)) {
        return "partitionExpirationDays";
    }
    if (s2x_text_is(setting->name, "require_partition_filter") &&
        s2x_text_is(setting->value, "true")) {
        return "requirePartitionFilter";
    }
    return NULL;
}

static void write_native_option(config_writer *writer, const char *key) {
    for (const s2x_setting *option = first_setting(writer, S2X_SETTING_OPTION); option;
         option = s2x_next_setting(option)) {
        const char *native = find_native_key(writer, option);
        if (native && !strcmp(native, key)) {
            start_entry(writer, key);
            s2x_append_text(writer->out,
                            is_whole_days(option->value) ? option->value : s2x_text_from("true"));
            end_entry(writer);
        }
    }
}

static inline void write_map(config_writer *writer, const char *name, uint32_t key) {
    bool open = false;
    for (const s2x_setting *item = first_setting(writer, key); item;
         item = s2x_next_setting(item)) {
        if (find_native_key(writer, item) || is_iceberg_option(writer->page->action, item)) {
            continue;
        }
        if (!open) {
            open_group(writer, name, '{');
            open = true;
        }
        write_member(writer, item->name, item);
    }
    if (open) {
        close_group(writer, '}');
    }
}

static void write_iceberg(config_writer *writer) {
    static const char *const keys[] = {"bucketName", "tableFolderRoot", "tableFolderSubpath"};
    sqlx_page *page = writer->page;
    s2x_phrase parts[STORAGE_PART_COUNT];
    if (!has_key(writer, S2X_SETTING_CONNECTION) ||
        !split_storage_uri(page->context, page->action, parts, &page->carried)) {
        return;
    }
    open_group(writer, "iceberg", '{');
    write_single(writer, "connection", S2X_SETTING_CONNECTION);
    for (uint32_t part = 0; part < STORAGE_PART_COUNT; part++) {
        start_entry(writer, keys[part]);
        s2x_walk_phrase(&page->value, &parts[part]);
        write_value(page);
        end_entry(writer);
    }
    close_group(writer, '}');
}

static void write_bigquery(config_writer *writer) {
    if (!has_key(writer, S2X_SETTING_PARTITION_BY) && !has_key(writer, S2X_SETTING_CLUSTER_BY) &&
        !has_key(writer, S2X_SETTING_LABEL) && !has_key(writer, S2X_SETTING_OPTION) &&
        !has_key(writer, S2X_SETTING_MATCH_FILTER)) {
        return;
    }
    open_group(writer, "bigquery", '{');
    write_single(writer, "partitionBy", S2X_SETTING_PARTITION_BY);
    write_list(writer, "clusterBy", S2X_SETTING_CLUSTER_BY);
    write_single(writer, "updatePartitionFilter", S2X_SETTING_MATCH_FILTER);
    write_map(writer, "labels", S2X_SETTING_LABEL);
    write_native_option(writer, "partitionExpirationDays");
    write_native_option(writer, "requirePartitionFilter");
    write_iceberg(writer);
    write_map(writer, "additionalOptions", S2X_SETTING_OPTION);
    close_group(writer, '}');
}

static void write_assertions(config_writer *writer) {
    static const char *const kinds[][2] = {
        {"unique-key", "uniqueKey"}, {"non-null", "nonNull"}, {"row-condition", "rowConditions"}};
    if (!has_key(writer, S2X_SETTING_ASSERTION)) {
        return;
    }
    open_group(writer, "assertions", '{');
    for (size_t kind = 0; kind < S2X_COUNT(kinds); kind++) {
        start_list(writer, kinds[kind][1]);
        for (const s2x_setting *item = first_setting(writer, S2X_SETTING_ASSERTION); item;
             item = s2x_next_setting(item)) {
            if (s2x_text_is(item->name, kinds[kind][0])) {
                start_item(writer);
                write_setting(writer, item);
            }
        }
        end_list(writer);
    }
    close_group(writer, '}');
}

static void write_custom(config_writer *writer) {
    s2x_text prefix = s2x_text_from(CUSTOM_PREFIX);
    for (const s2x_setting *item = first_setting(writer, S2X_SETTING_CUSTOM); item;
         item = s2x_next_setting(item)) {
        if (s2x_text_starts_with(item->name, prefix)) {
            write_member(writer,
                         (s2x_text){item->name.data + prefix.size, item->name.size - prefix.size},
                         item);
        }
    }
}

/* ---- The rest. */

static inline void write_name_entry(config_writer *writer, const char *key, const s2x_name *name,
                                    uint32_t part) {
    if (s2x_name_part(name, part).size) {
        start_entry(writer, key);
        write_name_part(writer->page, writer->page->action, part);
        end_entry(writer);
    }
}

static void write_identity(config_writer *writer) {
    const s2x_action *action = writer->page->action;
    start_entry(writer, "type");
    s2x_append_byte(writer->out, '"');
    s2x_append(writer->out, s2x_action_type_name(action->type));
    s2x_append(writer->out, "\",");
    s2x_name name = config_name(writer->page, action);
    write_name_entry(writer, "database", &name, S2X_PART_PROJECT);
    write_name_entry(writer, "schema", &name, S2X_PART_DATASET);
    write_name_entry(writer, "name", &name, S2X_PART_LEAF);
    if (action->type == S2X_ACTION_VIEW && (action->flags & S2X_ACTION_MATERIALIZED)) {
        write_entry(writer, "materialized", "true");
    }
    if (action->type == S2X_ACTION_INCREMENTAL && (action->flags & S2X_ACTION_PROTECTED)) {
        write_entry(writer, "protected", "true");
    }
    if (action->type == S2X_ACTION_OPERATION && s2x_action_owns(action)) {
        write_entry(writer, "hasOutput", "true");
    }
}

static void write_blocking_assertion(config_writer *writer, const s2x_action *needed) {
    if (needed->flags & S2X_ACTION_ASSERTIONS_BLOCK) {
        start_item(writer);
        write_assertion_dependency(writer->page, needed);
        end_entry(writer);
    }
}

static void write_dependencies(config_writer *writer) {
    sqlx_page *page = writer->page;
    const s2x_action *action = page->action;
    s2x_collect_referenced(page->context, action, &page->referenced);
    start_list(writer, "dependencies");
    for (uint32_t index = 0; index < action->need_count; index++) {
        if (!s2x_is_referenced(&page->referenced, action->needs[index])) {
            start_item(writer);
            write_dependency(page, action->needs[index]);
            end_entry(writer);
            write_blocking_assertion(writer, action->needs[index]);
        }
    }
    for (uint32_t index = 0; index < page->referenced.count; index++) {
        write_blocking_assertion(writer, page->referenced.items[index]);
    }
    end_list(writer);
}

static void write_tag(config_writer *writer, s2x_map *written, s2x_text tag) {
    void **slot = s2x_map_slot(writer->page->context, written, tag);
    if (tag.size && !*slot) {
        *slot = writer;
        start_item(writer);
        append_string_literal(writer->out, tag);
        end_entry(writer);
    }
}

static void write_tags(config_writer *writer) {
    s2x_map written = {0};
    start_list(writer, "tags");
    for (const s2x_setting *tag = first_setting(writer, S2X_SETTING_TAG); tag;
         tag = s2x_next_setting(tag)) {
        write_tag(writer, &written, tag->value);
    }
    end_list(writer);
}

void write_config(sqlx_page *page) {
    const s2x_action *action = page->action;
    bool runs = action->type != S2X_ACTION_DECLARATION;
    config_writer writer = {.page = page, .out = &page->out, .depth = 1};
    for (const s2x_setting *setting = action->settings; setting; setting = setting->next) {
        writer.keys |= setting_fits(action, setting->key) ? 1U << setting->key : 0;
    }
    s2x_append(&page->out, "config {");
    write_identity(&writer);
    write_list(&writer, "uniqueKey", S2X_SETTING_UNIQUE_KEY);
    write_single(&writer, "description", S2X_SETTING_DESCRIPTION);
    write_map(&writer, "columns", S2X_SETTING_COLUMN);
    if (runs) {
        write_dependencies(&writer);
    }
    write_tags(&writer);
    write_assertions(&writer);
    write_bigquery(&writer);
    if (runs && (action->flags & S2X_ACTION_DISABLED)) {
        write_entry(&writer, "disabled", "true");
    }
    write_single(&writer, "incrementalStrategy", S2X_SETTING_INCREMENTAL_STRATEGY);
    write_custom(&writer);
    page->out.size--;
    s2x_append(&page->out, "\n}\n");
}
