/* What the spelling of names tells: that one can't exist, or that case does not matter in it. */
#include "scanner/scanner.h"

/* The first ASCII character of `part` that is no letter, digit, underscore or one of `others`. */
static char find_stray(s2x_text part, const char *others) {
    for (size_t index = 0; index < part.size; index++) {
        char byte = part.data[index];
        if (!s2x_is_word_part(byte) && (unsigned char)byte < 0x80 && !strchr(others, byte)) {
            return byte;
        }
    }
    return '\0';
}

static void check_part(scanner *state, const s2x_mention *mention, const char *title, s2x_text part,
                       const char *others) {
    char stray = find_stray(part, others);
    void **said = stray ? s2x_map_slot(state->context, &state->impossible, part) : NULL;
    if (said && !*said) {
        *said = state;
        s2x_warn(
            state->context, "IMPOSSIBLE_NAME", s2x_at(state->context->file, mention->span.start),
            "no %s can be called %.*s, since the name holds %s", title, S2X_TEXT_ARGUMENTS(part),
            stray > ' ' && stray < 0x7f ? s2x_format(state->context, "'%c'", stray)
                                        : "white space or a control character");
    }
}

/* Only a quoted name can hold anything but a dash or a colon. A project may have a domain, as
 * `example.com:sales` has, and INFORMATION_SCHEMA follows a region such as `region-us`. */
void check_names(scanner *state) {
    static const char *const leaves[] = {[S2X_OBJECT_TABLE] = "table",
                                         [S2X_OBJECT_ROUTINE] = "routine",
                                         [S2X_OBJECT_MODEL] = "model",
                                         [S2X_OBJECT_DATASET] = "dataset"};
    for (const s2x_mention *mention = state->statement->mentions; mention;
         mention = mention->next) {
        s2x_text spelling = s2x_file_slice(state->context->file, mention->span);
        bool plain = !s2x_text_has(spelling, '`') && !s2x_text_has(spelling, '-');
        bool may_be_no_name =
            mention->role == S2X_ROLE_REQUIRE && (mention->flags & S2X_MENTION_DOUBTFUL);
        if (plain || may_be_no_name) {
            continue;
        }
        bool metadata = mention->flags & S2X_MENTION_METADATA;
        check_part(state, mention, "project", mention->name.project, "-.:");
        check_part(state, mention, "dataset", mention->name.dataset, metadata ? "-:" : ":");
        check_part(state, mention, leaves[mention->kind], mention->name.leaf, "-. *");
    }
}

static bool turns_case_off(const cursor *at, const s2x_node *parent) {
    const s2x_node *options = node_property(parent, KEYWORD_OPTIONS);
    for (const s2x_node *option = options ? options->children : NULL; option;
         option = option->next) {
        if (s2x_text_is(cursor_name(at, option->tokens.first), "is_case_insensitive")) {
            return s2x_text_is(cursor_text(at, option->last_child->tokens), "TRUE");
        }
    }
    return false;
}

/* (CREATE SCHEMA d | ALTER SCHEMA d SET) OPTIONS (is_case_insensitive = TRUE) */
void note_case_insensitivity(scanner *state, const s2x_node *statement) {
    s2x_mention *target = state->statement->target;
    if (target && target->kind == S2X_OBJECT_DATASET) {
        const s2x_node *action = s2x_node_child(statement, S2X_NODE_ALTERATION);
        if (turns_case_off(&state->parser.at, action ? action : statement)) {
            target->flags |= S2X_MENTION_IGNORES_CASE;
        }
    }
}
