/* Stages that use each part of the host, rightly or wrongly as the option `probe-do` says. */
#include <sql2sqlx/kit.h>

#include <signal.h>

static bool does(s2x_context *context, const char *what) {
    return s2x_option_is(context, "probe-do", what);
}

/* Every text is scratch, or a literal. */
static void join_table(s2x_context *context, s2x_action *trial) {
    s2x_add_edit(context, trial, (s2x_span){trial->body.end, trial->body.end},
                 s2x_text_from(s2x_format(context, " FROM %s", "d.joined")));
    s2x_add_setting(context, trial, S2X_SETTING_TAG, S2X_FORM_TEXT, (s2x_text){0},
                    s2x_text_from(s2x_format(context, "line%u", trial->first->line)));
    s2x_mention *mention = context->host->add_mention(context, trial->first);
    mention->name = s2x_name_parse(s2x_text_from("d.joined"));
    mention->role = S2X_ROLE_READ;
    mention->flags = S2X_MENTION_IMPLIED;
}

static s2x_status claim_query(s2x_context *context, const s2x_action *draft) {
    if (does(context, "claim-without-trial")) {
        return S2X_OK;
    }
    s2x_action *trial = context->host->begin_trial(context, draft, draft);
    uint32_t start = trial->body.start;
    trial->type = S2X_ACTION_ASSERTION;
    s2x_warn(context, "PROBE_SEEN", s2x_about_draft(trial), "first claim");
    if (does(context, "overlap")) {
        s2x_add_edit(context, trial, (s2x_span){start + 2, start + 5}, s2x_text_from("b"));
        s2x_add_edit(context, trial, (s2x_span){start, start + 3}, s2x_text_from("a"));
    } else if (does(context, "stray-edit")) {
        s2x_add_edit(context, trial, (s2x_span){start, trial->body.end + 4}, s2x_text_from("a"));
    } else if (does(context, "stray-body")) {
        trial->body.end = UINT32_MAX;
    } else if (does(context, "no-such-type")) {
        trial->type = 99;
    } else if (does(context, "no-target")) {
        trial->type = S2X_ACTION_TABLE;
    } else if (does(context, "join")) {
        join_table(context, trial);
    } else if (does(context, "refuse-file") && draft->file->index == 0) {
        return s2x_fail_file(context, start, "not this one");
    }
    return does(context, "decline") ? S2X_DECLINED : S2X_OK;
}

static s2x_status confirm_first(s2x_context *context, s2x_action *action) {
    (void)action;
    return does(context, "unconfirm-first") ? S2X_DECLINED : S2X_OK;
}

/* Joins a query to the draft before it. */
static s2x_status claim_pair(s2x_context *context, const s2x_action *draft) {
    if (draft->file->actions->next != draft) {
        return S2X_DECLINED;
    }
    s2x_action *trial = context->host->begin_trial(context, draft->file->actions, draft);
    s2x_use_query_as_body(trial);
    s2x_warn(context, "PROBE_SEEN", s2x_about_draft(trial), "second claim");
    return S2X_OK;
}

static s2x_status confirm_second(s2x_context *context, s2x_action *action) {
    (void)action;
    return does(context, "unconfirm-second") ? S2X_DECLINED : S2X_OK;
}

static s2x_status fail_late_tasks(s2x_context *context, uint32_t index, void *data) {
    (void)data;
    return index < 700 ? S2X_OK : s2x_fail(context, "task %u", index);
}

static s2x_status warn_from_task(s2x_context *context, uint32_t index, void *data) {
    (void)data;
    s2x_warn(context, "PROBE_SEEN", s2x_at(NULL, 0), "%u", index);
    return S2X_OK;
}

static s2x_status run_pass(s2x_context *context) {
    s2x_action *first = context->run->actions[0];
    if (does(context, "tasks-fail") || does(context, "tasks-warn")) {
        s2x_task task = does(context, "tasks-fail") ? fail_late_tasks : warn_from_task;
        return context->host->run_tasks(context, 1000, task, NULL);
    }
    if (does(context, "demote")) {
        context->host->demote(context, first);
    } else if (does(context, "exhaust")) {
        context->host->allocate(context, S2X_LIFETIME_RUN, SIZE_MAX / 2);
    } else if (does(context, "unknown-code")) {
        s2x_warn(context, "PROBE_UNHEARD_OF", s2x_at(NULL, 0), "x");
    } else if (does(context, "pass-edit")) {
        s2x_add_edit(context, first, (s2x_span){0, UINT32_MAX}, s2x_text_from("a"));
    } else if (does(context, "need")) {
        s2x_add_need(context, context->run->actions[1], first);
    } else if (does(context, "need-later")) {
        s2x_add_need(context, first, context->run->actions[1]);
    } else if (does(context, "empty-declaration")) {
        context->host->add_action(context, NULL, NULL);
    } else if (does(context, "reject")) {
        return s2x_reject(context, context->host->option(context, "probe-do"), "not that");
    }
    return does(context, "silent-failure") ? S2X_FAILED : S2X_OK;
}

/* Runs after the Dataform emitter, so there is output to damage. */
static s2x_status emit(s2x_context *context) {
    const char *path = s2x_option_text(context, "probe-path");
    if (does(context, "interrupt") || does(context, "kill")) {
        (void)raise(does(context, "kill") ? SIGKILL : SIGINT);
    }
    if (does(context, "emitter-failure")) {
        return s2x_fail(context, "no ink");
    }
    return path ? context->host->write(context, path, s2x_text_from("probe\n"), NULL, 0) : S2X_OK;
}

static s2x_status check(s2x_context *context) {
    context->host->add_figure(context, "probed", "things probed", 7);
    s2x_warn(context, "PROBE_SEEN", s2x_at(context->run->files[0], 0), "not good enough");
    return S2X_GATE_FAILED;
}

static const s2x_option options[] = {{.name = "probe-do", .type = S2X_OPTION_TEXT},
                                     {.name = "probe-path", .type = S2X_OPTION_TEXT},
                                     {0}};
static const s2x_code codes[] = {{.name = "PROBE_SEEN", .severity = S2X_SEVERITY_WARNING}, {0}};

static const s2x_stage first_stage = {.name = "probe.first",
                                      .kind = S2X_STAGE_STRATEGY,
                                      .options = options,
                                      .codes = codes,
                                      .needs = "objects",
                                      .statement_kinds = S2X_KIND(S2X_STATEMENT_QUERY),
                                      .claim = claim_query,
                                      .confirm = confirm_first};
static const s2x_stage second_stage = {.name = "probe.second",
                                       .kind = S2X_STAGE_STRATEGY,
                                       .needs = "objects",
                                       .statement_kinds = S2X_KIND(S2X_STATEMENT_QUERY),
                                       .claim = claim_pair,
                                       .confirm = confirm_second};
static const s2x_stage pass_stage = {.name = "probe.pass", .kind = S2X_STAGE_PASS, .run = run_pass};
static const s2x_stage emit_stage = {.name = "probe.emit", .kind = S2X_STAGE_EMITTER, .run = emit};
static const s2x_stage check_stage = {.name = "probe.check", .kind = S2X_STAGE_CHECK, .run = check};

static const s2x_stage *const stages[] = {&first_stage, &second_stage, &pass_stage,
                                          &emit_stage,  &check_stage,  NULL};
S2X_PLUGIN("probe", "1.2.3", stages)
