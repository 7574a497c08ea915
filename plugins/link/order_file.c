/* The file that gives the run order: one path a line, relative to the input folder. */
#include "program.h"

/* Lists are typed by hand, saved on Windows or printed by `find .`. */
static s2x_text normalize(s2x_context *context, s2x_text line) {
    line = s2x_text_trim(line);
    s2x_buffer path = {.context = context};
    for (size_t index = 0; index < line.size; index++) {
        s2x_append_byte(&path, (char)(line.data[index] == '\\' ? '/' : line.data[index]));
    }
    s2x_text text = s2x_buffer_text(&path);
    while (s2x_text_starts_with(text, s2x_text_from("./"))) {
        text = (s2x_text){text.data + 2, text.size - 2};
    }
    return text;
}

typedef struct {
    s2x_context *context;
    const char *path;
    s2x_map by_path;
    s2x_file **files;
    uint32_t count;
    bool *listed;
} order_reader;

static void read_line(order_reader *reader, s2x_text line, uint32_t number) {
    s2x_context *context = reader->context;
    s2x_text path = normalize(context, line);
    s2x_file *file = s2x_map_get(&reader->by_path, line);
    file = file ? file : s2x_map_get(&reader->by_path, path);
    if (file && !reader->listed[file->index]) {
        reader->listed[file->index] = true;
        reader->files[reader->count++] = file;
    } else if (file) {
        s2x_warn(context, "ORDER_FILE_REPEATED", s2x_at(file, 0),
                 "%s:%u lists this file again; it runs once, in its first place", reader->path,
                 number);
    } else if (path.size && path.data[0] != '#') {
        s2x_warn(context, "ORDER_FILE_MISSING", s2x_at(NULL, 0),
                 "%s:%u lists %.*s, which is not among the input files", reader->path, number,
                 S2X_TEXT_ARGUMENTS(path));
    }
}

static void read_lines(order_reader *reader, s2x_text text) {
    const s2x_run *run = reader->context->run;
    for (uint32_t index = 0; index < run->file_count; index++) {
        *s2x_map_slot(reader->context, &reader->by_path, s2x_text_from(run->files[index]->path)) =
            run->files[index];
    }
    uint32_t number = 1;
    for (const char *at = text.data; *at; number++) {
        size_t size = strcspn(at, "\r\n");
        read_line(reader, (s2x_text){at, size}, number);
        at += size;
        at += at[0] == '\r' && at[1] == '\n' ? 2 : at[0] != '\0';
    }
}

s2x_status read_file_order(s2x_context *context, s2x_file **files, bool *listed) {
    const s2x_value *option = context->host->option(context, "order");
    order_reader reader = {.context = context, .files = files};
    reader.listed = listed;
    if (option) {
        s2x_text text;
        const char *problem = context->host->read_text(context, option->text, &text);
        if (problem) {
            return s2x_reject(context, option, "cannot read the order file %s: %s", option->text,
                              problem);
        }
        const char *slash = strrchr(option->text, '/');
        reader.path = slash ? slash + 1 : option->text;
        read_lines(&reader, text);
    }
    for (uint32_t index = 0; index < context->run->file_count; index++) {
        if (!listed[index]) {
            files[reader.count++] = context->run->files[index];
        }
    }
    return S2X_OK;
}
