/* bigquery.absorb: leaves out the statements that a table or an incremental has made needless: the
 * DROP, CREATE and TRUNCATE that only prepared its table, and the setup of a script that was split.
 * Up to here they have stayed, so that any pass could still take the action back. */
#include "stages.h"
#include "tables/tables.h"

static const s2x_option options[] = {
    {.name = "absorb-ddl",
     .type = S2X_OPTION_SWITCH,
     .fallback = "false",
     .group = "Native",
     .help = "Leave out the DROP, CREATE and TRUNCATE that only prepare a table for its action"},
    {0},
};

/* Whether the table's owner makes the preparations needless. A folded action does, and so does a
 * plain CREATE TABLE AS, which replaces whatever came before. */
static bool replaces_preparations(s2x_context *context, const table_history *history) {
    const s2x_action *filler = history_filler(history);
    if (filler != history->table->owner) {
        return false;
    }
    return (filler->flags & S2X_ACTION_FOLDED) ||
           (filler->type == S2X_ACTION_TABLE &&
            s2x_main_statement(filler)->kind == S2X_STATEMENT_CREATE_TABLE &&
            !history_check_preparations(context, history));
}

/* A task may describe the file that holds only the table's DDL. */
static void keep_description(s2x_context *context, const s2x_action *preparation,
                             s2x_action *owner) {
    const s2x_setting *given = s2x_find_setting(preparation->settings, S2X_SETTING_DESCRIPTION);
    if (given && (owner->flags & S2X_ACTION_FOLDED) &&
        !s2x_find_setting(owner->settings, S2X_SETTING_DESCRIPTION) &&
        s2x_find_setting(preparation->file->task->settings, S2X_SETTING_DESCRIPTION)) {
        s2x_copy_setting(context, owner, given);
    }
}

static void absorb_preparations(s2x_context *context, s2x_object *table) {
    table_history history = history_read(context, table);
    if (!history.preparations || !replaces_preparations(context, &history)) {
        return;
    }
    for (uint32_t index = 0; index < history.preparations; index++) {
        s2x_action *preparation = history.changes.items[index]->statement->action;
        if (preparation != table->owner) {
            keep_description(context, preparation, table->owner);
            context->host->absorb(context, preparation, table->owner);
        }
    }
    table->owner->target->role = S2X_ROLE_CREATE;
}

/* Several INSERTs became one union, whose edits removed all but the first name of the table. So the
 * other mentions no longer count. */
static void withdraw_other_targets(const s2x_action *action) {
    for (s2x_mention *mention = NULL; (mention = s2x_next_mention(action, mention));) {
        if (mention != action->target && mention->object == action->target->object) {
            mention->role = S2X_ROLE_NONE;
        }
    }
}

static s2x_action *standing_action(s2x_action *action) {
    return action->rework->absorbed_by ? action->rework->absorbed_by : action;
}

/* The setup of a script that was split is no action of its own. Its comments go to the next
 * statement that is no setup or, at the end of the file, to the last one. */
static void absorb_setup(s2x_context *context, const s2x_file *file) {
    s2x_action *setup = NULL; /* the first that is not absorbed yet */
    s2x_action *worker = NULL;
    for (s2x_action *action = file->actions; action; action = action->next) {
        if (action->flags & S2X_ACTION_LENDS) {
            setup = setup ? setup : action;
            continue;
        }
        worker = action;
        for (; setup && setup != worker; setup = setup->next) {
            context->host->absorb(context, setup, standing_action(worker));
        }
        setup = NULL;
    }
    for (; setup && worker; setup = setup->next) {
        context->host->absorb(context, setup, standing_action(worker));
    }
}

static s2x_status absorb(s2x_context *context) {
    const s2x_run *run = context->run;
    bool absorbs_ddl = s2x_option_on(context, "absorb-ddl");
    for (uint32_t position = 0; position < run->schedule_count; position++) {
        const s2x_action *action = run->schedule[position];
        bool builds = action->type == S2X_ACTION_TABLE || action->type == S2X_ACTION_INCREMENTAL;
        if (builds && absorbs_ddl && s2x_action_owns(action)) {
            absorb_preparations(context, action->target->object);
        }
        if (builds && (action->flags & S2X_ACTION_FOLDED)) {
            withdraw_other_targets(action);
        }
    }
    for (uint32_t index = 0; index < run->file_count; index++) {
        absorb_setup(context, run->files[index]);
    }
    return S2X_OK;
}

const s2x_stage absorb_stage = {
    .name = "bigquery.absorb",
    .summary = "Leaves out the statements that only prepared a table for its action",
    .kind = S2X_STAGE_PASS,
    .options = options,
    .needs = "followers tables owners",
    .provides = "absorbed",
    .precedes = "edges",
    .start = start_if_native,
    .run = absorb,
};
