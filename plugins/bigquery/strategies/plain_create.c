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
     .meaning =
         "Another statement drops or creates this table, so it is not managed elsewhere, and a "
         "declaration could not be ordered with that statement. The DDL stays an operation.",
     .example = "DROP TABLE IF EXISTS raw.events;\nCREATE TABLE raw.events (id INT64);",
     .remedy = "Leave it, or remove the other statement."},
    {0},
};

static s2x_status claim(s2x_context *context, const s2x_action *draft) {
    if (draft->first != draft->last || !strategy_may_rebuild(context, draft)) {
        return S2X_DECLINED;
    }
    definition create = definition_read(context, draft->first);
    refusal refused = definition_check(&create);
    if (!refused.code || strcmp(refused.code, "CREATE_NO_AS") != 0) {
        return S2X_DECLINED;
    }
    s2x_action *trial = context->host->begin_trial(context, draft, draft);
    trial->type = S2X_ACTION_DECLARATION;
    trial->body.end = trial->body.start;
    return S2X_OK;
}

/* The first two statements that create or drop a table, which any number of them may ask for. */
typedef struct {
    const s2x_mention *mentions[2];
} definitions;

static const s2x_mention *find_other_definition(s2x_context *context, const s2x_mention *target) {
    void **slot = strategy_memo(context, target->object);
    definitions *found = *slot;
    if (!found) {
        found = *slot = S2X_NEW(context, definitions, 1);
        size_t count = 0;
        for (const s2x_mention *mention = target->object->mentions; mention && count < 2;
             mention = mention->next_of_object) {
            if (mention->role == S2X_ROLE_CREATE || mention->role == S2X_ROLE_DROP) {
                found->mentions[count++] = mention;
            }
        }
    }
    return found->mentions[found->mentions[0] == target];
}

static s2x_status confirm(s2x_context *context, s2x_action *action) {
    const s2x_mention *target = action->target;
    const char *table = s2x_name_string(context, &target->name);
    const s2x_mention *other = find_other_definition(context, target);
    if (other) {
        s2x_warn(context, "DECLARATION_REFUSED", s2x_at_action(action),
                 "CREATE TABLE stays an operation because %s:%u also %s %s",
                 other->statement->action->file->path, other->statement->line,
                 other->role == S2X_ROLE_DROP ? "drops" : "creates", table);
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
