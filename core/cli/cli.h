/* The sql2sqlx command. It reads flags and prints; all else is the embedding API's. */
#ifndef CORE_CLI_CLI_H
#define CORE_CLI_CLI_H

#include <sql2sqlx/kit/memory.h>
#include <sql2sqlx/kit/text.h>
#include <sql2sqlx/sql2sqlx.h>
#include <stdio.h>

/* arguments.c */

/* The options of the command alone, which no pipeline file can give. */
enum { PIPELINE, LIST_PLUGINS, PRINT_PIPELINE, EXPLAIN, GENERATE, HELP, VERSION, COMMAND_OPTIONS };
extern const s2x_option command_options[COMMAND_OPTIONS];

typedef struct command {
    s2x_session *session;
    const char *input;
    const char *given[COMMAND_OPTIONS];
} command;

/* Opens the session and sets its options. On an error, prints it and returns false. */
bool arguments_read(command *wanted, char *const *arguments, size_t count);

enum { MOST_OPTIONS = 1024, MOST_CODES = 4096 };

/* Lists the options of the pipeline, or `all` that are loaded, with those of the command, group by
 * group. Returns how many there are. */
size_t arguments_list(const s2x_session *session, bool all, const s2x_option *rows[MOST_OPTIONS]);

/* The letter of an option's short flag, or NUL. */
char arguments_letter(const s2x_option *option);

static inline bool is_on(const s2x_session *session, const char *name) {
    return !strcmp(s2x_session_get(session, name)->text, "true");
}

/* terminal.c */

typedef enum { PLAIN, BOLD, RED, YELLOW, CYAN, GREEN } colour;

/* These write to standard error, in colour only on a terminal and without NO_COLOR. */
void say(colour tint, const char *format, ...) S2X_PRINTF(2);
void say_text(s2x_text text); /* users' text: a control character is shown, not obeyed */
bool say_error(const char *format, ...) S2X_PRINTF(1); /* returns false */

/* Runs the conversion with a progress line on a terminal, and lets a signal stop it cleanly. */
s2x_result *convert_watched(s2x_session *session, const char *input);

/* summary.c */
void print_outputs(s2x_result *result);
void print_summary(const s2x_session *session, s2x_result *result);

/* help.c */

/* "-o, --output DIR". */
enum { FLAG_SIZE = 256 };
const char *help_flag(const s2x_option *option, char text[FLAG_SIZE]);

/* The spelling that changes the default: "no-" goes before a switch that is on. */
const char *help_flag_prefix(const s2x_option *option);

/* "." if the row's help does not end with one. */
const char *help_full_stop(const s2x_option *option);

void print_help(const s2x_session *session);
void print_plugins(const s2x_session *session);
bool print_explanation(const s2x_session *session, const char *name);

/* generate.c: `what` is one of the choices of --generate. */
bool print_generated(const s2x_session *session, const char *what);

#endif
