/* Walks an action's SQL, a name or a setting as pieces: text, comments, variables and references.
 * An emitter only decides how its target spells each kind.
 *
 *     s2x_walk walk = {.context = context};
 *     s2x_walk_sql(&walk, action, action->body);
 *     for (const s2x_piece *piece; (piece = s2x_next_piece(&walk));) {
 *         s2x_append_text(&out, piece->text);
 *     }
 *
 * That loop gives the SQL as it runs today, with the action's edits applied. So `text` is the right
 * thing to write for any kind that an emitter does not know. Since 1.1. */
#ifndef SQL2SQLX_KIT_PIECES_H
#define SQL2SQLX_KIT_PIECES_H

#include "buffer.h"
#include "memory.h"

/* Piece kinds. */
enum {
    S2X_PIECE_TEXT = 0,
    S2X_PIECE_COMMENT = 1,   /* a comment of the file, or its part before or after a variable */
    S2X_PIECE_VARIABLE = 2,  /* it may stand in a string, a comment or a word, and may be empty */
    S2X_PIECE_REFERENCE = 3, /* a mention whose binding is not literal */
    S2X_PIECE_ALIAS = 4      /* " AS t": the implicit alias that the reference before it had */
};

typedef struct s2x_piece {
    uint32_t kind;
    /* A name can take one dotted part of a variable's value, as its dataset does from
     * `{{ home }}.t` with "acme.sales". This is that part, from 1; or 0 for the whole value. */
    uint32_t part;
    s2x_text text;
    s2x_span span;   /* in the walk's `text` */
    s2x_span source; /* in the file's `text`: where it stands, or what its edit replaces */
    /* Of a variable. In a name or a setting, a text has these two as well if it was cut out of a
     * variable's value in a way that `part` can't express. */
    const s2x_substitution *variable;
    s2x_text value;
    const s2x_mention *mention; /* of a reference or an alias */
    const s2x_edit *edit;       /* that gave the piece, or NULL */
} s2x_piece;

/* An edit, or a mention that is bound. */
typedef struct s2x_replacement {
    s2x_span span;
    const s2x_edit *edit;
    const s2x_mention *mention;
    uint32_t arrival; /* keeps insertions at one place in the order in which they were made */
} s2x_replacement;

/* Its memory is scratch, and is used again by each new walk. */
typedef struct s2x_walk {
    s2x_context *context;
    /* Optional: where the emitter writes. The walk then notes what each piece of SQL became. */
    const s2x_buffer *out;

    /* The walk in hand. */
    s2x_buffer text; /* the texts of all its pieces, joined */
    S2X_ARRAY(s2x_piece) pieces;
    uint32_t variable_count; /* of the pieces, those that are variables */

    /* The kit's own. */
    uint32_t next;
    uint32_t written; /* the size of `out` when the last piece was given */
    const s2x_action *action;
    S2X_ARRAY(s2x_replacement) replacements; /* of that action, in source order */
    S2X_ARRAY(s2x_passage) passages;
} s2x_walk;

/* A span of an action's file, such as its body or its setup, with its edits and references. Call
 * it once the edits and the bindings are settled. */
void s2x_walk_sql(s2x_walk *walk, const s2x_action *action, s2x_span span);

/* The walks below yield only text and variables. */

/* One part of s2x_mention_name(mention), such as S2X_PART_DATASET. */
void s2x_walk_name(s2x_walk *walk, const s2x_mention *mention, uint32_t part);

/* The implicit alias of a mention, which has the variables of the name's last part. */
void s2x_walk_alias(s2x_walk *walk, const s2x_mention *mention);

/* A setting's value. SQL loses its comments and is put on one line. */
void s2x_walk_setting(s2x_walk *walk, const s2x_action *action, const s2x_setting *setting);

void s2x_walk_phrase(s2x_walk *walk, const s2x_phrase *phrase);

/* Any text. It has variables only if it is a slice of the file's `text`. `file` may be NULL. */
void s2x_walk_text(s2x_walk *walk, const s2x_file *file, s2x_text text);

/* Appends a part of a name without today's values, to name a file after: `snap_{{ day }}` gives
 * `snap_`. If that leaves no letter, each variable gives its name. It starts a walk of its own. */
void s2x_append_lasting_name(s2x_buffer *out, s2x_walk *walk, const s2x_mention *mention,
                             uint32_t part);

/* The next piece, or NULL. It is valid until the next walk starts. */
const s2x_piece *s2x_next_piece(s2x_walk *walk);

/* Gives the action the passages that were noted since the last call. */
void s2x_keep_passages(s2x_walk *walk, s2x_action *action);

/* Whether a substitution is to be a variable in the output. */
static inline bool s2x_is_variable(const s2x_substitution *substitution) {
    return (substitution->kind == S2X_SUBSTITUTION_VARIABLE ||
            substitution->kind == S2X_SUBSTITUTION_PARAMETER) &&
           !(substitution->flags & S2X_SUBSTITUTION_INACTIVE);
}

/* False if a name or a setting of this file, with this `phrase` of its own, has no variable for
 * certain. That is quicker to ask than a walk is to make. `file` may be NULL. */
static inline bool s2x_may_hold_variables(const s2x_file *file, const s2x_phrase *phrase) {
    return phrase || (file && file->substitution_count);
}

/* Whether a walk of the setting gives its `value` as it is, for certain. */
bool s2x_setting_is_plain(const s2x_action *action, const s2x_setting *setting);

/* One part of a name, such as S2X_PART_DATASET. */
static inline s2x_text s2x_name_part(const s2x_name *name, uint32_t part) {
    if (part == S2X_PART_LEAF) {
        return name->leaf;
    }
    return part == S2X_PART_DATASET ? name->dataset : name->project;
}

/* The index of the file's first comment that ends after `offset`. */
uint32_t s2x_find_comment(const s2x_file *file, uint32_t offset);

/* Like s2x_add_setting and s2x_add_edit, for a text that holds variables. Both copy the phrase. */
void s2x_add_phrase_setting(s2x_context *context, s2x_action *action, uint32_t key, uint32_t form,
                            s2x_text name, s2x_phrase value);
void s2x_add_phrase_edit(s2x_context *context, s2x_action *action, s2x_span span,
                         s2x_phrase replacement);

/* Give an action the same setting or edit as another action or a task has, with its variables. */
void s2x_copy_setting(s2x_context *context, s2x_action *action, const s2x_setting *setting);
void s2x_copy_edit(s2x_context *context, s2x_action *action, const s2x_edit *edit);

/* A copy that lasts for the run. The names of the variables must last already. */
const s2x_phrase *s2x_keep_phrase(s2x_context *context, s2x_phrase phrase);

/* All of a walk as a phrase, from which to make an edit or a setting; scratch. */
s2x_phrase s2x_phrase_of_walk(s2x_walk *walk);

#endif
