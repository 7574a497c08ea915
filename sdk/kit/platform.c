#include <sql2sqlx/kit/platform.h>

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#if defined(__linux__) && !defined(SQL2SQLX_PORTABLE)

#include <sched.h>
#include <sys/mman.h>

const char *s2x_text_find_last(s2x_text text, char byte) {
    return text.size ? memrchr(text.data, byte, text.size) : NULL;
}

/* A container or `taskset` may allow fewer than the machine has. */
uint32_t s2x_processor_count(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) ? 1 : (uint32_t)CPU_COUNT(&allowed);
}

const char *s2x_trusted_variable(const char *name) {
    return secure_getenv(name);
}

void s2x_prefer_huge_pages(void *start, size_t size) {
    (void)madvise(start, size, MADV_HUGEPAGE);
}

int s2x_socket_pair(int ends[2]) {
    return socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) ? errno : 0;
}

#else

const char *s2x_text_find_last(s2x_text text, char byte) {
    for (size_t index = text.size; index > 0; index--) {
        if (text.data[index - 1] == byte) {
            return text.data + index - 1;
        }
    }
    return NULL;
}

uint32_t s2x_processor_count(void) {
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (uint32_t)count : 1;
}

const char *s2x_trusted_variable(const char *name) {
    return getuid() == geteuid() && getgid() == getegid() ? getenv(name) : NULL;
}

void s2x_prefer_huge_pages(void *start, size_t size) {
    (void)start, (void)size;
}

/* A program that another thread starts between the two steps inherits the sockets. */
int s2x_socket_pair(int ends[2]) {
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends)) {
        return errno;
    }
    for (int index = 0; index < 2; index++) {
        (void)fcntl(ends[index], F_SETFD, FD_CLOEXEC);
#ifdef SO_NOSIGPIPE
        (void)setsockopt(ends[index], SOL_SOCKET, SO_NOSIGPIPE, &(int){1}, sizeof(int));
#endif
    }
    return 0;
}

#endif

#ifndef MSG_NOSIGNAL
#define MSG_NOSIGNAL 0 /* the socket has SO_NOSIGPIPE instead */
#endif

ssize_t s2x_socket_send(int socket, s2x_text bytes) {
    return send(socket, bytes.data, bytes.size, MSG_NOSIGNAL);
}

char **s2x_environment(void) {
    extern char **environ; /* NOLINT(readability-redundant-declaration): only GNU declares it */
    return environ;
}
