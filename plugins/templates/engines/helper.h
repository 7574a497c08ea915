/* The process that runs a template engine. One serves the whole run, one request at a time, and it
 * starts when the first request comes. protocol.md describes what is said.
 *
 * Nothing here calls the host, which may leave a callback at any allocation: a lock would then
 * stay taken. */
#ifndef TEMPLATES_HELPER_H
#define TEMPLATES_HELPER_H

#include "options.h"

#include <jansson.h>
#include <pthread.h>

typedef enum helper_outcome {
    HELPER_ANSWERED,
    HELPER_NOT_INSTALLED,
    HELPER_TOO_SLOW,
    HELPER_ENDED
} helper_outcome;

typedef struct engine_helper {
    s2x_syntax language;
    const char *folder; /* that holds the helpers */
    char *setup;        /* the first line to send */
    uint64_t seconds;   /* for each request */

    pthread_mutex_t lock;
    s2x_process process;
    bool is_missing;
} engine_helper;

/* With HELPER_ANSWERED, the caller owns `answer`. A helper that was too slow, or that ended, is
 * started again for the next request. */
helper_outcome helper_ask(engine_helper *helper, const json_t *request, json_t **answer);

#endif
