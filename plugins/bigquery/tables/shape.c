/* Edits queries until they give a table's columns: those names, in that order, with those types.
 * There are three ways, and the first that is safe is taken. For a table (id INT64, v FLOAT64):
 *
 *   in place   SELECT id, CAST(SUM(n) AS FLOAT64) AS v FROM s GROUP BY id
 *   wrapped    SELECT id, CAST(n AS FLOAT64) AS v FROM (SELECT DISTINCT n, id FROM s)
 *   headed     (SELECT CAST(NULL AS INT64) AS id, CAST(NULL AS FLOAT64) AS v LIMIT 0)
 *              UNION ALL SELECT * FROM s
 *
 * The last works when nothing is known of the query's columns, since a union matches by position
 * and takes its names from its first part. Several sources are joined by UNION ALL. */
#include "tables/shaper.h"

/* BigQuery refuses a query with too many parts as too complex, where it would run them apart. */
enum { MOST_SOURCES = 250 };

static void add_edit(s2x_context *context, edit_list *edits, s2x_span span, const char *text) {
    S2X_PUSH(context, *edits) = (pending_edit){span, s2x_text_from(text)};
}

static void insert_at(s2x_context *context, edit_list *edits, uint32_t offset, const char *text) {
    if (*text) {
        add_edit(context, edits, (s2x_span){offset, offset}, text);
    }
}

/* ---- Order ---------------------------------------------------------------------------------- */

/* Whether the outputs fill the first columns of the table, in their order. */
static bool is_in_order(const query_shaper *shaper) {
    uint32_t index = 0;
    while (index < shaper->places.count && shaper->places.items[index] == index) {
        index++;
    }
    return index == shaper->places.count;
}

static bool fills_table_in_order(const query_shaper *shaper) {
    return is_in_order(shaper) && shaper->places.count == shaper->table->columns.count;
}

/* The query inside any parentheses that hold all of it. */
static const s2x_node *without_parentheses(const s2x_node *query) {
    while (query->children && query->children->kind == S2X_NODE_QUERY && !query->children->next) {
        query = query->children;
    }
    return query;
}

/* BigQuery neither partitions nor clusters the result of a query that ends in ORDER BY. */
static bool must_lose_its_order(const query_shaper *shaper) {
    const s2x_property *properties = shaper->table->properties;
    if (shaper->is_union || !(s2x_find_property(properties, S2X_PROPERTY_PARTITION_BY) ||
                              s2x_find_property(properties, S2X_PROPERTY_CLUSTER_BY))) {
        return false;
    }
    for (const s2x_node *part = without_parentheses(shaper->source->node)->children; part;
         part = part->next) {
        if (part->keyword == KEYWORD_ORDER) {
            return true;
        }
    }
    return false;
}

/* ---- Editing one output --------------------------------------------------------------------- */

/* Whether a CAST can go into the select list. It can't if DISTINCT, GROUP BY or ORDER BY uses the
 * output, since they would then see the converted value. */
static bool may_cast(const query_shaper *shaper, const source_output *output, uint32_t index) {
    if (!output->item) {
        return output->expression != NULL;
    }
    if (shaper->naming.is_combined) {
        return false;
    }
    return value_is_literal(shaper->at, output->expression) ||
           !((shaper->naming.select->flags & S2X_NODE_DISTINCT) ||
             outputs_clause_uses(&shaper->used, output->name, index + 1));
}

static bool may_rename(const query_shaper *shaper, const source_output *output, s2x_text name) {
    if (!output->item || s2x_text_equal(output->name, name)) {
        return output->expression || s2x_text_equal(output->name, name);
    }
    const s2x_node *alias = s2x_node_child(output->item, S2X_NODE_NAME);
    return !(alias && !output->name.size) &&
           !outputs_check_rename(&shaper->at, &shaper->used, output->item, name);
}

/* With an empty name, the output keeps what it has. */
static void edit_output(query_shaper *shaper, const source_output *output, bool cast,
                        s2x_text name) {
    s2x_context *context = shaper->context;
    if (!output->expression) {
        return;
    }
    s2x_span value = cursor_span(&shaper->at, output->expression->tokens);
    bool has_alias = output->item && s2x_node_child(output->item, S2X_NODE_NAME);
    if (cast) {
        /* SELECT(1) has no space to keep the new word apart. */
        bool touches = output->item && s2x_is_word_part(shaper->at.text.data[value.start - 1]);
        insert_at(context, &shaper->inner, value.start, touches ? " CAST(" : "CAST(");
        insert_at(context, &shaper->inner, value.end,
                  s2x_format(context, " AS %s)", schema_spell_type(context, output->column)));
    }
    if (!name.size || (s2x_text_equal(output->name, name) && (has_alias || !cast))) {
        return;
    }
    pending_edit rename =
        outputs_spell_rename(&shaper->at, output->item ? output->item : output->expression,
                             spell_column_name(context, name));
    S2X_PUSH(context, shaper->inner) = rename;
}

