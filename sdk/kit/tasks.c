#include <sql2sqlx/kit/buffer.h>
#include <sql2sqlx/kit/memory.h>
#include <sql2sqlx/kit/tasks.h>

/* The sizes of one escape, as it is written and as it is meant. */
typedef struct escape_sizes {
    uint32_t written;
    uint32_t meant;
} escape_sizes;

/* JSON's \n and \u00e9, and its pair \ud83d\ude00; CSV's doubled quote. */
static escape_sizes measure_escape(const char *written, const char *meant) {
    unsigned char lead = (unsigned char)*meant;
    if (written[1] != 'u') {
        return (escape_sizes){2, 1};
    }
    uint32_t size = lead < 0x80 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    return (escape_sizes){size == 4 ? 12 : 6, size};
}

/* In CSV a backslash is text, and a quoted field is longer than its text only by quotes. */
static char find_escape_mark(s2x_text written, s2x_text meant) {
    size_t quotes = 0;
    for (size_t index = 0; index < meant.size; index++) {
        quotes += meant.data[index] == '"';
    }
    bool doubles_quotes = written.size == meant.size + quotes &&
                          (!quotes || memmem(written.data, written.size, "\"\"", 2));
    return doubles_quotes ? '"' : '\\';
}

void s2x_set_task_text(s2x_context *context, s2x_sql_task *task, const s2x_value *string) {
    task->text = s2x_text_from(string->text);
    const s2x_document *in = string->document;
    if (!in) {
        return;
    }
    uint32_t quote = in->text.data[string->span.start] == '"';
    s2x_span rest = {string->span.start + quote, string->span.end - quote};
    char mark = find_escape_mark(s2x_text_slice(in->text, rest), task->text);
    S2X_ARRAY(s2x_origin) origins = {0};
    uint32_t done = 0;
    do {
        const char *written = in->text.data + rest.start;
        const char *escape = memchr(written, mark, rest.end - rest.start);
        uint32_t plain = escape ? (uint32_t)(escape - written) : rest.end - rest.start;
        escape_sizes sizes = {plain, plain};
        if (escape == written) {
            sizes = measure_escape(written, task->text.data + done);
        }
        S2X_PUSH(context, origins) = (s2x_origin){{done, done + sizes.meant},
                                                  {rest.start, rest.start + sizes.written},
                                                  in,
                                                  escape == written ? 0 : S2X_ORIGIN_COPIED};
        done += sizes.meant;
        rest.start += sizes.written;
    } while (rest.start < rest.end && done < task->text.size);
    task->origins = s2x_keep_bytes(context, origins.items, origins.count * sizeof(s2x_origin));
    task->origin_count = origins.count;
}

void s2x_fail_task(s2x_context *context, s2x_sql_task *task, const s2x_value *place,
                   const char *format, ...) {
    s2x_buffer message = {.context = context};
    va_list arguments;
    va_start(arguments, format);
    s2x_append_format_list(&message, format, arguments);
    va_end(arguments);
    task->failure = s2x_keep(context, s2x_buffer_text(&message)).data;
    s2x_origin origin = {.from = place->span, .document = place->document};
    task->origins = s2x_keep_bytes(context, &origin, sizeof origin);
    task->origin_count = 1;
}

void s2x_add_task_setting(s2x_context *context, s2x_sql_task *task, uint32_t key, uint32_t form,
                          s2x_text name, s2x_text value) {
    s2x_setting *setting = context->host->add_task_setting(context, task);
    setting->key = key;
    setting->form = form;
    setting->name = s2x_keep(context, name);
    setting->value = s2x_keep(context, value);
}

const char *s2x_expand_preset(const char *schedule) {
    static const char *const presets[][2] = {
        {"@hourly", "0 * * * *"}, {"@daily", "0 0 * * *"},   {"@midnight", "0 0 * * *"},
        {"@weekly", "0 0 * * 0"}, {"@monthly", "0 0 1 * *"}, {"@quarterly", "0 0 1 */3 *"},
        {"@yearly", "0 0 1 1 *"}, {"@annually", "0 0 1 1 *"}};
    for (size_t index = 0; index < S2X_COUNT(presets); index++) {
        if (!strcmp(schedule, presets[index][0])) {
            return presets[index][1];
        }
    }
    return schedule;
}
