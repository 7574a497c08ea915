/* What ALTER does to a table.
 *
 * Every version of a table keeps its list of columns, for the statements that read it then. So that
 * thousands of ADD COLUMN don't each copy the list, the versions share one array, and each sees as
 * many of its items as there were at the time. Any other change starts a new array. */
#include "catalog/fields.h"

struct column_store {
    const s2x_field **items;
    uint32_t count;
    uint32_t capacity;
    s2x_map names; /* of the first `indexed` items */
    uint32_t indexed;
};

typedef struct table_editor {
    const ddl_reader *reader;
    s2x_table *table;
    column_store *store; /* it holds just the columns of `table`; or NULL */
    bool unshared;       /* no other version sees its items, so they may change */
    int64_t cost;
} table_editor;

static s2x_context *context_of(const table_editor *editor) {
    return editor->reader->at->context;
}

static void move_items(table_editor *editor, uint32_t capacity) {
    s2x_field_list columns = editor->table->columns;
    column_store *store = editor->store;
    store->items = S2X_NEW(context_of(editor), const s2x_field *, capacity);
    store->capacity = capacity;
    for (store->count = 0; store->count < columns.count; store->count++) {
        store->items[store->count] = columns.items[store->count];
    }
    editor->table->columns.items = store->items;
    editor->cost += columns.count;
}

static void start_store(table_editor *editor) {
    editor->store = S2X_NEW(context_of(editor), column_store, 1);
    editor->store->names = (s2x_map){.lifetime = S2X_LIFETIME_RUN, .folded = true};
    editor->unshared = true;
    move_items(editor, editor->table->columns.count + 1);
}

/* A new store is searched item by item. One that has filled up is likely to grow more, so it gets a
 * map. */
static bool store_has(table_editor *editor, s2x_text name) {
    column_store *store = editor->store;
    if (store->count < store->capacity && !store->indexed) {
        editor->cost += store->count;
        return s2x_find_field(editor->table->columns, name) != NULL;
    }
    for (; store->indexed < store->count; store->indexed++) {
        s2x_map_add(context_of(editor), &store->names, store->items[store->indexed]->name);
    }
    return s2x_map_get(&store->names, name) != NULL;
}

static void add_column(table_editor *editor, const s2x_field *column) {
    if (!editor->store) {
        start_store(editor);
    }
    column_store *store = editor->store;
    if (store_has(editor, column->name)) {
        return;
    }
    if (store->count == store->capacity) {
        move_items(editor, 2 * store->capacity);
    }
    store->items[store->count++] = column;
    editor->table->columns.count = store->count;
}

/* Where the column that a NAME node names can be changed, or NULL. */
static const s2x_field **find_column(table_editor *editor, const s2x_node *name) {
    s2x_text wanted = cursor_name(editor->reader->at, name->tokens.first);
    s2x_field_list columns = editor->table->columns;
    uint32_t index = 0;
    while (index < columns.count && !s2x_text_equal_folded(columns.items[index]->name, wanted)) {
        index++;
    }
    editor->cost += index;
    if (index == columns.count) {
        return NULL;
    }
    if (!editor->unshared || editor->store->indexed) {
        start_store(editor);
    }
    return &editor->store->items[index];
}

static void drop_column(table_editor *editor, const s2x_field **place) {
    column_store *store = editor->store;
    for (store->count--; place < store->items + store->count; place++) {
        place[0] = place[1];
    }
    editor->table->columns.count = store->count;
}

static const s2x_field *changed_column(const table_editor *editor, s2x_field column,
                                       const s2x_node *change) {
    if (change->kind == S2X_NODE_NAME) {
        column.name = cursor_name(editor->reader->at, change->tokens.first);
        column.source = editor->reader->statement;
    } else if (change->kind == S2X_NODE_TYPE) {
        field_set_type(editor->reader, &column, change);
    } else {
        field_apply_properties(editor->reader, &column, change);
    }
    bool declared = (column.flags & S2X_FIELD_DECLARED) || change->kind != S2X_NODE_NAME;
    return declared ? field_declare(context_of(editor), column)
                    : s2x_keep_bytes(context_of(editor), &column, sizeof column);
}

/* DROP, RENAME and ALTER COLUMN. */
static void change_column(table_editor *editor, const s2x_node *action) {
    const s2x_node *change = action->children->next;
    const s2x_field **place = find_column(editor, action->children);
    if (place && action->keyword == KEYWORD_DROP) {
        drop_column(editor, place);
    } else if (place && change) {
        *place = changed_column(editor, **place, change);
    }
}

static void apply_action(table_editor *editor, const s2x_node *action) {
    const s2x_node *first = action->children;
    if (first && first->kind == S2X_NODE_DEFINITION) {
        add_column(editor, field_of_definition(editor->reader, first));
    } else if (first && first->kind == S2X_NODE_NAME) {
        change_column(editor, action);
    } else if (first) {
        table_apply_properties(editor->reader, editor->table, action);
    }
}

bool alteration_changes_columns(const s2x_node *alteration) {
    const s2x_node *first = alteration->children;
    return alteration->kind == S2X_NODE_ALTERATION && alteration->keyword != KEYWORD_ALTER &&
           first && (first->kind == S2X_NODE_DEFINITION || first->kind == S2X_NODE_NAME);
}

int64_t table_alter(const ddl_reader *reader, s2x_table *table, column_store **store,
                    const s2x_node *statement, int64_t most) {
    static const s2x_field *const only_a_rest[] = {&unknown_columns};
    bool current = *store && (*store)->items == table->columns.items &&
                   (*store)->count == table->columns.count;
    table_editor editor = {.reader = reader, .table = table, .store = current ? *store : NULL};
    for (const s2x_node *action = statement->children; action && editor.cost <= most;
         action = action->next) {
        if (!table->columns.count && alteration_changes_columns(action)) {
            table_set_columns(table, (s2x_field_list){only_a_rest, 1});
        }
        if (action->kind == S2X_NODE_ALTERATION) {
            apply_action(&editor, action);
        }
    }
    *store = editor.store;
    return editor.cost;
}
