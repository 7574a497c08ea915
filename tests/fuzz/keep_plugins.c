/* libFuzzer keeps pointers to the coverage counters of every library that was ever loaded, so a
 * target that frees its session after each input must not unload the plugins. */
#include <dlfcn.h>

__attribute__((visibility("default"))) int dlclose(void *handle) {
    (void)handle;
    return 0;
}
