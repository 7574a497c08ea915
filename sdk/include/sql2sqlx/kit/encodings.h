/* Turning text in another encoding into UTF-8, with iconv. Since 1.1. */
#ifndef SQL2SQLX_KIT_ENCODINGS_H
#define SQL2SQLX_KIT_ENCODINGS_H

#include "../host.h"

#include <stdbool.h>

/* Sets `encoding` to iconv's name for the one that the user gave, or to NULL for UTF-8. An unknown
 * name is rejected. */
s2x_status s2x_find_encoding(s2x_context *context, const s2x_value *given, const char **encoding);

/* Decodes as much as it can into scratch memory, and says whether that was all. A NUL follows the
 * text. A byte order mark may be left at its start. */
bool s2x_decode(s2x_context *context, const char *encoding, s2x_text bytes, s2x_text *text);

/* The same for a file that is of use only if all of it is text. It drops a byte order mark, and
 * returns NULL, or what is wrong and where. */
const char *s2x_decode_whole(s2x_context *context, const char *encoding, s2x_text bytes,
                             s2x_text *text);

#endif
