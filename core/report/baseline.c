/* Matches warnings with those of a baseline, by code, path and message. Lines don't count.
 *
 * Another release may have worded a message differently. Then the names in the message say which
 * warning it is, so that these two match:
 *
 *     a second run fails unless sales.orders has been dropped
 *     drop sales.orders before you run this again
 */
#include "report/baseline.h"

#include "base/files.h"
#include "report/report.h"

typedef struct known_warning {
    size_t index; /* in the baseline */
    bool used;
} known_warning;

typedef struct queue_item {
    struct queue_item *next;
    known_warning *warning;
} queue_item;

/* The known warnings that have one key, in the baseline's order. */
typedef struct warning_queue {
    queue_item *first;
    queue_item *last;
} warning_queue;

struct baseline {
    const json_t *report; /* only while it is being read */
    bool other_release;
    s2x_map by_message; /* code, path and message: a queue */
    /* For the report of another release only. */
    s2x_map by_name;  /* code, path and one name, or ANY_NAME or NO_NAME: a queue */
    s2x_map wordings; /* code, and a message without its names */
};

#define ANY_NAME "\n*"
#define NO_NAME "\n-"

/* A message, taken apart. All of it is scratch. */
typedef struct message_parts {
    s2x_text place;   /* the code and the path */
    s2x_text message; /* without line and column numbers */
    s2x_text wording; /* the code, and the message without its names */
    S2X_ARRAY(s2x_text) names;
} message_parts;

/* Whether the digits that would follow `text` are a line or a column. */
static bool ends_before_position(s2x_text text) {
    static const char *const marks[] = {":", "line ", "lines ", "column "};
    for (size_t index = 0; index < S2X_COUNT(marks); index++) {
        size_t size = strlen(marks[index]);
        if (text.size >= size &&
            s2x_text_is((s2x_text){text.data + text.size - size, size}, marks[index])) {
            return true;
        }
    }
    return false;
}

static s2x_text without_positions(s2x_context *context, const char *message) {
    s2x_buffer kept = {.context = context};
    for (; *message; message++) {
        if (!s2x_is_digit(*message) || !ends_before_position((s2x_text){kept.data, kept.size})) {
            s2x_append_byte(&kept, *message);
        }
    }
    return s2x_buffer_text(&kept);
}

/* `sales.orders`, `load/orders.sql`, `${env}` and `@run_date` are names. The result is empty for a
 * word of the sentence itself. */
static s2x_text name_in_word(s2x_text word) {
    while (word.size && strchr("('\"`", word.data[0])) {
        word = (s2x_text){word.data + 1, word.size - 1};
    }
    while (word.size && strchr(")'\"`.,:;", word.data[word.size - 1])) {
        word.size--;
    }
    for (size_t index = 0; index < word.size; index++) {
        if (strchr("._/@${}=", word.data[index]) || s2x_is_digit(word.data[index])) {
            return word;
        }
    }
    return (s2x_text){0};
}

static message_parts take_apart(s2x_context *context, const char *code, const char *path,
                                const char *message) {
    message_parts parts = {.place = s2x_text_from(s2x_format(context, "%s\n%s\n", code, path)),
                           .message = without_positions(context, message)};
    s2x_buffer wording = {.context = context};
    s2x_append(&wording, code);
    for (const char *rest = parts.message.data; *rest; rest += strspn(rest, " ")) {
        s2x_text word = {rest, strcspn(rest, " ")};
        s2x_text name = name_in_word(word);
        if (name.size) {
            S2X_PUSH(context, parts.names) = name;
        } else {
            s2x_append_byte(&wording, ' ');
            s2x_append_text(&wording, word);
        }
        rest += word.size;
    }
    parts.wording = s2x_buffer_text(&wording);
    return parts;
}

static s2x_text key_of(s2x_context *context, const message_parts *parts, s2x_text detail) {
    return s2x_text_from(
        s2x_format(context, "%s%.*s", parts->place.data, S2X_TEXT_ARGUMENTS(detail)));
}

/* ---- Reading -------------------------------------------------------------------------------- */

static void enqueue(s2x_context *context, s2x_map *queues, s2x_text key, known_warning *warning) {
    queue_item *item = S2X_NEW(context, queue_item, 1);
    item->warning = warning;
    warning_queue *queue = s2x_map_get(queues, key);
    if (queue) {
        queue->last->next = item;
    } else {
        queue = S2X_NEW(context, warning_queue, 1);
        queue->first = item;
        *s2x_map_slot(context, queues, s2x_keep(context, key)) = queue;
    }
    queue->last = item;
}

