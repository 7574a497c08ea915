/* Works out which column of a table each output of a query fills. In
 *
 *     INSERT d.t (total, id) SELECT SUM(n), id FROM s GROUP BY id
 *
 * for a table (id, total), the places of the two outputs are 1 and 0. */
#include "tables/shaper.h"

static s2x_map index_columns(s2x_context *context, const s2x_table *table) {
    s2x_map columns = {.folded = true};
    for (uint32_t index = 0; index < table->columns.count; index++) {
        *s2x_map_slot(context, &columns, table->columns.items[index]->name) =
            (void *)&table->columns.items[index];
    }
    return columns;
}

static const char *place_names(s2x_context *context, const output_name_list *names,
                               const s2x_table *table, index_list *places) {
    s2x_map columns = index_columns(context, table);
    for (uint32_t index = 0; index < names->count; index++) {
        const s2x_field *const *column = s2x_map_get(&columns, names->items[index]);
        if (!column) {
            return s2x_format(context, "it writes %.*s, which is no column of the table at %s",
                              S2X_TEXT_ARGUMENTS(names->items[index]),
                              statement_place(context, table->source));
        }
        S2X_PUSH(context, *places) = (uint32_t)(column - table->columns.items);
    }
    return names_check(context, names);
}

const char *shape_find_places(cursor at, const s2x_node *names, const s2x_table *table,
                              index_list *places) {
    output_name_list listed = {0};
    for (const s2x_node *name = names ? names->children : NULL; name; name = name->next) {
        S2X_PUSH(at.context, listed) = cursor_name(&at, name->tokens.first);
    }
    for (uint32_t index = 0; !names && index < table->columns.count; index++) {
        S2X_PUSH(at.context, listed) = table->columns.items[index]->name;
    }
    return place_names(at.context, &listed, table, places);
}

/* With another value, `SELECT {{ column }}` has another name. */
static s2x_text find_reliable_name(const query_shaper *shaper, const s2x_node *item) {
    s2x_token_range last = {item->tokens.end - 1, item->tokens.end};
    return shaper->source->places.count &&
                   span_has_variable(shaper->source->tree->file, cursor_span(&shaper->at, last))
               ? (s2x_text){0}
               : node_item_name(&shaper->at, item);
}

void shaper_read_outputs(query_shaper *shaper) {
    s2x_context *context = shaper->context;
    const s2x_node *node = shaper->source->node;
    if (node->kind == S2X_NODE_ROW) {
        for (const s2x_node *value = node->children; value; value = value->next) {
            S2X_PUSH(context, shaper->outputs) = (source_output){.expression = value};
        }
        return;
    }
    if (!outputs_find_select(context, node, &shaper->naming)) {
        shaper->used = outputs_used_names(&shaper->at, &shaper->naming);
        for (const s2x_node *item = shaper->naming.select->children->children; item;
             item = item->next) {
            source_output output = {item, item->children, .name = find_reliable_name(shaper, item)};
            S2X_PUSH(context, shaper->outputs) = output;
        }
    }
    const s2x_table *query = context->host->describe_query(context, shaper->source->statement);
    if (!(query->flags & S2X_TABLE_COMPLETE) ||
        (shaper->naming.select && shaper->outputs.count != query->columns.count)) {
        return;
    }
    for (uint32_t index = 0; index < query->columns.count; index++) {
        const s2x_field *field = query->columns.items[index];
        if (!shaper->naming.select) {
            S2X_PUSH(context, shaper->outputs) = (source_output){.name = field->name};
        }
        shaper->outputs.items[index].known = field;
    }
}

/* A query job matches its outputs to the table by name, and calls those without a name f0_, f1_ and
 * so on. If the outputs are not known, they are taken to be all the table's columns. */
static const char *place_outputs_by_name(query_shaper *shaper) {
    s2x_context *context = shaper->context;
    const s2x_field_list columns = shaper->table->columns;
    bool is_unknown = !shaper->outputs.count;
    for (uint32_t index = 0; is_unknown && index < columns.count; index++) {
        S2X_PUSH(context, shaper->outputs) = (source_output){.name = columns.items[index]->name};
    }
    output_name_list names = {0};
    for (uint32_t index = 0, unnamed = 0; index < shaper->outputs.count; index++) {
        s2x_text name = shaper->outputs.items[index].name;
        name = name.size ? name : s2x_text_from(s2x_format(context, "f%u_", unnamed++));
        S2X_PUSH(context, names) = name;
    }
    return place_names(context, &names, shaper->table, &shaper->places);
}

const char *shaper_place_outputs(query_shaper *shaper) {
    shaper->places = shaper->source->places;
    const char *reason = shaper->places.count ? NULL : place_outputs_by_name(shaper);
    if (!reason && shaper->outputs.count && shaper->outputs.count != shaper->places.count) {
        reason = s2x_format(shaper->context, "it gives %u values for %u columns",
                            shaper->outputs.count, shaper->places.count);
    }
    for (uint32_t index = 0; !reason && index < shaper->outputs.count; index++) {
        source_output *output = &shaper->outputs.items[index];
        output->column = shaper->table->columns.items[shaper->places.items[index]];
        /* The first part of a union does not decide the union's types. */
        const s2x_node *value = shaper->naming.is_combined ? NULL : output->expression;
        output->needs_cast = value_needs_cast(shaper->at, value, output->known, output->column);
        if (value && shaper->at.tokens[value->tokens.first].code == KEYWORD_DEFAULT) {
            reason = "it inserts DEFAULT";
        }
    }
    return reason;
}
