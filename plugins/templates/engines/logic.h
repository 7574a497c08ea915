/* Has a file's logic rendered by Jinja2 or by Go's text/template. */
#ifndef TEMPLATES_LOGIC_H
#define TEMPLATES_LOGIC_H

#include "engines/documents.h"
#include "engines/helper.h"
#include "placeholders/filling.h"

/* It lasts for the run, and threads share it. */
typedef struct template_engines {
    engine_helper jinja;
    engine_helper go;
    template_library library;
    const char *first_run; /* the function's name, or NULL */
    bool defines_names;    /* a name with no value under `vars` may still have one */
    bool trims_blocks;
    bool is_survey; /* --suggest only asks what the templates need */
} template_engines;

s2x_status engines_start(s2x_context *context, template_engines *engines);
void engines_stop(template_engines *engines);

/* Whether a file needs an engine, and which. `guess` is its filling. */
bool needs_engine(const template_engines *engines, const filling *guess, s2x_syntax *language);

/* S2X_OK: the file has the rendered text, and `marks` its variables. S2X_DECLINED: the file has the
 * guess, and a warning says why. */
s2x_status render_logic(s2x_context *context, template_engines *engines,
                        const template_options *options, const filling *guess, mark_list *marks);

#endif
