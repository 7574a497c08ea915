/* Following the columns of statements through their syntax trees. */
#ifndef BIGQUERY_LINEAGE_ANALYSIS_H
#define BIGQUERY_LINEAGE_ANALYSIS_H

#include "catalog/plan.h"
#include "lineage/mentions.h"
#include "lineage/origins.h"
#include "lineage/script.h"
#include "resolver/resolver.h"

/* The names that an expression can use. */
typedef struct scope scope;
struct scope {
    const scope *outer;
    /* Each shape may be NULL. */
    shape *ranges;      /* the aliases of FROM items, or the parameters of a lambda */
    shape *leaves;      /* the `t` of FROM `p.d.t`, whose real alias is the whole path */
    shape *aliases;     /* of the select list, for the clauses that see them */
    shape *last_resort; /* the same, where they count only if no column has the name */
    shape *windows;
    shape *columns; /* what `*` gives */
    origin *filters;
    s2x_text selected; /* `a`, if the select list is like `a` or `MAX(a) + 1` */
    origin *only_row;  /* of the FROM item, while there is just one */
    bool only_value;   /* and that item is a value table */
    bool owns_columns; /* `columns` is a copy that this scope may add to */
};

/* A parameter, or a temporary table that a procedure expects its caller to have. */
typedef struct routine_parameter {
    const struct routine_parameter *next; /* in the list of such temporary tables */
    s2x_text name;
    const sink *sinks;
    bool gives_back; /* OUT or INOUT */
    bool is_table;
} routine_parameter;

typedef struct left_table left_table;

/* What a call needs to know of a procedure or a table function. It lasts for the run. */
typedef struct routine_summary {
    routine_parameter *parameters;
    uint32_t parameter_count;
    const routine_parameter *borrowed; /* the temporary tables that it expects of its caller */
    const left_table *left;            /* the temporary tables that it leaves for its caller */
    const block_outcomes *effects; /* what its body assigns; scratch, so only for its own unit */
    bool spares_temporaries;       /* it cannot write the temporary tables of its caller */
} routine_summary;

/* A name that nothing has. */
typedef struct missing_name {
    uint32_t token;
    const origin *value;
} missing_name;

/* What makes two runs of the same SQL differ; see unrepeatable.c. */
typedef enum noise_kind { NOISE_NONE, NOISE_TIME_OF_DAY, NOISE_CHANCE } noise_kind;

/* What an analysis is for. It always fills the versions that the unit defines. */
typedef struct analysis_goal {
    const struct table_catalog *catalog; /* to fill with types, properties and facts; or NULL */
    bool flows;                          /* add flows, and warn where they can't be traced */
    bool tables_only;                    /* keep one flow from each table, and count the others */
    bool checks;                         /* warn of columns that don't exist */
    noise_kind noise;                    /* also trace this kind of noise, and give no warning */
} analysis_goal;

/* One unit of the plan. Only one thread uses it. */
typedef struct analysis {
    origin_store work;
    const unit *plan;
    analysis_goal goal;
    cursor at;
    parser parsing;
    resolver names;
    script_state script;
    s2x_map rows;                /* of the tables that were read, by definition or by object */
    s2x_map temporary_functions; /* the origins of their bodies, by name */
    routine_summary *routine;    /* the one whose head was analysed last, or NULL */
    uint32_t rehearsals;         /* how many loops are in a pass that adds no flows */

    /* The current statement. */
    s2x_statement *statement;
    const s2x_node *tree;
    ddl_reader reader;
    struct statement_facts *facts; /* for the catalogue; NULL in lineage */
    s2x_map uses;                  /* by `mention_key` */
    const s2x_node *select;        /* whose FROM is being traced, or NULL */
    int64_t tokens_to_search;      /* how many more tokens scopes.c may search for an alias */
    s2x_map table_parameters;      /* their relations, by name */
    S2X_ARRAY(missing_name) missing;
    s2x_map ctes;   /* by the bytes of a pointer to their node */
    uint32_t depth; /* of queries, FROM clauses and expressions */
    bool too_deep;
} analysis;

static inline bool adds_flows(const analysis *state) {
    return state->goal.flows && !state->rehearsals;
}

static inline void **slot_of(analysis *state, s2x_map *map, s2x_text name) {
    return s2x_map_slot(state->work.context, map, name);
}