/* ---- In place ------------------------------------------------------------------------------- */

/* Only the first source has to give the names. The others keep those that they have. */
static s2x_text name_in_place(const query_shaper *shaper, const source_output *output) {
    return shaper->is_first ? output->column->name : output->name;
}

static bool may_add_columns(const query_shaper *shaper) {
    const s2x_node *select = shaper->naming.select;
    for (uint32_t index = shaper->places.count; index < shaper->table->columns.count; index++) {
        bool has_list = select ? !shaper->naming.is_combined && !(select->flags & S2X_NODE_DISTINCT)
                               : shaper->source->node->kind == S2X_NODE_ROW;
        if (!has_list ||
            outputs_clause_uses(&shaper->used, shaper->table->columns.items[index]->name, 0)) {
            return false;
        }
    }
    return true;
}

static bool shape_in_place(query_shaper *shaper) {
    s2x_context *context = shaper->context;
    /* Outputs that were only assumed, with no expression and no type, may come in any order. */
    bool fits = shaper->outputs.count &&
                (shaper->outputs.items[0].expression || shaper->outputs.items[0].known) &&
                is_in_order(shaper) && may_add_columns(shaper) && !must_lose_its_order(shaper);
    for (uint32_t index = 0; fits && index < shaper->outputs.count; index++) {
        const source_output *output = &shaper->outputs.items[index];
        fits = (!output->needs_cast || may_cast(shaper, output, index)) &&
               may_rename(shaper, output, name_in_place(shaper, output));
    }
    for (uint32_t index = 0; fits && index < shaper->outputs.count; index++) {
        const source_output *output = &shaper->outputs.items[index];
        edit_output(shaper, output, output->needs_cast, name_in_place(shaper, output));
    }
    for (uint32_t index = shaper->places.count; fits && index < shaper->table->columns.count;
         index++) {
        const source_output *last = &shaper->outputs.items[shaper->outputs.count - 1];
        s2x_text item = spell_null_item(context, shaper->table->columns.items[index]);
        insert_at(
            context, &shaper->inner,
            cursor_span(&shaper->at, (last->item ? last->item : last->expression)->tokens).end,
            s2x_format(context, ", %s", item.data));
    }
    return fits;
}

/* ---- Wrapped -------------------------------------------------------------------------------- */

/* The select list around a source. `items` has one for each of its outputs. */
static const char *spell_outer_list(const query_shaper *shaper, const output_name_list *items) {
    s2x_context *context = shaper->context;
    const s2x_field_list columns = shaper->table->columns;
    output_name_list outer = {S2X_SCRATCH(context, s2x_text, columns.count), columns.count,
                              columns.count};
    for (uint32_t index = 0; index < columns.count; index++) {
        outer.items[index] = spell_null_item(context, columns.items[index]);
    }
    for (uint32_t index = 0; index < items->count; index++) {
        outer.items[shaper->places.items[index]] = items->items[index];
    }
    return s2x_format(context, "%sFROM (\n", spell_select_list(context, &outer));
}

/* A name by which the outer list can select an output, or an empty text. `taken` holds the first
 * output of each name. */
static s2x_text choose_inner_name(const query_shaper *shaper, s2x_map *taken, uint32_t index) {
    const source_output *output = &shaper->outputs.items[index];
    if (output->name.size && s2x_map_get(taken, output->name) == output) {
        return output->name;
    }
    s2x_text choices[] = {output->column->name,
                          s2x_text_from(s2x_format(shaper->context, "column_%u", index + 1))};
    for (size_t choice = 0; choice < S2X_COUNT(choices); choice++) {
        if (!s2x_map_get(taken, choices[choice]) && may_rename(shaper, output, choices[choice])) {
            *s2x_map_slot(shaper->context, taken, choices[choice]) = (void *)output;
            return choices[choice];
        }
    }
    return (s2x_text){0};
}

