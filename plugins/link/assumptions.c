/* Warns where nothing says in which order two files ran, and a table's contents depend on it. That
 * a reader runs after the only file that builds its table is no such guess. */
#include "program.h"

typedef S2X_ARRAY(const s2x_mention *) effect_list;

static const s2x_action *action_of(const s2x_mention *mention) {
    return mention->statement->action;
}

static const s2x_file *file_of(const s2x_mention *mention) {
    return action_of(mention)->file;
}

/* Whether the mention reads or changes its object when the program runs. */
static bool takes_effect(const s2x_mention *mention) {
    return mention->role != S2X_ROLE_NONE && mention->role != S2X_ROLE_REQUIRE &&
           !(mention->statement->flags & S2X_STATEMENT_DEFERRED) &&
           action_of(mention)->type != S2X_ACTION_DECLARATION;
}

/* Lists those mentions in corpus order, and returns whether they are in more than one file. */
static bool list_effects(s2x_context *context, const s2x_object *object, effect_list *effects) {
    bool several_files = false;
    effects->count = 0;
    for (const s2x_mention *mention = object->mentions; mention;
         mention = mention->next_of_object) {
        if (takes_effect(mention)) {
            S2X_PUSH(context, *effects) = mention;
            several_files |= file_of(mention) != file_of(effects->items[0]);
        }
    }
    return several_files;
}

static bool is_guess(s2x_context *context, const program *whole, const s2x_mention *earlier,
                     const s2x_mention *later) {
    return file_of(earlier) != file_of(later) &&
           !predecessors_confirm(context, &whole->predecessors, file_of(earlier), file_of(later));
}

/* ---- A change that follows another file's use ----------------------------------------------- */

static bool warn_if_guessed(s2x_context *context, const program *whole, const s2x_mention *earlier,
                            const s2x_mention *change) {
    /* A read ahead of a creation has a warning of its own, FUTURE_CREATOR or DEPENDENCY_CYCLE. */
    if ((!s2x_mention_changes(earlier) && change->role == S2X_ROLE_CREATE) ||
        !is_guess(context, whole, earlier, change)) {
        return false;
    }
    s2x_warn(context, "ORDER_ASSUMED", s2x_at(file_of(change), change->span.start),
             "this change to %s is taken to come after %s:%u, which %s it",
             s2x_name_string(context, &change->object->name), file_of(earlier)->path,
             earlier->statement->line, s2x_mention_changes(earlier) ? "also changes" : "reads");
    return true;
}

static const s2x_mention *find_last_change(const effect_list *effects) {
    const s2x_mention *last = NULL;
    for (uint32_t index = 0; index < effects->count; index++) {
        const s2x_mention *mention = effects->items[index];
        if (s2x_mention_changes(mention) &&
            (!last || action_of(mention)->position > action_of(last)->position)) {
            last = mention;
        }
    }
    return last;
}

/* Where only ranks give an order, any guess shows at the last change, since files with no rank run
 * last. One warning for each object is enough. */
static void review_last_change(s2x_context *context, const program *whole,
                               const effect_list *effects, const s2x_mention *last) {
    for (uint32_t index = 0; index < effects->count; index++) {
        const s2x_mention *earlier = effects->items[index];
        if (action_of(earlier)->position < action_of(last)->position &&
            warn_if_guessed(context, whole, earlier, last)) {
            return;
        }
    }
}

/* With `after`, the last change may be known to follow two others whose own order is a guess. So
 * each change is checked against the one before it, and the reads in between. */
static bool review_each_change(s2x_context *context, const program *whole,
                               const effect_list *in_run_order) {
    uint32_t previous = 0;
    for (uint32_t index = 0; index < in_run_order->count; index++) {
        const s2x_mention *change = in_run_order->items[index];
        for (; s2x_mention_changes(change) && previous < index; previous++) {
            if (warn_if_guessed(context, whole, in_run_order->items[previous], change)) {
                return true;
            }
        }
    }
    return false;
}

/* ---- Numbered files ------------------------------------------------------------------------- */

static s2x_text take_number(const char **at) {
    *at += strspn(*at, "0");
    s2x_text digits = {*at, strspn(*at, "0123456789")};
    *at += digits.size;
    return digits;
}

/* Compares paths as people do, with 2_b.sql before 10_a.sql. */
static int compare_by_numbers(const char *one, const char *other) {
    while (*one && (*one == *other || (s2x_is_digit(*one) && s2x_is_digit(*other)))) {
        if (!s2x_is_digit(*one)) {
            one++;
            other++;
            continue;
        }
        s2x_text left = take_number(&one);
        s2x_text right = take_number(&other);
        int order = left.size == right.size ? s2x_text_compare(left, right)
                                            : (left.size < right.size ? -1 : 1);
        if (order) {
            return order;
        }
    }
    return (unsigned char)*one - (unsigned char)*other;
}

