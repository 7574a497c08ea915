/* The dot and mermaid formats. */
#include "formats/formats.h"
#include "formats/quoting.h"

/* Mermaid's default `maxEdges` and `maxTextSize`. */
#define MERMAID_EDGE_LIMIT 500
#define MERMAID_TEXT_LIMIT 50000

static bool is_table(const vertex *drawn) {
    return drawn->kind == S2X_OBJECT_TABLE;
}

/* Routines and models have namespaces of their own, so a name alone could be two vertices. */
static void append_dot_id(s2x_buffer *out, const vertex *drawn) {
    append_quoted(out, drawn->name, '"');
    if (!is_table(drawn)) {
        out->size--;
        s2x_append_format(out, " (%s)\"", drawn->type);
    }
}

/* Graphviz reads backslash escapes and HTML entities in a label. */
static void append_dot_label(s2x_buffer *out, s2x_text shown) {
    for (size_t index = 0; index < shown.size; index++) {
        char byte = shown.data[index];
        if (byte == '&') {
            s2x_append(out, "&amp;");
            continue;
        }
        if (byte == '\\' || byte == '"') {
            s2x_append_byte(out, '\\');
        }
        s2x_append_byte(out, byte);
    }
}

static s2x_text visible_name(s2x_buffer *shown, const vertex *drawn) {
    shown->size = 0;
    append_visible(shown, drawn->name);
    return s2x_buffer_text(shown);
}

static const char *fill_of(const vertex *drawn) {
    if (!is_table(drawn)) {
        return "#fdf0d5";
    }
    if (!drawn->written) {
        return "#eef0f3";
    }
    return strcmp(drawn->type, "view") == 0 ? "#dcf5e7" : "#dde9fd";
}

void write_dot(graph *lineage, s2x_buffer *out) {
    const layer *drawn = graph_drawn_layer(lineage);
    s2x_buffer shown = {.context = lineage->context};
    s2x_append(out, "digraph lineage {\n"
                    "  rankdir=LR;\n"
                    "  node [shape=box, style=\"rounded,filled\", color=\"#8a94a3\", "
                    "fontname=Helvetica, fontsize=11];\n"
                    "  edge [color=\"#8a94a3\", fontname=Helvetica, fontsize=9];\n");
    for (uint32_t index = 0; index < drawn->vertices.count; index++) {
        const vertex *next = drawn->vertices.items[index];
        if (next->selected) {
            s2x_append(out, "  ");
            append_dot_id(out, next);
            s2x_append(out, " [label=\"");
            append_dot_label(out, visible_name(&shown, next));
            s2x_append_format(out, "\", fillcolor=\"%s\"%s];\n", fill_of(next),
                              is_table(next) ? "" : ", shape=ellipse");
        }
    }
    for (uint32_t index = 0; index < drawn->arcs.count; index++) {
        const arc *link = drawn->arcs.items[index];
        if (arc_selected(lineage, link)) {
            s2x_append(out, "  ");
            append_dot_id(out, link->end[UPSTREAM]);
            s2x_append(out, " -> ");
            append_dot_id(out, link->end[DOWNSTREAM]);
            if (link->kind != S2X_FLOW_DIRECT) {
                s2x_append_format(out, " [style=dashed, label=%s]", flow_kind_name(link->kind));
            }
            s2x_append(out, ";\n");
        }
    }
    s2x_append(out, "}\n");
}

/* Mermaid reads HTML, Markdown and its own syntax in a label, so all punctuation but the plainest
 * goes in as a character code. So does an underscore that Markdown could take for emphasis. */
static void append_mermaid_label(s2x_buffer *out, s2x_text shown) {
    for (size_t index = 0; index < shown.size; index++) {
        char byte = shown.data[index];
        bool inside_word =
            index && s2x_is_word_part(shown.data[index - 1]) && shown.data[index - 1] != '_';
        bool plain = byte == '_' ? inside_word
                                 : s2x_is_word_part(byte) || (byte & 0x80) || strchr(".- ", byte);
        if (plain) {
            s2x_append_byte(out, byte);
        } else {
            s2x_append_format(out, "#%d;", byte);
        }
    }
}

/* Mermaid counts as JavaScript does: a character of four bytes is two. */
static uint64_t count_utf16_units(s2x_text text) {
    uint64_t count = 0;
    for (size_t index = 0; index < text.size; index++) {
        unsigned char byte = (unsigned char)text.data[index];
        count += !s2x_is_continuation(text.data[index]) + (byte >= 0xf0);
    }
    return count;
}

static void check_mermaid_limits(s2x_buffer *out, uint32_t edges) {
    unsigned long long characters = count_utf16_units(s2x_buffer_text(out));
    if (edges > MERMAID_EDGE_LIMIT || characters > MERMAID_TEXT_LIMIT) {
        s2x_warn(out->context, "DIAGRAM_TOO_LARGE", s2x_at(NULL, 0),
                 "the diagram has %u edges and %llu characters, and Mermaid draws at most %d and "
                 "%d; narrow it with --select",
                 edges, characters, MERMAID_EDGE_LIMIT, MERMAID_TEXT_LIMIT);
    }
}

void write_mermaid(graph *lineage, s2x_buffer *out) {
    const layer *drawn = graph_drawn_layer(lineage);
    s2x_buffer shown = {.context = lineage->context};
    s2x_append(out, "flowchart LR\n");
    for (uint32_t index = 0; index < drawn->vertices.count; index++) {
        const vertex *next = drawn->vertices.items[index];
        if (next->selected) {
            s2x_append_format(out, "  n%u%s\"", index, is_table(next) ? "[" : "([");
            append_mermaid_label(out, visible_name(&shown, next));
            s2x_append(out, is_table(next) ? "\"]\n" : "\"])\n");
        }
    }
    uint32_t edges = 0;
    for (uint32_t index = 0; index < drawn->arcs.count; index++) {
        const arc *link = drawn->arcs.items[index];
        if (arc_selected(lineage, link)) {
            edges++;
            s2x_append_format(out, "  n%u ", link->end[UPSTREAM]->index);
            if (link->kind == S2X_FLOW_DIRECT) {
                s2x_append(out, "-->");
            } else {
                s2x_append_format(out, "-.->|%s|", flow_kind_name(link->kind));
            }
            s2x_append_format(out, " n%u\n", link->end[DOWNSTREAM]->index);
        }
    }
    check_mermaid_limits(out, edges);
}