/* In `SELECT *, NULL AS note`, which output is the literal is not worked out. */
static bool has_literal_beside_star(const query_shaper *shaper) {
    const s2x_node *select = shaper->naming.select ? NULL : shaper->naming.first_select;
    for (const s2x_node *item = select ? select->children->children : NULL; item;
         item = item->next) {
        bool may_be_literal = item->kind == S2X_NODE_ITEM
                                  ? value_is_literal(shaper->at, item->children)
                                  : s2x_node_child(item, S2X_NODE_LIST) != NULL;
        if (may_be_literal) {
            return true;
        }
    }
    return false;
}

/* Returns the text to put before the source, or NULL if it can't be wrapped. */
static const char *shape_wrapped(query_shaper *shaper) {
    s2x_context *context = shaper->context;
    s2x_map taken = {.folded = true};
    for (uint32_t index = shaper->outputs.count; index--;) {
        *s2x_map_slot(context, &taken, shaper->outputs.items[index].name) =
            &shaper->outputs.items[index];
    }
    output_name_list items = {0};
    for (uint32_t index = 0; index < shaper->outputs.count; index++) {
        const source_output *output = &shaper->outputs.items[index];
        s2x_text name = choose_inner_name(shaper, &taken, index);
        bool is_literal = output->expression && !shaper->naming.is_combined &&
                          value_is_literal(shaper->at, output->expression);
        if (!name.size || (is_literal && !*output->column->base_type)) {
            shaper->inner.count = 0;
            return NULL;
        }
        edit_output(shaper, output, is_literal && output->needs_cast, name);
        s2x_text item = spell_select_item(context, spell_column_name(context, name),
                                          output->needs_cast && !is_literal, output->column);
        S2X_PUSH(context, items) = item;
    }
    return items.count ? spell_outer_list(shaper, &items) : NULL;
}

/* ---- Headed --------------------------------------------------------------------------------- */

/* Returns the text to put before the source, or NULL if a column's type is not known. */
static const char *shape_headed(const query_shaper *shaper) {
    s2x_context *context = shaper->context;
    output_name_list nulls = {0};
    output_name_list names = {0};
    for (uint32_t index = 0; index < shaper->places.count; index++) {
        const s2x_field *column = shaper->table->columns.items[shaper->places.items[index]];
        if (!*schema_spell_type(context, column)) {
            return NULL;
        }
        s2x_text null = spell_null_item(context, column);
        S2X_PUSH(context, nulls) = null;
        s2x_text name = spell_column_name(context, column->name);
        S2X_PUSH(context, names) = name;
    }
    return s2x_format(context, "%s(%sLIMIT 0)\nUNION ALL\n",
                      fills_table_in_order(shaper) ? "" : spell_outer_list(shaper, &names),
                      spell_select_list(context, &nulls));
}

/* ---- One source ----------------------------------------------------------------------------- */

/* What stands around a source. */
typedef struct source_frame {
    const char *before;
    bool opens_subquery; /* `before` ends in a parenthesis that must be closed */
    bool is_union_part;
} source_frame;

static const char *choose_frame(query_shaper *shaper, source_frame *frame) {
    *frame = (source_frame){.before = "", .is_union_part = shaper->is_union};
    bool by_name = !shaper->source->places.count;
    bool hides_literal = !by_name && has_literal_beside_star(shaper);
    if (!hides_literal && shape_in_place(shaper)) {
        return NULL;
    }
    /* A later part of a union takes its names and types from the first. */
    if (!shaper->is_first && fills_table_in_order(shaper)) {
        return NULL;
    }
    const char *outer = hides_literal ? NULL : shape_wrapped(shaper);
    if (outer) {
        *frame = (source_frame){.before = outer, .opens_subquery = true};
        return NULL;
    }
    const char *head = by_name ? NULL : shape_headed(shaper);
    *frame = (source_frame){head, !fills_table_in_order(shaper), .is_union_part = true};
    return head ? NULL : "its columns can't be matched with those of the table";
}

/* WITH, ORDER BY, LIMIT and other set operators would reach over the rest of a union. */
static bool needs_parentheses(const s2x_node *node) {
    return node->kind == S2X_NODE_QUERY &&
           (node->children->next ||
            (node->children->kind != S2X_NODE_SELECT && node->children->kind != S2X_NODE_QUERY));
}

