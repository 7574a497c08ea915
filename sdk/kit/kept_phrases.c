/* Gives settings and edits a text that keeps its variables wherever it is copied to. */
#include <sql2sqlx/kit/pieces.h>
#include <sql2sqlx/kit/records.h>

const s2x_phrase *s2x_keep_phrase(s2x_context *context, s2x_phrase phrase) {
    s2x_phrase *kept = S2X_NEW(context, s2x_phrase, 1);
    kept->text = s2x_keep(context, phrase.text);
    if (phrase.variable_count) {
        kept->variables = s2x_keep_bytes(context, phrase.variables,
                                         phrase.variable_count * sizeof(s2x_substitution));
        kept->variable_count = phrase.variable_count;
    }
    return kept;
}

s2x_phrase s2x_phrase_of_walk(s2x_walk *walk) {
    s2x_substitution *variables =
        S2X_SCRATCH(walk->context, s2x_substitution, walk->variable_count);
    uint32_t count = 0;
    for (uint32_t index = 0; index < walk->pieces.count; index++) {
        const s2x_piece *piece = &walk->pieces.items[index];
        if (piece->kind == S2X_PIECE_VARIABLE && !piece->part) {
            variables[count] = *piece->variable;
            variables[count++].span = piece->span;
        }
    }
    return (s2x_phrase){s2x_buffer_text(&walk->text), variables, count};
}

void s2x_add_phrase_setting(s2x_context *context, s2x_action *action, uint32_t key, uint32_t form,
                            s2x_text name, s2x_phrase value) {
    const s2x_phrase *kept = s2x_keep_phrase(context, value);
    s2x_setting *setting = context->host->add_setting(context, action);
    setting->key = key;
    setting->form = form;
    setting->name = s2x_keep(context, name);
    setting->value = kept->text;
    setting->phrase = kept;
}

void s2x_add_phrase_edit(s2x_context *context, s2x_action *action, s2x_span span,
                         s2x_phrase replacement) {
    s2x_edit *edit = context->host->add_edit(context, action);
    edit->span = span;
    edit->phrase = s2x_keep_phrase(context, replacement);
    edit->replacement = edit->phrase->text;
}

void s2x_copy_setting(s2x_context *context, s2x_action *action, const s2x_setting *setting) {
    s2x_setting *copy = context->host->add_setting(context, action);
    copy->key = setting->key;
    copy->form = setting->form;
    copy->name = setting->name;
    copy->value = setting->value;
    copy->phrase = setting->phrase;
}

void s2x_copy_edit(s2x_context *context, s2x_action *action, const s2x_edit *edit) {
    s2x_edit *copy = context->host->add_edit(context, action);
    copy->span = edit->span;
    copy->replacement = edit->replacement;
    copy->phrase = edit->phrase;
}
