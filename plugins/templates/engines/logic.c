#include "engines/logic.h"

#include "engines/assembly.h"
#include "engines/request.h"
#include "engines/two_runs.h"
#include "placeholders/verdicts.h"
#include "stages.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_ROUNDS = 50, MOST_NAMED = 12 };

/* ---- Starting and stopping ------------------------------------------------------------------ */

s2x_status engines_start(s2x_context *context, template_engines *engines) {
    const s2x_value *timeout = context->host->option(context, "template-timeout");
    engine_helper helper = {
        .language = S2X_SYNTAX_JINJA,
        .folder = s2x_keep(context, s2x_text_from(s2x_beside_plugin(context, "../helpers"))).data,
        .seconds = strtoull(timeout->text, NULL, 10),
        .lock = PTHREAD_MUTEX_INITIALIZER};
    if (!helper.seconds) {
        return s2x_reject(context, timeout, "a template needs at least one second");
    }
    engines->jinja = engines->go = helper;
    engines->go.language = S2X_SYNTAX_GO;
    engines->first_run = s2x_option_text(context, "first-run");
    s2x_construct name = {.text = s2x_text_from(engines->first_run)};
    if (engines->first_run && (!s2x_is_word_start(*engines->first_run) ||
                               s2x_construct_word(&name).size != name.text.size)) {
        return s2x_reject(context, context->host->option(context, "first-run"),
                          "give the function's name alone, such as is_init");
    }
    engines->defines_names =
        s2x_option_items(context, "template-imports") || s2x_option_items(context, "rendered-vars");
    engines->trims_blocks = s2x_option_items(context, "jinja-settings");
    engines->is_survey = s2x_option_on(context, "suggest");
    engines->jinja.setup = engines->go.setup = describe_setup(context);
    if (!engines->jinja.setup) {
        return s2x_fail(context, "there is no memory for the values of `vars`");
    }
    return library_load(context, &engines->library);
}

void engines_stop(template_engines *engines) {
    s2x_process_stop(&engines->jinja.process);
    s2x_process_stop(&engines->go.process);
    free(engines->jinja.setup);
}

/* ---- Which files need an engine ------------------------------------------------------------- */

/* The first substitution that only an engine can deal with, or NULL. */
static const s2x_substitution *find_logic(const template_engines *engines, const filling *guess,
                                          s2x_syntax language) {
    for (uint32_t index = 0; index < guess->substitutions.count; index++) {
        const s2x_substitution *found = &guess->substitutions.items[index];
        verdict judged = guess->verdicts.items[index];
        if (!found->syntax || strcmp(found->syntax, s2x_syntax_name(language)) != 0) {
            continue;
        }
        /* --suggest also renders syntaxes that are off. But in a file with Python's {name} fields,
         * {{ is more likely an escaped brace than Jinja. */
        bool is_surveyed =
            engines->is_survey && !s2x_syntax_is_on(guess->detected, S2X_SYNTAX_FORMAT);
        if (judged == VERDICT_LOGIC || (is_surveyed && found->kind == S2X_SUBSTITUTION_LOGIC)) {
            return found;
        }
        if (language == S2X_SYNTAX_JINJA &&
            ((engines->defines_names && judged == VERDICT_UNSET) ||
             (engines->trims_blocks && !judged && found->kind == S2X_SUBSTITUTION_TEXT))) {
            return found;
        }
    }
    return NULL;
}

bool needs_engine(const template_engines *engines, const filling *guess, s2x_syntax *language) {
    *language = find_logic(engines, guess, S2X_SYNTAX_GO) ? S2X_SYNTAX_GO : S2X_SYNTAX_JINJA;
    return find_logic(engines, guess, *language);
}

/* ---- Asking --------------------------------------------------------------------------------- */

/* One file's dealings with an engine. */
typedef struct consultation {
    s2x_context *context;
    template_engines *engines;
    const template_options *options;
    s2x_syntax language;
    document_set documents;
    json_t *request;
    json_t *answer;
} consultation;