static void add_frame(query_shaper *shaper, source_frame frame) {
    s2x_context *context = shaper->context;
    const s2x_node *node = shaper->source->node;
    s2x_span span = cursor_span(&shaper->at, node->tokens);
    bool is_row = node->kind == S2X_NODE_ROW;
    bool parenthesized = frame.is_union_part && needs_parentheses(node);
    insert_at(context, &shaper->edits, span.start,
              s2x_format(context, "%s%s", frame.before, parenthesized ? "(" : ""));
    if (is_row) {
        add_edit(context, &shaper->edits, (s2x_span){span.start, span.start + 1}, "SELECT ");
    }
    for (uint32_t index = 0; index < shaper->inner.count; index++) {
        S2X_PUSH(context, shaper->edits) = shaper->inner.items[index];
    }
    if (is_row) {
        add_edit(context, &shaper->edits, (s2x_span){span.end - 1, span.end}, "");
    }
    insert_at(
        context, &shaper->edits, span.end,
        s2x_format(context, "%s%s", parenthesized ? ")" : "", frame.opens_subquery ? "\n)" : ""));
}

static const char *shape_source(query_shaper *shaper) {
    const s2x_node *node = shaper->source->node;
    if (shaper->source->tree->unknown || !node->children) {
        return "part of it is not understood";
    }
    shaper_read_outputs(shaper);
    const s2x_node *select = shaper->naming.first_select;
    if (select && (select->flags & (S2X_NODE_AS_STRUCT | S2X_NODE_AS_VALUE))) {
        return "it is SELECT AS STRUCT or AS VALUE";
    }
    source_frame frame;
    const char *reason = shaper_place_outputs(shaper);
    reason = reason ? reason : choose_frame(shaper, &frame);
    if (reason) {
        return reason;
    }
    const s2x_node *with = s2x_node_child(without_parentheses(node), S2X_NODE_WITH);
    if (with && (with->flags & S2X_NODE_RECURSIVE) && (*frame.before || frame.is_union_part)) {
        return "its query would have to become a subquery, which cannot be WITH RECURSIVE";
    }
    add_frame(shaper, frame);
    return NULL;
}

/* ---- All of them ---------------------------------------------------------------------------- */

/* Replaces the tokens between two sources, such as `; INSERT INTO d.t (id)`, by UNION ALL. The
 * comments among them stay. */
static void join_sources(query_shaper *shaper, const s2x_file *file, s2x_span gap) {
    s2x_context *context = shaper->context;
    s2x_tokens tokens = context->host->lex(context, file->text, gap, true);
    uint32_t last = tokens.count;
    while (tokens.items[--last].kind == S2X_TOKEN_COMMENT) {
    }
    for (uint32_t index = 0; index <= last; index++) {
        s2x_span run = {tokens.items[index].start, tokens.items[index].end};
        if (tokens.items[index].kind == S2X_TOKEN_COMMENT) {
            continue;
        }
        while (index < last && tokens.items[index + 1].kind != S2X_TOKEN_COMMENT) {
            run.end = tokens.items[++index].end;
        }
        if (index < last) {
            add_edit(context, &shaper->edits, run, "");
            continue;
        }
        bool starts_line = file->text.data[run.start - 1] == '\n';
        run.end = last + 1 == tokens.count ? gap.end : run.end;
        add_edit(context, &shaper->edits, run, starts_line ? "UNION ALL\n" : "\nUNION ALL\n");
    }
}

const char *shape_body(s2x_context *context, s2x_action *action, const s2x_table *table,
                       const row_source *sources, uint32_t source_count) {
    if (source_count > MOST_SOURCES) {
        return s2x_format(context, "its query would have more than %d parts", MOST_SOURCES);
    }
    query_shaper shaper = {0};
    s2x_span body = {0};
    for (uint32_t index = 0; index < source_count; index++) {
        const row_source *source = &sources[index];
        s2x_span span = s2x_node_span(source->tree, source->node);
        shaper = (query_shaper){context,
                                table,
                                shaper.edits,
                                .is_union = source_count > 1,
                                .source = source,
                                .is_first = index == 0,
                                .at = cursor_for_node(context, source->tree, source->node)};
        if (index) {
            join_sources(&shaper, action->file, (s2x_span){body.end, span.start});
        }
        body = (s2x_span){index ? body.start : span.start, span.end};
        const char *reason = shape_source(&shaper);
        if (reason) {
            return reason;
        }
    }
    if (edits_cut_variable(action->file, &shaper.edits)) {
        return "a variable holds several of its columns";
    }
    action->body = body;
    edits_apply(context, &shaper.edits, action);
    return NULL;
}
