/* What the libFuzzer targets share. Each defines `fuzz_open_session`. */
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include <sql2sqlx/sql2sqlx.h>

/* Every input is converted with each variant of a target's options. */
enum { FUZZ_VARIANTS = 3 };

s2x_session *fuzz_open_session(unsigned variant);

/* `options` is pairs of a name and a value, and ends with NULL. */
s2x_session *fuzz_session_with(const char *pipeline, const char *const *options);

#endif
