/* The formats that are read in a terminal: tree and blocks. */
#include "formats/formats.h"
#include "formats/quoting.h"

/* A deeper branch goes on as a tree of its own, which keeps lines short and the output linear. */
#define TREE_DEPTH_LIMIT 24

typedef struct tree {
    const graph *lineage;
    s2x_buffer *out;
    direction way;
    s2x_buffer indent;
    vertex_list roots;
} tree;

/* The first selected arc from `link` on. */
static const arc *next_drawn(const tree *drawing, const arc *link, direction way) {
    while (link && !arc_selected(drawing->lineage, link)) {
        link = link->next[way];
    }
    return link;
}

/* Draws `top` and, once only, what lies beyond it. */
static void draw_branch(tree *drawing, vertex *top, uint32_t kind, uint32_t depth) {
    s2x_buffer *out = drawing->out;
    direction way = drawing->way;
    const arc *link = next_drawn(drawing, top->first[way], way);
    append_visible(out, top->name);
    if (kind != S2X_FLOW_DIRECT) {
        s2x_append_format(out, " (%s)", flow_kind_name(kind));
    } else if (!top->table && strcmp(top->type, "table") != 0) {
        s2x_append_format(out, " (%s)", top->type);
    }
    if (link && top->visit == drawing->lineage->visit) {
        s2x_append(out, " [see above]\n");
        return;
    }
    if (link && depth == TREE_DEPTH_LIMIT) {
        s2x_append(out, " [see below]\n");
        S2X_PUSH(out->context, drawing->roots) = top;
        return;
    }
    s2x_append_byte(out, '\n');
    top->visit = drawing->lineage->visit;
    size_t indent_size = drawing->indent.size;
    while (link) {
        const arc *following = next_drawn(drawing, link->next[way], way);
        s2x_append_text(out, s2x_buffer_text(&drawing->indent));
        s2x_append(out, following ? "├── " : "└── ");
        s2x_append(&drawing->indent, following ? "│   " : "    ");
        draw_branch(drawing, link->end[way], link->kind, depth + 1);
        drawing->indent.size = indent_size;
        link = following;
    }
}

static void draw_tree(tree *drawing, vertex *root) {
    drawing->roots.count = 0;
    S2X_PUSH(drawing->out->context, drawing->roots) = root;
    for (uint32_t index = 0; index < drawing->roots.count; index++) {
        if (drawing->roots.items[index]->visit != drawing->lineage->visit) {
            draw_branch(drawing, drawing->roots.items[index], S2X_FLOW_DIRECT, 0);
        }
    }
}

/* Whether no other selected vertex leads to this one, in the way that the tree is read. */
static bool is_root(const tree *drawing, const vertex *candidate) {
    direction back = opposite(drawing->way);
    const arc *link = next_drawn(drawing, candidate->first[back], back);
    while (link && link->end[back] == candidate) {
        link = next_drawn(drawing, link->next[back], back);
    }
    return !link;
}

/* A column that only an unexpanded `*` may carry has no arc of its own. Once anything is drawn, the
 * tree of that `*` stands for it. */
static bool is_worth_a_tree(const tree *drawing, const vertex *candidate) {
    return candidate->selected &&
           (!candidate->table || !drawing->out->size ||
            next_drawn(drawing, candidate->first[drawing->way], drawing->way));
}

void write_tree(graph *lineage, s2x_buffer *out) {
    const vertex_list *all = &graph_drawn_layer(lineage)->vertices;
    tree drawing = {lineage, out, lineage->reading_way, {.context = lineage->context}, {0}};
    lineage->visit++;
    for (uint32_t index = 0; index < all->count; index++) {
        if (is_worth_a_tree(&drawing, all->items[index]) && is_root(&drawing, all->items[index])) {
            draw_tree(&drawing, all->items[index]);
        }
    }
    /* What is left hangs on cycles, which have no root. */
    for (uint32_t index = 0; index < all->count; index++) {
        vertex *left = all->items[index];
        if (left->selected && next_drawn(&drawing, left->first[drawing.way], drawing.way)) {
            draw_tree(&drawing, left);
        }
    }
}

static void write_block(s2x_buffer *out, const s2x_block *block) {
    const char *fields[] = {block->parent,      block->table, block->alias,
                            block->query_alias, block->joins, block->operation};
    s2x_append_format(out, "%*s", (int)block->level * 4, "");
    for (size_t index = 0; index < S2X_COUNT(fields); index++) {
        append_quoted(out, s2x_text_from(fields[index]), '\'');
        s2x_append(out, ", ");
    }
    s2x_append_format(out, "%u\n", block->level);
}

void write_blocks(graph *lineage, s2x_buffer *out) {
    for (uint32_t index = 0; index < lineage->steps.count; index++) {
        const lineage_step *current = &lineage->steps.items[index];
        const s2x_lineage *found = current->statement->lineage;
        if (!current->selected || !found || !found->blocks) {
            continue;
        }
        s2x_append(out, "-- ");
        append_visible(out, s2x_text_from(current->path));
        s2x_append_format(out, ":%u\n", current->line);
        for (const s2x_block *block = found->blocks; block; block = block->next) {
            write_block(out, block);
        }
    }
}