static void add_known(s2x_context *context, baseline *known, const message_parts *parts,
                      size_t index) {
    known_warning *warning = S2X_NEW(context, known_warning, 1);
    warning->index = index;
    enqueue(context, &known->by_message, key_of(context, parts, parts->message), warning);
    if (!known->other_release) {
        return;
    }
    s2x_map_add(context, &known->wordings, s2x_keep(context, parts->wording));
    enqueue(context, &known->by_name, key_of(context, parts, s2x_text_from(ANY_NAME)), warning);
    if (!parts->names.count) {
        enqueue(context, &known->by_name, key_of(context, parts, s2x_text_from(NO_NAME)), warning);
    }
    for (uint32_t name = 0; name < parts->names.count; name++) {
        enqueue(context, &known->by_name, key_of(context, parts, parts->names.items[name]),
                warning);
    }
}

static s2x_status add_warnings(s2x_context *context, void *data) {
    baseline *known = data;
    const char *version = json_string_value(json_object_get(known->report, "version"));
    known->other_release = !version || strcmp(version, context->run->version) != 0;
    const json_t *warnings = json_object_get(known->report, "warnings");
    for (size_t index = 0; index < json_array_size(warnings); index++) {
        const char *code = NULL;
        const char *path = "";
        const char *message = "";
        if (json_unpack(json_array_get(warnings, index), "{s:s, s?s, s?s}", "code", &code, "path",
                        &path, "message", &message)) {
            return S2X_DECLINED;
        }
        message_parts parts = take_apart(context, code, path, message);
        add_known(context, known, &parts, index);
    }
    return json_is_array(warnings) ? S2X_OK : S2X_DECLINED;
}

s2x_status baseline_read(s2x_context *context, const s2x_value *given, baseline **read) {
    s2x_text text = {"", 0};
    const char *problem = file_read_text(context, given->text, LARGEST_FILE, &text);
    if (problem) {
        return s2x_reject(context, given, "cannot read %s: %s", given->text, problem);
    }
    baseline *known = *read = S2X_NEW(context, baseline, 1);
    known->by_message.lifetime = known->by_name.lifetime = S2X_LIFETIME_RUN;
    known->wordings.lifetime = S2X_LIFETIME_RUN;
    json_error_t error;
    json_t *report = json_loadb(text.data, text.size, 0, &error);
    if (!report) {
        return s2x_reject(context, given, "%s:%d:%d: this is not a JSON report: %s", given->text,
                          error.line, error.column, error.text);
    }
    bool later =
        json_integer_value(json_object_get(report, "format_version")) > REPORT_FORMAT_VERSION;
    known->report = report;
    s2x_status status = later ? S2X_DECLINED : actor_protect(context, add_warnings, known);
    known->report = NULL;
    json_decref(report);
    if (status != S2X_DECLINED) {
        return status;
    }
    return s2x_reject(context, given, "%s is %s", given->text,
                      later ? "the report of a later release"
                            : "not a report with a list of warnings; make one with --report FILE "
                              "--report-format json");
}

/* ---- Matching ------------------------------------------------------------------------------- */

static known_warning *first_unused(const s2x_map *queues, s2x_text key) {
    warning_queue *queue = s2x_map_get(queues, key);
    while (queue && queue->first && queue->first->warning->used) {
        queue->first = queue->first->next;
    }
    return queue && queue->first ? queue->first->warning : NULL;
}

/* The earliest unused warning that shares a name with the message; a message without names matches
 * any. But if the baseline has this very wording, the release did not reword it, and the warning is
 * new. */
static known_warning *find_reworded(s2x_context *context, const baseline *known,
                                    const message_parts *parts) {
    if (s2x_map_get(&known->wordings, parts->wording)) {
        return NULL;
    }
    s2x_text fallback = s2x_text_from(parts->names.count ? NO_NAME : ANY_NAME);
    known_warning *earliest = first_unused(&known->by_name, key_of(context, parts, fallback));
    for (uint32_t index = 0; index < parts->names.count; index++) {
        known_warning *other =
            first_unused(&known->by_name, key_of(context, parts, parts->names.items[index]));
        if (other && (!earliest || other->index < earliest->index)) {
            earliest = other;
        }
    }
    return earliest;
}

static bool mark_used(known_warning *warning) {
    if (warning) {
        warning->used = true;
    }
    return warning != NULL;
}

static message_parts parts_of(s2x_context *context, const s2x_warning *warning) {
    return take_apart(context, warning->code->name, warning->path, warning->message);
}

/* Equal messages are paired first, so that a reworded one can't take their place. */
const bool *baseline_match(s2x_context *context, baseline *known) {
    const s2x_warning *warnings = result_of(context)->warnings.items;
    uint32_t count = result_of(context)->warnings.count;
    bool *matched = S2X_SCRATCH(context, bool, count);
    for (uint32_t index = 0; index < count; index++) {
        message_parts parts = parts_of(context, &warnings[index]);
        matched[index] =
            mark_used(first_unused(&known->by_message, key_of(context, &parts, parts.message)));
    }
    for (uint32_t index = 0; known->other_release && index < count; index++) {
        if (!matched[index]) {
            message_parts parts = parts_of(context, &warnings[index]);
            matched[index] = mark_used(find_reworded(context, known, &parts));
        }
    }
    return matched;
}
