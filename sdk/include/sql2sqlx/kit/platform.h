/* What only Linux has, each with a portable form. No other file calls these parts of the system.
 * With SQL2SQLX_PORTABLE defined, Linux gets the portable forms too, so that they can be tested.
 * Linker flags have the same home in sql2sqlx-platform.cmake. Since 1.1. */
#ifndef SQL2SQLX_KIT_PLATFORM_H
#define SQL2SQLX_KIT_PLATFORM_H

#include "../base.h"

#include <sys/types.h>

/* The last `byte` in a text, or NULL. */
const char *s2x_text_find_last(s2x_text text, char byte);

/* How many processors this process may use; at least one. */
uint32_t s2x_processor_count(void);

/* Like getenv, but NULL in a program that runs with more rights than its user has. */
const char *s2x_trusted_variable(const char *name);

/* All of this process's variables, as NAME=VALUE; it ends with NULL. */
char **s2x_environment(void);

/* Asks for a large mapping to be backed by huge pages, where the system has them. */
void s2x_prefer_huge_pages(void *start, size_t size);

/* Two connected sockets that a started program does not inherit. Returns zero or an errno. */
int s2x_socket_pair(int ends[2]);

/* Like write, on such a socket. If the other end is closed, it fails and raises no signal. */
ssize_t s2x_socket_send(int socket, s2x_text bytes);

#endif
