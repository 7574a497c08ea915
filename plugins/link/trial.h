/* What a trial run would still do to production. A trial has a dataset suffix, which moves every
 * name that is bound, and nothing else. */
#ifndef LINK_TRIAL_H
#define LINK_TRIAL_H

#include <sql2sqlx/kit.h>

/* Warns of each such place, once all mentions have their bindings. */
s2x_status check_trial(s2x_context *context);

#endif
