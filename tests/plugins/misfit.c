/* A plugin whose description is wrong in the way that the variable MISFIT says. */
#include <sql2sqlx/kit.h>

#include <stdlib.h>

static s2x_status do_nothing(s2x_context *context) {
    (void)context;
    return S2X_OK;
}

static bool is(const char *fault) {
    const char *wanted = getenv("MISFIT");
    return wanted && !strcmp(wanted, fault);
}

const s2x_plugin *s2x_plugin_describe(void) {
    static s2x_option options[2];
    static s2x_code codes[2];
    static s2x_stage stage;
    static const s2x_stage *const stages[] = {&stage, NULL};
    static s2x_plugin plugin;
    options[0].name = is("option") ? "speed" : "misfit-speed";
    codes[0].name = is("code") ? "SLOW" : "MISFIT_SLOW";
    stage = (s2x_stage){.name = is("stage") ? "link.pass" : "misfit.pass",
                        .kind = is("kind") ? 99 : S2X_STAGE_PASS,
                        .options = options,
                        .codes = codes,
                        .run = is("callback") ? NULL : do_nothing};
    plugin = (s2x_plugin){sizeof plugin,
                          S2X_ABI_MAJOR + is("major"),
                          S2X_ABI_MINOR + is("minor"),
                          sizeof stage,
                          sizeof options[0],
                          sizeof codes[0],
                          is("twin") ? "link" : "misfit",
                          "1.0",
                          stages};
    return is("nothing") ? NULL : &plugin;
}
