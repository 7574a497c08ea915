/* Dataform's one namespace for tables, routines, models and declarations. A short name is searched
 * in every dataset and project, so the roster also knows how many parts make each one unique. */
#ifndef DATAFORM_GRAPH_ROSTER_H
#define DATAFORM_GRAPH_ROSTER_H

#include <sql2sqlx/kit.h>

/* What a project's settings say when the options don't. */
#define FALLBACK_PROJECT "your-gcp-project"
#define FALLBACK_DATASET "dataform"
#define ASSERTION_DATASET "dataform_assertions"

/* How much of a name is spelled. */
enum { DEPTH_LEAF = 1, DEPTH_DATASET = 2, DEPTH_PROJECT = 3 };

typedef struct name_roster {
    s2x_context *context;
    s2x_map holders[DEPTH_PROJECT]; /* at each depth, the first object of each spelling */
    uint8_t *depths;                /* by object index: the least depth that is unambiguous */
} name_roster;

name_roster roster_create(s2x_context *context);

/* A roster of all objects that have an owner. */
name_roster roster_of_owners(s2x_context *context);

/* Enrols an object and returns NULL, or returns the object that may already have its name. */
const s2x_object *roster_add(name_roster *roster, s2x_object *object);

/* Why a clash that roster_add reported keeps `object` from its name; scratch. */
const char *roster_describe_clash(s2x_context *context, const s2x_object *object,
                                  const s2x_object *holder);

/* Why Dataform would refuse or garble a name, or NULL. */
const char *find_name_fault(const s2x_name *name, bool project_may_hold_dot);

#endif
