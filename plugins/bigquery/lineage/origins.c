/* Making origins, and taking fields out of them. */
#include "lineage/origins.h"

/* Past this many carried origins in a row, a field has the sources of its whole struct. */
#define CARRY_DEPTH_LIMIT 200

origin *origin_new(origin_store *work, origin_form form) {
    origin *made = S2X_SCRATCH(work->context, origin, 1);
    made->form = (uint8_t)form;
    made->members.folded = true;
    return made;
}

origin *origin_unknown(origin_store *work, s2x_text name, const char *reason) {
    void **slot = s2x_map_slot(work->context, &work->unknowns, name);
    origin *made = *slot;
    if (!made || made->reason != reason) {
        *slot = made = origin_new(work, ORIGIN_UNKNOWN);
        made->name = name;
        made->reason = reason;
    }
    return made;
}

origin *origin_missing(origin_store *work, s2x_text name, const char *reason, const shape *among) {
    origin *made = origin_unknown(work, name, reason);
    /* Those that start with an underscore are often BigQuery's own, as _TABLE_SUFFIX is. */
    made->sought_among = name.size && name.data[0] != '_' && !among->rests.count ? among : NULL;
    made->sought_in = NULL;
    return made;
}

origin *origin_struct(origin_store *work, shape *fields) {
    origin *made = origin_new(work, ORIGIN_STRUCT);
    made->fields = fields;
    made->structured = true;
    return made;
}

void origin_add(origin_store *work, origin *whole, origin *part, uint32_t kind) {
    if (part == work->constant) {
        return;
    }
    input *added = S2X_SCRATCH(work->context, input, 1);
    *added = (input){.next = whole->inputs, .from = part, .kind = (uint8_t)kind};
    whole->inputs = added;
    if (whole->form == ORIGIN_CARRIED && kind == S2X_FLOW_DIRECT) {
        whole->structured |= part->structured;
        whole->scalar |= part->scalar;
    }
}

void origin_add_clause(origin_store *work, origin *whole, origin *part, uint32_t kind,
                       uint32_t clauses) {
    if (part != work->constant) {
        origin_add(work, whole, part, kind);
        whole->inputs->clauses = (uint8_t)clauses;
    }
}

void origin_add_doubt(origin_store *work, origin *whole, origin *part, const char *reason) {
    if (part != work->constant) {
        origin_add(work, whole, part, S2X_FLOW_UNKNOWN);
        whole->inputs->reason = reason;
    }
}

origin *origin_wrap(origin_store *work, origin_form form, origin *part) {
    origin *made = origin_new(work, form);
    origin_add(work, made, part, S2X_FLOW_DIRECT);
    return made;
}

origin *origin_if_proven(origin_store *work, origin *witness, origin *then, origin *otherwise) {
    origin *made = origin_new(work, ORIGIN_PENDING);
    input *parts = S2X_SCRATCH(work->context, input, 3);
    parts[0] = (input){.from = witness, .next = &parts[1]};
    parts[1] = (input){.from = then, .next = &parts[2]};
    parts[2] = (input){.from = otherwise};
    made->inputs = parts;
    made->scalar = otherwise->scalar;
    return made;
}

void origin_define(origin *value, const s2x_field *defined) {
    value->defined = defined;
    value->typed = defined->type.size ? defined : NULL;
    value->structured = defined->fields.count > 0;
    value->scalar = defined->flags & S2X_FIELD_SCALAR;
}

s2x_text path_join(origin_store *work, s2x_text path, s2x_text name) {
    if (!path.size) {
        return name;
    }
    char *joined = S2X_NEW(work->context, char, path.size + 1 + name.size);
    memcpy(joined, path.data, path.size);
    joined[path.size] = '.';
    memcpy(joined + path.size + 1, name.data, name.size);
    return (s2x_text){joined, path.size + 1 + name.size};
}

/* Whether the parts of `whole` are leaves of their own: columns of a table, or fields of a column.
 * The limit ends a loop such as `SET node = node.next`. */
static bool has_leaf_parts(const origin *whole) {
    return whole->form == ORIGIN_TABLE ||
           (whole->form == ORIGIN_COLUMN && whole->depth < STRUCT_DEPTH_LIMIT);
}

