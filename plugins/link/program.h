/* The actions as one program, while its order is being decided. */
#ifndef LINK_PROGRAM_H
#define LINK_PROGRAM_H

#include "uses.h"

typedef struct program {
    s2x_context *context;
    s2x_action **actions; /* each has its index here as its `position` */
    uint32_t count;
    uint32_t pinned_count; /* the first ones are in the order that the user gave, and stay */
    bool *listed;          /* by file: it is in that order */
    const s2x_mention **moved_for; /* by file: the use that made it move, or NULL */
    use_finder finder;
} program;

/* That one action should run before another, both by their positions. */
typedef struct constraint {
    uint32_t before;
    uint32_t after;
    bool firm;
    /* Where `after` needs what `before` creates; NULL if the constraint only keeps an order. */
    const s2x_mention *cause;
    uint32_t resource;
} constraint;

typedef S2X_ARRAY(constraint) constraint_list;

/* order_file.c: the files that the `order` option lists, in its order, then the others. */
s2x_status read_file_order(s2x_context *context, s2x_file **files, bool *listed);

/* constraints.c */
bool program_uses_before_creating(program *whole);
constraint_list program_constraints(program *whole);

/* reorder.c: sorts the actions to meet the constraints, and reports what it could not meet. */
void program_reorder(program *whole, const constraint_list *constraints);

#endif
