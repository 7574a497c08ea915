/* Making origins, and taking fields out of them. */
#include "lineage/origins.h"

/* Past this many carried origins in a row, a field has the sources of its whole struct. */
#define CARRY_DEPTH_LIMIT 200

origin *origin_new(workspace *work, origin_form form) {
    origin *made = S2X_SCRATCH(work->context, origin, 1);
    made->form = (uint8_t)form;
    made->members.folded = true;
    return made;
}

origin *origin_unknown(workspace *work, s2x_text name, const char *reason) {
    void **slot = s2x_map_slot(work->context, &work->unknowns, name);
    origin *made = *slot;
    if (!made || made->reason != reason) {
        *slot = made = origin_new(work, ORIGIN_UNKNOWN);
        made->name = name;
        made->reason = reason;
    }
    return made;
}

origin *origin_struct(workspace *work, shape *fields) {
    origin *made = origin_new(work, ORIGIN_STRUCT);
    made->fields = fields;
    made->structured = true;
    return made;
}

void origin_add(workspace *work, origin *whole, origin *part, uint32_t kind) {
    if (part == work->constant) {
        return;
    }
    input *added = S2X_SCRATCH(work->context, input, 1);
    *added = (input){whole->inputs, part, kind, NULL};
    whole->inputs = added;
    if (whole->form == ORIGIN_CARRIED && kind == S2X_FLOW_DIRECT) {
        whole->structured |= part->structured;
        whole->scalar |= part->scalar;
    }
}

void origin_add_doubt(workspace *work, origin *whole, origin *part, const char *reason) {
    if (part != work->constant) {
        origin_add(work, whole, part, S2X_FLOW_UNKNOWN);
        whole->inputs->reason = reason;
    }
}

origin *origin_wrap(workspace *work, origin_form form, origin *part) {
    origin *made = origin_new(work, form);
    origin_add(work, made, part, S2X_FLOW_DIRECT);
    return made;
}

origin *origin_if_proven(workspace *work, origin *witness, origin *then, origin *otherwise) {
    origin *made = origin_new(work, ORIGIN_PENDING);
    input *parts = S2X_SCRATCH(work->context, input, 3);
    parts[0] = (input){.from = witness, .next = &parts[1]};
    parts[1] = (input){.from = then, .next = &parts[2]};
    parts[2] = (input){.from = otherwise};
    made->inputs = parts;
    made->scalar = otherwise->scalar;
    return made;
}

/* A shape for `columns`. Each is a column of `whole` if that is a table, or else a part of it. */
static shape *shape_of_outline(workspace *work, origin *whole, const outline *columns) {
    shape *made = shape_new(work);
    for (const outline *column = columns; column; column = column->next) {
        origin *value = whole->form == ORIGIN_TABLE && column->open ? whole
                        : whole->form == ORIGIN_TABLE ? origin_new(work, ORIGIN_COLUMN)
                                                      : origin_wrap(work, ORIGIN_COMPUTED, whole);
        if (!column->open) {
            value->table = whole->table;
            value->name = column->name;
            value->defined = column->fields;
            value->structured = column->fields != NULL;
            value->scalar = column->scalar;
        }
        shape_add(
            work, made,
            (field){column->name, value, NULL, column->open ? FIELD_REST_OF_TABLE : FIELD_NAMED});
    }
    return made;
}

