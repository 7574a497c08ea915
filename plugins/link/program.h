/* The actions as one program, while its order is being decided. */
#ifndef LINK_PROGRAM_H
#define LINK_PROGRAM_H

#include "predecessors.h"
#include "uses.h"

/* That a file runs after one that sorts later, since that one creates something that it needs. */
typedef struct creator_wait {
    const s2x_mention *cause; /* NULL if there is no such wait */
    const s2x_object *object;
    const s2x_action *creator;
} creator_wait;

typedef struct file_move {
    creator_wait last;    /* for the creator that runs last */
    creator_wait guessed; /* the last for which another order was possible */
    bool reported;        /* by a warning about numbered files, which says more */
} file_move;

typedef struct program {
    s2x_context *context;
    s2x_action **actions; /* each has its index here as its `position` */
    uint32_t count;
    uint32_t pinned_count; /* the first ones are in the order that the user gave, and stay */
    predecessor_index predecessors;
    file_move *moves; /* by file */
    use_finder finder;
} program;

/* That one action should run before another, both by their positions. */
typedef struct constraint {
    uint32_t before;
    uint32_t after;
    bool firm; /* one that is not firm is dropped where it would cause a cycle */
    /* Where `after` needs what `before` creates; NULL if the constraint only keeps an order. */
    const s2x_mention *cause;
    uint32_t resource;
    bool certain; /* `after` only reads it, and no other file than that of `before` changes it */
} constraint;

typedef S2X_ARRAY(constraint) constraint_list;

/* constraints.c */
bool program_uses_before_creating(program *whole);
constraint_list program_constraints(program *whole);

/* reorder.c: sorts the actions to meet the constraints, and reports what it could not meet. */
void program_reorder(program *whole, const constraint_list *constraints);

/* assumptions.c: reports each order that is a guess, and that decides what a table holds. */
s2x_status program_warn_of_assumptions(program *whole);

#endif
