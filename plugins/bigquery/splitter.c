/* Finds the statements of a file, and those inside its blocks and procedures.
 *
 * A word opens or closes a block only where a statement could start, so IF(a, b, c), a column
 * named `loop` and the END of a CASE expression never do. A block that is not closed runs to the
 * end of the file: statements that stay together are always safe. */
#include "stages.h"
#include "syntax/cursor.h"

typedef struct {
    s2x_token_range tokens;
    bool inner;
} piece;

typedef struct {
    cursor at;
    S2X_ARRAY(piece) pieces;
    S2X_ARRAY(uint32_t) blocks; /* per open block, the piece that ends with it, or NO_PIECE */
} splitter;

static const uint32_t NO_PIECE = UINT32_MAX;

static void add_piece(splitter *state, uint32_t first) {
    piece found = {{first, state->at.index}, state->blocks.count > 0};
    S2X_PUSH(state->at.context, state->pieces) = found;
}

/* A block inside another is no piece: its statements are. A procedure always is one. */
static void open_block(splitter *state, uint32_t first, bool is_procedure) {
    uint32_t index = NO_PIECE;
    if (is_procedure || !state->blocks.count) {
        index = state->pieces.count;
        add_piece(state, first);
    }
    S2X_PUSH(state->at.context, state->blocks) = index;
}

static void close_block(splitter *state) {
    uint32_t index = state->blocks.items[--state->blocks.count];
    if (index != NO_PIECE) {
        state->pieces.items[index].tokens.end = state->at.index;
    }
}

/* Steps to a semicolon, or to `stop` outside parentheses and CASE expressions. */
static void skip_to(cursor *at, uint32_t stop) {
    for (uint32_t depth = 0; !at_end(at) && peek(at) != ';'; at->index++) {
        uint32_t code = peek(at);
        if (code == stop && !depth) {
            return;
        }
        if (code == '(' || code == KEYWORD_CASE) {
            depth++;
        } else if (depth && (code == ')' || code == KEYWORD_END)) {
            depth--;
        }
    }
}

/* IF condition THEN, WHILE condition DO, UNTIL condition END and their like. */
static void take_condition(splitter *state, uint32_t stop) {
    uint32_t first = state->at.index;
    advance(&state->at, 1);
    skip_to(&state->at, stop);
    add_piece(state, first);
    if (stop == KEYWORD_THEN || stop == KEYWORD_DO) {
        take(&state->at, stop);
    }
}

static bool at_begin_block(const cursor *at) {
    uint32_t next = peek_at(at, 1);
    return peek(at) == KEYWORD_BEGIN && next != ';' && next != CODE_END &&
           next != KEYWORD_TRANSACTION;
}

/* [label ":"] (BEGIN | LOOP | REPEAT | IF ... | CASE ... | WHILE ... | FOR ...) */
static bool take_opener(splitter *state) {
    cursor *at = &state->at;
    uint32_t first = at->index;
    advance(at, at_name(at) && peek_at(at, 1) == ':' ? 2 : 0);
    uint32_t code = peek(at);
    if (at_begin_block(at) || code == KEYWORD_LOOP || code == KEYWORD_REPEAT) {
        open_block(state, first, false);
        advance(at, 1);
    } else if (code == KEYWORD_IF || code == KEYWORD_CASE) {
        open_block(state, first, false);
        take_condition(state, code == KEYWORD_IF ? KEYWORD_THEN : KEYWORD_WHEN);
    } else if (code == KEYWORD_WHILE || code == KEYWORD_FOR) {
        open_block(state, first, false);
        take_condition(state, KEYWORD_DO);
    } else {
        at->index = first;
        return false;
    }
    return true;
}

/* END [IF | LOOP | ...] [label]. Any END closes the innermost block, whatever it is called. */
static void take_closer(splitter *state) {
    advance(&state->at, 1);
    skip_to(&state->at, KEYWORD_END);
    close_block(state);
}

/* The words between the statements of an open block. */
static bool take_divider(splitter *state) {
    switch (peek(&state->at)) {
    case KEYWORD_END:
        take_closer(state);
        return true;
    case KEYWORD_ELSE:
        advance(&state->at, 1);
        return true;
    case KEYWORD_EXCEPTION: /* EXCEPTION WHEN ERROR THEN */
        skip_to(&state->at, KEYWORD_THEN);
        take(&state->at, KEYWORD_THEN);
        return true;
    case KEYWORD_ELSEIF:
    case KEYWORD_WHEN:
        take_condition(state, KEYWORD_THEN);
        return true;
    case KEYWORD_UNTIL:
        take_condition(state, KEYWORD_END);
        return true;
    default:
        return false;
    }
}

/* CREATE [OR REPLACE] PROCEDURE ... BEGIN. One for Spark has a string for a body, and no block. */
static bool take_procedure(splitter *state) {
    cursor ahead = state->at;
    if (!take(&ahead, KEYWORD_CREATE)) {
        return false;
    }
    take_pair(&ahead, KEYWORD_OR, KEYWORD_REPLACE);
    if (!take(&ahead, KEYWORD_PROCEDURE)) {
        return false;
    }
    skip_to(&ahead, KEYWORD_BEGIN);
    if (!take(&ahead, KEYWORD_BEGIN)) {
        return false;
    }
    open_block(state, state->at.index, true);
    state->at = ahead;
    return true;
}

static void take_statement(splitter *state) {
    uint32_t first = state->at.index;
    if (state->blocks.count) {
        skip_to(&state->at, KEYWORD_END); /* the last statement of a block may lack its `;` */
    } else {
        skip_until(&state->at, ';');
    }
    add_piece(state, first);
}

static s2x_status split_file(s2x_context *context) {
    splitter state = {.at = cursor_for_file(context)};
    while (!at_end(&state.at)) {
        if (!take(&state.at, ';') && !(state.blocks.count && take_divider(&state)) &&
            !take_opener(&state) && !take_procedure(&state)) {
            take_statement(&state);
        }
    }
    while (state.blocks.count) {
        close_block(&state);
    }

    s2x_statement *outer = NULL;
    for (uint32_t index = 0; index < state.pieces.count; index++) {
        piece found = state.pieces.items[index];
        s2x_statement *statement =
            context->host->add_statement(context, found.inner ? outer : NULL, found.tokens.first,
                                         found.tokens.end - found.tokens.first);
        outer = found.inner ? outer : statement;
    }
    return S2X_OK;
}

const s2x_stage splitter_stage = {
    .name = "bigquery.splitter",
    .summary = "Finds statements, and those inside blocks and procedures",
    .kind = S2X_STAGE_SPLITTER,
    .run = split_file,
    .brings = "bigquery.legacy-sql",
};
