/* Reads the arguments, does the one thing that they ask for, and gives the exit code. */
#include "cli.h"

#include <errno.h>
#include <signal.h>

static int convert(const command *wanted) {
    if (!wanted->input && !s2x_session_get(wanted->session, "sources")) {
        say_error("give a SQL file or a folder of them, as in: sql2sqlx legacy_sql -o definitions\n"
                  "`sql2sqlx --help` lists the options.");
        return S2X_OUTCOME_ERROR;
    }
    s2x_result *result = convert_watched(wanted->session, wanted->input);
    int outcome = (int)s2x_result_outcome(result);
    if (outcome == S2X_OUTCOME_ERROR) {
        say_error("%s", s2x_result_error(result));
    } else {
        print_outputs(result);
        if (!fflush(stdout) && !ferror(stdout)) {
            print_summary(wanted->session, result);
        }
    }
    s2x_result_free(result);
    return outcome;
}

static bool print_pipeline(s2x_session *session) {
    const char *text = s2x_session_describe(session);
    if (!text) {
        return say_error("%s", s2x_session_error(session));
    }
    printf("%s", text);
    return true;
}

static int obey(const command *wanted) {
    s2x_session *session = wanted->session;
    const char *const *given = wanted->given;
    bool done = true;
    if (given[VERSION]) {
        printf("sql2sqlx %s\n", s2x_version());
    } else if (given[HELP]) {
        print_help(session);
    } else if (given[LIST_PLUGINS]) {
        print_plugins(session);
    } else if (given[PRINT_PIPELINE]) {
        done = print_pipeline(session);
    } else if (!given[EXPLAIN] && !given[GENERATE]) {
        return convert(wanted);
    } else if (s2x_session_load_builtins(session)) {
        done = say_error("%s", s2x_session_error(session));
    } else {
        done = given[EXPLAIN] ? print_explanation(session, given[EXPLAIN])
                              : print_generated(session, given[GENERATE]);
    }
    return done ? S2X_OUTCOME_DONE : S2X_OUTCOME_ERROR;
}

int main(int count, char **arguments) {
    /* A closed pipe or a limit on file size is then an error with a message. */
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    (void)setvbuf(stderr, NULL, _IOFBF, BUFSIZ);
    command wanted = {0};
    int outcome = count && arguments_read(&wanted, arguments + 1, (size_t)count - 1)
                      ? obey(&wanted)
                      : S2X_OUTCOME_ERROR;
    if (fflush(stdout) || ferror(stdout)) {
        say_error("cannot write to standard output: %s", strerror(errno));
        outcome = S2X_OUTCOME_ERROR;
    }
    s2x_session_free(wanted.session);
    return outcome;
}
