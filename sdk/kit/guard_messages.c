/* What a guard says when it fails. Every target says the same. */
#include <sql2sqlx/kit/guards.h>

#include <sql2sqlx/kit/records.h>

enum { MOST_NAMES_LISTED = 3 };

s2x_text s2x_dotted_form(s2x_context *context, s2x_text value) {
    s2x_buffer form = {.context = context};
    for (size_t index = 0; index < value.size; index++) {
        if (value.data[index] == '.') {
            s2x_append_byte(&form, '.');
        } else if (!index || value.data[index - 1] == '.') {
            s2x_append_byte(&form, 'x');
        }
    }
    return s2x_buffer_text(&form);
}

/* The keys of the variables in the guard's names, each once. */
static void append_keys(s2x_buffer *out, const s2x_variables *variables, const s2x_guard *guard) {
    s2x_walk walk = {.context = out->context};
    s2x_map listed = {0};
    for (uint32_t index = 0; index < guard->mention_count * S2X_PART_COUNT; index++) {
        s2x_walk_name(&walk, guard->mentions[index / S2X_PART_COUNT], index % S2X_PART_COUNT);
        for (const s2x_piece *piece = NULL; (piece = s2x_next_piece(&walk));) {
            if (piece->kind != S2X_PIECE_VARIABLE) {
                continue;
            }
            const char *key = s2x_variable_of_piece(variables, piece)->key;
            void **slot = s2x_map_slot(out->context, &listed, s2x_text_from(key));
            if (!*slot) {
                s2x_append_format(out, "%s%s", listed.count > 1 ? ", " : "", key);
                *slot = out;
            }
        }
    }
}

/* As in fx.rates_<year>. */
static void append_name(s2x_buffer *out, const s2x_variables *variables,
                        const s2x_mention *mention) {
    s2x_walk walk = {.context = out->context};
    size_t start = out->size;
    for (uint32_t part = 0; part < S2X_PART_COUNT; part++) {
        s2x_walk_name(&walk, mention, part);
        s2x_append(out, walk.text.size && out->size > start ? "." : "");
        for (const s2x_piece *piece = NULL; (piece = s2x_next_piece(&walk));) {
            if (piece->kind != S2X_PIECE_VARIABLE) {
                s2x_append_text(out, piece->text);
            } else if (piece->part) {
                s2x_append_format(out, "<part %u of %s>", piece->part,
                                  s2x_variable_of_piece(variables, piece)->key);
            } else {
                s2x_append_format(out, "<%s>", s2x_variable_of_piece(variables, piece)->key);
            }
        }
    }
}

static void append_demand_on_names(s2x_buffer *out, const s2x_variables *variables,
                                   const s2x_guard *guard) {
    append_keys(out, variables, guard);
    s2x_append(out, " must keep ");
    append_name(out, variables, guard->mentions[0]);
    s2x_append(out, guard->kind == S2X_GUARD_SAME_NAME ? " equal to " : " apart from ");
    for (uint32_t index = 1; index < guard->mention_count && index <= MOST_NAMES_LISTED; index++) {
        s2x_append(out, index > 1 ? ", " : "");
        append_name(out, variables, guard->mentions[index]);
    }
    if (guard->mention_count > MOST_NAMES_LISTED + 1) {
        s2x_append_format(out, " and %u more", guard->mention_count - MOST_NAMES_LISTED - 1);
    }
}

static void append_demand_on_value(s2x_buffer *out, const s2x_guard *guard) {
    switch (guard->kind) {
    case S2X_GUARD_UNSET:
        s2x_append(out, " must have no value");
        break;
    case S2X_GUARD_DOTS:
        s2x_append_format(out, " must have the form %s",
                          s2x_dotted_form(out->context, guard->value).data);
        break;
    case S2X_GUARD_NO_QUERY:
        s2x_append(out, " must hold no query");
        break;
    case S2X_GUARD_NO_TABLES:
        s2x_append(out, " must name no other table that the project changes");
        break;
    default:
        s2x_append_format(out, " must be '%.*s'", S2X_TEXT_ARGUMENTS(guard->value));
        break;
    }
}

s2x_text s2x_guard_message(s2x_context *context, const s2x_variables *variables,
                           const s2x_guard *guard) {
    s2x_buffer out = {.context = context};
    s2x_append(&out, S2X_GUARD_PREFIX);
    if (guard->variable.size) {
        s2x_append(&out, s2x_guard_key(context, variables, guard));
        append_demand_on_value(&out, guard);
    } else {
        append_demand_on_names(&out, variables, guard);
    }
    s2x_append_format(&out, ", because %s. For other values, convert again.", guard->reason);
    return s2x_buffer_text(&out);
}
