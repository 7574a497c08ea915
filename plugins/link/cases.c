#include "cases.h"

static s2x_text key_of(s2x_context *context, s2x_name name) {
    return s2x_text_from(s2x_name_string(context, &name));
}

static const s2x_name *first_spelling(s2x_context *context, s2x_map *spellings, s2x_name name) {
    spellings->folded = true;
    void **slot = s2x_map_slot(context, spellings, key_of(context, name));
    if (!*slot) {
        s2x_name *kept = *slot = S2X_SCRATCH(context, s2x_name, 1);
        *kept = name;
    }
    return *slot;
}

void case_rules_add_dataset(s2x_context *context, case_rules *rules, s2x_name dataset) {
    first_spelling(context, &rules->datasets, dataset);
}

s2x_name case_rules_respell(s2x_context *context, case_rules *rules, uint32_t kind, s2x_name name) {
    s2x_name home = {.project = name.project, .dataset = name.dataset};
    const s2x_name *dataset = s2x_map_get(&rules->datasets, key_of(context, home));
    if (!dataset) {
        return name;
    }
    name.dataset = dataset->dataset;
    /* The names of routines and models keep their case even there. */
    if (kind == S2X_OBJECT_TABLE) {
        name.leaf = first_spelling(context, &rules->spellings, name)->leaf;
    }
    return name;
}
