/* What SARIF says about the place of a result, beyond where it starts. */
#ifndef CORE_REPORT_REGIONS_H
#define CORE_REPORT_REGIONS_H

#include "run/run.h"

/* What is worked out once for each file or document. Zeroed but for `context`, it is ready. */
typedef struct region_cache {
    s2x_context *context;
    s2x_map *ends;       /* by file: the ends of its names and placeholders, by their starts */
    s2x_map line_hashes; /* by path */
} region_cache;

/* Just after the name or the placeholder that a warning points at, or else the rest of its line. */
s2x_position region_end(region_cache *cache, const finding *raised);

/* The rest of the line from `offset`, without trailing space, and cut short if it is very long. */
s2x_text region_rest_of_line(s2x_text text, uint32_t offset);

/* GitHub's `primaryLocationLineHash` of a line; scratch. NULL if there is no such line. */
const char *region_line_hash(region_cache *cache, const s2x_document *in, uint32_t line);

#endif
