/* link.order: gives tasks their ranks from a file that lists one path a line, in run order. */
#include "predecessors.h"
#include "stages.h"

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

typedef struct order_reader {
    s2x_context *context;
    const char *name; /* of the order file, without its folder */
    s2x_map by_path;  /* a file_list, since one path may be many tasks */
    bool *listed;     /* by file */
} order_reader;

static void read_line(order_reader *reader, s2x_text line, uint32_t number) {
    s2x_context *context = reader->context;
    s2x_text path = normalize(context, line);
    const file_list *files = s2x_map_get(&reader->by_path, line);
    files = files ? files : s2x_map_get(&reader->by_path, path);
    if (files && !reader->listed[files->items[0]->index]) {
        reader->listed[files->items[0]->index] = true;
        for (uint32_t index = 0; index < files->count; index++) {
            files->items[index]->task->rank = number;
        }
    } else if (files) {
        s2x_warn(context, "ORDER_FILE_REPEATED", s2x_at(files->items[0], 0),
                 "%s:%u lists this file again; it runs once, in its first place", reader->name,
                 number);
    } else if (path.size && path.data[0] != '#') {
        s2x_warn(context, "ORDER_FILE_MISSING", s2x_at(NULL, 0),
                 "%s:%u lists %.*s, which is not among the input files", reader->name, number,
                 S2X_TEXT_ARGUMENTS(path));
    }
}

static void read_lines(order_reader *reader, s2x_text text) {
    uint32_t number = 1;
    for (const char *at = text.data; *at; number++) {
        size_t size = strcspn(at, "\r\n");
        read_line(reader, (s2x_text){at, size}, number);
        at += size;
        at += at[0] == '\r' && at[1] == '\n' ? 2 : at[0] != '\0';
    }
}

static s2x_status rank_tasks(s2x_context *context) {
    const s2x_value *option = context->host->option(context, "order");
    s2x_text text;
    const char *problem = context->host->read_text(context, option->text, &text);
    if (problem) {
        return s2x_reject(context, option, "cannot read the order file %s: %s", option->text,
                          problem);
    }
    const char *slash = strrchr(option->text, '/');
    order_reader reader = {.context = context,
                           .name = slash ? slash + 1 : option->text,
                           .by_path = files_by_path(context),
                           .listed = S2X_SCRATCH(context, bool, context->run->file_count)};
    read_lines(&reader, text);
    return S2X_OK;
}

static s2x_status start_if_given(s2x_context *context) {
    return s2x_option_text(context, "order") ? S2X_OK : S2X_DECLINED;
}

static const s2x_option options[] = {
    {.name = "order",
     .type = S2X_OPTION_PATH,
     .value_name = "FILE",
     .group = "Names and order",
     .help =
         "A list of input files, one a line, in the order in which they ran; the others follow"},
    {0},
};

static const s2x_code codes[] = {
    {.name = "ORDER_FILE_MISSING",
     .severity = S2X_SEVERITY_WARNING,
     .title = "listed file is not in the input",
     .meaning = "The order file lists a path that is not among the input files: it is misspelled, "
                "excluded, or not relative to the input folder.",
     .example = "--order order.txt, where order.txt lists `old/removed.sql`",
     .remedy = "Correct or remove the line."},
    {.name = "ORDER_FILE_REPEATED",
     .severity = S2X_SEVERITY_WARNING,
     .title = "file listed twice in the order",
     .meaning = "The order file lists one file twice, but an action runs once in a run. It keeps "
                "its first place.",
     .example = "--order order.txt, where order.txt lists `load.sql` on two lines",
     .remedy = "Remove the repeat, or copy the file if it must run twice."},
    {0},
};

const s2x_stage order_stage = {
    .name = "link.order",
    .summary = "Gives the tasks the order that a file lists",
    .kind = S2X_STAGE_SOURCE,
    .options = options,
    .codes = codes,
    .start = start_if_given,
    .run = rank_tasks,
};
