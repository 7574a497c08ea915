/* The list of pieces that every walk fills, and the passages that they become. */
#include "walk.h"

void s2x_walk_start(s2x_walk *walk) {
    walk->text.context = walk->context;
    walk->text.size = 0;
    walk->pieces.count = 0;
    walk->variable_count = 0;
    walk->next = 0;
}

s2x_piece *s2x_walk_add(s2x_walk *walk, uint32_t kind, s2x_text text, s2x_span source) {
    s2x_span span = {(uint32_t)walk->text.size, (uint32_t)(walk->text.size + text.size)};
    s2x_append_text(&walk->text, text);
    walk->variable_count += kind == S2X_PIECE_VARIABLE;
    s2x_piece *piece = &S2X_PUSH(walk->context, walk->pieces);
    *piece = (s2x_piece){.kind = kind, .text = text, .span = span, .source = source};
    return piece;
}

static uint32_t passage_kind(const s2x_piece *piece, s2x_span output) {
    if (piece->edit) {
        return S2X_PASSAGE_EDIT;
    }
    if (piece->mention) {
        return S2X_PASSAGE_REFERENCE;
    }
    if (piece->kind == S2X_PIECE_VARIABLE) {
        return S2X_PASSAGE_VARIABLE;
    }
    return output.end - output.start == piece->text.size ? S2X_PASSAGE_COPIED : S2X_PASSAGE_ESCAPED;
}

/* Copied text that goes on where the last passage ended only makes that one longer. */
static void note_passage(s2x_walk *walk, const s2x_piece *piece) {
    s2x_span output = {walk->written, (uint32_t)walk->out->size};
    s2x_passage passage = {piece->source, output, passage_kind(piece, output)};
    if (walk->passages.count) {
        s2x_passage *last = &walk->passages.items[walk->passages.count - 1];
        if (last->kind == passage.kind && passage.kind != S2X_PASSAGE_VARIABLE &&
            last->output.end == output.start && last->source.end == passage.source.start) {
            last->source.end = passage.source.end;
            last->output.end = output.end;
            return;
        }
    }
    S2X_PUSH(walk->context, walk->passages) = passage;
}

const s2x_piece *s2x_next_piece(s2x_walk *walk) {
    if (walk->next > walk->pieces.count) {
        return NULL;
    }
    if (walk->out) {
        if (walk->next) {
            note_passage(walk, &walk->pieces.items[walk->next - 1]);
        }
        walk->written = (uint32_t)walk->out->size;
    }
    uint32_t index = walk->next++;
    return index < walk->pieces.count ? &walk->pieces.items[index] : NULL;
}

void s2x_keep_passages(s2x_walk *walk, s2x_action *action) {
    uint32_t count = walk->passages.count;
    action->passages =
        count ? s2x_keep_bytes(walk->context, walk->passages.items, count * sizeof(s2x_passage))
              : NULL;
    action->passage_count = count;
    walk->passages.count = 0;
}
