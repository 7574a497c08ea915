/* Running another program, such as a compiler or a template engine. Since 1.1.
 *
 * The program runs without a shell, and it never outlives this process: however that ends, even by
 * SIGKILL, the program and all that it started are ended too. */
#ifndef SQL2SQLX_KIT_PROCESS_H
#define SQL2SQLX_KIT_PROCESS_H

#include "../host.h"

#include <stdbool.h>
#include <sys/types.h>

/* The program finds a socket to this process under this file descriptor. */
enum { S2X_CHANNEL_DESCRIPTOR = 3 };

typedef struct s2x_command {
    const char *const *arguments;   /* the program's path first; ends with NULL */
    const char *const *environment; /* ends with NULL; or NULL for that of this process */
    const char *output_path;        /* a file for its standard output; NULL throws that away */
    const char *error_path;         /* likewise for its standard error */
} s2x_command;

/* Zeroed, it is not running. */
typedef struct s2x_process {
    pid_t id;       /* zero once it has ended */
    pid_t watchdog; /* leads its process group; zero before the start and after the stop */
    int channel;
    int lifeline; /* when this closes, the watchdog ends the group */
    int status;   /* as waitpid gives it, once it has ended */
} s2x_process;

/* The path of the program that `name` stands for: a path, or a name on PATH. NULL if there is no
 * such program; scratch. */
const char *s2x_find_program(s2x_context *context, const char *name);

/* A clock for time limits. It never goes back, and only differences mean anything. */
int64_t s2x_milliseconds_now(void);

/* Returns zero or an errno. */
int s2x_process_start(s2x_process *process, const s2x_command *command);

/* Writes to the channel. Returns false if the program has closed it. */
bool s2x_process_send(s2x_process *process, s2x_text bytes);

/* Reads up to `size` bytes from the channel, and waits for the first one for at most
 * `milliseconds`. Returns how many came: zero if the channel is closed, and -1 if none came yet. */
ssize_t s2x_process_receive(s2x_process *process, char *bytes, size_t size, int milliseconds);

/* Whether the program has ended, after a wait of at most `milliseconds`. */
bool s2x_process_wait(s2x_process *process, int milliseconds);

/* Ends the program and all that it started. It does not call the host, so `finish` may call it. */
void s2x_process_stop(s2x_process *process);

#endif
