#include "exports/export.h"

#include "formats.h"
#include "paths.h"

#include <sys/stat.h>

static s2x_status refuse_format(s2x_context *context, const s2x_value *value, const char *format) {
    const char *other = format_of_value(value);
    if (other && !strcmp(other, FORMAT_TERRAFORM_STATE)) {
        return s2x_reject(context, value, "this is %s", format_advice(context, other));
    }
    return s2x_reject(context, value, "this is not %s%s%s", format_description(format),
                      other ? ", but " : "", other ? format_advice(context, other) : "");
}

static bool may_be_csv(const char *location, const char *format) {
    return !strcmp(format, FORMAT_CATALOG) && !has_json_extension(location);
}

/* bq prints its errors to standard output, and any one line of text is CSV with no rows. */
static bool is_stray_line(const s2x_value *top) {
    s2x_text text = s2x_text_trim(top->document->text);
    return !top->items && !strchr("[{", *text.data) && !format_of_file("", text);
}

static s2x_status read_file(s2x_context *context, const char *location, const char *format,
                            value_list *values) {
    uint32_t syntax = may_be_csv(location, format) ? S2X_DATA_JSON_OR_CSV : S2X_DATA_JSON;
    const s2x_value *top = context->host->read_data(context, location, syntax);
    if (!top) {
        return S2X_FAILED;
    }
    if (is_stray_line(top)) {
        return refuse_format(context, top, format);
    }
    uint32_t first = values->count;
    for (; top; top = top->next) {
        bool is_list = top->kind == S2X_VALUE_LIST;
        for (const s2x_value *value = is_list ? top->items : top; value;
             value = is_list ? value->next : NULL) {
            S2X_PUSH(context, *values) = value;
        }
    }
    const s2x_value *stranger = NULL;
    for (uint32_t index = first; index < values->count; index++) {
        const s2x_value *value = values->items[index];
        const char *found = format_of_value(value);
        if (found && !strcmp(found, format)) {
            return S2X_OK;
        }
        /* The REST API answers {} when it has nothing to list. */
        stranger = stranger || (value->kind == S2X_VALUE_MAP && !value->items) ? stranger : value;
    }
    return stranger ? refuse_format(context, stranger, format) : S2X_OK;
}

static s2x_status note_file(s2x_context *context, const s2x_folder_entry *entry, void *files) {
    if (entry->kind == S2X_ENTRY_UNREADABLE) {
        return s2x_fail(context, "cannot read %s: %s", entry->location, entry->problem);
    }
    if (entry->kind == S2X_ENTRY_FILE && has_export_extension(entry->path) &&
        !path_is_hidden(entry->path)) {
        path_list_add(context, files, entry->location);
    }
    return S2X_OK;
}

s2x_status export_read(s2x_context *context, const char *location, const char *format,
                       value_list *values) {
    struct stat status;
    if (!strcmp(location, "-") || stat(location, &status) || !S_ISDIR(status.st_mode)) {
        return read_file(context, location, format, values);
    }
    path_list files = {0};
    if (context->host->walk_folder(context, location, note_file, &files)) {
        return S2X_FAILED;
    }
    if (!files.count) {
        return s2x_fail(context, "the folder %s holds no .json, .jsonl or .csv file with %s",
                        location, format_description(format));
    }
    path_list_sort(&files);
    for (uint32_t index = 0; index < files.count; index++) {
        if (read_file(context, files.items[index], format, values)) {
            return S2X_FAILED;
        }
    }
    return S2X_OK;
}

const char *export_path_part(s2x_context *context, const char *name) {
    enum { LONGEST = 120, CONTINUATION_MASK = 0xc0, CONTINUATION = 0x80 };
    s2x_buffer part = {.context = context};
    bool has_gap = false;
    for (const char *byte = name; *byte; byte++) {
        if (part.size >= LONGEST && (*byte & CONTINUATION_MASK) != CONTINUATION) {
            break;
        }
        bool is_kept = s2x_is_word_part(*byte) || (unsigned char)*byte >= CONTINUATION ||
                       (*byte == '-' && part.size && !has_gap);
        if (is_kept) {
            s2x_append(&part, has_gap && part.size ? "_" : "");
            s2x_append_byte(&part, *byte);
        }
        has_gap = !is_kept;
    }
    return part.size ? s2x_buffer_text(&part).data : "unnamed";
}

s2x_sql_task *export_add_task(s2x_context *context, s2x_map *taken, const char *stem) {
    const char *free_stem = stem;
    uint32_t *last_number = s2x_map_get(taken, s2x_text_from(stem));
    while (s2x_map_get(taken, s2x_text_from(free_stem))) {
        free_stem = s2x_format(context, "%s_%u", stem, ++*last_number);
    }
    uint32_t *number = S2X_SCRATCH(context, uint32_t, 1);
    *number = 1;
    *s2x_map_slot(context, taken, s2x_text_from(free_stem)) = number;
    s2x_sql_task *task = context->host->add_task(context, s2x_format(context, "%s.sql", free_stem));
    task->flags = S2X_TASK_LITERAL;
    return task;
}