static const char *explain_outcome(const consultation *job, helper_outcome outcome) {
    bool is_go = job->language == S2X_SYNTAX_GO;
    switch (outcome) {
    case HELPER_NOT_INSTALLED:
        return is_go ? "this sql2sqlx was built without Go; install Go (golang-go) and build it "
                       "again, or install a package of sql2sqlx"
                     : "rendering needs Python 3.10 with Jinja2 3.1 or later; install "
                       "python3-jinja2, or run `pip install jinja2`";
    case HELPER_TOO_SLOW:
        return s2x_format(job->context,
                          "it did not finish in %" PRIu64 " s; see --template-timeout",
                          job->engines->jinja.seconds);
    case HELPER_ENDED:
        return "the engine stopped while rendering it, as it does when memory runs out";
    default:
        return NULL;
    }
}

/* With both syntaxes on, the files of `template-imports` are Jinja's. */
static const char *add_imports(consultation *job) {
    bool are_foreign =
        job->language == S2X_SYNTAX_GO && s2x_syntax_is_on(job->options->enabled, S2X_SYNTAX_JINJA);
    for (const s2x_value *item = job->engines->library.imports; item && !are_foreign;
         item = item->next) {
        int found = documents_find_import(&job->documents, item);
        if (found == NO_DOCUMENT) {
            return job->documents.problem
                       ? job->documents.problem
                       : s2x_format(job->context, "%s, of `template-imports`, cannot be found",
                                    item->text);
        }
        if (found) {
            json_array_append_new(json_object_get(job->request, "imports"), json_integer(found));
        }
    }
    return NULL;
}

static void add_links(consultation *job, const json_t *wants) {
    for (size_t index = 0; index < json_array_size(wants); index++) {
        int from = 0;
        const char *name = NULL;
        json_t *wanted = json_array_get(wants, index);
        bool is_sound = json_unpack(wanted, "[is]", &from, &name) == 0 && from >= 0 &&
                        (uint32_t)from < job->documents.all.count;
        int found = is_sound ? documents_find(&job->documents, (uint32_t)from, name) : NO_DOCUMENT;
        json_array_append_new(wanted, found == NO_DOCUMENT ? json_null() : json_integer(found));
        json_array_append(json_object_get(job->request, "links"), wanted);
    }
}

/* Asks until the engine has every file that it wants. Returns NULL, or why there is no answer. */
static const char *consult(consultation *job) {
    engine_helper *helper =
        job->language == S2X_SYNTAX_GO ? &job->engines->go : &job->engines->jinja;
    const char *problem = add_imports(job);
    for (uint32_t round = 0; !problem && round < MOST_ROUNDS; round++) {
        describe_documents(&job->documents, job->request);
        problem = explain_outcome(job, helper_ask(helper, job->request, &job->answer));
        const json_t *wants = json_object_get(job->answer, "wants");
        if (!wants) {
            return problem;
        }
        add_links(job, wants);
        json_decref(job->answer);
        job->answer = NULL;
        problem = job->documents.problem;
    }
    return problem ? problem : "its includes nest over 50 deep";
}

/* ---- A file that was not rendered ----------------------------------------------------------- */

static const char *name_in(const json_t *entry) {
    const char *name = json_string_value(json_object_get(entry, "name"));
    return name ? name : "";
}

static bool is_function(const json_t *missing) {
    return json_is_true(json_object_get(missing, "function"));
}

/* Appends "a, b and c" for the missing values, or for the missing functions. */
static void list_missing(s2x_buffer *out, const json_t *missing, bool functions, const char *lead) {
    S2X_ARRAY(const char *) names = {0};
    for (size_t index = 0; index < json_array_size(missing); index++) {
        if (is_function(json_array_get(missing, index)) == functions) {
            S2X_PUSH(out->context, names) = name_in(json_array_get(missing, index));
        }
    }
    for (uint32_t index = 0; index < names.count && index < MOST_NAMED; index++) {
        const char *joint = index + 1 == names.count ? " and " : ", ";
        s2x_append(out, !index && out->size ? "; " : "");
        s2x_append_format(out, "%s%s%s", index ? joint : lead, names.items[index],
                          functions ? "()" : "");
    }
    if (names.count > MOST_NAMED) {
        s2x_append_format(out, " and %u more", names.count - MOST_NAMED);
    }
}

