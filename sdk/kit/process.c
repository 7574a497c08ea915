/* A program runs in a process group of its own, so that one signal ends all that it started. The
 * group's leader is a watchdog: a shell that waits for a pipe from this process to close, and then
 * kills its own group. The system closes that pipe however this process ends. */
#include <sql2sqlx/kit/process.h>

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sql2sqlx/kit/buffer.h>
#include <sql2sqlx/kit/platform.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static bool is_program(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

const char *s2x_find_program(s2x_context *context, const char *name) {
    if (strchr(name, '/')) {
        return is_program(name) ? name : NULL;
    }
    const char *folders = getenv("PATH");
    while (folders && *folders) {
        size_t size = strcspn(folders, ":");
        const char *path = s2x_format(context, "%.*s/%s", (int)size, folders, name);
        if (size && is_program(path)) {
            return path;
        }
        folders += size + (folders[size] == ':');
    }
    return NULL;
}

static void redirect(posix_spawn_file_actions_t *files, int descriptor, const char *path) {
    posix_spawn_file_actions_addopen(files, descriptor, path ? path : "/dev/null",
                                     O_WRONLY | O_CREAT | O_TRUNC, S_IRUSR | S_IWUSR);
}

/* Starts a command in `group`, or with zero in a new one. It gets one end of a new socket as its
 * channel, and `channel` gets the other. */
static int spawn(const s2x_command *command, pid_t group, pid_t *child, int *channel) {
    int ends[2];
    int error = s2x_socket_pair(ends);
    if (error) {
        return error;
    }
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, ends[1], S2X_CHANNEL_DESCRIPTOR);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    redirect(&files, STDOUT_FILENO, command->output_path);
    redirect(&files, STDERR_FILENO, command->error_path);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    posix_spawnattr_setpgroup(&attributes, group);
    error = posix_spawn(
        child, command->arguments[0], &files, &attributes, (char *const *)command->arguments,
        command->environment ? (char *const *)command->environment : s2x_environment());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    close(ends[1]);
    if (error) {
        close(ends[0]);
        *child = 0;
    }
    *channel = error ? -1 : ends[0];
    return error;
}

int s2x_process_start(s2x_process *process, const s2x_command *command) {
    static const char *const script[] = {"/bin/sh", "-c", "read line <&3; kill -s KILL 0", NULL};
    *process = (s2x_process){.channel = -1};
    int error =
        spawn(&(s2x_command){.arguments = script}, 0, &process->watchdog, &process->lifeline);
    if (!error) {
        error = spawn(command, process->watchdog, &process->id, &process->channel);
    }
    if (error) {
        s2x_process_stop(process);
    }
    return error;
}

bool s2x_process_send(s2x_process *process, s2x_text bytes) {
    for (size_t sent = 0; sent < bytes.size;) {
        ssize_t count =
            s2x_socket_send(process->channel, (s2x_text){bytes.data + sent, bytes.size - sent});
        if (count < 0 && errno != EINTR) {
            return false;
        }
        sent += count < 0 ? 0 : (size_t)count;
    }
    return true;
}

ssize_t s2x_process_receive(s2x_process *process, char *bytes, size_t size, int milliseconds) {
    struct pollfd channel = {.fd = process->channel, .events = POLLIN};
    if (poll(&channel, 1, milliseconds) <= 0) {
        return -1;
    }
    ssize_t count = read(process->channel, bytes, size);
    return count < 0 && errno != EINTR ? 0 : count;
}

bool s2x_process_wait(s2x_process *process, int milliseconds) {
    enum { PAUSE_MILLISECONDS = 5 };
    while (process->id && waitpid(process->id, &process->status, WNOHANG) == 0) {
        if (milliseconds <= 0) {
            return false;
        }
        poll(NULL, 0, PAUSE_MILLISECONDS);
        milliseconds -= PAUSE_MILLISECONDS;
    }
    process->id = 0;
    return true;
}

static void reap(pid_t child, int *status) {
    while (child && waitpid(child, status, 0) < 0 && errno == EINTR) {
    }
}

void s2x_process_stop(s2x_process *process) {
    if (!process->watchdog) {
        return;
    }
    kill(-process->watchdog, SIGKILL);
    if (process->id) {
        kill(process->id, SIGKILL); /* it may have left the group */
    }
    reap(process->id, &process->status);
    reap(process->watchdog, NULL);
    close(process->lifeline);
    if (process->channel >= 0) {
        close(process->channel);
    }
    process->id = process->watchdog = 0;
}
