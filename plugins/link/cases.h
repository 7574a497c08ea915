/* Datasets in which the case of names does not matter, so that `crm.Leads` and `CRM.leads` are one
 * table. Such a table takes the spelling of the statement that creates it, or else the first. */
#ifndef LINK_CASES_H
#define LINK_CASES_H

#include <sql2sqlx/kit.h>

/* Zeroed, it has no such dataset. All of it is scratch. */
typedef struct case_rules {
    s2x_map datasets;  /* their names, by "project.dataset" in any case */
    s2x_map spellings; /* the names of their tables, likewise */
} case_rules;

void case_rules_add_dataset(s2x_context *context, case_rules *rules, s2x_name dataset);

/* The one spelling of a name. The first that is asked about becomes that spelling. */
s2x_name case_rules_respell(s2x_context *context, case_rules *rules, uint32_t kind, s2x_name name);

#endif
