/* CREATE TABLE with no query as a declaration: the table is managed elsewhere. */
#include "classifier/definition.h"
#include "stages.h"
#include "strategies/strategy.h"

static const s2x_option options[] = {
    {.name = "plain-create",
     .type = S2X_OPTION_TEXT,
     .fallback = "operations",
     .choices = "operations|declaration",
     .group = "Strategies",
     .help = "What CREATE TABLE with no query becomes; a declaration drops the DDL"},
    {0},
};

static const s2x_code codes[] = {
    {.name = "DECLARATION_DROPPED_DDL",
     .severity = S2X_SEVERITY_WARNING,
     .title = "DDL replaced by a declaration",
     .meaning = "The table is declared as a source, and its CREATE TABLE is in no action. Nothing "
                "creates or empties it any more.",
     .example = "CREATE TABLE IF NOT EXISTS raw.events (id INT64);",
     .remedy = "Make sure that the table exists and is managed elsewhere."},
    {.name = "DECLARATION_REFUSED",
     .severity = S2X_SEVERITY_WARNING,
     .title = "table cannot be only declared",
     .meaning = "Another statement drops or creates this table, or fills it after OR REPLACE has "
                "emptied it. So it is not managed elsewhere, and "
                "the DDL stays an operation.",
     .example = "DROP TABLE IF EXISTS raw.events;\nCREATE TABLE raw.events (id INT64);",
     .remedy = "Leave it, or remove the other statement."},
    {0},
};

static s2x_status claim(s2x_context *context, const s2x_action *draft) {
    if (draft->first != draft->last || !strategy_may_rebuild(context, draft)) {
        return S2X_DECLINED;
    }
    table_definition create = definition_read(context, draft->first);
    refusal refused = definition_check(&create);
    if (!refused.code || strcmp(refused.code, "CREATE_NO_AS") != 0) {
        return S2X_DECLINED;
    }
    s2x_action *trial = context->host->begin_trial(context, draft, draft);
    trial->type = S2X_ACTION_DECLARATION;
    trial->body.end = trial->body.start;
    return S2X_OK;
}

/* A statement that shows that the table is not managed elsewhere, or NULL: another CREATE or DROP
 * of it, or a write after OR REPLACE. That CREATE empties the table, and without it the rows of
 * each run would pile up. */
static const s2x_mention *find_objection(s2x_context *context, const s2x_mention *target) {
    const table_changes *changes = strategy_find_changes(context, target->object);
    const s2x_mention *other = changes->definitions[changes->definitions[0] == target];
    return other || !(target->statement->flags & S2X_STATEMENT_OR_REPLACE) ? other : changes->write;
}

static s2x_status confirm(s2x_context *context, s2x_action *action) {
    const s2x_mention *target = action->target;
    const char *table = s2x_name_string(context, &target->name);
    const s2x_mention *other = find_objection(context, target);
    if (other) {
        s2x_warn(context, "DECLARATION_REFUSED", s2x_at_action(action),
                 "CREATE TABLE stays an operation because %s:%u also %s %s",
                 other->statement->action->file->path, other->statement->line,
                 other->role == S2X_ROLE_DROP     ? "drops"
                 : other->role == S2X_ROLE_CREATE ? "creates"
                                                  : "fills",
                 table);
        return S2X_DECLINED;
    }
    s2x_warn(context, "DECLARATION_DROPPED_DDL", s2x_about_draft(action),
             "%s is declared as a source, and its CREATE TABLE will not run", table);
    return S2X_OK;
}

static s2x_status start(s2x_context *context) {
    return strategy_start(context, "plain-create", "declaration");
}

const s2x_stage plain_create_stage = {
    .name = "bigquery.plain-create",
    .summary = "Makes a declaration of CREATE TABLE with no query",
    .kind = S2X_STAGE_STRATEGY,
    .options = options,
    .codes = codes,
    .needs = "objects",
    .start = start,
    .statement_kinds = S2X_KIND(S2X_STATEMENT_CREATE_TABLE),
    .claim = claim,
    .confirm = confirm,
};