static const char *explain_failure(const consultation *job) {
    const json_t *missing = json_object_get(job->answer, "missing");
    const char *reason =
        json_string_value(json_object_get(json_object_get(job->answer, "failure"), "reason"));
    s2x_buffer out = {.context = job->context};
    s2x_append(&out, reason ? reason : "");
    list_missing(&out, missing, false, "`vars` has no value for ");
    list_missing(&out, missing, true, "nothing defines ");
    s2x_text first = s2x_text_from(name_in(json_array_get(missing, 0)));
    if (!job->options->is_dated && changes_with_each_run(first)) {
        s2x_append(&out, "; `run-date` gives Airflow's dates");
    }
    return s2x_buffer_text(&out).data;
}

/* Tells --suggest that the file needs `variable`, or with NULL only that it needs this syntax. The
 * message is an empty substitution at the end of the text. */
static void note_need(const consultation *job, rendering *out, const char *variable) {
    uint32_t end = (uint32_t)out->text.size;
    uint32_t old_end = (uint32_t)job->context->file->text.size;
    S2X_PUSH(job->context, out->substitutions) =
        (s2x_substitution){{end, end},
                           {old_end, old_end},
                           s2x_text_from(variable),
                           s2x_syntax_name(job->language),
                           S2X_SUBSTITUTION_VARIABLE,
                           S2X_SUBSTITUTION_UNSET | S2X_SUBSTITUTION_INACTIVE};
}

static void warn_of_failure(const consultation *job, uint32_t offset, const char *reason,
                            s2x_text logic) {
    s2x_warn(job->context, "TEMPLATE_LOGIC", s2x_at(job->context->file, offset),
             "%s. The template, whose logic starts with %.*s, is kept whole and disabled", reason,
             S2X_TEXT_ARGUMENTS(logic));
}

static s2x_status keep_whole(consultation *job, const filling *guess, const char *problem) {
    s2x_context *context = job->context;
    s2x_file *file = context->file;
    const s2x_substitution *first = find_logic(job->engines, guess, job->language);
    s2x_origin place = origin_of(&job->documents, json_object_get(job->answer, "failure"));
    const char *reason = problem ? problem : explain_failure(job);
    if (!place.document) {
        warn_of_failure(job, problem ? first->original.start : place.from.start, reason,
                        excerpt_of(guess, first));
    }
    filling kept = *guess;
    kept.unrendered = true;
    if (apply_filling(context, &kept)) {
        return S2X_FAILED;
    }
    report_verdicts(context, &kept, true);

    rendering out = {.text = {.context = context}};
    s2x_origin all = {.from = {0, (uint32_t)file->text.size}, .flags = S2X_ORIGIN_COPIED};
    rendering_append(&out, file->text, all);
    place.from = place.document ? place.from : (s2x_span){all.from.end, all.from.end};
    uint32_t landmark = rendering_add_landmark(&out, place);
    const json_t *missing = json_object_get(job->answer, "missing");
    for (size_t index = 0; index < json_array_size(missing); index++) {
        if (!is_function(json_array_get(missing, index))) {
            note_need(job, &out, name_in(json_array_get(missing, index)));
        }
    }
    if (apply_rendering(&out)) {
        return S2X_FAILED;
    }
    if (place.document) {
        warn_of_failure(job, landmark, reason, excerpt_of(guess, first));
    }
    return S2X_DECLINED;
}

/* ---- A file that was ------------------------------------------------------------------------ */

/* With --var 'kinds=[a, b]', a loop over `kinds` would go through its six characters. */
static void warn_if_meant_as_list(s2x_context *context, s2x_text name, const s2x_value *given) {
    if (!given->source && (given->text[0] == '[' || given->text[0] == '{')) {
        s2x_warn(context, "VALUE_IS_TEXT", s2x_at(context->file, 0),
                 "the logic sees %.*s as the text '%s', and not as a list or a map",
                 S2X_TEXT_ARGUMENTS(name), given->text);
    }
}

