#include <sql2sqlx/kit/buffer.h>
#include <sql2sqlx/kit/places.h>

#include <dlfcn.h>

const char *s2x_beside_plugin(s2x_context *context, const char *path) {
    /* The kit is linked into each plugin, so this lies in the plugin that calls. */
    static const char landmark = 0;
    Dl_info plugin = {0};
    const char *slash = dladdr(&landmark, &plugin) ? strrchr(plugin.dli_fname, '/') : NULL;
    if (!slash) {
        return path;
    }
    return s2x_format(context, "%.*s/%s", (int)(slash - plugin.dli_fname), plugin.dli_fname, path);
}
