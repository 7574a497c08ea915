/* Cuts an action's SQL into pieces. It moves from one replacement to the next, and cuts the text
 * between two of them at each variable and each comment. */
#include "walk.h"

#include <sql2sqlx/kit/branches.h>
#include <sql2sqlx/kit/references.h>
#include <stdlib.h>

typedef struct sql_cutter {
    s2x_walk *walk;
    const s2x_file *file;
    s2x_phrase source;
    uint32_t position; /* all before it has its pieces */
    uint32_t variable; /* the first substitution that is not yet dealt with */
    uint32_t comment;  /* likewise */
} sql_cutter;

uint32_t s2x_find_comment(const s2x_file *file, uint32_t offset) {
    uint32_t low = 0;
    for (uint32_t high = file->comment_count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (file->comments[middle].end <= offset) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* ---- The replacements of an action. */

static int compare_numbers(uint32_t left, uint32_t right) {
    return (left > right) - (left < right);
}

static int compare_replacements(const void *left_item, const void *right_item) {
    const s2x_replacement *left = left_item;
    const s2x_replacement *right = right_item;
    int order = compare_numbers(left->span.start, right->span.start);
    order = order ? order : compare_numbers(left->span.end, right->span.end);
    return order ? order : compare_numbers(left->arrival, right->arrival);
}

static void collect_replacements(s2x_walk *walk, const s2x_action *action) {
    uint32_t arrival = 0;
    walk->action = action;
    walk->replacements.count = 0;
    for (const s2x_edit *edit = action->edits; edit; edit = edit->next) {
        S2X_PUSH(walk->context, walk->replacements) =
            (s2x_replacement){edit->span, edit, NULL, arrival++};
    }
    for (const s2x_mention *mention = s2x_next_mention(action, NULL); mention;
         mention = s2x_next_mention(action, mention)) {
        if (mention->binding != S2X_BINDING_LITERAL && !s2x_span_empty(mention->span)) {
            S2X_PUSH(walk->context, walk->replacements) =
                (s2x_replacement){mention->span, NULL, mention, arrival++};
        }
    }
    if (arrival > 1) {
        qsort(walk->replacements.items, arrival, sizeof(s2x_replacement), compare_replacements);
    }
}

/* The index of the first replacement that ends at or after `offset`. */
static uint32_t find_replacement(const s2x_walk *walk, uint32_t offset) {
    uint32_t low = 0;
    for (uint32_t high = walk->replacements.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (walk->replacements.items[middle].span.end < offset) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* ---- The text between them. */

static s2x_piece *take(sql_cutter *cutter, uint32_t kind, uint32_t end) {
    s2x_span span = {cutter->position, end};
    cutter->position = end;
    return s2x_walk_add(cutter->walk, kind, s2x_file_slice(cutter->file, span), span);
}

/* The comment that holds the position or is the next after it; past the last, one that is nowhere.
 */
static s2x_span peek_comment(sql_cutter *cutter) {
    const s2x_file *file = cutter->file;
    for (; cutter->comment < file->comment_count; cutter->comment++) {
        if (file->comments[cutter->comment].end > cutter->position) {
            return file->comments[cutter->comment];
        }
    }
    return (s2x_span){UINT32_MAX, UINT32_MAX};
}

static void cut_at_comments(sql_cutter *cutter, uint32_t end) {
    while (cutter->position < end) {
        s2x_span comment = peek_comment(cutter);
        bool inside = comment.start <= cutter->position;
        uint32_t boundary = inside ? comment.end : comment.start;
        take(cutter, inside ? S2X_PIECE_COMMENT : S2X_PIECE_TEXT, boundary < end ? boundary : end);
    }
}

/* The next variable that lies wholly between the position and `end`, or NULL. A variable that an
 * edit or the end of the body cuts into can only be there as text. */
static const s2x_substitution *peek_variable(sql_cutter *cutter, uint32_t end) {
    for (; cutter->variable < cutter->source.variable_count; cutter->variable++) {
        const s2x_substitution *next = &cutter->source.variables[cutter->variable];
        if (next->span.end > end) {
            break;
        }
        if (s2x_is_variable(next) && next->span.start >= cutter->position) {
            return next;
        }
    }
    return NULL;
}

/* With `takes_edge`, an empty variable that stands exactly at `end` is included. */
static void cut_until(sql_cutter *cutter, uint32_t end, bool takes_edge) {
    const s2x_substitution *variable = NULL;
    while ((variable = peek_variable(cutter, end)) && (variable->span.start < end || takes_edge)) {
        cut_at_comments(cutter, variable->span.start);
        s2x_piece *piece = take(cutter, S2X_PIECE_VARIABLE, variable->span.end);
        piece->variable = variable;
        piece->value = piece->text;
        cutter->variable++;
    }
    cut_at_comments(cutter, end);
}

/* ---- References and edits. */

static s2x_piece *add_after(sql_cutter *cutter, const s2x_mention *mention, uint32_t kind,
                            s2x_text text) {
    s2x_span end = {mention->span.end, mention->span.end};
    return s2x_walk_add(cutter->walk, kind, text, end);
}

/* A path may hold comments, as in `sales -- why` with `.orders` on the next line. The reference
 * stands for the whole path, so they follow it. Its text has the defaults of its task. */
static void add_path(sql_cutter *cutter, const s2x_mention *mention) {
    const s2x_file *file = cutter->file;
    s2x_span path = mention->span;
    s2x_text text = s2x_file_slice(file, path);
    s2x_name name = s2x_mention_name(mention);
    if (peek_comment(cutter).start < path.end || name.project.size > mention->name.project.size ||
        name.dataset.size > mention->name.dataset.size) {
        s2x_context *context = cutter->walk->context;
        text = s2x_text_from(s2x_format(context, "`%s`", s2x_name_string(context, &name)));
    }
    s2x_walk_add(cutter->walk, S2X_PIECE_REFERENCE, text, path)->mention = mention;
    for (s2x_span next; (next = peek_comment(cutter)).start < path.end;) {
        s2x_text comment = s2x_file_slice(file, next);
        add_after(cutter, mention, S2X_PIECE_TEXT, s2x_text_from(" "));
        add_after(cutter, mention, S2X_PIECE_COMMENT, comment);
        if (comment.data[0] != '/') {
            add_after(cutter, mention, S2X_PIECE_TEXT, s2x_text_from("\n"));
        }
        cutter->position = next.end;
    }
}

/* An empty variable at the edge of a path is part of the name, as in d.users{{ suffix }}, unless a
 * backtick stands between them. */
static void cut_reference(sql_cutter *cutter, const s2x_mention *mention) {
    const char *text = cutter->file->text.data;
    s2x_span path = mention->span;
    cut_until(cutter, path.start, text[path.start] == '`');
    const s2x_substitution *variable = NULL;
    while ((variable = peek_variable(cutter, path.end)) &&
           (variable->span.start < path.end || text[path.end - 1] != '`')) {
        cutter->variable++;
    }
    add_path(cutter, mention);
    if (mention->alias) {
        const char *alias = s2x_format(cutter->walk->context, " AS %s", mention->alias);
        add_after(cutter, mention, S2X_PIECE_ALIAS, s2x_text_from(alias))->mention = mention;
    }
    /* FROM `d`.`t`WHERE and FROM d.t`u` need a space once the path is spelled otherwise. */
    if (text[path.end] == '`' || (mention->alias && s2x_is_word_part(text[path.end]))) {
        add_after(cutter, mention, S2X_PIECE_TEXT, s2x_text_from(" "));
    }
    cutter->position = path.end;
}

static void cut_edit(sql_cutter *cutter, const s2x_edit *edit) {
    s2x_walk *walk = cutter->walk;
    cut_until(cutter, edit->span.start, true);
    uint32_t first = walk->pieces.count;
    s2x_walk_add_excerpt(walk, s2x_excerpt_of(cutter->file, edit->replacement, edit->phrase));
    if (walk->pieces.count == first) {
        s2x_walk_add(walk, S2X_PIECE_TEXT, s2x_text_from(""), edit->span);
    }
    for (uint32_t index = first; index < walk->pieces.count; index++) {
        walk->pieces.items[index].edit = edit;
        walk->pieces.items[index].source = edit->span;
    }
    cutter->position = edit->span.end;
}

static void cut_span(s2x_walk *walk, const s2x_action *action, s2x_span span) {
    sql_cutter cutter = {.walk = walk,
                         .file = action->file,
                         .source = s2x_phrase_of_file(action->file),
                         .position = span.start,
                         .variable = s2x_find_substitution(action->file, span.start),
                         .comment = s2x_find_comment(action->file, span.start)};
    for (uint32_t index = find_replacement(walk, span.start);
         index < walk->replacements.count && walk->replacements.items[index].span.start <= span.end;
         index++) {
        const s2x_replacement *next = &walk->replacements.items[index];
        if (!s2x_span_holds(span, next->span)) {
            continue;
        }
        if (next->mention) {
            cut_reference(&cutter, next->mention);
        } else {
            cut_edit(&cutter, next->edit);
        }
    }
    cut_until(&cutter, span.end, true);
}

/* Cuts what later runs have of `rest` up to the end of a fork, and leaves the remainder in `rest`.
 */
static void cut_fork(s2x_walk *walk, const s2x_action *action, s2x_fork fork, s2x_span *rest) {
    if (rest->end <= fork.whole.start || fork.whole.end <= rest->start ||
        s2x_span_holds(fork.first, *rest) || s2x_span_holds(fork.later, *rest)) {
        return;
    }
    if (rest->start < fork.whole.start) {
        cut_span(walk, action, (s2x_span){rest->start, fork.whole.start});
    }
    s2x_span later = {rest->start > fork.later.start ? rest->start : fork.later.start,
                      rest->end < fork.later.end ? rest->end : fork.later.end};
    if (later.start < later.end) {
        cut_span(walk, action, later);
    }
    rest->start = rest->end < fork.whole.end ? rest->end : fork.whole.end;
}

void s2x_walk_sql(s2x_walk *walk, const s2x_action *action, s2x_span span) {
    s2x_walk_start(walk);
    if (walk->action != action) {
        collect_replacements(walk, action);
    }
    if (action->file->flags & S2X_FILE_BRANCHED) {
        s2x_forks forks = s2x_find_forks(action->file);
        cut_fork(walk, action, forks.setup, &span);
        cut_fork(walk, action, forks.query, &span);
    }
    cut_span(walk, action, span);
}
