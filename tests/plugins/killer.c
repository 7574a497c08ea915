/* For LD_PRELOAD: kills the process just before its rename or removal number KILL_AT_STEP. */
#include <dlfcn.h>
#include <signal.h>
#include <sql2sqlx/base.h>
#include <stdlib.h>

S2X_EXPORT int renameat(int from_folder, const char *from, int to_folder, const char *to);
/* NOLINTNEXTLINE(readability-redundant-declaration): this one exports it */
S2X_EXPORT int unlinkat(int, const char *, int);

static void take_step(void) {
    static long steps;
    const char *fatal = getenv("KILL_AT_STEP");
    if (fatal && ++steps == strtol(fatal, NULL, 10)) {
        (void)raise(SIGKILL);
    }
}

int renameat(int from_folder, const char *from, int to_folder, const char *to) {
    int (*real)(int, const char *, int, const char *) = NULL;
    *(void **)&real = dlsym(RTLD_NEXT, "renameat");
    take_step();
    return real(from_folder, from, to_folder, to);
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved */
int unlinkat(int folder, const char *path, int flags) {
    int (*real)(int, const char *, int) = NULL;
    *(void **)&real = dlsym(RTLD_NEXT, "unlinkat");
    take_step();
    return real(folder, path, flags);
}