static inline s2x_text name_of(const analysis *state, const s2x_node *name) {
    return cursor_name(&state->at, name->tokens.first);
}

/* The alias among the children of `item`, or an empty text. */
static inline s2x_text alias_of(const analysis *state, const s2x_node *item) {
    const s2x_node *alias = s2x_node_child(item, S2X_NODE_NAME);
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
shape *names_in(analysis *state, const s2x_node *list);

/* ---- names.c ---- */

/* Whether `name` is surely an alias or a column here. */
bool scope_knows(analysis *state, const scope *names, s2x_text name);
origin *scope_resolve(analysis *state, const scope *names, s2x_text name);

/* A name that a dot follows. */
origin *scope_resolve_qualifier(analysis *state, const scope *names, s2x_text name);

/* ---- expressions.c ---- */

origin *trace_expression(analysis *state, const scope *names, const s2x_node *expression);

/* Whether only parentheses lie between the ends of an expression and those of its operands. */
bool has_no_operator(const analysis *state, const s2x_node *expression);

/* Adds each expression in a clause to `whole`, as an input of `kind`. */
void trace_clause(analysis *state, const scope *names, const s2x_node *clause, origin *whole,
                  uint32_t kind);
origin *trace_window(analysis *state, const scope *names, const s2x_node *window);

/* A column for each ITEM among the children of `list`, and what each STAR gives. */
shape *trace_items(analysis *state, const scope *names, const s2x_node *list);

/* ---- calls.c ---- */

origin *trace_call(analysis *state, const scope *names, const s2x_node *call);

/* `previous` is the argument before it, which a lambda takes apart. */
origin *trace_argument(analysis *state, const scope *names, const s2x_node *argument,
                       origin *previous);

/* ---- table_calls.c ---- */

/* `piped` is the input of `|> CALL`, or NULL. */
relation trace_table_call(analysis *state, const scope *names, const s2x_node *node,
                          const relation *piped);

/* ---- unrepeatable.c ---- */

/* What a built-in function gives when the goal has noise, and `value` is what it gives otherwise.
 * `call` is NULL for CURRENT_TIMESTAMP and its kin without parentheses. */
origin *trace_noise(analysis *state, s2x_text name, const s2x_node *call, origin *value);

/* ---- queries.c ---- */

relation trace_query(analysis *state, const scope *outer, const s2x_node *query);
void enter_with(analysis *state, const scope *outer, const s2x_node *with);

/* What the CTE at a node gives. */
relation trace_cte(analysis *state, const s2x_node *node);

/* The select list and the clauses of a SELECT, or of a pipe operator that is like one. */
relation trace_select_list(analysis *state, scope *names, const s2x_node *select);

/* ---- grouping.c ---- */

/* A clause after the select list `list`, whose columns are `names->aliases`. `list` may be NULL. */
void trace_late_clause(analysis *state, const scope *names, const s2x_node *clause,
                       const s2x_node *list);

/* The first of the keys in ROLLUP(a, b), CUBE(a, b) or (a, b); NULL for any other expression. */
const s2x_node *grouping_set_keys(const analysis *state, const s2x_node *expression);

/* ---- sets.c ---- */

/* The left side of set operators. Zeroed but for `result`, it is ready. */
typedef struct set_operation {
    relation result;
    shape *columns; /* once there is a second branch */
} set_operation;

void set_operation_add(analysis *state, set_operation *left, const s2x_node *operation,
                       relation right);

/* ---- from.c ---- */

void trace_from(analysis *state, scope *names, const s2x_node *from);

/* What the statement's mention at `path` names, or NULL. */
const object_use *find_use(const analysis *state, const s2x_node *path);

/* The row of a persistent table, view or table function. */
origin *row_of_use(analysis *state, const object_use *table);

/* The row of a table, as if it had no definition. */
origin *row_of_object(analysis *state, const s2x_object *const *table);

/* Makes `row_of_use` read the definition again. */
void forget_row(analysis *state, object_version *const *changed);

/* A table, CTE or temporary table, or a path into an array. */
relation trace_path(analysis *state, const scope *names, const s2x_node *path);

/* The alias of a table that is given none. In backticks, it may hold dots. */
s2x_text last_segment(const analysis *state, const s2x_node *path);

/* ---- reshapes.c ---- */

/* PIVOT, UNPIVOT or MATCH_RECOGNIZE of what is in `source`. */
relation trace_reshape(analysis *state, scope *source, const s2x_node *reshape);

/* ---- pipes.c ---- */

void trace_pipe(analysis *state, scope *names, const s2x_node *pipe);

/* ---- statements.c ---- */

/* Analyses the current statement, which is wholly understood. `target` may be NULL. */
void analyse_tree(analysis *state, const object_use *target);

/* ---- variables.c ---- */

/* DECLARE, SET and FOR. */
void analyse_variables(analysis *state);
void analyse_execute(analysis *state);

/* Gives `value` to each variable that the current statement declares or sets. */
void assign_variables(analysis *state, origin *value);

/* ---- routines.c ---- */

void declare_parameters(analysis *state, const object_use *routine);

/* Keeps what a function that gives no table reads, for its callers. */
void store_function(analysis *state, const object_use *function, origin *body);

/* What the body of the function at `path` reads, if that is a persistent one. */
origin *trace_stored_function(analysis *state, const s2x_node *path);

/* The reverse of `origin_sources`: an origin with these sources as its leaves. */
origin *origin_of_sources(analysis *state, const s2x_flow *sources);

void analyse_call(analysis *state);

/* ---- passed_tables.c ---- */

/* What a routine's body sees of a table that it will be given. */
relation expect_table(analysis *state, routine_parameter *parameter, s2x_field_list columns);

/* The same for a temporary table of the current procedure's caller. */
relation borrow_table(analysis *state, s2x_text name);

/* What flows into a sink from the table that a call gives. */
origin *feed_sink(analysis *state, const sink *fed, relation given);

/* At a CALL: feeds the sinks of what the procedure borrows, and takes over what it leaves. */
void lend_tables(analysis *state, const routine_summary *called);
void take_left_tables(analysis *state, const routine_summary *called);

/* At the end of a procedure's body, once its `effects` are known. */
void keep_left_tables(analysis *state, routine_summary *defined);

/* ---- checks.c ---- */

/* Notes the name at `token` if `value` says that nothing has it. */
void check_name(analysis *state, uint32_t token, const origin *value);
void report_missing_names(analysis *state);

/* ---- storage.c ---- */

void trace_storage(analysis *state);

/* ---- attempts.c ---- */

/* Analyses a statement with the uses from `first` to `end`, unless there is an `obstacle`.
 * Returns a measure of the work. */
int64_t analyse_statement(analysis *state, s2x_statement *statement, const object_use *first,
                          const object_use *end, const char *obstacle);

/* ---- control.c ---- */

void analyse_unit(s2x_context *context, const unit *work_unit, analysis_goal goal);

/* ---- types.c. Without `facts`, these change nothing. ---- */

const s2x_field *type_of_node(analysis *state, const s2x_node *type);

/* NULL if the type is in any doubt. `first_argument` may be NULL. */
const s2x_field *type_of_call(analysis *state, s2x_text name, const s2x_node *call,
                              const origin *first_argument);

/* `value` with another type, or with NULL none. */
origin *origin_with_type(analysis *state, origin *value, const s2x_field *type);
origin *trace_constant(analysis *state, const s2x_node *constant);

/* These record for the catalogue the type of a COLUMN or of an array's PATH, and the columns of the
 * statement's query. */
void note_column(analysis *state, const s2x_node *column, const origin *value);
void note_query(analysis *state, const shape *columns);

/* ---- changes.c ---- */

/* What a statement puts into its target: values by column, and what picks the rows. */
typedef struct change {
    shape *columns;
    origin *filters;
} change;

/* INSERT, UPDATE, DELETE or MERGE on a table whose row is `target`. */
change trace_change(analysis *state, const s2x_node *statement, origin *target);

/* ---- targets.c ---- */

/* Records what the current statement puts into `target`, which it creates or changes. */
void store_change(analysis *state, const object_use *target, change made, bool creates);

/* ---- temporaries.c ---- */

void create_temporary(analysis *state, s2x_text name, change made);
void change_temporary(analysis *state, s2x_text name, change made);
void empty_temporary(analysis *state, s2x_text name);

/* The column actions of the current ALTER TABLE. */
void alter_temporary(analysis *state, s2x_text name);

#endif
