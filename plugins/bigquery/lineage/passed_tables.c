/* Whole tables that pass between a routine and its callers: the table parameters of a function, and
 * the temporary tables that a procedure shares with the script that calls it.
 *
 * A routine is analysed once, where it is defined. A table that it will be given is then a row
 * whose columns note where they flow, as sinks. Each call feeds those sinks from its own table. */
#include "lineage/analysis.h"

/* A column of a temporary table, as a procedure leaves it. */
typedef struct left_column {
    s2x_text name;
    field_kind kind;
    const s2x_flow *sources;
    const s2x_object *all_of; /* the table that a rest stands for as it is; or NULL */
} left_column;

struct left_table {
    const left_table *next;
    s2x_text name;
    const s2x_flow *filters;
    left_column *columns;
    uint32_t column_count;
};

/* ---- Into a routine ------------------------------------------------------------------------- */

relation expect_table(analysis *state, routine_parameter *parameter, s2x_field_list columns) {
    origin_store *work = &state->work;
    origin *rest = origin_new(work, ORIGIN_TABLE);
    rest->name = all_columns();
    rest->reason = "it is in a table that a routine is given";
    rest->sinks = &parameter->sinks;
    parameter->is_table = true;
    /* Whatever picks the rows of the table that is given also picks those that are made from it. */
    origin *rows = origin_new(work, ORIGIN_COLUMN);
    rows->reason = rest->reason;
    rows->sinks = rest->sinks;
    origin *filters = origin_new(work, ORIGIN_COMPUTED);
    origin_add(work, filters, rows, S2X_FLOW_FILTER);
    return (relation){origin_of_rest(work, rest, columns), filters, false};
}

relation borrow_table(analysis *state, s2x_text name) {
    const relation *known = s2x_map_get(&state->table_parameters, name);
    if (known) {
        return *known;
    }
    routine_parameter *borrowed = S2X_NEW(state->work.context, routine_parameter, 1);
    borrowed->name = name;
    borrowed->next = state->routine->borrowed;
    state->routine->borrowed = borrowed;
    relation *table = S2X_SCRATCH(state->work.context, relation, 1);
    *table = expect_table(state, borrowed, (s2x_field_list){0});
    *slot_of(state, &state->table_parameters, name) = table;
    return *table;
}

origin *feed_sink(analysis *state, const sink *fed, relation given) {
    origin_store *work = &state->work;
    origin *value = given.filters;
    if (s2x_text_equal(fed->source_column, all_columns())) {
        value = given.row;
    } else if (fed->source_column.size) {
        value = origin_path(work, origin_member(work, given.row, fed->source_column),
                            fed->source_field);
    }
    origin *passed = origin_new(work, ORIGIN_CARRIED);
    if (fed->kind == S2X_FLOW_UNKNOWN) {
        origin_add_doubt(work, passed, value, "it is in a table that a routine is given");
    } else {
        origin_add_clause(work, passed, value, fed->kind,
                          fed->source_column.size ? fed->clauses : 0);
    }
    return passed;
}

void lend_tables(analysis *state, const routine_summary *called) {
    for (const routine_parameter *borrowed = called->borrowed; borrowed && adds_flows(state);
         borrowed = borrowed->next) {
        relation table = script_table(&state->script, borrowed->name).rows;
        for (const sink *fed = borrowed->sinks; fed && table.row && budget_spend(&state->work, 1);
             fed = fed->next) {
            add_flows(&state->work, (flow_target){state->statement, fed->table, fed->column},
                      feed_sink(state, fed, table));
        }
    }
}

/* ---- Out of a procedure --------------------------------------------------------------------- */

static const left_table *keep_table(analysis *state, s2x_text name, relation rows,
                                    const left_table *next) {
    origin_store *work = &state->work;
    const shape *columns = columns_of(state, rows);
    left_table *kept = S2X_NEW(work->context, left_table, 1);
    *kept = (left_table){next, name, origin_sources(work, rows.filters),
                         S2X_NEW(work->context, left_column, columns->fields.count + 1),
                         columns->fields.count};
    for (uint32_t index = 0; index < columns->fields.count; index++) {
        const shape_field *column = &columns->fields.items[index];
        bool as_it_is = column->value->form == ORIGIN_TABLE && !column->without;
        kept->columns[index] =
            (left_column){column->name, column->kind, origin_sources(work, column->value),
                          as_it_is ? column->value->table : NULL};
    }
    return kept;
}

void keep_left_tables(analysis *state, routine_summary *defined) {
    for (uint32_t index = 0; index < defined->effects->changed.count && index < MOST_PASSED_TABLES;
         index++) {
        s2x_text name;
        relation rows = script_outcome_table(defined->effects, index, &name);
        if (rows.row) {
            defined->left = keep_table(state, name, rows, defined->left);
        }
    }
}

static relation restore_table(analysis *state, const left_table *table) {
    shape *columns = shape_new(&state->work);
    for (uint32_t index = 0; index < table->column_count && state->work.budget >= 0; index++) {
        const left_column *column = &table->columns[index];
        origin *value = column->all_of ? row_of_object(state, &column->all_of)->rest
                                       : origin_of_sources(state, column->sources);
        shape_add(&state->work, columns, (shape_field){column->name, value, NULL, column->kind});
    }
    return relation_of(state, columns, origin_of_sources(state, table->filters));
}

void take_left_tables(analysis *state, const routine_summary *called) {
    for (const left_table *table = called->left; table; table = table->next) {
        relation left = restore_table(state, table);
        relation before = script_table(&state->script, table->name).rows;
        if (state->work.budget >= 0) {
            script_store_table(&state->script, table->name,
                               before.row ? relation_either(&state->work, before, left) : left);
        }
    }
}
