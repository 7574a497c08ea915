/* What a table or variable holds when that depends on which statements ran. */
#include "lineage/script.h"

/* Each branch copies the columns of all before it, so their number is limited. */
#define GATHERED_COLUMN_LIMIT 256

static origin *origin_either(origin_store *work, origin *one, origin *other) {
    if (!one || !other || one == other) {
        return one ? one : other;
    }
    origin *both = origin_wrap(work, ORIGIN_CARRIED, one);
    origin_add(work, both, other, S2X_FLOW_DIRECT);
    return both;
}

static bool is_same_column(const shape_field *one, const shape_field *other) {
    return one->kind == other->kind && one->without == other->without &&
           s2x_text_equal_folded(one->name, other->name);
}

/* Adds the columns of `source` from `first` on, whose positions depend on the branch. */
static void add_unaligned(origin_store *work, shape *made, const shape *source, uint32_t first,
                          shape *other) {
    for (uint32_t index = first; index < source->fields.count; index++) {
        shape_field column = source->fields.items[index];
        if (!field_is_rest(&column)) {
            column.value =
                origin_either(work, column.value, shape_lookup(work, other, column.name));
            column.kind = FIELD_FLOATING;
        }
        if (!shape_find(work, made, column.name)) {
            shape_add(work, made, column);
        }
    }
}

static shape *shape_either(origin_store *work, shape *one, shape *other) {
    shape *made = shape_new(work);
    uint32_t index = 0;
    for (; index < one->fields.count && index < other->fields.count &&
           is_same_column(&one->fields.items[index], &other->fields.items[index]);
         index++) {
        shape_field column = one->fields.items[index];
        column.value = origin_either(work, column.value, other->fields.items[index].value);
        shape_add(work, made, column);
    }
    add_unaligned(work, made, one, index, other);
    add_unaligned(work, made, other, index, one);
    return made;
}

/* Branches meet between two statements and belong to neither, so this has its own budget. */
static origin *row_either(origin_store *work, origin *one, origin *other) {
    static const char reason[] = "the branches give the table too many different columns";
    int64_t budget = work->budget;
    budget_allow(work, BASE_BUDGET);
    shape *first = shape_of(work, one, FIELD_REST_OF_TABLE);
    shape *second = shape_of(work, other, FIELD_REST_OF_TABLE);
    shape *both = shape_either(work, first, second);
    uint32_t count = both->fields.count;
    bool fits =
        work->budget >= 0 && (count <= GATHERED_COLUMN_LIMIT || count == first->fields.count ||
                              count == second->fields.count);
    work->budget = budget;
    if (fits) {
        return origin_struct(work, both);
    }
    origin *row = origin_new(work, ORIGIN_COMPUTED);
    origin_add_doubt(work, row, one, reason);
    origin_add_doubt(work, row, other, reason);
    return row;
}

relation relation_either(origin_store *work, relation one, relation other) {
    one.row = one.value_table ? origin_either(work, one.row, other.row)
                              : row_either(work, one.row, other.row);
    one.filters = origin_either(work, one.filters, other.filters);
    return one;
}

relation relation_in_doubt(origin_store *work, relation rows, origin *source, const char *reason) {
    shape *columns =
        shape_wrap(work, shape_of(work, rows.row, FIELD_REST_OF_TABLE), ORIGIN_CARRIED);
    for (uint32_t index = 0; index < columns->fields.count; index++) {
        origin_add_doubt(work, columns->fields.items[index].value, source, reason);
    }
    return (relation){origin_struct(work, columns), rows.filters, false};
}