static origin *leaf_part(origin_store *work, const origin *whole, s2x_text name) {
    origin *part = origin_new(work, ORIGIN_COLUMN);
    part->table = whole->table;
    part->name = name;
    part->sinks = whole->sinks;
    part->reason = whole->reason;
    part->closed = whole->closed;
    if (whole->form == ORIGIN_COLUMN) {
        part->name = whole->name;
        part->path = path_join(work, whole->path, name);
        part->whole_column = whole->whole_column ? whole->whole_column : whole;
        part->depth = whole->depth + 1;
    }
    return part;
}

/* A shape for `columns`, which are the columns or the fields of `whole`. */
static shape *shape_of_fields(origin_store *work, origin *whole, s2x_field_list columns) {
    shape *made = shape_new(work);
    for (uint32_t index = 0; index < columns.count; index++) {
        const s2x_field *column = columns.items[index];
        bool rest = field_stands_for_rest(column);
        origin *value = whole;
        if (!rest && column->name.size && has_leaf_parts(whole)) {
            value = leaf_part(work, whole, column->name);
        } else if (whole->form != ORIGIN_TABLE || !rest) {
            value = origin_wrap(work, ORIGIN_COMPUTED, whole);
        }
        if (!rest) {
            origin_define(value, column);
        }
        shape_add(
            work, made,
            (shape_field){column->name, value, NULL, rest ? FIELD_REST_OF_TABLE : FIELD_NAMED});
    }
    return made;
}

origin *origin_of_table(origin_store *work, const s2x_object *table, s2x_field_list columns) {
    origin *rest = origin_new(work, ORIGIN_TABLE);
    rest->table = table;
    rest->name = all_columns();
    return origin_of_rest(work, rest, columns);
}

origin *origin_of_rest(origin_store *work, origin *rest, s2x_field_list columns) {
    shape *fields = columns.count ? shape_of_fields(work, rest, columns)
                                  : shape_of(work, rest, FIELD_REST_OF_TABLE);
    /* Definitions keep no positions among unknown columns. */
    for (uint32_t index = 0; fields->rests.count && index < fields->fields.count; index++) {
        if (index > fields->rests.items[0] && !field_is_rest(&fields->fields.items[index])) {
            fields->fields.items[index].kind = FIELD_FLOATING;
        }
    }
    origin *row = origin_struct(work, fields);
    row->rest = rest;
    return row;
}

/* The oldest input first. */
static input *inputs_in_order(origin_store *work, const origin *whole) {
    input *reversed = NULL;
    for (const input *part = whole->inputs; part; part = part->next) {
        input *copy = S2X_SCRATCH(work->context, input, 1);
        *copy = *part;
        copy->next = reversed;
        reversed = copy;
    }
    return reversed;
}

/* Adds to `member` what one input of its struct gives it. A doubtful input is added whole, since
 * any of its fields may stand in that position. */
static void carry_member(origin_store *work, origin *member, const input *part, s2x_text name) {
    if (part->kind == S2X_FLOW_DIRECT) {
        origin_add(work, member, origin_member(work, part->from, name), part->kind);
    } else if (part->kind == S2X_FLOW_UNKNOWN) {
        origin_add_doubt(work, member, part->from, part->reason);
    } else {
        origin_add_clause(work, member, part->from, part->kind, part->clauses);
    }
}

/* The first struct names the fields, and the others fill them by position, as in
 * [STRUCT('a' AS key, a AS value), ('b', b)]. */
static shape *carried_fields(origin_store *work, const origin *whole) {
    const input *inputs = inputs_in_order(work, whole);
    const input *model = inputs;
    while (model && !(model->kind == S2X_FLOW_DIRECT && origin_fields(work, model->from))) {
        model = model->next;
    }
    if (!model) {
        return NULL;
    }
    shape *made = shape_wrap(work, model->from->fields, ORIGIN_CARRIED);
    s2x_field_list types = whole->typed ? whole->typed->fields : (s2x_field_list){0};
    for (uint32_t index = 0; types.count == made->fields.count && index < types.count; index++) {
        made->fields.items[index].value->typed =
            types.items[index]->type.size ? types.items[index] : NULL;
    }
    for (const input *part = inputs; part; part = part->next) {
        if (part == model || !budget_spend(work, made->fields.count)) {
            continue;
        }
        if (part->kind == S2X_FLOW_DIRECT && origin_fields(work, part->from)) {
            shape_pour(work, made, part->from->fields);
            continue;
        }
        for (uint32_t index = 0; index < made->fields.count; index++) {
            const shape_field *member = &made->fields.items[index];
            if (field_is_rest(member)) {
                origin_add_clause(work, member->value, part->from, part->kind, part->clauses);
            } else {
                carry_member(work, member->value, part, member->name);
            }
        }
    }
    return made;
}