static bool has_higher_number(const s2x_mention *one, const s2x_mention *other) {
    return compare_by_numbers(file_of(one)->path, file_of(other)->path) > 0;
}

/* Whether `earlier` runs first only because paths are sorted by their bytes. */
static bool is_missorted(s2x_context *context, const program *whole, const s2x_mention *earlier,
                         const s2x_mention *later) {
    return earlier && file_of(earlier)->index < file_of(later)->index &&
           has_higher_number(earlier, later) && is_guess(context, whole, earlier, later);
}

static void warn_of_numbers(s2x_context *context, program *whole, const s2x_mention *earlier,
                            const s2x_mention *later) {
    s2x_warn(context, "ORDER_ASSUMED", s2x_at(file_of(earlier), earlier->span.start),
             "paths are sorted as text, so %s runs before %s although its number is higher, and "
             "both use %s",
             file_of(earlier)->path, file_of(later)->path,
             s2x_name_string(context, &earlier->object->name));
    file_move *move = &whole->moves[file_of(earlier)->index];
    if (move->guessed.object == earlier->object) {
        move->reported = true;
    }
}

/* A change conflicts with any earlier use. A read conflicts with an earlier change, unless only one
 * file has built the table. */
static void review_numbers(s2x_context *context, program *whole, const effect_list *in_run_order) {
    const s2x_mention *highest = NULL;
    const s2x_mention *highest_change = NULL;
    bool several_builders = false;
    for (uint32_t index = 0; index < in_run_order->count; index++) {
        const s2x_mention *mention = in_run_order->items[index];
        bool changes = s2x_mention_changes(mention);
        const s2x_mention *rival = changes ? highest : several_builders ? highest_change : NULL;
        if (is_missorted(context, whole, rival, mention)) {
            warn_of_numbers(context, whole, rival, mention);
            return;
        }
        highest = !highest || has_higher_number(mention, highest) ? mention : highest;
        if (changes) {
            several_builders |= highest_change && file_of(highest_change) != file_of(mention);
            highest_change = !highest_change || has_higher_number(mention, highest_change)
                                 ? mention
                                 : highest_change;
        }
    }
}

/* ---- All objects, and the files that moved -------------------------------------------------- */

static int compare_run_order(const void *left, const void *right) {
    const s2x_mention *one = *(const s2x_mention *const *)left;
    const s2x_mention *other = *(const s2x_mention *const *)right;
    if (action_of(one) != action_of(other)) {
        return action_of(one)->position < action_of(other)->position ? -1 : 1;
    }
    return S2X_COMPARE(one->span.start, other->span.start);
}

static void review_object(s2x_context *context, program *whole, effect_list *effects) {
    const s2x_mention *last = find_last_change(effects);
    if (!last) {
        return;
    }
    bool has_predecessors = whole->predecessors.by_file != NULL;
    bool move_says_so = whole->moves[file_of(last)->index].guessed.object == last->object;
    if (!move_says_so && !has_predecessors) {
        review_last_change(context, whole, effects, last);
    }
    S2X_SORT(*effects, compare_run_order);
    if (move_says_so || !has_predecessors || review_each_change(context, whole, effects)) {
        review_numbers(context, whole, effects);
    }
}

static s2x_status review_objects(s2x_context *context, uint32_t first, uint32_t end, void *whole) {
    effect_list effects = {0};
    for (uint32_t index = first; index < end; index++) {
        const s2x_object *object = context->run->objects[index];
        if ((object->flags & S2X_OBJECT_CHANGED) && object->kind != S2X_OBJECT_DATASET &&
            list_effects(context, object, &effects)) {
            review_object(context, whole, &effects);
        }
    }
    return S2X_OK;
}

static void warn_of_move(s2x_context *context, const file_move *move) {
    const creator_wait *guessed = &move->guessed;
    const char *further = "";
    if (move->last.object != guessed->object) {
        further = s2x_format(context, "; it also needs %s from %s",
                             s2x_name_string(context, &move->last.object->name),
                             move->last.creator->file->path);
    }
    s2x_warn(context, "ORDER_ASSUMED", s2x_at(file_of(guessed->cause), guessed->cause->span.start),
             "%s is created at %s:%u, so this file is taken to run after that one, although it "
             "sorts first%s",
             s2x_name_string(context, &guessed->object->name), guessed->creator->file->path,
             guessed->creator->first->line, further);
}

s2x_status program_warn_of_assumptions(program *whole) {
    s2x_context *context = whole->context;
    s2x_status status = s2x_run_ranges(context, context->run->object_count, review_objects, whole);
    for (uint32_t index = 0; index < context->run->file_count; index++) {
        if (whole->moves[index].guessed.cause && !whole->moves[index].reported) {
            warn_of_move(context, &whole->moves[index]);
        }
    }
    return status;
}
