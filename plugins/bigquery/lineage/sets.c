/* UNION, INTERSECT and EXCEPT. Each branch is added in place, so many branches cost no more each
 * than two do. */
#include "lineage/analysis.h"

static void pour_by_name(origin_store *work, const shape *left, shape *right) {
    origin *right_row = origin_struct(work, right);
    for (uint32_t index = 0; index < left->fields.count && budget_spend(work, 1); index++) {
        const shape_field *column = &left->fields.items[index];
        origin *namesake = field_is_rest(column) ? NULL : shape_lookup(work, right, column->name);
        if (field_is_rest(column) && right->rests.count) {
            namesake = right_row;
        }
        origin_add(work, column->value, namesake ? namesake : work->constant, S2X_FLOW_DIRECT);
    }
}

/* Adds the columns that only `right` is known to have. */
static void add_right_columns(origin_store *work, shape *left, const shape *right, bool outer) {
    for (uint32_t index = 0; index < right->fields.count; index++) {
        shape_field column = right->fields.items[index];
        bool is_new =
            field_is_rest(&column) ? !left->rests.count : !shape_find(work, left, column.name);
        origin *hidden = is_new && column.name.size ? shape_lookup(work, left, column.name) : NULL;
        if (!is_new || !(outer || hidden)) {
            continue;
        }
        column.value = origin_wrap(work, ORIGIN_CARRIED, column.value);
        if (hidden && outer) {
            origin_add_doubt(work, column.value, hidden,
                             "the other branch may not have the column");
        } else if (hidden) {
            origin_add(work, column.value, hidden, S2X_FLOW_DIRECT);
        }
        column.kind = hidden ? FIELD_FLOATING : column.kind;
        shape_add(work, left, column);
    }
}

/* The columns of `left` that the operator keeps: those that it lists, or that both sides have. */
static shape *kept_columns(analysis *state, shape *left, shape *right, const s2x_node *operation) {
    origin_store *work = &state->work;
    const shape *wanted = operation->children ? names_in(state, operation->children) : left;
    if (wanted == left && (operation->flags & S2X_NODE_KEEPS_LEFT)) {
        return left;
    }
    shape *kept = shape_new(work);
    for (uint32_t index = 0; index < wanted->fields.count; index++) {
        shape_field column = wanted->fields.items[index];
        if (wanted != left) {
            origin *value = shape_lookup(work, left, column.name);
            column.value = origin_wrap(work, ORIGIN_CARRIED, value ? value : work->constant);
        }
        if (wanted != left || right->rests.count || shape_find(work, right, column.name)) {
            shape_add(work, kept, column);
        }
    }
    return kept;
}

static shape *combine_by_name(analysis *state, shape *left, shape *right,
                              const s2x_node *operation) {
    origin_store *work = &state->work;
    shape *kept = kept_columns(state, left, right, operation);
    pour_by_name(work, kept, right);
    if (operation->children) {
        return kept;
    }
    /* A known column on the right that the unknown ones on the left must hold too. */
    uint32_t count = left->fields.count;
    add_right_columns(work, left, right, operation->flags & S2X_NODE_KEEPS_RIGHT);
    for (; kept != left && count < left->fields.count; count++) {
        shape_add(work, kept, left->fields.items[count]);
    }
    return kept;
}

/* EXCEPT ... BY NAME. The right side decides which columns there are, but its values only take rows
 * away. */
static void subtract_by_name(analysis *state, set_operation *left, shape *right,
                             const s2x_node *operation) {
    origin_store *work = &state->work;
    left->columns = combine_by_name(state, left->columns, shape_emptied(work, right), operation);
    left->result.row = origin_struct(work, left->columns);
    shape *compared = shape_emptied(work, left->columns);
    pour_by_name(work, compared, right);
    origin_add(work, left->result.filters, origin_struct(work, compared), S2X_FLOW_FILTER);
}

/* Branches of different types give a supertype, which is not worked out. */
static void keep_common_types(const shape *left, const shape *right, const s2x_node *operation) {
    bool aligned = !(operation->flags & S2X_NODE_BY_NAME) && !left->rests.count &&
                   !right->rests.count && left->fields.count == right->fields.count;
    for (uint32_t index = 0; index < left->fields.count; index++) {
        origin *value = left->fields.items[index].value;
        const s2x_field *other = aligned ? right->fields.items[index].value->typed : NULL;
        if (!other || !value->typed || !s2x_text_equal_folded(other->type, value->typed->type)) {
            value->typed = NULL;
        }
    }
}

void set_operation_add(analysis *state, set_operation *left, const s2x_node *operation,
                       relation right) {
    origin_store *work = &state->work;
    relation *result = &left->result;
    if (!left->columns) {
        left->columns = shape_carry(work, columns_of(state, *result));
        result->filters = origin_wrap(work, ORIGIN_COMPUTED, result->filters);
        result->row = origin_wrap(work, ORIGIN_CARRIED, result->row);
    }
    if (state->facts) {
        keep_common_types(left->columns, columns_of(state, right), operation);
    }
    origin_add(work, result->filters, right.filters, S2X_FLOW_FILTER);
    if (operation->keyword == KEYWORD_EXCEPT && (operation->flags & S2X_NODE_BY_NAME)) {
        subtract_by_name(state, left, columns_of(state, right), operation);
    } else if (operation->keyword == KEYWORD_EXCEPT) {
        origin_add(work, result->filters, right.row, S2X_FLOW_FILTER); /* it only takes rows away */
    } else if (result->value_table && !(operation->flags & S2X_NODE_BY_NAME)) {
        origin_add(work, result->row, right.row, S2X_FLOW_DIRECT);
    } else {
        if (operation->flags & S2X_NODE_BY_NAME) {
            left->columns =
                combine_by_name(state, left->columns, columns_of(state, right), operation);
        } else {
            shape_pour(work, left->columns, columns_of(state, right));
        }
        result->row = origin_struct(work, left->columns);
    }
}
