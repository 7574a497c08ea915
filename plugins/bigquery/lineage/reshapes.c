/* PIVOT, UNPIVOT and MATCH_RECOGNIZE. */
#include "lineage/analysis.h"
#include "syntax/literal.h"

/* Adds to `used` the name of each input column that stands under `parent`. */
static void collect_columns(analysis *state, const scope *source, const s2x_node *parent,
                            shape *used) {
    if (parent->kind == S2X_NODE_COLUMN) {
        s2x_text name = name_of(state, parent);
        bool qualified = parent->tokens.end > parent->tokens.first + 1 && source->ranges &&
                         shape_find(&state->work, source->ranges, name);
        shape_add_named(&state->work, used,
                        qualified ? cursor_name(&state->at, parent->tokens.first + 2) : name,
                        state->work.constant);
    }
    for (const s2x_node *child = parent->children; child; child = child->next) {
        collect_columns(state, source, child, used);
    }
}

/* What a value after IN is called: Q1 for 'Q1', _1 for 1, minus_1_point_5 for -1.5, and
 * _2024_01_31 for a date. False for any other constant without an alias. */
static bool append_value_name(analysis *state, s2x_buffer *name, const s2x_node *item) {
    cursor at = cursor_within(&state->at, item->tokens);
    s2x_text text = alias_of(state, item);
    bool negative = take(&at, '-');
    bool date = peek_kind(&at) == S2X_TOKEN_WORD && peek_kind_at(&at, 1) == S2X_TOKEN_STRING;
    advance(&at, date);
    bool number = peek_kind(&at) == S2X_TOKEN_NUMBER;
    if (text.size) {
        s2x_append_text(name, text);
        return true;
    }
    text = cursor_token_text(&at, at.index);
    if (at.index + 1 != at.end ||
        (peek_kind(&at) == S2X_TOKEN_STRING ? !literal_string(at.context, text, &text)
                                            : !number && !code_is_reserved(peek(&at)))) {
        return false;
    }
    s2x_append(name, negative ? "minus" : "");
    s2x_append(name, number || date ? "_" : "");
    for (size_t index = 0; index < text.size; index++) {
        if ((number && text.data[index] == '.') || (date && text.data[index] == '-')) {
            s2x_append(name, date ? "_" : "_point_");
        } else {
            s2x_append_byte(name, text.data[index]);
        }
    }
    return name->size > 0;
}

static void add_pivoted(analysis *state, shape *columns, const shape *aggregates,
                        const s2x_node *item) {
    origin_store *work = &state->work;
    s2x_buffer suffix = {.context = work->context};
    bool named = append_value_name(state, &suffix, item);
    for (uint32_t index = 0; index < aggregates->fields.count && work->budget >= 0; index++) {
        shape_field column = aggregates->fields.items[index];
        s2x_buffer name = {.context = work->context};
        s2x_append_text(&name, column.name);
        s2x_append(&name, column.name.size && named && suffix.data[0] != '_' ? "_" : "");
        s2x_append_text(&name, s2x_buffer_text(&suffix));
        column.name = named ? s2x_keep(work->context, s2x_buffer_text(&name)) : (s2x_text){0};
        column.kind = named ? FIELD_NAMED : FIELD_REST_OF_TABLE;
        shape_add(work, columns, column);
    }
}

/* The columns that it does not use stay, and each value gets a column for each aggregate. */
static shape *trace_pivot(analysis *state, const scope *source, const s2x_node *pivot) {
    origin_store *work = &state->work;
    const s2x_node *key = pivot->children->next;
    shape *aggregates =
        shape_wrap(work, trace_items(state, source, pivot->children), ORIGIN_CARRIED);
    origin *chooser = trace_expression(state, source, key);
    for (uint32_t index = 0; index < aggregates->fields.count; index++) {
        origin_add(work, aggregates->fields.items[index].value, chooser, S2X_FLOW_INDIRECT);
    }
    shape *used = shape_new(work);
    collect_columns(state, source, pivot->children, used);
    collect_columns(state, source, key, used);
    shape *columns = shape_edit(work, source->columns, used, NULL);
    for (const s2x_node *item = key->next->children; item; item = item->next) {
        add_pivoted(state, columns, aggregates, item);
    }
    return columns;
}

/* The columns that it does not use stay; then come the values, and the name, which is constant. */
static shape *trace_unpivot(analysis *state, const scope *source, const s2x_node *unpivot) {
    origin_store *work = &state->work;
    const s2x_node *label = unpivot->children->next;
    shape *values = shape_wrap(work, names_in(state, unpivot->children), ORIGIN_CARRIED);
    shape *used = shape_new(work);
    for (const s2x_node *set = label->next->children; set; set = set->next) {
        shape *taken = shape_new(work);
        for (const s2x_node *column = set->children; column; column = column->next) {
            s2x_text name = name_of(state, column);
            shape_add_named(work, taken, name, scope_resolve(state, source, name));
        }
        shape_pour(work, values, taken);
        shape_add_all(work, used, taken);
    }
    shape *columns = shape_edit(work, source->columns, used, NULL);
    shape_add_all(work, columns, values);
    shape_add_all(work, columns, names_in(state, label));
    return columns;
}

/* The partition keys and the measures. A pattern variable stands for rows of the input. */
static shape *trace_match(analysis *state, scope *source, const s2x_node *match) {
    origin_store *work = &state->work;
    origin *row = origin_struct(work, source->columns);
    for (const s2x_node *part = match->children; part; part = part->next) {
        bool defines = part->kind == S2X_NODE_CLAUSE && part->keyword == KEYWORD_DEFINE;
        for (const s2x_node *test = part->children; test && defines; test = test->next) {
            scope_add_range(state, source, cursor_name(&state->at, test->tokens.first - 2), row);
        }
    }
    shape *columns = shape_new(work);
    for (const s2x_node *part = match->children; part; part = part->next) {
        if (part->kind == S2X_NODE_LIST) {
            shape_add_all(work, columns, trace_items(state, source, part));
        } else if (part->kind == S2X_NODE_CLAUSE) {
            trace_clause(state, source, part, source->filters, S2X_FLOW_FILTER);
        }
        bool partitions = part->kind == S2X_NODE_CLAUSE && part->keyword == KEYWORD_PARTITION;
        for (const s2x_node *key = part->children; key && partitions; key = key->next) {
            shape_add_named(work, columns, cursor_name(&state->at, key->tokens.end - 1),
                            trace_expression(state, source, key));
        }
    }
    return columns;
}

relation trace_reshape(analysis *state, scope *source, const s2x_node *reshape) {
    shape *columns = reshape->kind == S2X_NODE_PIVOT     ? trace_pivot(state, source, reshape)
                     : reshape->kind == S2X_NODE_UNPIVOT ? trace_unpivot(state, source, reshape)
                                                         : trace_match(state, source, reshape);
    state->work.unsure = true; /* not all of their rules for naming columns are followed here */
    return relation_of(state, columns, source->filters);
}
