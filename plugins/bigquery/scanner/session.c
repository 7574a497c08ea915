/* What a script does to the meaning of its own names: temporary tables hide persistent ones, and
 * SET @@dataset_id changes where a short name points. */
#include "scanner/scanner.h"
#include "syntax/literal.h"

typedef struct {
    bool set;
    s2x_text value; /* empty if it is not known */
} session_default;

/* A name that the file gives to a temporary table somewhere. */
typedef struct {
    bool exists;                    /* at this point, outside any procedure */
    const s2x_statement *procedure; /* the last one so far that creates it */
} temporary_name;

typedef struct {
    s2x_context *context;
    s2x_map temporary; /* to a temporary_name */
    bool has_called;   /* SQL from elsewhere has run in this session */
    session_default dataset;
    session_default project;
} script_names;

static bool names_temporary_table(const s2x_mention *target) {
    return target && target->kind == S2X_OBJECT_TABLE && (target->flags & S2X_MENTION_TEMPORARY);
}

static void find_temporary_names(script_names *state) {
    for (s2x_statement *statement = state->context->file->statements; statement;
         statement = statement->next) {
        if (names_temporary_table(statement->target)) {
            void **slot =
                s2x_map_slot(state->context, &state->temporary, statement->target->name.leaf);
            *slot = *slot ? *slot : S2X_SCRATCH(state->context, temporary_name, 1);
        }
    }
}

/* `CREATE TEMP TABLE orders AS SELECT * FROM orders` reads the persistent one. But a loop can
 * come back to an earlier line, so a name that is ever temporary is never rewritten. Nor is one
 * that may mean a temporary table of a procedure's caller, or of SQL that was called. */
static void apply_temporary(const script_names *state, s2x_mention *mention) {
    if (mention->kind != S2X_OBJECT_TABLE || mention->name.dataset.size) {
        return;
    }
    const s2x_statement *statement = mention->statement;
    const temporary_name *name = s2x_map_get(&state->temporary, mention->name.leaf);
    if (name) {
        bool exists =
            name->exists || mention->role == S2X_ROLE_DROP ||
            (name->procedure && (state->has_called || name->procedure == statement->outer));
        mention->flags |= S2X_MENTION_FIXED | (exists ? S2X_MENTION_TEMPORARY : 0);
    } else if (mention->role != S2X_ROLE_CREATE &&
               (state->has_called || (statement->flags & S2X_STATEMENT_DEFERRED))) {
        mention->flags |= S2X_MENTION_FIXED;
    }
}

static void note_temporary(script_names *state, const s2x_statement *statement) {
    const s2x_mention *target = statement->target;
    temporary_name *name = s2x_map_get(&state->temporary, target->name.leaf);
    if (!name) {
        return;
    }
    if (target->role == S2X_ROLE_DROP) {
        name->exists &= statement->outer != NULL; /* one in a block may not run */
    } else if (statement->flags & S2X_STATEMENT_DEFERRED) {
        name->procedure = statement->outer;
    } else {
        name->exists = true;
    }
}

static void apply_default(session_default given, s2x_text *part, s2x_mention *mention) {
    if (given.set && !part->size) {
        *part = given.value;
        mention->flags |= S2X_MENTION_FIXED | (given.value.size ? 0 : S2X_MENTION_GUESSED);
    }
}

/* SET (@@dataset_id | @@dataset_project_id) "=" string */
static void read_set(script_names *state, const s2x_statement *statement) {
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

static bool runs_other_sql(const s2x_statement *statement) {
    return statement->kind == S2X_STATEMENT_CALL || statement->kind == S2X_STATEMENT_EXECUTE;
}

bool affects_session(const s2x_statement *statement) {
    return statement->kind == S2X_STATEMENT_SET ||
           statement->kind == S2X_STATEMENT_CREATE_PROCEDURE || runs_other_sql(statement) ||
           names_temporary_table(statement->target);
}

void apply_session(s2x_context *context) {
    script_names state = {.context = context, .temporary = {.folded = true}};
    find_temporary_names(&state);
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
        } else if (names_temporary_table(statement->target)) {
            note_temporary(&state, statement);
        }
        state.has_called |=
            runs_other_sql(statement) && !(statement->flags & S2X_STATEMENT_DEFERRED);
    }
}
