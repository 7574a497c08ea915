/* How a name is put together from text and variables. `{{ env }}.orders` and `prod.orders` are one
 * name while `env` is `prod`, but they are two spellings, and other values pull them apart. */
#ifndef LINK_VARIABLES_SPELLINGS_H
#define LINK_VARIABLES_SPELLINGS_H

#include <sql2sqlx/kit.h>

/* One part of a name. A symbol is a byte of text or, from FIRST_VARIABLE up, a variable. */
typedef S2X_ARRAY(uint32_t) symbol_list;
enum { FIRST_VARIABLE = 256 };

typedef struct spelling {
    const s2x_mention *mention;
    symbol_list parts[S2X_PART_COUNT]; /* empty for one that is not known */
    bool has_variables;
    /* For collisions.c. */
    uint32_t number;               /* keeps equal ones in order when they are sorted */
    const s2x_action *sole_action; /* the only one that mentions its object, or NULL */
} spelling;

/* Only the spellings of one speller can be compared. All of it is scratch. */
typedef struct speller {
    s2x_walk walk;
    s2x_map symbols; /* of variables */
    s2x_buffer key;
} speller;

speller speller_create(s2x_context *context);

/* False when a mention's name certainly has no variable, which saves spelling it. */
bool may_have_variables(const s2x_mention *mention);

/* Replaces `result` with the spelling of a mention that has an object, and reuses its memory. */
void spell(speller *state, const s2x_mention *mention, spelling *result);

/* A bit for each part that the two spell differently, with a variable on either side. */
uint32_t find_coinciding_parts(const spelling *one, const spelling *other);

/* Equal spellings have equal keys. It is valid until the next call. */
s2x_text spelling_key(speller *state, const spelling *name);

/* False when no values can make two parts equal or, with `as_prefix`, make `other` start with
 * `one`. */
bool parts_may_match(const symbol_list *one, const symbol_list *other, bool as_prefix);

#endif
