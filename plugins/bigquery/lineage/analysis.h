/* Following the columns of statements through their syntax trees. */
#ifndef BIGQUERY_LINEAGE_ANALYSIS_H
#define BIGQUERY_LINEAGE_ANALYSIS_H

#include "lineage/mentions.h"
#include "lineage/origins.h"
#include "lineage/plan.h"
#include "lineage/session.h"

/* The names that an expression can use. */
typedef struct scope scope;
struct scope {
    const scope *outer;
    shape *ranges;  /* aliases of FROM items; parameters of a lambda. May be NULL, like the next
                       three */
    shape *leaves;  /* `t` of `p.d.t` in one pair of backticks, whose alias is the whole path */
    shape *aliases; /* of the select list, for the clauses that see them */
    shape *windows;
    shape *columns; /* what `*` gives */
    origin *filters;
    s2x_text selected; /* `a`, if the select list is like `a` or `MAX(a) + 1` */
    origin *only_row;  /* of the FROM item, while there is just one */
    bool only_value;   /* and that item is a value table */
    bool owns_columns;
};

typedef struct with_clause with_clause;

/* One unit of the plan. Only one thread uses it. */
typedef struct analysis {
    workspace work;
    const unit *plan;
    cursor at;
    parser parsing;
    session script;
    s2x_map rows;                /* of the tables that were read, by definition or by object */
    s2x_map temporary_functions; /* the origins of their bodies, by name */
    procedure *procedure;        /* the one whose head was analysed last, or NULL */
    uint32_t rehearsals;         /* how many loops are in a pass that adds no flows */

    /* The current statement. */
    s2x_statement *statement;
    const node *tree;
    s2x_map uses;             /* by `mention_key` */
    const node *select;       /* whose FROM is being traced, or NULL */
    int64_t tokens_to_search; /* for uses of aliases; it keeps the work linear */
    with_clause *with;
    uint32_t depth; /* of queries, FROM clauses and expressions */
    bool too_deep;
} analysis;

static inline void **slot_of(analysis *state, s2x_map *map, s2x_text name) {
    return s2x_map_slot(state->work.context, map, name);
}

static inline s2x_text name_of(const analysis *state, const node *name) {
    return cursor_name(&state->at, name->tokens.first);
}

/* The alias among the children of `item`, or an empty text. */
static inline s2x_text alias_of(const analysis *state, const node *item) {
    const node *alias = node_child(item, NODE_NAME);
    return alias ? name_of(state, alias) : (s2x_text){0};
}

static inline relation relation_of(analysis *state, shape *columns, origin *filters) {
    return (relation){origin_struct(&state->work, columns), filters, false};
}

static inline shape *columns_of(analysis *state, relation source) {
    return shape_of(&state->work, source.row, FIELD_REST_OF_TABLE);
}

/* ---- scopes.c ---- */

scope scope_new(analysis *state, const scope *outer);
void scope_add_range(analysis *state, scope *names, s2x_text alias, origin *value);
void scope_add_ranges_of(analysis *state, scope *names, const scope *other);
void scope_add_columns(analysis *state, scope *names, shape *columns);
void scope_set_columns(scope *names, shape *columns);

/* Adds a FROM item. `alias` may be empty. */
void scope_add_relation(analysis *state, scope *names, relation added, s2x_text alias);

/* A scope with `source` as its one item. */
scope scope_of(analysis *state, const scope *outer, relation source, s2x_text alias);
relation scope_relation(analysis *state, const scope *names);

/* The names among the children of `list`, as a shape of constants. */
shape *names_in(analysis *state, const node *list);

/* ---- names.c ---- */

/* Whether `name` is surely an alias or a column here. */
bool scope_knows(analysis *state, const scope *names, s2x_text name);
origin *scope_resolve(analysis *state, const scope *names, s2x_text name);

/* A name that a dot follows. */
origin *scope_resolve_qualifier(analysis *state, const scope *names, s2x_text name);

/* ---- expressions.c ---- */

origin *trace_expression(analysis *state, const scope *names, const node *expression);

/* Adds each expression in a clause to `whole`, as an input of `kind`. */
void trace_clause(analysis *state, const scope *names, const node *clause, origin *whole,
                  uint32_t kind);
origin *trace_window(analysis *state, const scope *names, const node *window);

/* A column for each ITEM among the children of `list`, and what each STAR gives. */
shape *trace_items(analysis *state, const scope *names, const node *list);

/* ---- calls.c ---- */

origin *trace_call(analysis *state, const scope *names, const node *call);

/* `piped` is the input of `|> CALL`, or NULL. */
relation trace_table_call(analysis *state, const scope *names, const node *call, origin *piped);

/* ---- queries.c ---- */

relation trace_query(analysis *state, const scope *outer, const node *query);
void enter_with(analysis *state, const scope *outer, const node *with);

