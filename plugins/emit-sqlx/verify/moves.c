/* A suffix or a prefix in the project's settings moves each action's output, and with it every
 * ref(), self() and resolve(). A name that stays as written then means another table. */
#include "verify/audit.h"

const compiled_action *find_move(const graph_audit *audit, const s2x_object *object) {
    if (!object->owner) {
        return NULL;
    }
    s2x_text name = expected_name(audit, object->owner);
    const compiled_action *compiled = s2x_map_get(&audit->by_name, name);
    return compiled && (compiled->has_probe_suffix || !s2x_text_equal(compiled->target, name))
               ? compiled
               : NULL;
}

void index_moves(graph_audit *audit) {
    const s2x_run *run = audit->context->run;
    for (uint32_t index = 0; index < run->object_count; index++) {
        const s2x_object *object = run->objects[index];
        const compiled_action *moved = find_move(audit, object);
        if (!moved || object->kind != S2X_OBJECT_TABLE) {
            continue;
        }
        s2x_text name = complete_name(audit, object->name);
        for (size_t cut = 0; cut <= object->name.leaf.size; cut++) {
            s2x_text stem = {name.data, name.size - cut};
            *s2x_map_slot(audit->context, &audit->moved_by_stem, stem) = (void *)moved;
        }
    }
}

static const compiled_action *find_move_of(const graph_audit *audit, const s2x_mention *mention) {
    if (!(mention->flags & S2X_MENTION_WILDCARD)) {
        return find_move(audit, mention->object);
    }
    s2x_text pattern = complete_name(audit, mention->object->name);
    return s2x_map_get(&audit->moved_by_stem, (s2x_text){pattern.data, pattern.size - 1});
}

/* The last token that starts at or before `offset`; a name may lie inside a string. */
static expected_token *token_at(const expected_tokens *tokens, uint32_t offset) {
    uint32_t low = 0;
    for (uint32_t high = tokens->count; high - low > 1;) {
        uint32_t middle = low + (high - low) / 2;
        if (tokens->items[middle].offset <= offset) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return &tokens->items[low];
}

void mark_moved_names(const graph_audit *audit, const s2x_action *action, s2x_span span,
                      expected_tokens *tokens) {
    for (const s2x_mention *mention = s2x_next_mention(action, NULL); mention && tokens->count;
         mention = s2x_next_mention(action, mention)) {
        bool is_spelled = !s2x_span_empty(mention->span) && s2x_span_holds(span, mention->span) &&
                          mention->role != S2X_ROLE_NONE;
        const compiled_action *moved =
            is_spelled && mention->object ? find_move_of(audit, mention) : NULL;
        if (moved) {
            expected_token *first = token_at(tokens, mention->span.start);
            first->moved_to = moved->target.data;
            first->moved = mention;
        }
    }
}

/* By expected token, whether the probe's suffix stands in what it was compiled to. */
static bool *find_suffixes(s2x_context *context, const token_alignment *both) {
    bool *has_suffix = S2X_SCRATCH(context, bool, both->expected.count + 1);
    for (uint32_t index = 0; index < both->marks.count; index++) {
        uint32_t token = token_of_mark(both, both->marks.items[index]);
        if (token != NO_TOKEN && both->actual_groups[token] < both->expected.count) {
            has_suffix[both->actual_groups[token]] = true;
        }
    }
    return has_suffix;
}

static bool has_suffix_in_name(const token_alignment *both, const bool *has_suffix,
                               uint32_t first) {
    uint32_t end = both->expected.items[first].moved->span.end;
    for (uint32_t index = first; index == first || (index < both->expected.count &&
                                                    both->expected.items[index].offset < end);
         index++) {
        if (has_suffix[index]) {
            return true;
        }
    }
    return false;
}

/* A name that could not be rewritten may stay behind, if the conversion has said so. */
const char *compare_moves(const graph_audit *audit, const s2x_action *action,
                          const token_alignment *both, token_pair *at) {
    s2x_span extent = s2x_action_extent(action);
    bool is_excused =
        (action->flags & S2X_ACTION_DISABLED) || was_warned(&audit->unmoved, action->file, extent);
    const bool *has_suffix = find_suffixes(audit->context, both);
    for (uint32_t index = 0; index < both->expected.count; index++) {
        const expected_token *token = &both->expected.items[index];
        if (token->moved && !(is_excused && token->moved->binding == S2X_BINDING_LITERAL) &&
            !has_suffix_in_name(both, has_suffix, index)) {
            *at = (token_pair){index, first_actual_of(both, both->expected_groups[index])};
            s2x_text name = s2x_file_slice(action->file, token->moved->span);
            return s2x_format(audit->context, "%s still means production's %s",
                              excerpt(audit->context, name.size ? name : token->text),
                              token->moved_to);
        }
    }
    return NULL;
}
