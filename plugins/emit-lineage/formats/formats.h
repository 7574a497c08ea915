/* The formats. Each appends what is selected of a graph to `out`. */
#ifndef LINEAGE_FORMATS_H
#define LINEAGE_FORMATS_H

#include "graph.h"

void write_json(graph *lineage, s2x_buffer *out);
void write_openlineage(graph *lineage, s2x_buffer *out);
void write_html(graph *lineage, s2x_buffer *out);
void write_dot(graph *lineage, s2x_buffer *out);
void write_mermaid(graph *lineage, s2x_buffer *out);
void write_cypher(graph *lineage, s2x_buffer *out);
void write_tree(graph *lineage, s2x_buffer *out);
void write_blocks(graph *lineage, s2x_buffer *out);

/* A JSON row with the path of each file that could not be read. */
void write_failed_files(s2x_buffer *out);

/* Whether the build found the layout library that the html format needs. */
bool viewer_is_built(void);

#endif