shape *origin_fields(origin_store *work, origin *value) {
    if (value->fields || !value->structured || work->depth >= CARRY_DEPTH_LIMIT) {
        return value->fields;
    }
    work->depth++;
    value->fields = value->defined ? shape_of_fields(work, value, value->defined->fields)
                                   : carried_fields(work, value);
    work->depth--;
    value->structured = value->fields != NULL;
    return value->fields;
}

static origin *new_member(origin_store *work, origin *value, s2x_text name) {
    if (has_leaf_parts(value)) {
        return leaf_part(work, value, name);
    }
    if (value->form != ORIGIN_CARRIED || work->depth >= CARRY_DEPTH_LIMIT) {
        return origin_wrap(work, ORIGIN_COMPUTED, value);
    }
    origin *member = origin_new(work, ORIGIN_CARRIED);
    work->depth++;
    for (const input *part = inputs_in_order(work, value); part && budget_spend(work, 1);
         part = part->next) {
        carry_member(work, member, part, name);
    }
    work->depth--;
    if (value->summarized) {
        origin_summarize(work, member);
    }
    return member;
}

origin *origin_member(origin_store *work, origin *value, s2x_text name) {
    if (value == work->constant) {
        return origin_new(work, ORIGIN_COMPUTED);
    }
    shape *fields = origin_fields(work, value);
    if (fields && work->depth < CARRY_DEPTH_LIMIT) {
        work->depth++;
        origin *found = shape_lookup(work, fields, name);
        work->depth--;
        if (found) {
            return found;
        }
        origin *holder = value->rest ? value->rest : value;
        if (holder->form == ORIGIN_STRUCT ||
            (holder->closed && name.size && name.data[0] != '_' && !fields->rests.count)) {
            origin *missing =
                origin_missing(work, name, "no column or field has this name", fields);
            missing->sought_in = holder;
            return missing;
        }
        if (value->rest) {
            return origin_member(work, value->rest, name);
        }
    }
    origin *member = s2x_map_get(&value->members, name);
    if (!member) {
        member = new_member(work, value, name);
        *s2x_map_slot(work->context, &value->members, name) = member;
    }
    return member;
}

origin *origin_path(origin_store *work, origin *value, s2x_text path) {
    while (path.size) {
        const char *dot = memchr(path.data, '.', path.size);
        size_t size = dot ? (size_t)(dot - path.data) : path.size;
        value = origin_member(work, value, (s2x_text){path.data, size});
        size += dot != NULL;
        path = (s2x_text){path.data + size, path.size - size};
    }
    return value;
}

static s2x_field_list fields_at_depth(origin_store *work, const shape *columns, uint32_t depth);

static const s2x_field *describe_field(origin_store *work, const shape_field *column,
                                       uint32_t depth) {
    origin *value = column->value;
    if (field_is_rest(column)) {
        return &unknown_columns;
    }
    if (value->defined && s2x_text_equal(value->defined->name, column->name)) {
        return field_selected(value->defined);
    }
    s2x_field *made = S2X_NEW(work->context, s2x_field, 1);
    *made = value->typed ? *field_selected(value->typed) : (s2x_field){.base_type = ""};
    made->name = column->name;
    made->source = work->statement;
    made->flags |= value->scalar ? S2X_FIELD_SCALAR : 0;
    if (value->defined) {
        made->fields = value->defined->fields;
    } else if (depth < STRUCT_DEPTH_LIMIT && origin_fields(work, value)) {
        made->fields = fields_at_depth(work, value->fields, depth + 1);
    }
    return made;
}

static s2x_field_list fields_at_depth(origin_store *work, const shape *columns, uint32_t depth) {
    uint32_t count = columns->fields.count;
    if (!count || !budget_spend(work, count)) {
        return (s2x_field_list){0};
    }
    const s2x_field **items = S2X_NEW(work->context, const s2x_field *, count);
    for (uint32_t index = 0; index < count; index++) {
        items[index] = describe_field(work, &columns->fields.items[index], depth);
    }
    return (s2x_field_list){items, count};
}

s2x_field_list fields_of_shape(origin_store *work, const shape *columns) {
    return fields_at_depth(work, columns, 0);
}
