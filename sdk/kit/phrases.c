#include <sql2sqlx/kit/options.h>
#include <sql2sqlx/kit/phrases.h>
#include <sql2sqlx/kit/records.h>

void s2x_append_variable(s2x_phrase_builder *out, const s2x_substitution *variable,
                         s2x_text value) {
    s2x_substitution placed = *variable;
    placed.span = (s2x_span){(uint32_t)out->text.size, (uint32_t)(out->text.size + value.size)};
    placed.original = (s2x_span){0, 0};
    S2X_PUSH(out->text.context, out->variables) = placed;
    s2x_append_text(&out->text, value);
}

void s2x_append_phrase(s2x_phrase_builder *out, s2x_phrase phrase) {
    uint32_t copied = 0;
    for (uint32_t index = 0; index < phrase.variable_count; index++) {
        s2x_span value = phrase.variables[index].span;
        s2x_append_text(&out->text, s2x_text_slice(phrase.text, (s2x_span){copied, value.start}));
        s2x_append_variable(out, &phrase.variables[index], s2x_text_slice(phrase.text, value));
        copied = value.end;
    }
    if (copied < phrase.text.size) {
        s2x_span rest = {copied, (uint32_t)phrase.text.size};
        s2x_append_text(&out->text, s2x_text_slice(phrase.text, rest));
    }
}

s2x_phrase s2x_finish_phrase(s2x_phrase_builder *out) {
    s2x_context *context = out->text.context;
    size_t size = out->variables.count * sizeof(s2x_substitution);
    return (s2x_phrase){s2x_keep(context, s2x_buffer_text(&out->text)),
                        s2x_keep_bytes(context, out->variables.items, size), out->variables.count};
}

/* People type names as their files spell them: @dataset, .ProjectID. */
static s2x_text without_sigil(s2x_text name) {
    bool has_sigil = name.size && (name.data[0] == '@' || name.data[0] == '.');
    return has_sigil ? (s2x_text){name.data + 1, name.size - 1} : name;
}

static bool is_variable_name(s2x_text name) {
    for (size_t index = 0; index < name.size; index++) {
        if (!s2x_is_word_part(name.data[index]) && name.data[index] != '.') {
            return false;
        }
    }
    return name.size && s2x_is_word_start(name.data[0]);
}

/* Appends the text up to the next `{{`, and leaves `rest` after the placeholder that starts there.
 * `name` is empty if that holds no plain name. False if there is no `{{`. */
static bool find_placeholder(s2x_buffer *out, s2x_text *rest, s2x_text *whole, s2x_text *name) {
    const char *end = rest->data + rest->size;
    const char *open = memmem(rest->data, rest->size, "{{", 2);
    s2x_append_text(out, (s2x_text){rest->data, (size_t)((open ? open : end) - rest->data)});
    if (!open) {
        return false;
    }
    const char *close = memmem(open, (size_t)(end - open), "}}", 2);
    *whole = (s2x_text){open, (size_t)((close ? close + 2 : end) - open)};
    *rest = (s2x_text){open + whole->size, (size_t)(end - open) - whole->size};
    *name = without_sigil(s2x_text_trim((s2x_text){open + 2, close ? whole->size - 4 : 0}));
    name->size = is_variable_name(*name) ? name->size : 0;
    return true;
}

/* `params.shop` is an item with that key, or the item `shop` of the map `params`. The last wins. */
static const s2x_value *find_scalar(const s2x_value *map, s2x_text name) {
    const s2x_value *found = NULL;
    for (const s2x_value *item = map ? map->items : NULL; item && item->key; item = item->next) {
        s2x_text key = without_sigil(s2x_text_from(item->key));
        const s2x_value *inner = NULL;
        if (s2x_text_equal(key, name) && item->kind == S2X_VALUE_SCALAR) {
            inner = item;
        } else if (name.size > key.size && name.data[key.size] == '.' &&
                   s2x_text_starts_with(name, key)) {
            inner =
                find_scalar(item, (s2x_text){name.data + key.size + 1, name.size - key.size - 1});
        }
        found = inner ? inner : found;
    }
    return found;
}

bool s2x_fill_phrase(s2x_context *context, s2x_text text, const s2x_value *constants,
                     s2x_phrase *filled) {
    s2x_phrase_builder out = {.text = {.context = context}};
    for (s2x_text whole, name; find_placeholder(&out.text, &text, &whole, &name);) {
        if (!name.size) {
            return false;
        }
        const s2x_value *constant = find_scalar(constants, name);
        if (constant) {
            s2x_append(&out.text, constant->text);
            continue;
        }
        const s2x_value *given = find_scalar(context->host->option(context, "vars"), name);
        s2x_substitution variable = {.name = s2x_keep(context, name),
                                     .syntax = "jinja",
                                     .kind = S2X_SUBSTITUTION_VARIABLE,
                                     .flags = given ? 0 : S2X_SUBSTITUTION_UNSET};
        s2x_append_variable(&out, &variable,
                            given ? s2x_text_from(given->text) : s2x_stand_in(context, name));
    }
    *filled = s2x_finish_phrase(&out);
    return true;
}

s2x_text s2x_fill_constants(s2x_context *context, s2x_text text, const s2x_value *constants) {
    s2x_buffer out = {.context = context};
    for (s2x_text whole, name; find_placeholder(&out, &text, &whole, &name);) {
        const s2x_value *constant = name.size ? find_scalar(constants, name) : NULL;
        s2x_append_text(&out, constant ? s2x_text_from(constant->text) : whole);
    }
    return s2x_keep(context, s2x_buffer_text(&out));
}
