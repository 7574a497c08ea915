/* What the braces in a file's strings say about its templates. The preprocessor reports only what
 * it is fairly sure of; a suggestion can also weigh what it left as text. */
#ifndef RULES_SUGGEST_STRINGS_H
#define RULES_SUGGEST_STRINGS_H

#include <sql2sqlx/kit.h>

/* '{name}' or '${name}', where the preprocessor found nothing. */
typedef struct possible_placeholder {
    s2x_text name;
    bool is_shell;
} possible_placeholder;

typedef struct string_survey {
    const s2x_file *file;
    s2x_tokens tokens;
    s2x_construct_reader reader;
    S2X_ARRAY(possible_placeholder) possible;
} string_survey;

/* All is scratch. */
string_survey survey_strings(s2x_context *context, const s2x_file *file);

/* By substitution, whether it is how str.format writes braces, as in r'\p{{L}}', and only looks
 * like Jinja. */
const bool *find_format_escapes(s2x_context *context, const string_survey *survey);

#endif
