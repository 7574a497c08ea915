/* Says what the host's `parse` and `describe_` calls give, as warnings that a test can read. */
#include <sql2sqlx/kit.h>

static void append_properties(s2x_buffer *out, const s2x_property *property) {
    static const char *const keys[] = {"other",   "partition", "cluster",   "option",    "key",
                                       "foreign", "default",   "collation", "connection"};
    for (; property; property = property->next) {
        s2x_append_format(out, " [%s %.*s%s%.*s]", keys[property->key],
                          S2X_TEXT_ARGUMENTS(property->name), property->name.size ? "=" : "",
                          S2X_TEXT_ARGUMENTS(property->value));
    }
}

static void append_fields(s2x_buffer *out, s2x_field_list fields) {
    for (uint32_t index = 0; index < fields.count; index++) {
        const s2x_field *column = fields.items[index];
        s2x_append_format(
            out, "%s%.*s%s%s%s%s", index ? ", " : "", S2X_TEXT_ARGUMENTS(column->name),
            column->flags & S2X_FIELD_REST ? "..." : "", *column->base_type ? ":" : "",
            column->base_type, column->flags & S2X_FIELD_NOT_NULL ? "!" : "");
        if (column->fields.count) {
            s2x_append(out, "(");
            append_fields(out, column->fields);
            s2x_append(out, ")");
        }
        if (column->description.size) {
            s2x_append_format(out, " <%.*s>", S2X_TEXT_ARGUMENTS(column->description));
        }
        append_properties(out, column->properties);
    }
}

static void say(s2x_context *context, const char *subject, const s2x_table *table) {
    s2x_buffer out = {.context = context};
    append_fields(&out, table->columns);
    s2x_append(&out, table->properties ? " |" : "");
    append_properties(&out, table->properties);
    s2x_append(&out, table->flags & S2X_TABLE_COMPLETE ? "" : " | incomplete");
    s2x_append(&out, table->flags & S2X_TABLE_EXPORTED ? " | exported" : "");
    s2x_append(&out, table->flags & S2X_TABLE_UNSURE ? " | unsure" : "");
    if (table->conflict) {
        s2x_append_format(&out, " | conflict at line %u", table->conflict->line);
    }
    s2x_warn(context, "DESCRIBER_SAYS", s2x_at(NULL, 0), "%s\t%s", subject,
             s2x_buffer_text(&out).data);
}

/* The nodes of DDL with their texts, and the type of each column that an expression names. */
static void walk(s2x_context *context, const s2x_statement *statement, const s2x_tree *tree,
                 const s2x_node *node) {
    const char *keyword = tree->keywords[node->keyword];
    s2x_text text = s2x_node_text(tree, node);
    const s2x_field *column =
        node->kind == S2X_NODE_COLUMN
            ? context->host->describe_column(context, statement, s2x_node_span(tree, node).start)
            : NULL;
    if (column) {
        s2x_warn(context, "DESCRIBER_SAYS", s2x_at(NULL, 0), "column %.*s\t%.*s",
                 S2X_TEXT_ARGUMENTS(text), S2X_TEXT_ARGUMENTS(column->type));
    } else if (node->kind == S2X_NODE_TYPE || node->kind == S2X_NODE_PROPERTY ||
               node->kind == S2X_NODE_ALTERATION || node->kind == S2X_NODE_PATH) {
        s2x_warn(context, "DESCRIBER_SAYS", s2x_at(NULL, 0), "node %.*s\t%u %u %s",
                 S2X_TEXT_ARGUMENTS(text), node->kind, node->detail, keyword ? keyword : "-");
    }
    for (const s2x_node *child = node->children; child; child = child->next) {
        walk(context, statement, tree, child);
    }
}

static s2x_status describe(s2x_context *context) {
    const s2x_run *run = context->run;
    for (uint32_t index = 0; index < run->object_count; index++) {
        say(context, s2x_name_string(context, &run->objects[index]->name),
            context->host->describe_table(context, run->objects[index]));
    }
    for (uint32_t index = 0; index < run->file_count; index++) {
        const s2x_file *file = run->files[index];
        for (const s2x_statement *next = file->statements; next; next = next->next) {
            const s2x_tree *tree = context->host->parse(context, next);
            walk(context, next, tree, tree->root);
            say(context, s2x_format(context, "query %s:%u", file->path, next->line),
                context->host->describe_query(context, next));
            say(context, s2x_format(context, "target %s:%u", file->path, next->line),
                context->host->describe_mention(context, next->target));
        }
    }
    return S2X_OK;
}

/* Files whose names start with `export` stand for an export of the warehouse. */
static s2x_status mark_exports(s2x_context *context) {
    for (uint32_t index = 0; index < context->run->file_count; index++) {
        s2x_file *file = context->run->files[index];
        file->task->flags |= strncmp(file->path, "export", 6) == 0 ? S2X_TASK_CATALOG_ONLY : 0;
    }
    return S2X_OK;
}

static const s2x_code codes[] = {
    {.name = "DESCRIBER_SAYS",
     .title = "an answer",
     .meaning = "What the host said.",
     .example = "SELECT 1",
     .remedy = "Nothing."},
    {0},
};

static const s2x_stage describe_stage = {.name = "describer.describe",
                                         .summary = "Asks about everything",
                                         .kind = S2X_STAGE_PASS,
                                         .codes = codes,
                                         .needs = "objects",
                                         .run = describe};
static const s2x_stage exports_stage = {.name = "describer.exports",
                                        .summary = "Marks exports",
                                        .kind = S2X_STAGE_SOURCE,
                                        .run = mark_exports};

static const s2x_stage *const stages[] = {&describe_stage, &exports_stage, NULL};
S2X_PLUGIN("describer", "1.0.0", stages)
