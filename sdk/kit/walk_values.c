/* Cuts names, settings and other phrases into text and variables. */
#include "walk.h"

#include <sql2sqlx/kit/references.h>

/* The text of an unrendered file is only a guess, so none of its variables is real. */
s2x_phrase s2x_phrase_of_file(const s2x_file *file) {
    uint32_t count = file->flags & S2X_FILE_UNRENDERED ? 0 : file->substitution_count;
    return (s2x_phrase){file->text, file->substitutions, count};
}

s2x_excerpt s2x_excerpt_of(const s2x_file *file, s2x_text text, const s2x_phrase *phrase) {
    /* A 1.0 stage that gives a setting or an edit another text knows nothing of its phrase. */
    if (phrase && s2x_text_equal(phrase->text, text)) {
        return (s2x_excerpt){*phrase, {0, (uint32_t)text.size}, false};
    }
    uintptr_t offset = file ? (uintptr_t)text.data - (uintptr_t)file->text.data : 0;
    if (file && text.data && offset <= file->text.size) {
        s2x_span span = {(uint32_t)offset, (uint32_t)(offset + text.size)};
        return (s2x_excerpt){s2x_phrase_of_file(file), span, true};
    }
    return (s2x_excerpt){
        {text.data ? text : s2x_text_from(""), NULL, 0}, {0, (uint32_t)text.size}, false};
}