origin *origin_of_table(workspace *work, const s2x_object *table, const outline *columns) {
    origin *rest = origin_new(work, ORIGIN_TABLE);
    rest->table = table;
    rest->name = all_columns();
    shape *fields =
        columns ? shape_of_outline(work, rest, columns) : shape_of(work, rest, FIELD_REST_OF_TABLE);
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
static input *inputs_in_order(workspace *work, const origin *whole) {
    input *reversed = NULL;
    for (const input *part = whole->inputs; part; part = part->next) {
        input *copy = S2X_SCRATCH(work->context, input, 1);
        *copy = *part;
        copy->next = reversed;
        reversed = copy;
    }
    return reversed;
}

/* Adds to `member` what one input of its struct gives it. A doubtful input may have any field in
 * that position, so its namesake would be a guess. */
static void carry_member(workspace *work, origin *member, const input *part, s2x_text name) {
    if (part->kind == S2X_FLOW_DIRECT) {
        origin_add(work, member, origin_member(work, part->from, name), part->kind);
    } else if (part->kind == S2X_FLOW_UNKNOWN) {
        origin_add_doubt(work, member, part->from, part->reason);
    } else {
        origin_add(work, member, part->from, part->kind);
    }
}

/* The first struct names the fields, and the others fill them by position, as in
 * [STRUCT('a' AS key, a AS value), ('b', b)]. */
static shape *carried_fields(workspace *work, const origin *whole) {
    const input *inputs = inputs_in_order(work, whole);
    const input *model = inputs;
    while (model && !(model->kind == S2X_FLOW_DIRECT && origin_fields(work, model->from))) {
        model = model->next;
    }
    if (!model) {
        return NULL;
    }
    shape *made = shape_wrap(work, model->from->fields, ORIGIN_CARRIED);
    for (const input *part = inputs; part; part = part->next) {
        if (part == model || !workspace_spend(work, made->fields.count)) {
            continue;
        }
        if (part->kind == S2X_FLOW_DIRECT && origin_fields(work, part->from)) {
            shape_pour(work, made, part->from->fields);
            continue;
        }
        for (uint32_t index = 0; index < made->fields.count; index++) {
            const field *member = &made->fields.items[index];
            if (field_is_rest(member)) {
                origin_add(work, member->value, part->from, part->kind);
            } else {
                carry_member(work, member->value, part, member->name);
            }
        }
    }
    return made;
}

shape *origin_fields(workspace *work, origin *value) {
    if (value->fields || !value->structured || work->depth >= CARRY_DEPTH_LIMIT) {
        return value->fields;
    }
    work->depth++;
    value->fields = value->defined ? shape_of_outline(work, value, value->defined)
                                   : carried_fields(work, value);
    work->depth--;
    value->structured = value->fields != NULL;
    return value->fields;
}

static origin *new_member(workspace *work, origin *value, s2x_text name) {
    if (value->form == ORIGIN_TABLE) {
        origin *column = origin_new(work, ORIGIN_COLUMN);
        column->table = value->table;
        column->name = name;
        return column;
    }
    if (value->form != ORIGIN_CARRIED || work->depth >= CARRY_DEPTH_LIMIT) {
        return origin_wrap(work, ORIGIN_COMPUTED, value);
    }
    origin *member = origin_new(work, ORIGIN_CARRIED);
    work->depth++;
    for (const input *part = inputs_in_order(work, value); part && workspace_spend(work, 1);
         part = part->next) {
        carry_member(work, member, part, name);
    }
    work->depth--;
    if (value->summarized) {
        origin_summarize(work, member);
    }
    return member;
}

origin *origin_member(workspace *work, origin *value, s2x_text name) {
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
        if (value->form == ORIGIN_STRUCT) {
            return value->rest ? origin_member(work, value->rest, name)
                               : origin_unknown(work, name, "no column or field has this name");
        }
    }
    origin *member = s2x_map_get(&value->members, name);
    if (!member) {
        member = new_member(work, value, name);
        *s2x_map_slot(work->context, &value->members, name) = member;
    }
    return member;
}

static outline *outline_at_depth(workspace *work, const shape *columns, uint32_t depth) {
    outline *first = NULL;
    outline **link = &first;
    for (uint32_t index = 0; index < columns->fields.count && workspace_spend(work, 1); index++) {
        const field *column = &columns->fields.items[index];
        *link = S2X_NEW(work->context, outline, 1);
        **link = (outline){.name = column->name, .open = field_is_rest(column)};
        if (!field_is_rest(column)) {
            origin *value = column->value;
            (*link)->scalar = value->scalar;
            (*link)->fields = value->defined;
            if (!value->defined && depth < STRUCT_DEPTH_LIMIT && origin_fields(work, value)) {
                (*link)->fields = outline_at_depth(work, value->fields, depth + 1);
            }
        }
        link = &(*link)->next;
    }
    return first;
}

outline *outline_of_shape(workspace *work, const shape *columns) {
    return outline_at_depth(work, columns, 0);
}
