/* Standard error: colour, the progress line, and stopping cleanly on a signal. */
#include "cli.h"

#include <signal.h>
#include <sql2sqlx/kit/process.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

enum { REDRAW_MILLISECONDS = 100 };

static bool is_terminal(void) {
    const char *kind = getenv("TERM");
    return isatty(STDERR_FILENO) && !(kind && !strcmp(kind, "dumb"));
}

void say(colour tint, const char *format, ...) {
    static const char *const codes[] = {
        [BOLD] = "1", [RED] = "1;31", [YELLOW] = "1;33", [CYAN] = "36", [GREEN] = "1;32"};
    const char *refusal = getenv("NO_COLOR");
    bool coloured = tint != PLAIN && !(refusal && *refusal) && is_terminal();
    if (coloured) {
        (void)fprintf(stderr, "\033[%sm", codes[tint]);
    }
    va_list arguments;
    va_start(arguments, format);
    (void)vfprintf(stderr, format, arguments);
    va_end(arguments);
    (void)fputs(coloured ? "\033[0m" : "", stderr);
}

void say_text(s2x_text text) {
    for (size_t index = 0; index < text.size; index++) {
        unsigned char byte = (unsigned char)text.data[index];
        if (byte == '\n') {
            (void)fputs("\\n", stderr);
        } else {
            (void)putc((byte < ' ' && byte != '\t') || byte == 0x7f ? '?' : byte, stderr);
        }
    }
}

bool say_error(const char *format, ...) {
    say(PLAIN, "sql2sqlx: ");
    say(RED, "error: ");
    va_list arguments;
    va_start(arguments, format);
    (void)vfprintf(stderr, format, arguments);
    va_end(arguments);
    say(PLAIN, "\n");
    return false;
}

/* The one mutable global: a signal handler can reach nothing else. */
static volatile sig_atomic_t caught_signal;

static void catch_signal(int number) {
    caught_signal = number;
}

static const int stopping_signals[] = {SIGINT, SIGTERM, SIGHUP};

typedef struct watch {
    bool shows;
    bool shown;
    bool catching;
    uint32_t phase; /* that is shown */
    int64_t drawn_at;
} watch;

/* There is something to clean up only while outputs are written, and while a check that reports its
 * progress is at work. At other times a signal kills. */
static void set_catching(watch *state, bool catching) {
    for (size_t index = 0; state->catching != catching && index < S2X_COUNT(stopping_signals);
         index++) {
        if (signal(stopping_signals[index], catching ? catch_signal : SIG_DFL) == SIG_IGN) {
            (void)signal(stopping_signals[index], SIG_IGN);
        }
    }
    state->catching = catching;
}

static s2x_status show_progress(uint32_t phase, uint32_t done, uint32_t total, void *data) {
    static const char *const phases[] = {"Reading", "Linking", "Writing", "Checking"};
    watch *state = data;
    set_catching(state, phase == S2X_PHASE_WRITING || (phase == S2X_PHASE_CHECKING && total));
    /* A phase is named as it starts, since its first step may be the long one. */
    bool is_new_phase = !state->shown || phase != state->phase;
    if (state->shows &&
        (is_new_phase || s2x_milliseconds_now() - state->drawn_at >= REDRAW_MILLISECONDS)) {
        state->phase = phase;
        state->drawn_at = s2x_milliseconds_now();
        state->shown = true;
        say(PLAIN, "\r\033[K%s", phase < S2X_COUNT(phases) ? phases[phase] : "Working");
        if (total) {
            say(PLAIN, " %u of %u", done, total);
        }
        (void)fflush(stderr);
    }
    return caught_signal ? S2X_FAILED : S2X_OK;
}

s2x_result *convert_watched(s2x_session *session, const char *input) {
    watch state = {.shows = is_terminal() && !is_on(session, "quiet")};
    s2x_session_forgo_model(session);
    s2x_session_watch(session, show_progress, &state);
    s2x_result *result = s2x_convert(session, input);
    s2x_session_watch(session, NULL, NULL);
    set_catching(&state, false);
    say(PLAIN, "%s", state.shown ? "\r\033[K" : "");
    if (caught_signal) {
        say_error("interrupted; no file was left half written");
    }
    (void)fflush(stderr);
    if (caught_signal) {
        (void)raise(caught_signal);
    }
    return result;
}
