/* What a trial run would still do to production. A trial has a dataset suffix, which moves every
 * name that is bound, and nothing else. */
#ifndef LINK_TRIAL_H
#define LINK_TRIAL_H

#include <sql2sqlx/kit.h>

/* Once all mentions have their bindings, lists each such place in its action's `trial_risks`. It
 * does so only for those who will look: with a warning under `resolve-targets`, or for the review
 * page. */
s2x_status check_trial(s2x_context *context, bool resolves_targets);

#endif
