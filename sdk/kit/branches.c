#include <sql2sqlx/kit.h>

s2x_forks s2x_find_forks(const s2x_file *file) {
    s2x_forks forks = {0};
    s2x_fork *fork = &forks.query;
    uint32_t count = file->flags & S2X_FILE_BRANCHED ? file->substitution_count : 0;
    for (uint32_t index = 0; index < count; index++) {
        const s2x_substitution *mark = &file->substitutions[index];
        if (mark->kind != S2X_SUBSTITUTION_BRANCH) {
            continue;
        }
        if (mark->flags & S2X_SUBSTITUTION_LATER_RUNS) {
            forks.setup = *fork; /* the query's fork is the last */
            fork->whole.start = mark->span.start;
            fork->later.start = mark->span.end;
        } else if (mark->flags & S2X_SUBSTITUTION_FIRST_RUN) {
            fork->later.end = mark->span.start;
            fork->first.start = mark->span.end;
        } else {
            fork->first.end = mark->span.start;
            fork->whole.end = mark->span.end;
        }
    }
    return forks;
}

bool s2x_is_in_run(const s2x_forks *forks, uint32_t offset, bool first_run) {
    s2x_span byte = {offset, offset + 1};
    const s2x_fork *fork = s2x_span_holds(forks->setup.whole, byte) ? &forks->setup : &forks->query;
    return !s2x_span_holds(fork->whole, byte) ||
           s2x_span_holds(first_run ? fork->first : fork->later, byte);
}

/* ---- Comparing the two queries -------------------------------------------------------------- */

typedef struct query_line {
    s2x_span span;   /* with its line end, and any blank lines after it */
    uint32_t source; /* where it is in the template */
} query_line;

typedef S2X_ARRAY(query_line) query_lines;

/* Whether the SQL can be cut at `offset`. `next` is the first piece that may reach that far. */
static bool can_cut(const s2x_walk *walk, uint32_t *next, uint32_t offset) {
    const s2x_piece *pieces = walk->pieces.items;
    while (*next < walk->pieces.count && pieces[*next].source.end < offset) {
        ++*next;
    }
    for (uint32_t index = *next; index < walk->pieces.count && pieces[index].source.start <= offset;
         index++) {
        s2x_span source = pieces[index].source;
        bool is_plain = pieces[index].kind == S2X_PIECE_TEXT && !pieces[index].edit;
        if (s2x_span_empty(source) || (!is_plain && source.start < offset && offset < source.end)) {
            return false;
        }
    }
    return true;
}

/* A token, a variable, a name or an edit that spans several lines makes them one. */
static query_lines cut_lines(s2x_walk *walk, const s2x_action *action, s2x_span query) {
    s2x_context *context = walk->context;
    const s2x_file *file = action->file;
    s2x_tokens tokens = context->host->lex(context, file->text, query, true);
    s2x_walk_sql(walk, action, query);
    query_lines lines = {0};
    uint32_t piece = 0;
    for (uint32_t index = 0; index < tokens.count; index++) {
        const s2x_token *token = &tokens.items[index];
        s2x_text gap = s2x_file_slice(file, (s2x_span){index ? token[-1].end : 0, token->start});
        const char *line_end = index ? s2x_text_find_last(gap, '\n') : NULL;
        uint32_t start = line_end ? (uint32_t)(line_end + 1 - file->text.data) : query.start;
        if (index && !(line_end && can_cut(walk, &piece, start))) {
            continue;
        }
        if (lines.count) {
            lines.items[lines.count - 1].span.end = start;
        }
        uint32_t source = context->host->trace(context, file, token->start).offset;
        S2X_PUSH(context, lines) = (query_line){{start, query.end}, source};
    }
    return lines;
}

/* All that an emitter could write differently. */
static s2x_text describe_line(s2x_walk *walk, const s2x_action *action, s2x_span line,
                              s2x_buffer *out) {
    out->size = 0;
    s2x_walk_sql(walk, action, line);
    for (const s2x_piece *piece = NULL; (piece = s2x_next_piece(walk));) {
        if (piece->variable) {
            s2x_append_format(out, "\1%.*s\1", S2X_TEXT_ARGUMENTS(piece->variable->name));
        }
        if (piece->mention) {
            s2x_append_format(out, "\1%u %u\1", piece->mention->binding,
                              piece->mention->object->index);
            s2x_walk name = {.context = walk->context};
            s2x_walk_text(&name, action->file, s2x_file_slice(action->file, piece->source));
            for (const s2x_piece *part = NULL; (part = s2x_next_piece(&name));) {
                s2x_append_text(out, part->variable ? part->variable->name : part->text);
                s2x_append_byte(out, '\1');
            }
        }
        s2x_append_text(out, piece->text);
    }
    return s2x_text_trim(s2x_buffer_text(out));
}

/* The last part, or a new one after it if that is of the other sort. */
static s2x_run_part *part_to_extend(s2x_context *context, s2x_run_parts *parts, s2x_fork query,
                                    bool is_shared) {
    const s2x_run_part *last = parts->count ? &parts->items[parts->count - 1] : NULL;
    if (!last || last->is_shared != is_shared) {
        uint32_t later = last ? last->later.end : query.later.start;
        uint32_t first = last ? last->first.end : query.first.start;
        S2X_PUSH(context, *parts) = (s2x_run_part){{later, later}, {first, first}, is_shared};
    }
    return &parts->items[parts->count - 1];
}

/* Both queries come from one template, so the line that stands earlier in that is the one that the
 * other run lacks. A wrong guess, as after a loop, only makes the shared parts shorter. */
s2x_run_parts s2x_compare_runs(s2x_context *context, const s2x_action *action, s2x_fork query) {
    s2x_walk later_walk = {.context = context};
    s2x_walk first_walk = {.context = context};
    query_lines later = cut_lines(&later_walk, action, query.later);
    query_lines first = cut_lines(&first_walk, action, query.first);
    s2x_buffer later_text = {.context = context};
    s2x_buffer first_text = {.context = context};
    s2x_run_parts parts = {0};
    for (uint32_t left = 0, right = 0; left < later.count || right < first.count;) {
        const query_line *one = left < later.count ? &later.items[left] : NULL;
        const query_line *other = right < first.count ? &first.items[right] : NULL;
        bool is_shared =
            one && other && one->source == other->source &&
            s2x_text_equal(describe_line(&later_walk, action, one->span, &later_text),
                           describe_line(&first_walk, action, other->span, &first_text));
        s2x_run_part *part = part_to_extend(context, &parts, query, is_shared);
        if (one && (!other || one->source <= other->source)) {
            part->later.end = one->span.end;
            left++;
        }
        if (other && (!one || other->source <= one->source)) {
            part->first.end = other->span.end;
            right++;
        }
    }
    return parts;
}
