#include <sql2sqlx/kit/options.h>
#include <sql2sqlx/kit/phrases.h>
#include <sql2sqlx/kit/placeholders.h>
#include <sql2sqlx/kit/records.h>
#include <sql2sqlx/kit/values.h>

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

/* `params.shop` is an item with that key, or the item `shop` of the map `params`. As with
 * s2x_index_values, the last one wins. */
static const s2x_value *find_dotted(const s2x_value *map, s2x_text name, bool is_outermost) {
    const s2x_value *found = NULL;
    for (const s2x_value *item = map && map->kind == S2X_VALUE_MAP ? map->items : NULL; item;
         item = item->next) {
        s2x_text key = is_outermost ? s2x_value_name(item) : s2x_text_from(item->key);
        if (s2x_text_equal(name, key)) {
            found = item;
        } else if (s2x_text_starts_with(name, key) && name.data[key.size] == '.') {
            s2x_text rest = {name.data + key.size + 1, name.size - key.size - 1};
            const s2x_value *inner = find_dotted(item, rest, false);
            found = inner ? inner : found;
        }
    }
    return found;
}

static const s2x_value *find_scalar(const s2x_value *map, s2x_text name) {
    const s2x_value *found = find_dotted(map, name, true);
    return found && found->kind == S2X_VALUE_SCALAR ? found : NULL;
}

void s2x_append_project_variable(s2x_phrase_builder *out, s2x_text name) {
    s2x_context *context = out->text.context;
    const s2x_value *given = find_scalar(context->host->option(context, "vars"), name);
    s2x_substitution variable = {.name = s2x_keep(context, name),
                                 .syntax = s2x_syntax_name(S2X_SYNTAX_JINJA),
                                 .kind = S2X_SUBSTITUTION_VARIABLE,
                                 .flags = given ? 0 : S2X_SUBSTITUTION_UNSET};
    s2x_append_variable(out, &variable,
                        given ? s2x_text_from(given->text) : s2x_stand_in(context, name));
}

/* The name in {{ name }}, {{ .Name }} or {{ @name }}; empty for anything else. */
static s2x_text name_in(s2x_context *context, s2x_construct found) {
    if (found.kind == S2X_CONSTRUCT_EXPRESSION && found.text.size && found.text.data[0] == '@') {
        s2x_text plain = s2x_text_from(
            s2x_format(context, "{{%.*s}}", (int)found.text.size - 1, found.text.data + 1));
        s2x_construct_reader reader = s2x_start_reading(context, 1U << S2X_SYNTAX_JINJA, plain);
        found = s2x_read_construct(&reader, plain.data);
    }
    return found.kind == S2X_CONSTRUCT_VARIABLE ? found.text : (s2x_text){0};
}

/* Returns whether each pair of braces held a name. What is not filled in stays as it is. */
static bool fill(s2x_phrase_builder *out, s2x_text text, const s2x_value *constants,
                 bool has_variables) {
    s2x_context *context = out->text.context;
    const char *rest = s2x_format(context, "%.*s", S2X_TEXT_ARGUMENTS(text));
    s2x_construct_reader reader =
        s2x_start_reading(context, 1U << S2X_SYNTAX_JINJA, s2x_text_from(rest));
    bool all_are_names = true;
    for (const char *open; (open = strstr(rest, "{{"));) {
        s2x_append_text(&out->text, (s2x_text){rest, (size_t)(open - rest)});
        s2x_construct found = s2x_read_construct(&reader, open);
        s2x_text name = name_in(context, found);
        const s2x_value *constant = name.size ? find_scalar(constants, name) : NULL;
        rest = name.size ? found.end : open + 2;
        all_are_names &= name.size > 0;
        if (constant) {
            s2x_append(&out->text, constant->text);
        } else if (name.size && has_variables) {
            s2x_append_project_variable(out, name);
        } else {
            s2x_append_text(&out->text, (s2x_text){open, (size_t)(rest - open)});
        }
    }
    s2x_append(&out->text, rest);
    return all_are_names;
}

bool s2x_fill_phrase(s2x_context *context, s2x_text text, const s2x_value *constants,
                     s2x_phrase *filled) {
    s2x_phrase_builder out = {.text = {.context = context}};
    bool all_are_names = fill(&out, text, constants, true);
    *filled = s2x_finish_phrase(&out);
    return all_are_names;
}

s2x_text s2x_fill_constants(s2x_context *context, s2x_text text, const s2x_value *constants) {
    s2x_phrase_builder out = {.text = {.context = context}};
    fill(&out, text, constants, false);
    return s2x_finish_phrase(&out).text;
}
