/* File names that work on any system. */
#ifndef DATAFORM_GRAPH_SPELLING_H
#define DATAFORM_GRAPH_SPELLING_H

#include <sql2sqlx/kit.h>

/* Like s2x_append_word, and neither too long nor the name of a Windows device. */
void append_file_stem(s2x_buffer *out, s2x_text text);

#endif
