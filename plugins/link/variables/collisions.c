/* A query reads `fx.rates_{{ year }}`, and `year` is 2024. With 2025 it would read `fx.rates_2025`,
 * which the project also builds, and would not wait for it. So a guard keeps the two names apart.
 * Two names "meet" if some values make them equal. Spellings are sorted by their stem, the text of
 * the leaf before its first variable or `*`, such as `rates_`. All that a spelling can meet then
 * follow it directly. */
#include "variables/collisions.h"

/* Enough for 7,000 tables whose names all start with a variable. */
enum { MOST_COMPARISONS = 25000000, MOST_RIVALS = 100000 };

typedef struct collision_search {
    s2x_context *context;
    S2X_ARRAY(const s2x_mention *) mentions; /* of the guard in hand */
    uint32_t comparisons;
    uint32_t rivals;
} collision_search;

/* A wildcard, or a dataset, stands for every name that starts like it. */
static bool is_pattern(const spelling *name) {
    return (name->mention->flags & S2X_MENTION_WILDCARD) ||
           name->mention->kind == S2X_OBJECT_DATASET;
}

/* The leaf without a wildcard's `*`. */
static symbol_list leaf_of(const spelling *name) {
    symbol_list leaf = name->parts[S2X_PART_LEAF];
    leaf.count -= leaf.count && leaf.items[leaf.count - 1] == '*';
    return leaf;
}

static symbol_list stem_of(const spelling *name) {
    symbol_list leaf = leaf_of(name);
    symbol_list stem = {.items = leaf.items};
    while (stem.count < leaf.count && leaf.items[stem.count] < FIRST_VARIABLE) {
        stem.count++;
    }
    return stem;
}

/* Of spellings with one stem, those that can meet more come first. */
typedef enum spelling_reach { MEETS_LONGER_STEMS, MEETS_ITS_STEM, MEETS_NOTHING } spelling_reach;

static spelling_reach reach_of(const spelling *name) {
    if (is_pattern(name) || stem_of(name).count < leaf_of(name).count) {
        return MEETS_LONGER_STEMS;
    }
    return name->has_variables ? MEETS_ITS_STEM : MEETS_NOTHING;
}

static uint32_t shared_size(symbol_list one, symbol_list other) {
    uint32_t size = 0;
    while (size < one.count && size < other.count && one.items[size] == other.items[size]) {
        size++;
    }
    return size;
}

static int compare_spellings(const void *left_item, const void *right_item) {
    const spelling *left = left_item;
    const spelling *right = right_item;
    symbol_list one = stem_of(left);
    symbol_list other = stem_of(right);
    uint32_t shared = shared_size(one, other);
    int order = shared < one.count && shared < other.count
                    ? S2X_COMPARE(one.items[shared], other.items[shared])
                    : S2X_COMPARE(one.count, other.count);
    order = order ? order : S2X_COMPARE(reach_of(left), reach_of(right));
    return order ? order : S2X_COMPARE(left->number, right->number);
}

static bool is_within_reach(const spelling *name, const spelling *later) {
    symbol_list stem = stem_of(name);
    symbol_list later_stem = stem_of(later);
    return shared_size(stem, later_stem) == stem.count &&
           (reach_of(name) == MEETS_LONGER_STEMS || later_stem.count == stem.count);
}

/* A name without a project or a dataset may mean any, so it is ordered with the other already. */
static bool parts_match_today(s2x_text one, s2x_text other) {
    return !one.size || !other.size || s2x_text_equal(one, other);
}

static bool matches_today(const spelling *name, const spelling *rival) {
    const s2x_name *one = &name->mention->object->name;
    const s2x_name *other = &rival->mention->object->name;
    s2x_text prefix = {one->leaf.data, one->leaf.size ? one->leaf.size - 1 : 0};
    return parts_match_today(one->project, other->project) &&
           parts_match_today(one->dataset, other->dataset) &&
           (is_pattern(name) ? s2x_text_starts_with(other->leaf, prefix)
                             : s2x_text_equal(one->leaf, other->leaf));
}

/* Two reads of one table need no edge, and neither do two names in one action. */
static bool may_need_edge(const spelling *name, const spelling *rival) {
    const s2x_object *one = name->mention->object;
    const s2x_object *other = rival->mention->object;
    return one != other && (!name->sole_action || name->sole_action != rival->sole_action) &&
           ((one->flags | other->flags) & S2X_OBJECT_CHANGED) &&
           (one->kind == other->kind || one->kind == S2X_OBJECT_DATASET);
}

static bool may_collide(const spelling *name, const spelling *rival) {
    symbol_list leaf = leaf_of(name);
    return (name->has_variables || rival->has_variables) && may_need_edge(name, rival) &&
           parts_may_match(&leaf, &rival->parts[S2X_PART_LEAF], is_pattern(name)) &&
           parts_may_match(&name->parts[S2X_PART_DATASET], &rival->parts[S2X_PART_DATASET],
                           false) &&
           parts_may_match(&name->parts[S2X_PART_PROJECT], &rival->parts[S2X_PART_PROJECT],
                           false) &&
           !matches_today(name, rival);
}

static void add_guard(collision_search *search, const s2x_mention *const *mentions,
                      uint32_t count) {
    s2x_guard_names(search->context, &mentions[0]->statement->action->guards,
                    S2X_GUARD_DISTINCT_NAMES, mentions, count,
                    "nothing orders the actions that use these names");
    search->rivals += count;
}

static void guard_spelling(collision_search *search, const spelling *name, const spelling *end) {
    search->mentions.count = 0;
    S2X_PUSH(search->context, search->mentions) = name->mention;
    for (const spelling *rival = name + 1; rival != end && is_within_reach(name, rival); rival++) {
        search->comparisons++;
        bool rival_leads = is_pattern(rival) && name->mention->kind != S2X_OBJECT_DATASET;
        if (rival_leads && may_collide(rival, name)) {
            add_guard(search, (const s2x_mention *[]){rival->mention, name->mention}, 2);
        } else if (!rival_leads && may_collide(name, rival)) {
            S2X_PUSH(search->context, search->mentions) = rival->mention;
        }
    }
    if (search->mentions.count > 1) {
        add_guard(search, search->mentions.items, search->mentions.count);
    }
}

bool guard_collisions(s2x_context *context, spelling_list *spellings) {
    if (!spellings->count) {
        return true;
    }
    S2X_SORT(*spellings, compare_spellings);
    collision_search search = {.context = context};
    const spelling *end = spellings->items + spellings->count;
    for (const spelling *name = spellings->items; name != end; name++) {
        if (search.comparisons > MOST_COMPARISONS || search.rivals > MOST_RIVALS) {
            return false;
        }
        if (reach_of(name) != MEETS_NOTHING) {
            guard_spelling(&search, name, end);
        }
    }
    return true;
}
