/* Reads one YAML map of a rule, key by key, like a form. The first mistake is reported at its
 * place and sets `failed`; from then on nothing more is reported, so callers check once. */
#ifndef RULES_FORM_H
#define RULES_FORM_H

#include <sql2sqlx/kit.h>

typedef struct form {
    s2x_context *context;
    const s2x_value *map;
    const char *noun; /* "a destination" */
    bool failed;
} form;

/* The first rule of the option `name`, or NULL. S2X_FAILED when the option is no list. */
s2x_status form_list_rules(s2x_context *context, const char *name, const s2x_value **first,
                           uint32_t *count);

/* Checks that `map` is one, and has only these keys. Lists of words end with NULL. */
form form_open(s2x_context *context, const s2x_value *map, const char *noun,
               const char *const *keys);

void form_reject(form *sheet, const s2x_value *value, const char *format, ...) S2X_PRINTF(3);

/* A text that is not empty, or NULL when the key is absent. */
const s2x_value *form_text(form *sheet, const char *key);
const s2x_value *form_required_text(form *sheet, const char *key);

/* The index of `word` among `choices`. `value` is where it was written. */
uint32_t form_choose(form *sheet, const s2x_value *value, const char *word, const char *what,
                     const char *const *choices);

bool form_truth(form *sheet, const s2x_value *value);

/* The items of a list, for which a lone value may stand:
 *     for (item = form_first(value); item; item = form_next(value, item)) */
const s2x_value *form_first(const s2x_value *value);
const s2x_value *form_next(const s2x_value *value, const s2x_value *item);

static inline s2x_status form_status(const form *sheet) {
    return sheet->failed ? S2X_FAILED : S2X_OK;
}

#endif
