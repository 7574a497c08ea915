#include "catalog/catalog.h"

#include "lineage/analysis.h"

static const s2x_table unknown_table = {0};

statement_facts *catalog_facts(const table_catalog *catalog, const s2x_statement *statement) {
    return s2x_map_get(&catalog->facts, S2X_KEY(statement));
}

static void add_facts(s2x_context *context, table_catalog *catalog, unit *owner) {
    const object_use *uses = owner->uses;
    for (const s2x_statement *next = owner->first; next != owner->last->next; next = next->next) {
        statement_facts *facts = S2X_NEW(context, statement_facts, 1);
        *facts = (statement_facts){
            .statement = next, .owner = owner, .uses = uses, .columns.lifetime = S2X_LIFETIME_RUN};
        *s2x_map_slot(context, &catalog->facts, S2X_KEY(facts->statement)) = facts;
        while (uses->mention && uses->mention->statement == next) {
            uses++;
        }
    }
}

static table_catalog *open_catalog(s2x_context *context) {
    table_catalog *catalog = context->state;
    if (!catalog->planned) {
        catalog->planned = true;
        catalog->plan = plan_make(context);
        catalog->tables = S2X_NEW(context, const s2x_table *, catalog->plan.object_count + 1);
        catalog->facts.lifetime = S2X_LIFETIME_RUN;
        for (uint32_t index = 0; index < catalog->plan.unit_count; index++) {
            add_facts(context, catalog, catalog->plan.units[index]);
        }
    }
    return catalog;
}

static void describe_unit(s2x_context *context, const unit *next, void *catalog) {
    analyse_unit(context, next, (analysis_goal){.catalog = catalog});
}

/* If this fails, so has the run, and the host reports that when the caller returns. */
static void analyse(s2x_context *context, unit *wanted) {
    if (!wanted->analysed) {
        plan_analyse(context, &wanted, 1, describe_unit, context->state);
    }
}

static const s2x_table *table_of(s2x_context *context, const object_version *version) {
    if (!version) {
        return &unknown_table;
    }
    analyse(context, version->maker);
    return &version->table;
}

static const object_use *find_mention(const table_catalog *catalog, const s2x_mention *mention) {
    const statement_facts *facts = catalog_facts(catalog, mention->statement);
    const object_use *use = facts ? facts->uses : NULL;
    while (use && use->mention != mention) {
        use = use->mention && use->mention->statement == mention->statement ? use + 1 : NULL;
    }
    return use;
}

static const s2x_table *describe_mention(s2x_context *context, const s2x_mention *mention) {
    const object_use *use = find_mention(open_catalog(context), mention);
    bool is_stated = use && use->stated && !(mention->flags & S2X_MENTION_IMPLIED);
    return use ? table_of(context, is_stated ? use->stated : use->before) : &unknown_table;
}

static bool have_same_names(s2x_field_list one, s2x_field_list other) {
    bool same = one.count == other.count;
    for (uint32_t index = 0; same && index < one.count; index++) {
        same = s2x_text_equal_folded(one.items[index]->name, other.items[index]->name);
    }
    return same;
}

/* Compares all the statements that define a table, whichever of them runs. */
static void compare_definitions(s2x_context *context, const s2x_object *object, s2x_table *table) {
    const table_catalog *catalog = context->state;
    const s2x_table *model = table_of(context, catalog->plan.histories[object->index].exported);
    for (const s2x_mention *mention = object->mentions; mention && !table->conflict;
         mention = mention->next_of_object) {
        const object_use *use =
            s2x_mention_changes(mention) ? find_mention(catalog, mention) : NULL;
        if (!use || !use->stated) {
            continue;
        }
        const s2x_table *stated = table_of(context, use->stated);
        bool differs = use->stated->alters_columns;
        if (mention->role != S2X_ROLE_ALTER && (stated->flags & S2X_TABLE_COMPLETE)) {
            differs = model->columns.count && !have_same_names(model->columns, stated->columns);
            model = stated;
        } else if (mention->role == S2X_ROLE_CREATE) {
            table->flags |= S2X_TABLE_UNSURE;
        }
        table->conflict = differs ? mention->statement : NULL;
    }
    if ((table->flags & S2X_TABLE_UNSURE) && !(table->flags & S2X_TABLE_COMPLETE) &&
        model->columns.count) {
        const s2x_statement *conflict = table->conflict;
        *table = *model;
        table->flags |= S2X_TABLE_UNSURE;
        table->conflict = conflict;
    }
}

static const s2x_table *describe_table(s2x_context *context, const s2x_object *object) {
    table_catalog *catalog = open_catalog(context);
    if (object->index >= catalog->plan.object_count) {
        return &unknown_table;
    }
    if (!catalog->tables[object->index]) {
        s2x_table *table = S2X_NEW(context, s2x_table, 1);
        *table = *table_of(context, final_version(&catalog->plan.histories[object->index]));
        compare_definitions(context, object, table);
        catalog->tables[object->index] = table;
    }
    return catalog->tables[object->index];
}

static const statement_facts *analysed_facts(s2x_context *context, const s2x_statement *statement) {
    const statement_facts *facts = catalog_facts(open_catalog(context), statement);
    if (facts) {
        analyse(context, facts->owner);
    }
    return facts;
}

static const s2x_table *describe_query(s2x_context *context, const s2x_statement *statement) {
    const statement_facts *facts = analysed_facts(context, statement);
    return facts ? &facts->query : &unknown_table;
}

static const s2x_field *describe_column(s2x_context *context, const s2x_statement *statement,
                                        uint32_t offset) {
    const statement_facts *facts = analysed_facts(context, statement);
    return facts ? s2x_map_get(&facts->columns, S2X_KEY(offset)) : NULL;
}

static const s2x_tree *parse(s2x_context *context, const s2x_statement *statement) {
    const s2x_file *file = statement->action ? statement->action->file : context->file;
    cursor at = context->file == file && context->tokens.items
                    ? cursor_for_statement(context, statement)
                    : cursor_for_span(context, file, statement->span);
    parser parsing = {0};
    resolver names = {0};
    s2x_node *root = parse_statement(&parsing, at);
    if (statement->kind == S2X_STATEMENT_BLOCK) { /* IF and WHILE were taken for conditions */
        *root = (s2x_node){.tokens = {at.index, at.end}, .detail = S2X_STATEMENT_BLOCK};
        parsing.unknown = NULL;
    }
    resolve_statement(&names, &at, root);
    s2x_tree *tree = S2X_SCRATCH(context, s2x_tree, 1);
    *tree = (s2x_tree){file, at.tokens, root, parsing.unknown, keyword_spellings};
    return tree;
}

const s2x_dialect bigquery_dialect = {parse, describe_table, describe_mention, describe_query,
                                      describe_column};
