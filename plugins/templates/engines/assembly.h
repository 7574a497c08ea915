/* Puts the pieces that an engine answered together into a text, with its source map. */
#ifndef TEMPLATES_ASSEMBLY_H
#define TEMPLATES_ASSEMBLY_H

#include "engines/documents.h"
#include "placeholders/marks.h"

#include <jansson.h>

/* Each variable still stands in it as {{ name }}, with a mark, for filling.h to fill in. Scratch.
 */
typedef struct rendering {
    s2x_buffer text;
    S2X_ARRAY(s2x_origin) origins;
    mark_list marks;
    S2X_ARRAY(s2x_substitution) substitutions;
} rendering;

/* The `at` of something in an answer, as an origin that has no `span` yet. */
s2x_origin origin_of(const document_set *documents, const json_t *entry);

rendering assemble(const document_set *documents, s2x_syntax language, const json_t *pieces);

void rendering_append(rendering *out, s2x_text text, s2x_origin origin);

/* Appends a span of another rendering, with its origins and its marks. */
void rendering_copy(rendering *out, const rendering *from, s2x_span span);

/* An empty origin at the place that a byte came from. */
s2x_origin rendering_origin_at(const rendering *made, uint32_t offset);

/* Adds a space at the end that comes from `origin`, and returns its offset. A warning there can so
 * point at logic that left no text, in any document. */
uint32_t rendering_add_landmark(rendering *out, s2x_origin origin);

/* Gives `context->file` the text. */
s2x_status apply_rendering(rendering *made);

#endif
