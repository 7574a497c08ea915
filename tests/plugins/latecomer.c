/* Passes that change the graph wherever they stand, and preprocessors of both ABI versions. */
#include <sql2sqlx/kit.h>

/* ---- Passes. Each read of a table `t` becomes one of archive.t, in the way that model.h says. */

static void redirect_read(s2x_context *context, s2x_action *action, s2x_mention *read) {
    s2x_add_edit(context, action, read->span, s2x_text_from("archive.t"));
    read->role = S2X_ROLE_NONE;
    s2x_mention *added = context->host->add_mention(context, read->statement);
    added->name = s2x_name_parse(s2x_text_from("archive.t"));
    added->span = (s2x_span){read->span.start, read->span.start};
    added->role = S2X_ROLE_READ;
    added->flags = S2X_MENTION_IMPLIED;
}

static s2x_status redirect(s2x_context *context) {
    for (uint32_t index = 0; index < context->run->action_count; index++) {
        s2x_action *action = context->run->actions[index];
        for (s2x_mention *mention = NULL; (mention = s2x_next_mention(action, mention));) {
            if (mention->role == S2X_ROLE_READ && !(mention->flags & S2X_MENTION_IMPLIED) &&
                s2x_text_is(mention->name.leaf, "t")) {
                redirect_read(context, action, mention);
            }
        }
    }
    return S2X_OK;
}

static s2x_status limit_views(s2x_context *context) {
    for (uint32_t index = 0; index < context->run->action_count; index++) {
        s2x_action *action = context->run->actions[index];
        if (action->type == S2X_ACTION_VIEW) {
            s2x_add_edit(context, action, (s2x_span){action->body.end, action->body.end},
                         s2x_text_from(" LIMIT 5"));
        }
    }
    return S2X_OK;
}

static s2x_status demote_all(s2x_context *context) {
    for (uint32_t index = 0; index < context->run->action_count; index++) {
        if (context->run->actions[index]->file) {
            context->host->demote(context, context->run->actions[index]);
        }
    }
    return S2X_OK;
}

/* ---- Preprocessors. */

/* As one for ABI 1.0 does it: from `original`, and with no source map. OLD becomes renamed. */
static s2x_status rename_by_hand(s2x_context *context) {
    s2x_buffer out = {.context = context};
    const char *rest = context->file->original.data;
    for (const char *found; (found = strstr(rest, "OLD")); rest = found + 3) {
        s2x_append_format(&out, "%.*srenamed", (int)(found - rest), rest);
    }
    s2x_append(&out, rest);
    context->file->text = s2x_keep(context, s2x_buffer_text(&out));
    return S2X_OK;
}

typedef struct expansion {
    s2x_buffer text;
    S2X_ARRAY(s2x_origin) origins;
} expansion;

static void copy(expansion *out, s2x_text text, s2x_span from, const s2x_document *document) {
    uint32_t start = (uint32_t)out->text.size;
    s2x_append_text(&out->text, s2x_text_slice(text, from));
    S2X_PUSH(out->text.context, out->origins) =
        (s2x_origin){{start, (uint32_t)out->text.size}, from, document, S2X_ORIGIN_COPIED};
}

static void include(s2x_context *context, expansion *out, const char *path) {
    s2x_text text = {0};
    context->host->read_text(context, s2x_format(context, "%s/%s", context->run->input_path, path),
                             &text);
    copy(out, text, (s2x_span){0, (uint32_t)text.size},
         context->host->add_document(context, path, text));
}

/* A line "!twice TEXT" gives TEXT twice, and a line "!include PATH" gives that file. */
static s2x_status expand(s2x_context *context) {
    s2x_text text = context->file->text;
    expansion out = {.text = {.context = context}};
    for (uint32_t start = 0, end = 0; start < text.size; start = end) {
        const char *line = text.data + start;
        uint32_t size = (uint32_t)strcspn(line, "\n");
        end = start + size + (line[size] == '\n');
        if (!strncmp(line, "!twice ", 7)) {
            copy(&out, text, (s2x_span){start + 7, end}, NULL);
            copy(&out, text, (s2x_span){start + 7, end}, NULL);
        } else if (!strncmp(line, "!include ", 9)) {
            include(context, &out, s2x_format(context, "%.*s", (int)size - 9, line + 9));
        } else {
            copy(&out, text, (s2x_span){start, end}, NULL);
        }
    }
    return context->host->rewrite(context, &(s2x_rewriting){.text = s2x_buffer_text(&out.text),
                                                            .origins = out.origins.items,
                                                            .origin_count = out.origins.count});
}

static const s2x_stage undeclared = {"latecomer.undeclared", .kind = S2X_STAGE_PASS,
                                     .run = redirect};
static const s2x_stage declared = {"latecomer.declared", .kind = S2X_STAGE_PASS, .run = redirect,
                                   .precedes = "objects"};
static const s2x_stage impossible = {"latecomer.impossible", .kind = S2X_STAGE_PASS,
                                     .needs = "edges", .run = redirect, .precedes = "objects"};
static const s2x_stage limit = {"latecomer.limit", .kind = S2X_STAGE_PASS, .run = limit_views};
static const s2x_stage demote = {"latecomer.demote", .kind = S2X_STAGE_PASS, .run = demote_all};
static const s2x_stage by_hand = {"latecomer.rename", .kind = S2X_STAGE_PREPROCESSOR,
                                  .run = rename_by_hand};
static const s2x_stage mapped = {"latecomer.expand", .kind = S2X_STAGE_PREPROCESSOR, .run = expand};

static const s2x_stage *const stages[] = {&undeclared, &declared, &impossible, &limit,
                                          &demote,     &by_hand,  &mapped,     NULL};
S2X_PLUGIN("latecomer", "1.0.0", stages)
