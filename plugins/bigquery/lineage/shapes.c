/* Lists of columns, parts of which may be unknown. */
#include "lineage/origins.h"

/* Up to this many fields, a search is quicker than a map. */
#define SEARCHED_FIELDS 12

struct excluded_names {
    const excluded_names *next;
    shape *names;
};

shape *shape_new(origin_store *work) {
    shape *made = S2X_SCRATCH(work->context, shape, 1);
    made->names.folded = true;
    /* Most shapes are far smaller than an array's first step. */
    made->fields.capacity = 2;
    made->fields.items = work->context->host->grow(work->context, S2X_LIFETIME_SCRATCH, NULL, 0,
                                                   2 * sizeof(shape_field));
    return made;
}

void shape_add(origin_store *work, shape *into, shape_field added) {
    if (!budget_spend(work, 1)) {
        return;
    }
    if (field_is_rest(&added)) {
        S2X_PUSH(work->context, into->rests) = into->fields.count;
    }
    S2X_PUSH(work->context, into->fields) = added;
}

void shape_add_named(origin_store *work, shape *into, s2x_text name, origin *value) {
    shape_add(work, into, (shape_field){.name = name, .value = value});
}

void shape_add_all(origin_store *work, shape *into, const shape *added) {
    for (uint32_t index = 0; index < added->fields.count && work->budget >= 0; index++) {
        shape_add(work, into, added->fields.items[index]);
    }
}

shape *shape_of(origin_store *work, origin *value, field_kind rest_kind) {
    shape *fields = origin_fields(work, value);
    if (!fields) {
        fields = shape_new(work);
        shape_add(work, fields, (shape_field){.value = value, .kind = rest_kind});
    }
    return fields;
}

shape *shape_of_empty(origin_store *work, s2x_field_list declared) {
    shape *columns = shape_new(work);
    for (uint32_t index = 0; index < declared.count; index++) {
        const s2x_field *column = declared.items[index];
        origin *empty = origin_new(work, ORIGIN_COMPUTED);
        origin_define(empty, column);
        origin *value = origin_wrap(work, ORIGIN_CARRIED, empty);
        value->typed = empty->typed;
        shape_add(work, columns,
                  (shape_field){column->name, value, NULL,
                                field_stands_for_rest(column) ? FIELD_REST_OF_TABLE : FIELD_NAMED});
    }
    return columns;
}

const shape_field *shape_find(origin_store *work, shape *among, s2x_text name) {
    const shape_field *fields = among->fields.items;
    if (!name.size) {
        return NULL;
    }
    if (among->fields.count <= SEARCHED_FIELDS) {
        for (uint32_t index = 0; index < among->fields.count; index++) {
            if (s2x_text_equal_folded(fields[index].name, name)) {
                return &fields[index];
            }
        }
        return NULL;
    }
    if (among->indexed < among->fields.count) {
        /* The map holds indexes, since the fields move as they grow. */
        uint32_t *indexes =
            S2X_SCRATCH(work->context, uint32_t, among->fields.count - among->indexed);
        s2x_map_reserve(work->context, &among->names, among->fields.count);
        for (; among->indexed < among->fields.count; among->indexed++, indexes++) {
            void **slot = s2x_map_slot(work->context, &among->names, fields[among->indexed].name);
            *indexes = among->indexed;
            *slot = *slot ? *slot : indexes;
        }
    }
    const uint32_t *index = s2x_map_get(&among->names, name);
    return index ? &fields[*index] : NULL;
}

bool field_may_hold(origin_store *work, const shape_field *rest, s2x_text name) {
    for (const excluded_names *without = rest->without; without; without = without->next) {
        if (!budget_spend(work, 1) || shape_find(work, without->names, name)) {
            return false;
        }
    }
    return true;
}

origin *shape_lookup(origin_store *work, shape *among, s2x_text name) {
    const shape_field *named = shape_find(work, among, name);
    if (named) {
        return named->value;
    }
    origin *found = NULL;
    origin *choice = NULL;
    uint32_t count = among->fields.items ? among->rests.count : 0;
    for (uint32_t index = 0; index < count && budget_spend(work, 1); index++) {
        const shape_field *rest = &among->fields.items[among->rests.items[index]];
        origin *candidate =
            field_may_hold(work, rest, name) ? origin_member(work, rest->value, name) : NULL;
        if (!found || !candidate || candidate == found) {
            found = found ? found : candidate;
            continue;
        }
        if (!choice) {
            choice = origin_wrap(work, ORIGIN_CHOICE, found);
            choice->name = name;
        }
        origin_add(work, choice, candidate, S2X_FLOW_DIRECT);
    }
    return choice ? choice : found;
}

static const excluded_names *exclude(origin_store *work, const excluded_names *earlier,
                                     shape *names) {
    if (!names) {
        return earlier;
    }
    excluded_names *made = S2X_SCRATCH(work->context, excluded_names, 1);
    *made = (excluded_names){earlier, names};
    return made;
}

