/* A plugin as it was written against ABI 1.0, with no helper from the kit. It claims, warns, runs
 * tasks and writes down what it sees of the model. */
#include <sql2sqlx/plugin.h>

#include <stdio.h>
#include <string.h>

#define TEXT(text) (int)(text).size, ((text).size ? (text).data : "")

enum { PAGE_SIZE = 4096 };

static s2x_status start(s2x_context *context) {
    context->state = (void *)context->host->option(context, "census-tag")->text;
    return S2X_OK;
}

static s2x_status claim(s2x_context *context, const s2x_action *draft) {
    s2x_action *trial = context->host->begin_trial(context, draft, draft);
    s2x_setting *tag = context->host->add_setting(context, trial);
    tag->key = S2X_SETTING_TAG;
    tag->value = (s2x_text){context->state, strlen(context->state)};
    s2x_edit *edit = context->host->add_edit(context, trial);
    edit->span = (s2x_span){trial->body.end, trial->body.end};
    edit->replacement = (s2x_text){" LIMIT 5", strlen(" LIMIT 5")};
    return S2X_OK;
}

static s2x_status confirm(s2x_context *context, s2x_action *action) {
    s2x_place place = {action->file, action, action->target->span.start};
    context->host->warn(context, "CENSUS_SEEN", place, "a view");
    return S2X_OK;
}

static void describe_mention(FILE *page, s2x_context *context, const s2x_mention *mention) {
    const s2x_object *object = mention->object;
    s2x_position at =
        context->host->locate(context, mention->statement->action->file, mention->span.start);
    (void)fprintf(page, "  %u:%u %.*s.%.*s role %u binding %u alias %s owner %s\n", at.line,
                  at.column, TEXT(object->name.dataset), TEXT(object->name.leaf), mention->role,
                  mention->binding, mention->alias ? mention->alias : "-",
                  object->owner ? object->owner->name : "-");
}

static s2x_status describe_action(s2x_context *context, uint32_t index, void *pages) {
    const s2x_action *action = context->run->schedule[index];
    const s2x_statement *statement = action->first;
    s2x_tokens tokens = context->host->lex(context, action->file->text, action->body, 1);
    FILE *page = fmemopen((char *)pages + (size_t)index * PAGE_SIZE, PAGE_SIZE, "w");
    if (!page) {
        return context->host->fail(context, "no memory");
    }
    (void)fprintf(page, "%s: %s, type %u, kind %u, %s:%u, %u tokens, by %s\n", action->name,
                  action->label, action->type, statement->kind, action->file->path, statement->line,
                  tokens.count, action->strategy);
    for (uint32_t need = 0; need < action->need_count; need++) {
        (void)fprintf(page, "  needs %s\n", action->needs[need]->name);
    }
    for (const s2x_setting *setting = action->settings; setting; setting = setting->next) {
        (void)fprintf(page, "  setting %u %.*s\n", setting->key, TEXT(setting->value));
    }
    for (const s2x_mention *mention = statement->mentions; mention; mention = mention->next) {
        describe_mention(page, context, mention);
    }
    return fclose(page) ? context->host->fail(context, "a page is full") : S2X_OK;
}

static s2x_status emit(s2x_context *context) {
    uint32_t count = context->run->schedule_count;
    char *pages = context->host->allocate(context, S2X_LIFETIME_RUN, (size_t)count * PAGE_SIZE);
    s2x_status status = context->host->run_tasks(context, count, describe_action, pages);
    size_t size = 0;
    for (uint32_t index = 0; index < count; index++) {
        const char *page = pages + (size_t)index * PAGE_SIZE;
        size_t page_size = strlen(page);
        memmove(pages + size, page, page_size + 1);
        size += page_size;
    }
    context->host->add_figure(context, "census_objects", "objects", context->run->object_count);
    return status ? status
                  : context->host->write(context, "census.txt", (s2x_text){pages, size}, NULL, 0);
}

static const s2x_option options[] = {
    {.name = "census-unused", .type = S2X_OPTION_SWITCH, .group = "Census", .help = "Nothing"},
    {.name = "census-tag", .type = S2X_OPTION_TEXT, .group = "Census", .help = "A tag for views"},
    {0},
};

static const s2x_code codes[] = {
    {.name = "CENSUS_UNUSED", .title = "nothing", .meaning = "Nothing.", .remedy = "Nothing."},
    {.name = "CENSUS_SEEN", .title = "a view", .meaning = "A view.", .remedy = "Nothing."},
    {0},
};

static const s2x_stage views = {.name = "census.views",
                                .summary = "Tags and limits each view",
                                .kind = S2X_STAGE_STRATEGY,
                                .options = options,
                                .codes = codes,
                                .needs = "objects",
                                .start = start,
                                .statement_kinds = S2X_KIND(S2X_STATEMENT_CREATE_VIEW),
                                .claim = claim,
                                .confirm = confirm};

static const s2x_stage listing = {.name = "census.listing",
                                  .summary = "Writes down the model",
                                  .kind = S2X_STAGE_EMITTER,
                                  .needs = "edges bindings names",
                                  .run = emit};

static const s2x_stage *const stages[] = {&views, &listing, NULL};

S2X_PLUGIN("census", "1.0.0", stages)
