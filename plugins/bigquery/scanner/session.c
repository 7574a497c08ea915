/* What a script does to the meaning of its own names: temporary tables hide persistent ones, and
 * SET @@dataset_id changes where a short name points. */
#include "scanner/scanner.h"
#include "syntax/literal.h"

typedef struct {
    bool set;
    s2x_text value; /* empty if it is not known */
} session_default;

typedef struct {
    s2x_context *context;
    s2x_map temporary; /* a table's name, to the first statement that creates it */
    session_default dataset;
    session_default project;
} session;

static void find_temporary_tables(session *state) {
    for (s2x_statement *statement = state->context->file->statements; statement;
         statement = statement->next) {
        const s2x_mention *target = statement->target;
        if (target && target->kind == S2X_OBJECT_TABLE && (target->flags & S2X_MENTION_TEMPORARY)) {
            void **slot = s2x_map_slot(state->context, &state->temporary, target->name.leaf);
            *slot = *slot ? *slot : statement;
        }
    }
}

/* `CREATE TEMP TABLE orders AS SELECT * FROM orders` reads the persistent one. But a loop can
 * come back to an earlier line, so a name that is ever temporary is never rewritten. */
static void apply_temporary(const session *state, s2x_mention *mention) {
    if (mention->kind != S2X_OBJECT_TABLE || mention->name.dataset.size) {
        return;
    }
    const s2x_statement *creator = s2x_map_get(&state->temporary, mention->name.leaf);
    if (creator) {
        bool exists = mention->span.start >= creator->span.end || mention->role == S2X_ROLE_DROP;
        mention->flags |= S2X_MENTION_FIXED | (exists ? S2X_MENTION_TEMPORARY : 0);
    }
}

static void apply_default(session_default given, s2x_text *part, s2x_mention *mention) {
    if (given.set && !part->size) {
        *part = given.value;
        mention->flags |= S2X_MENTION_FIXED | (given.value.size ? 0 : S2X_MENTION_GUESSED);
    }
}

/* SET (@@dataset_id | @@dataset_project_id) "=" string */
static void read_set(session *state, const s2x_statement *statement) {
    cursor at = cursor_for_statement(state->context, statement);
    for (; !at_end(&at) && peek(&at) != '='; at.index++) {
        s2x_text name = cursor_token_text(&at, at.index);
        bool is_dataset = s2x_text_is(name, "@@dataset_id");
        if (!is_dataset && !s2x_text_is(name, "@@dataset_project_id")) {
            continue;
        }
        s2x_text value;
        bool known = !statement->outer && statement->token_count == 4 &&
                     peek_kind_at(&at, 2) == S2X_TOKEN_STRING &&
                     literal_string(at.context, cursor_token_text(&at, at.index + 2), &value) &&
                     !s2x_text_has(value, '.');
        *(is_dataset ? &state->dataset : &state->project) =
            (session_default){true, known ? value : (s2x_text){0}};
        s2x_warn(at.context, "DEFAULT_DATASET_SET", s2x_at(at.context->file, statement->span.start),
                 "names after this that rely on %.*s stay as they are written%s",
                 S2X_TEXT_ARGUMENTS(name), known ? "" : ", and their edges are a guess");
    }
}

void apply_session(s2x_context *context) {
    session state = {.context = context, .temporary = {.folded = true}};
    find_temporary_tables(&state);
    for (s2x_statement *statement = context->file->statements; statement;
         statement = statement->next) {
        for (s2x_mention *mention = statement->mentions; mention; mention = mention->next) {
            apply_temporary(&state, mention);
            if (!(mention->flags & S2X_MENTION_TEMPORARY)) {
                apply_default(state.dataset, &mention->name.dataset, mention);
                apply_default(state.project, &mention->name.project, mention);
            }
        }
        if (statement->kind == S2X_STATEMENT_SET) {
            read_set(&state, statement);
        }
    }
}