/* False if no CTE in scope has this name. */
bool find_cte(analysis *state, s2x_text name, relation *found);

/* The select list and the clauses of a SELECT, or of a pipe operator that is like one. */
relation trace_select_list(analysis *state, scope *names, const node *select);

/* ---- sets.c ---- */

/* The left side of set operators. Zeroed but for `result`, it is ready. */
typedef struct set_operation {
    relation result;
    shape *columns; /* once there is a second branch */
} set_operation;

void set_operation_add(analysis *state, set_operation *left, const node *operation, relation right);

/* ---- from.c ---- */

void trace_from(analysis *state, scope *names, const node *from);

/* What the statement's mention at `path` names, or NULL. */
const use *find_use(const analysis *state, const node *path);

/* The row of a persistent table, view or table function. */
origin *row_of_use(analysis *state, const use *table);

/* The row of a table, as if it had no definition. */
origin *row_of_object(analysis *state, const s2x_object *const *table);

/* Makes `row_of_use` read the definition again. */
void forget_row(analysis *state, definition *const *changed);

/* A table, CTE or temporary table, or a path into an array. */
relation trace_path(analysis *state, const scope *names, const node *path);

/* The alias of a table that is given none. In backticks, it may hold dots. */
s2x_text last_segment(const analysis *state, const node *path);

/* ---- reshapes.c ---- */

/* PIVOT, UNPIVOT or MATCH_RECOGNIZE of what is in `source`. */
relation trace_reshape(analysis *state, scope *source, const node *reshape);

/* ---- pipes.c ---- */

void trace_pipe(analysis *state, scope *names, const node *pipe);

/* ---- statements.c ---- */

/* Analyses the current statement, which is wholly understood. `target` may be NULL. */
void analyse_tree(analysis *state, const use *target);

/* ---- variables.c ---- */

/* DECLARE, SET and FOR. */
void analyse_variables(analysis *state);
void analyse_execute(analysis *state);

/* Gives `value` to each variable that the current statement declares or sets. */
void assign_variables(analysis *state, origin *value);

/* ---- routines.c ---- */

void declare_parameters(analysis *state, const use *routine);

/* Keeps what a function that gives no table reads, for its callers. */
void store_function(analysis *state, const use *function, origin *body);

/* What the body of the function at `path` reads, if that is a persistent one. */
origin *trace_stored_function(analysis *state, const node *path);
void analyse_call(analysis *state);

/* ---- attempts.c ---- */

/* Analyses a statement with the uses from `first` to `end`, unless there is an `obstacle`.
 * Returns a measure of the work. */
int64_t analyse_statement(analysis *state, s2x_statement *statement, const use *first,
                          const use *end, const char *obstacle);

/* ---- control.c ---- */

/* Analyses the statements of a unit, adds their flows and fills their definitions. */
void analyse_unit(s2x_context *context, const unit *work_unit);

/* ---- definitions.c ---- */

/* The columns that the current CREATE or LOAD DATA declares, or NULL. */
const outline *outline_of_declaration(analysis *state, const node *target);

/* The fields that `ARRAY<STRUCT<...>>[...]` gives its elements, or NULL. */
const outline *outline_of_array_type(analysis *state, const node *array);

/* (ADD | DROP | RENAME) COLUMN */
typedef struct column_action {
    uint32_t verb;
    s2x_text name;
    s2x_text new_name;
    outline *added;
} column_action;

/* The rest of the current statement. */
cursor after_target(const analysis *state, const node *target);

/* Takes the next action on a column. False at the end. */
bool take_column_action(cursor *actions, column_action *taken);

/* `columns` after the ADD, DROP and RENAME COLUMN actions of the current ALTER TABLE. */
const outline *outline_after_alter(analysis *state, const node *target, const outline *columns);

/* The statements with these uses may not have run, so what they redefine may be as before. */
void doubt_definitions(analysis *state, const use *first, const use *end);

/* ---- changes.c ---- */

/* What a statement puts into its target: values by column, and what picks the rows. */
typedef struct change {
    shape *columns;
    origin *filters;
} change;

/* INSERT, UPDATE, DELETE or MERGE on a table whose row is `target`. */
change trace_change(analysis *state, const node *statement, origin *target);

/* ---- targets.c ---- */

/* Records what the current statement puts into `target`, which it creates or changes. */
void store_change(analysis *state, const use *target, change made, bool creates);

/* ---- temporaries.c ---- */

void create_temporary(analysis *state, s2x_text name, change made);
void change_temporary(analysis *state, s2x_text name, change made);
void empty_temporary(analysis *state, s2x_text name);

/* The column actions of the current ALTER TABLE. */
void alter_temporary(analysis *state, s2x_text name, const node *target);

#endif