/* Replacements for columns that only a rest can have held. */
static void add_floating(origin_store *work, shape *made, shape *source, const shape *replaced) {
    for (uint32_t index = 0; replaced && index < replaced->fields.count; index++) {
        shape_field column = replaced->fields.items[index];
        column.kind = FIELD_FLOATING;
        if (!shape_find(work, source, column.name)) {
            shape_add(work, made, column);
        }
    }
}

shape *shape_edit(origin_store *work, shape *source, shape *dropped, shape *replaced) {
    shape *made = shape_new(work);
    for (uint32_t index = 0; index < source->fields.count && work->budget >= 0; index++) {
        shape_field column = source->fields.items[index];
        const shape_field *replacement = replaced ? shape_find(work, replaced, column.name) : NULL;
        if (replacement) {
            column = (shape_field){column.name, replacement->value, NULL,
                                   column.kind == FIELD_FLOATING ? FIELD_FLOATING : FIELD_NAMED};
        } else if (field_is_rest(&column)) {
            column.without = exclude(work, column.without, dropped);
        }
        if (!dropped || !shape_find(work, dropped, column.name)) {
            shape_add(work, made, column);
        }
        if (source->rests.count && index == source->rests.items[source->rests.count - 1]) {
            add_floating(work, made, source, replaced);
        }
    }
    if (!source->rests.count) {
        add_floating(work, made, source, replaced);
    }
    return made;
}

shape *shape_wrap(origin_store *work, const shape *source, origin_form form) {
    shape *made = shape_new(work);
    for (uint32_t index = 0; index < source->fields.count && work->budget >= 0; index++) {
        shape_field column = source->fields.items[index];
        column.value = origin_wrap(work, form, column.value);
        shape_add(work, made, column);
    }
    return made;
}

shape *shape_carry(origin_store *work, const shape *source) {
    shape *made = shape_wrap(work, source, ORIGIN_CARRIED);
    for (uint32_t index = 0; index < made->fields.count; index++) {
        made->fields.items[index].value->typed = source->fields.items[index].value->typed;
    }
    return made;
}

shape *shape_emptied(origin_store *work, const shape *columns) {
    shape *made = shape_new(work);
    for (uint32_t index = 0; index < columns->fields.count; index++) {
        shape_field column = columns->fields.items[index];
        column.value = origin_new(work, ORIGIN_CARRIED);
        shape_add(work, made, column);
    }
    return made;
}

/* How many fields at the start, or at the end, of both shapes have positions that are known. */
static uint32_t count_aligned(const shape *left, const shape *right, bool from_end, uint32_t most) {
    uint32_t count = 0;
    while (count < most &&
           left->fields.items[from_end ? left->fields.count - 1 - count : count].kind ==
               FIELD_NAMED &&
           right->fields.items[from_end ? right->fields.count - 1 - count : count].kind ==
               FIELD_NAMED) {
        count++;
    }
    return count;
}

/* Two branches that take the same `*` of the same table line up, whatever that table holds. */
static bool repeats_rest(const shape_field *target, const shape_field *source) {
    const input *first = target->value->inputs;
    return field_is_rest(target) && first && !target->without && !source->without &&
           first->kind == S2X_FLOW_DIRECT && first->from == source->value;
}

void shape_pour(origin_store *work, const shape *target, shape *source) {
    static const char reason[] = "its position is among columns that are not known";
    uint32_t count = target->fields.count;
    uint32_t source_count = source->fields.count;
    uint32_t most = count < source_count ? count : source_count;
    uint32_t head = count_aligned(target, source, false, most);
    uint32_t tail = count_aligned(target, source, true, most - head);
    if (!budget_spend(work, count)) {
        return;
    }
    shape *middle = shape_new(work);
    for (uint32_t index = head; index < source_count - tail; index++) {
        shape_add(work, middle, source->fields.items[index]);
    }
    origin *unplaced = origin_struct(work, middle);
    bool one_to_one = middle->fields.count == 1 && count == source_count;
    for (uint32_t index = 0; index < count; index++) {
        const shape_field *column = &target->fields.items[index];
        if (index < head || index >= count - tail) {
            uint32_t position = index < head ? index : source_count - (count - index);
            origin_add(work, column->value, source->fields.items[position].value, S2X_FLOW_DIRECT);
        } else if (!middle->fields.count) {
            origin_add(work, column->value,
                       origin_unknown(work, column->name, "the numbers of columns differ"),
                       S2X_FLOW_DIRECT);
        } else if (!one_to_one || !repeats_rest(column, &middle->fields.items[0])) {
            budget_spend(work, middle->fields.count);
            origin_add_doubt(work, column->value, unplaced, reason);
        }
    }
}
