#ifndef DATAFORM_VERIFY_CODES_H
#define DATAFORM_VERIFY_CODES_H

#include <sql2sqlx/plugin.h>

extern const s2x_code verify_codes[];

#endif
