/* A plugin as it was written against ABI 1.1, with no helper from the kit. It adds a task, rewrites
 * text, edits a view, and writes down what it sees of tasks, trees and the catalogue. */
#include <sql2sqlx/plugin.h>

#include <stdio.h>
#include <string.h>

#define TEXT(text) (int)(text).size, ((text).size ? (text).data : "")

enum { PAGE_SIZE = 8192 };

static s2x_text text_of(const char *string) {
    return (s2x_text){string, strlen(string)};
}

static s2x_status add_total(s2x_context *context) {
    s2x_sql_task *task = context->host->add_task(context, "total.sql");
    task->text = text_of("SELECT SUM(amount) AS total\nFROM ORDERS");
    task->result = S2X_RESULT_REPLACE;
    task->table.text = text_of("sales.total");
    task->schedule = "0 3 * * *";
    context->host->add_predecessor(context, task)->path = "estate.sql";
    return S2X_OK;
}

/* A final ORDERS becomes the table's name, from a document of its own. */
static s2x_status include_name(s2x_context *context) {
    s2x_text text = context->file->text;
    const char *found = strstr(text.data, "ORDERS");
    if (!found) {
        return S2X_OK;
    }
    const s2x_document *part =
        context->host->add_document(context, "name.inc", text_of("\nsales.orders"));
    uint32_t kept = (uint32_t)(found - text.data);
    char made[PAGE_SIZE];
    uint32_t size =
        (uint32_t)snprintf(made, sizeof made, "%.*s%s", (int)kept, text.data, part->text.data + 1);
    const s2x_origin origins[] = {
        {{0, kept}, {0, kept}, NULL, S2X_ORIGIN_COPIED},
        {{kept, size}, {1, (uint32_t)part->text.size}, part, S2X_ORIGIN_COPIED}};
    return context->host->rewrite(
        context, &(s2x_rewriting){.text = {made, size}, .origins = origins, .origin_count = 2});
}

static s2x_status limit_views(s2x_context *context) {
    for (uint32_t index = 0; index < context->run->action_count; index++) {
        s2x_action *action = context->run->actions[index];
        if (action->type == S2X_ACTION_VIEW) {
            s2x_edit *edit = context->host->add_edit(context, action);
            edit->span = (s2x_span){action->body.end, action->body.end};
            edit->replacement = text_of(" LIMIT 5");
        }
    }
    return S2X_OK;
}

static uint32_t count_tables(const s2x_node *node) {
    uint32_t count = node->kind == S2X_NODE_TABLE;
    for (const s2x_node *child = node->children; child; child = child->next) {
        count += count_tables(child);
    }
    return count;
}

static void describe_action(FILE *page, s2x_context *context, const s2x_action *action) {
    const s2x_sql_task *task = action->file->task;
    const s2x_tree *tree = context->host->parse(context, action->first);
    (void)fprintf(page, "%s: result %u, schedule %s, %u in FROM\n", action->name, task->result,
                  task->schedule ? task->schedule : "-", count_tables(tree->root));
    for (const s2x_mention *mention = action->first->mentions; mention; mention = mention->next) {
        s2x_location at = context->host->trace(context, action->file, mention->span.start);
        (void)fprintf(page, "  %.*s at %s:%u:%u\n", TEXT(mention->name.leaf), at.path,
                      at.position.line, at.position.column);
    }
    const s2x_table *table = context->host->describe_table(context, action->target->object);
    for (uint32_t index = 0; index < table->columns.count; index++) {
        const s2x_field *column = table->columns.items[index];
        (void)fprintf(page, "  column %.*s %s\n", TEXT(column->name), column->base_type);
    }
}

static s2x_status emit(s2x_context *context) {
    char text[PAGE_SIZE] = "";
    FILE *page = fmemopen(text, sizeof text, "w");
    if (!page) {
        return context->host->fail(context, "no memory");
    }
    for (uint32_t index = 0; index < context->run->schedule_count; index++) {
        describe_action(page, context, context->run->schedule[index]);
    }
    return fclose(page) ? context->host->fail(context, "the page is full")
                        : context->host->write(context, "census.txt", text_of(text), NULL, 0);
}

static const s2x_stage total = {.name = "census.total", .kind = S2X_STAGE_SOURCE, .run = add_total};

static const s2x_stage names = {
    .name = "census.names", .kind = S2X_STAGE_PREPROCESSOR, .run = include_name};

static const s2x_stage views = {.name = "census.views",
                                .kind = S2X_STAGE_PASS,
                                .run = limit_views,
                                .precedes = "objects",
                                .former_name = "census.limits"};

static const s2x_stage listing = {.name = "census.listing",
                                  .kind = S2X_STAGE_EMITTER,
                                  .needs = "edges bindings names",
                                  .run = emit};

static const s2x_stage *const stages[] = {&total, &names, &views, &listing, NULL};

S2X_PLUGIN("census", "1.1.0", stages)