/* The index of the first variable that ends at or after `offset`. */
static uint32_t find_variable(const s2x_phrase *phrase, uint32_t offset) {
    uint32_t low = 0;
    for (uint32_t high = phrase->variable_count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (phrase->variables[middle].span.end < offset) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* Which dotted part of `value` the span `inner` is, from 1 and backticks apart; or 0. */
static uint32_t find_dotted_part(s2x_text text, s2x_span value, s2x_span inner) {
    s2x_text piece = s2x_text_slice(text, inner);
    if (s2x_text_has(piece, '.') || s2x_text_has(piece, '`')) {
        return 0;
    }
    inner.start -= inner.start > value.start && text.data[inner.start - 1] == '`';
    inner.end += inner.end < value.end && text.data[inner.end] == '`';
    if ((inner.start > value.start && text.data[inner.start - 1] != '.') ||
        (inner.end < value.end && text.data[inner.end] != '.')) {
        return 0;
    }
    uint32_t part = 1;
    for (uint32_t offset = value.start; offset < inner.start; offset++) {
        part += text.data[offset] == '.';
    }
    return part;
}

static s2x_piece *add_stretch(s2x_walk *walk, const s2x_excerpt *excerpt, uint32_t kind,
                              s2x_span span) {
    return s2x_walk_add(walk, kind, s2x_text_slice(excerpt->phrase.text, span),
                        excerpt->in_file ? span : (s2x_span){0});
}

static void add_text(s2x_walk *walk, const s2x_excerpt *excerpt, s2x_span span) {
    if (!s2x_span_empty(span)) {
        add_stretch(walk, excerpt, S2X_PIECE_TEXT, span);
    }
}

void s2x_walk_add_excerpt(s2x_walk *walk, s2x_excerpt excerpt) {
    const s2x_phrase *phrase = &excerpt.phrase;
    s2x_span rest = excerpt.span;
    for (uint32_t index = find_variable(phrase, rest.start);
         index < phrase->variable_count && phrase->variables[index].span.start <= rest.end;
         index++) {
        const s2x_substitution *variable = &phrase->variables[index];
        s2x_span value = variable->span;
        s2x_span inner = {value.start > rest.start ? value.start : rest.start,
                          value.end < rest.end ? value.end : rest.end};
        bool whole = s2x_span_holds(rest, value);
        if (!s2x_is_variable(variable) || (!whole && inner.start >= inner.end)) {
            continue;
        }
        uint32_t part = whole ? 0 : find_dotted_part(phrase->text, value, inner);
        add_text(walk, &excerpt, (s2x_span){rest.start, inner.start});
        s2x_piece *piece =
            add_stretch(walk, &excerpt, whole || part ? S2X_PIECE_VARIABLE : S2X_PIECE_TEXT, inner);
        piece->variable = variable;
        piece->value = s2x_text_slice(phrase->text, value);
        piece->part = part;
        rest.start = inner.end;
    }
    add_text(walk, &excerpt, rest);
}

void s2x_walk_text(s2x_walk *walk, const s2x_file *file, s2x_text text) {
    s2x_walk_start(walk);
    s2x_walk_add_excerpt(walk, s2x_excerpt_of(file, text, NULL));
}

void s2x_walk_phrase(s2x_walk *walk, const s2x_phrase *phrase) {
    s2x_walk_start(walk);
    s2x_walk_add_excerpt(walk, s2x_excerpt_of(NULL, phrase->text, phrase));
}

/* ---- Names. */

/* Steps over what may stand between two parts of a path. */
static uint32_t skip_separators(const s2x_file *file, const s2x_excerpt *path, uint32_t offset) {
    while (offset < path->span.end) {
        char byte = path->phrase.text.data[offset];
        uint32_t comment = path->in_file && strchr("-#/", byte) ? s2x_find_comment(file, offset)
                                                                : file->comment_count;
        if (comment < file->comment_count && file->comments[comment].start == offset) {
            offset = file->comments[comment].end;
        } else if (byte == '.' || byte == '`' || s2x_is_space(byte)) {
            offset++;
        } else {
            break;
        }
    }
    return offset;
}

/* Narrows a path to one part of the name that it spells. That fails if a stage has since given the
 * mention another name, or if the path spells the part with escapes. */
static bool narrow_to_part(const s2x_file *file, s2x_excerpt *path, const s2x_name *name,
                           uint32_t part) {
    uint32_t offset = path->span.start;
    for (uint32_t each = S2X_PART_PROJECT; each <= part; each++) {
        s2x_text wanted = s2x_name_part(name, each);
        uint32_t start = skip_separators(file, path, offset);
        uint32_t end = start + (uint32_t)wanted.size;
        if (!wanted.size || end > path->span.end ||
            !s2x_text_equal(s2x_text_slice(path->phrase.text, (s2x_span){start, end}), wanted) ||
            (end < path->span.end && s2x_is_word_part(path->phrase.text.data[end]))) {
            continue;
        }
        if (each == part) {
            path->span = (s2x_span){start, end};
            return true;
        }
        offset = end;
    }
    return false;
}

static const s2x_file *file_of(const s2x_mention *mention) {
    return mention->statement->action->file;
}

void s2x_walk_name(s2x_walk *walk, const s2x_mention *mention, uint32_t part) {
    const s2x_file *file = file_of(mention);
    s2x_excerpt path = {s2x_phrase_of_file(file), mention->span, true};
    if (mention->phrase) {
        path = s2x_excerpt_of(NULL, mention->phrase->text, mention->phrase);
    }
    if (!s2x_name_part(&mention->name, part).size) {
        s2x_name full = s2x_mention_name(mention);
        const s2x_sql_task *task = file->task;
        path = s2x_excerpt_of(NULL, s2x_name_part(&full, part),
                              part == S2X_PART_PROJECT ? &task->default_project
                                                       : &task->default_dataset);
    } else if (!path.phrase.variable_count || !narrow_to_part(file, &path, &mention->name, part)) {
        path = s2x_excerpt_of(file, s2x_name_part(&mention->name, part), NULL);
    }
    s2x_walk_start(walk);
    s2x_walk_add_excerpt(walk, path);
}

static bool has_letter_in_text(const s2x_walk *walk) {
    for (uint32_t index = 0; index < walk->pieces.count; index++) {
        const s2x_piece *piece = &walk->pieces.items[index];
        for (size_t at = 0; piece->kind == S2X_PIECE_TEXT && at < piece->text.size; at++) {
            if (piece->text.data[at] != '_' && s2x_is_word_start(piece->text.data[at])) {
                return true;
            }
        }
    }
    return false;
}

void s2x_append_lasting_name(s2x_buffer *out, s2x_walk *walk, const s2x_mention *mention,
                             uint32_t part) {
    s2x_walk_name(walk, mention, part);
    bool names_variables = !has_letter_in_text(walk);
    bool after_variable = false;
    for (const s2x_piece *piece = NULL; (piece = s2x_next_piece(walk));) {
        s2x_text text = piece->text;
        if (piece->kind == S2X_PIECE_VARIABLE) {
            text = names_variables ? piece->variable->name : (s2x_text){0};
        } else if (after_variable && out->size && out->data[out->size - 1] == text.data[0] &&
                   text.data[0] == '_') {
            text = (s2x_text){text.data + 1, text.size - 1}; /* a_{{ x }}_b gives a_b */
        }
        s2x_append_text(out, text);
        after_variable = piece->kind == S2X_PIECE_VARIABLE;
    }
}

/* The alias of d.{{ name }} changes with the variable, as the query's uses of it do. */
void s2x_walk_alias(s2x_walk *walk, const s2x_mention *mention) {
    const s2x_file *file = file_of(mention);
    s2x_text alias = s2x_text_from(mention->alias);
    size_t quotes = alias.size > 2 && alias.data[0] == '`';
    s2x_text word = {alias.data + quotes, alias.size - 2 * quotes};
    s2x_span ending = mention->span;
    ending.end -= file->text.data[ending.end - 1] == '`';
    bool fits = ending.end - ending.start >= word.size;
    ending.start = fits ? ending.end - (uint32_t)word.size : ending.start;
    s2x_walk_start(walk);
    if (!s2x_text_equal(s2x_file_slice(file, ending), word)) {
        s2x_walk_add(walk, S2X_PIECE_TEXT, alias, (s2x_span){0});
        return;
    }
    s2x_excerpt quote = s2x_excerpt_of(NULL, (s2x_text){"`", quotes}, NULL);
    s2x_walk_add_excerpt(walk, quote);
    s2x_walk_add_excerpt(walk, (s2x_excerpt){s2x_phrase_of_file(file), ending, true});
    s2x_walk_add_excerpt(walk, quote);
}

/* ---- Settings. */

static bool may_hold_comment_or_line_end(s2x_text sql) {
    static const bool suspect[256] = {
        ['\n'] = true, ['\r'] = true, ['#'] = true, ['-'] = true, ['/'] = true};
    for (size_t index = 0; index < sql.size; index++) {
        if (suspect[(unsigned char)sql.data[index]]) {
            return true;
        }
    }
    return false;
}

static bool may_need_joining(const s2x_setting *setting) {
    return setting->form == S2X_FORM_SQL && may_hold_comment_or_line_end(setting->value);
}

bool s2x_setting_is_plain(const s2x_action *action, const s2x_setting *setting) {
    return !s2x_may_hold_variables(action->file, setting->phrase) && !may_need_joining(setting);
}

/* Targets paste such SQL onto one line of DDL, where a comment would swallow the rest. */
static void add_on_one_line(s2x_walk *walk, s2x_excerpt excerpt, s2x_text sql) {
    s2x_context *context = walk->context;
    s2x_buffer copy = {.context = context};
    s2x_append_text(&copy, sql);
    s2x_tokens tokens = context->host->lex(context, s2x_buffer_text(&copy),
                                           (s2x_span){0, (uint32_t)sql.size}, false);
    uint32_t base = excerpt.span.start;
    uint32_t start = tokens.items[0].start;
    for (uint32_t index = 0; index < tokens.count; index++) {
        s2x_span gap = {tokens.items[index].end, tokens.items[index + 1].start};
        bool last = index + 1 == tokens.count;
        if (!last && !may_hold_comment_or_line_end(s2x_text_slice(sql, gap))) {
            continue;
        }
        excerpt.span = (s2x_span){base + start, base + gap.start};
        s2x_walk_add_excerpt(walk, excerpt);
        if (!last) {
            s2x_walk_add(walk, S2X_PIECE_TEXT, s2x_text_from(" "), (s2x_span){0});
        }
        start = gap.end;
    }
}

void s2x_walk_setting(s2x_walk *walk, const s2x_action *action, const s2x_setting *setting) {
    s2x_excerpt excerpt = s2x_excerpt_of(action->file, setting->value, setting->phrase);
    s2x_walk_start(walk);
    if (may_need_joining(setting)) {
        add_on_one_line(walk, excerpt, setting->value);
    } else {
        s2x_walk_add_excerpt(walk, excerpt);
    }
}
