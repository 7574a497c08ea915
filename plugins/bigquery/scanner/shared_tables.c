/* A procedure shares its temporary tables with the script that calls it, which is often in another
 * file. So after `CALL lib.prepare()`, the bare name `work` is no persistent table if that
 * procedure creates a temporary one of that name. The same goes for a name in a procedure whose
 * caller has such a table. The scanner sees one file, so this pass marks those names. */
#include "scanner/scanner.h"
#include "stages.h"

/* Past this many procedures for one script, the rest are not followed. It keeps the work linear. */
enum { MOST_FOLLOWED = 256 };

typedef struct known_procedure {
    struct known_procedure *namesake; /* in another project, or defined again */
    const s2x_statement *head;
    uint32_t session; /* the last in which it was entered */
} known_procedure;

typedef struct call_follower {
    s2x_context *context;
    s2x_map procedures; /* by dataset and name */
    s2x_map persistent; /* the leaves of the tables that the input creates */
    uint32_t session;   /* counts the scripts and the bodies that have been followed */
    s2x_map temporary;  /* the names that are temporary so far in that one */
    uint32_t followed;
} call_follower;

static s2x_text procedure_key(s2x_context *context, const s2x_mention *mention) {
    s2x_name name = {.dataset = mention->name.dataset, .leaf = mention->name.leaf};
    if (!name.dataset.size) {
        name.dataset = default_dataset_of(context, mention->statement->action->file);
    }
    return s2x_text_from(s2x_name_string(context, &name));
}

static bool creates_table(const s2x_statement *statement) {
    return statement->target && statement->target->kind == S2X_OBJECT_TABLE &&
           (statement->target->role == S2X_ROLE_CREATE ||
            (statement->flags & S2X_STATEMENT_TEMPORARY));
}

static void index_file(call_follower *state, const s2x_file *file) {
    for (const s2x_statement *next = file->statements; next; next = next->next) {
        if (next->kind == S2X_STATEMENT_CREATE_PROCEDURE && next->target) {
            void **slot = s2x_map_slot(state->context, &state->procedures,
                                       procedure_key(state->context, next->target));
            known_procedure *added = S2X_SCRATCH(state->context, known_procedure, 1);
            *added = (known_procedure){.namesake = *slot, .head = next};
            *slot = added;
        }
    }
}

static void index_persistent_tables(call_follower *state, const s2x_file *file) {
    for (const s2x_statement *next = file->statements; next; next = next->next) {
        if (creates_table(next) && !(next->target->flags & S2X_MENTION_TEMPORARY)) {
            *s2x_map_slot(state->context, &state->persistent, next->target->name.leaf) = state;
        }
    }
}

/* Another caller of a procedure may mean a persistent table by the same name, and needs its edge.
 */
static void mark_names(const call_follower *state, const s2x_statement *statement) {
    bool in_procedure = statement->flags & S2X_STATEMENT_DEFERRED;
    for (s2x_mention *mention = statement->mentions; mention; mention = mention->next) {
        if (mention->kind == S2X_OBJECT_TABLE && !mention->name.dataset.size &&
            mention->role != S2X_ROLE_CREATE && (mention->flags & S2X_MENTION_FIXED) &&
            s2x_map_get(&state->temporary, mention->name.leaf) &&
            !(in_procedure && s2x_map_get(&state->persistent, mention->name.leaf))) {
            mention->flags |= S2X_MENTION_TEMPORARY;
        }
    }
}

static void follow_call(call_follower *state, const s2x_mention *call);

static void follow_statement(call_follower *state, const s2x_statement *statement) {
    mark_names(state, statement);
    const s2x_mention *target = statement->target;
    if (target && (target->flags & S2X_MENTION_TEMPORARY) && target->kind == S2X_OBJECT_TABLE &&
        (creates_table(statement) || (target->role == S2X_ROLE_DROP && !statement->outer))) {
        *s2x_map_slot(state->context, &state->temporary, target->name.leaf) =
            target->role == S2X_ROLE_DROP ? NULL : state;
    }
    if (statement->kind == S2X_STATEMENT_CALL && statement->mentions &&
        statement->mentions->kind == S2X_OBJECT_ROUTINE) {
        follow_call(state, statement->mentions);
    }
}

static void follow_body(call_follower *state, const s2x_statement *head) {
    for (const s2x_statement *next = head->next; next && next->span.start < head->span.end;
         next = next->next) {
        follow_statement(state, next);
    }
}

static void follow_call(call_follower *state, const s2x_mention *call) {
    known_procedure *called = s2x_map_get(&state->procedures, procedure_key(state->context, call));
    for (; called && state->followed < MOST_FOLLOWED; called = called->namesake) {
        s2x_text project = called->head->target->name.project;
        bool same = !project.size || !call->name.project.size ||
                    s2x_text_equal(project, call->name.project);
        state->followed++;
        if (same && called->session != state->session) {
            called->session = state->session;
            follow_body(state, called->head);
        }
    }
}

static void begin_session(call_follower *state) {
    state->session++;
    state->followed = 0;
    state->temporary = (s2x_map){.folded = true};
}

/* A procedure that nothing in the input calls may still call others, so each body is followed too.
 */
static void follow_file(call_follower *state, const s2x_file *file) {
    begin_session(state);
    for (const s2x_statement *next = file->statements; next; next = next->next) {
        if (!(next->flags & S2X_STATEMENT_DEFERRED)) {
            follow_statement(state, next);
        }
    }
    for (const s2x_statement *next = file->statements; next; next = next->next) {
        if (next->kind == S2X_STATEMENT_CREATE_PROCEDURE &&
            !(next->flags & S2X_STATEMENT_DEFERRED)) {
            begin_session(state);
            follow_body(state, next);
        }
    }
}

static s2x_status share_tables(s2x_context *context) {
    const s2x_run *run = context->run;
    if (!s2x_run_has(run, S2X_STATEMENT_CREATE_PROCEDURE)) {
        return S2X_OK;
    }
    call_follower state = {.context = context, .persistent = {.folded = true}};
    for (uint32_t index = 0; index < run->file_count; index++) {
        index_file(&state, run->files[index]);
    }
    for (uint32_t index = 0; index < run->file_count && state.procedures.count; index++) {
        index_persistent_tables(&state, run->files[index]);
    }
    for (uint32_t index = 0; index < run->file_count && state.procedures.count; index++) {
        follow_file(&state, run->files[index]);
    }
    return S2X_OK;
}

const s2x_stage shared_tables_stage = {
    .name = "bigquery.shared-tables",
    .summary = "Finds the temporary tables that procedures share with their callers",
    .kind = S2X_STAGE_PASS,
    .run = share_tables,
    .precedes = "objects",
};
