/* Why a statement cannot take a better form than an operation. */
#ifndef BIGQUERY_CLASSIFIER_REFUSAL_H
#define BIGQUERY_CLASSIFIER_REFUSAL_H

#include <stddef.h>

typedef struct refusal {
    const char *code;   /* of the warning; NULL when there is no refusal */
    const char *reason; /* a clause that can follow "because" */
} refusal;

static const refusal NO_REFUSAL = {NULL, NULL};

#endif
