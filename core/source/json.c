/* Reads JSON as values. Jansson checks and decodes it but keeps no positions, so its tree is walked
 * in step with the text, which is known to be valid by then. */
#include "base/utf8.h"
#include "source/source.h"

#include <jansson.h>

#define WHITE_SPACE " \t\r\n"
#define BETWEEN_VALUES WHITE_SPACE ",:"

typedef struct json_walk {
    s2x_context *context;
    const s2x_document *in;
    size_t offset;
    json_t *tree;
    s2x_value *value;
} json_walk;

static void skip_to_value(json_walk *walk) {
    walk->offset += strspn(walk->in->text.data + walk->offset, BETWEEN_VALUES);
}

static void skip_string(json_walk *walk) {
    const char *text = walk->in->text.data;
    size_t at = walk->offset + 1;
    while (text[at += strcspn(text + at, "\"\\")] == '\\') {
        at += 2;
    }
    walk->offset = at + 1;
}

static void read_scalar(json_walk *walk, const json_t *node, s2x_value *value) {
    if (json_is_string(node)) {
        skip_string(walk);
        value->text = keep_string(walk->context, json_string_value(node));
        return;
    }
    const char *start = walk->in->text.data + walk->offset;
    s2x_text spelling = {start, strcspn(start, BETWEEN_VALUES "[]{}\"")};
    walk->offset += spelling.size;
    value->text = json_is_null(node) ? "" : s2x_keep(walk->context, spelling).data;
    value->type = json_is_null(node)            ? S2X_SCALAR_NULL
                  : json_is_boolean(node)       ? S2X_SCALAR_BOOLEAN
                  : strpbrk(value->text, ".eE") ? S2X_SCALAR_FLOAT
                                                : S2X_SCALAR_INTEGER;
}

static s2x_value *read_value(json_walk *walk, json_t *node);

static void read_items(json_walk *walk, json_t *node, s2x_value *value) {
    const s2x_value **link = &value->items;
    value->kind = json_is_array(node) ? S2X_VALUE_LIST : S2X_VALUE_MAP;
    walk->offset++;
    for (size_t index = 0; index < json_array_size(node); index++) {
        s2x_value *item = read_value(walk, json_array_get(node, index));
        *link = item;
        link = &item->next;
    }
    for (void *member = json_object_iter(node); member;
         member = json_object_iter_next(node, member)) {
        skip_to_value(walk);
        skip_string(walk);
        s2x_value *item = read_value(walk, json_object_iter_value(member));
        item->key = keep_string(walk->context, json_object_iter_key(member));
        *link = item;
        link = &item->next;
    }
    skip_to_value(walk);
    walk->offset++;
}

/* Jansson has refused anything deeper than 2,048 levels. */
static s2x_value *read_value(json_walk *walk, json_t *node) {
    skip_to_value(walk);
    s2x_value *value = data_new_value(walk->context, walk->in, walk->offset, walk->offset);
    if (json_is_array(node) || json_is_object(node)) {
        read_items(walk, node, value);
    } else {
        read_scalar(walk, node, value);
    }
    value->span.end = (uint32_t)walk->offset;
    return value;
}

static s2x_status read_tree(s2x_context *context, void *data) {
    (void)context;
    json_walk *walk = data;
    walk->value = read_value(walk, walk->tree);
    return S2X_OK;
}

/* Jansson ends its message with the text at the fault. That is cut off, since in a Terraform state
 * it may be a secret. */
static const char *describe_error(s2x_context *context, const json_error_t *error) {
    if (json_error_code(error) == json_error_premature_end_of_input) {
        return "invalid JSON: it ends too soon, as if it had been cut short";
    }
    if (json_error_code(error) == json_error_null_character) {
        return "a text may not hold \\u0000";
    }
    const char *near = strstr(error->text, " near ");
    size_t size = near ? (size_t)(near - error->text) : strlen(error->text);
    return s2x_format(context, "invalid JSON: %.*s", (int)size, error->text);
}

/* Whether a list or a map could start here. A log's "[INFO]" and "[command]" start with a bracket
 * too, but no export is a list of words. */
static bool starts_list_or_map(const char *text) {
    return *text == '{' || (*text == '[' && !s2x_is_word_start(text[1]));
}

/* `offset` is where a value should have started. */
static json_fault find_fault(s2x_context *context, s2x_text text, size_t offset,
                             const json_error_t *error) {
    size_t start = offset + strspn(text.data + offset, WHITE_SPACE);
    if (!starts_list_or_map(text.data + start)) {
        return (json_fault){"invalid JSON: no list or map starts here; remove any text that a "
                            "tool printed before or after the JSON",
                            start};
    }
    return (json_fault){describe_error(context, error),
                        offset + (size_t)(error->position > 0 ? error->position - 1 : 0)};
}

const s2x_value *json_read_values(s2x_context *context, const s2x_document *in, json_fault *fault) {
    enum { FLAGS = JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL };
    json_walk walk = {.context = context, .in = in};
    const s2x_value *first = NULL;
    const s2x_value **link = &first;
    do {
        json_error_t error;
        walk.tree =
            json_loadb(in->text.data + walk.offset, in->text.size - walk.offset, FLAGS, &error);
        if (!walk.tree) {
            *fault = find_fault(context, in->text, walk.offset, &error);
            return NULL;
        }
        s2x_status status = actor_protect(context, read_tree, &walk);
        json_decref(walk.tree);
        if (status != S2X_OK) {
            return NULL;
        }
        *link = walk.value;
        link = &walk.value->next;
        walk.offset += strspn(in->text.data + walk.offset, WHITE_SPACE);
        /* Files that were joined may each start with a byte order mark. */
        s2x_text rest = {in->text.data + walk.offset, in->text.size - walk.offset};
        walk.offset += rest.size - utf8_without_mark(rest).size;
    } while (walk.offset < in->text.size);
    return first;
}