/* Another value would give other SQL, so the project must not compile with one. */
static void guard_variable(const consultation *job, s2x_text name) {
    s2x_context *context = job->context;
    const s2x_value *given = s2x_map_get(&job->options->variables, name);
    const char *reason = s2x_format(context, "the logic of %s depends on it", context->file->path);
    if (s2x_map_get(&job->options->constants, name)) {
        return;
    }
    if (given) {
        warn_if_meant_as_list(context, name, given);
        s2x_guard_value(context, &context->file->guards, name, spell_value(context, given), reason);
    } else {
        s2x_guard_unset(context, &context->file->guards, name, reason);
    }
}

/* A warning about logic that left no text. */
typedef struct remark {
    uint32_t offset;
    const char *date; /* that logic needed as a constant; NULL for an ignored first run */
} remark;

static s2x_status take_rendering(consultation *job, rendering *out, bool ignores_first_run) {
    s2x_context *context = job->context;
    S2X_ARRAY(remark) remarks = {0};
    if (ignores_first_run) {
        s2x_origin asked = origin_of(&job->documents, json_object_get(job->answer, "first_run"));
        S2X_PUSH(context, remarks) = (remark){rendering_add_landmark(out, asked), NULL};
    }
    const json_t *decided = json_object_get(job->answer, "decided");
    for (size_t index = 0; index < json_array_size(decided); index++) {
        const json_t *entry = json_array_get(decided, index);
        s2x_text name = s2x_text_from(name_in(entry));
        guard_variable(job, name);
        if (changes_with_each_run(name) && s2x_map_get(&job->options->variables, name)) {
            S2X_PUSH(context, remarks) =
                (remark){rendering_add_landmark(out, origin_of(&job->documents, entry)), name.data};
        }
    }
    if (job->engines->is_survey) {
        note_need(job, out, NULL);
    }
    if (apply_rendering(out)) {
        return S2X_FAILED;
    }
    for (uint32_t index = 0; index < remarks.count; index++) {
        s2x_place place = s2x_at(context->file, remarks.items[index].offset);
        if (remarks.items[index].date) {
            s2x_warn(context, "RUN_DATE_VARIABLE", place,
                     "Airflow set %s for each run, and logic here needs it as a constant; this SQL "
                     "is right for that one value only",
                     remarks.items[index].date);
        } else {
            warn_of_ignored_first_run(context, place);
        }
    }
    return S2X_OK;
}

static s2x_status take_answer(consultation *job, const filling *guess, mark_list *marks) {
    const json_t *first_pieces = json_object_get(job->answer, "first_pieces");
    rendering out =
        assemble(&job->documents, job->language, json_object_get(job->answer, "pieces"));
    bool ignores_first_run = json_object_get(job->answer, "first_run");
    if (first_pieces && ends_in_query(&out)) {
        rendering first = assemble(&job->documents, job->language, first_pieces);
        if (!ends_in_query(&first)) {
            return keep_whole(
                job, guess, "an incremental needs a query, and its first run does not end in one");
        }
        ignores_first_run = false;
        if (!s2x_text_equal(s2x_buffer_text(&out.text), s2x_buffer_text(&first.text))) {
            out = join_runs(&out, &first);
            job->context->file->flags |= S2X_FILE_BRANCHED;
        }
    }
    *marks = out.marks;
    return take_rendering(job, &out, ignores_first_run);
}

s2x_status render_logic(s2x_context *context, template_engines *engines,
                        const template_options *options, const filling *guess, mark_list *marks) {
    uint32_t result = context->file->task->result;
    bool is_incremental = result == S2X_RESULT_APPEND || result == S2X_RESULT_PARTITION;
    consultation job = {context, engines, options,
                        .request = describe_request(context, options, is_incremental)};
    needs_engine(engines, guess, &job.language);
    documents_start(context, &engines->library, &job.documents);
    const char *problem = consult(&job);
    s2x_status status = problem || json_object_get(job.answer, "failure")
                            ? keep_whole(&job, guess, problem)
                            : take_answer(&job, guess, marks);
    json_decref(job.request);
    json_decref(job.answer);
    return status;
}
