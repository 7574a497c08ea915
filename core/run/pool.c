/* Runs numbered tasks on threads that take them in batches. After a failure the tasks below it
 * still run, so the failure that is reported is the same on any number of threads. */
#include "run/run.h"

#include <pthread.h>
#include <signal.h>

enum { BATCHES_PER_THREAD = 64, LARGEST_BATCH = 256, STACK_SIZE = 8 << 20 };

typedef struct job {
    s2x_task task;
    void *data;
    uint32_t count;
    uint32_t batch;
    _Atomic uint64_t next;
    _Atomic uint32_t limit; /* the lowest task that failed, or `count` */
} job;

typedef struct shift {
    job *work;
    worker *helper;
    pthread_t thread;
    s2x_status status; /* of `helper->task`, if that failed */
} shift;

uint32_t pool_default_jobs(void) {
    return s2x_processor_count();
}

s2x_status pool_report_progress(s2x_context *context, uint32_t done, uint32_t total) {
    const s2x_result *result = result_of(context);
    const s2x_session *session = result->session;
    if (session->progress &&
        session->progress(result->phase, done, total, session->progress_data)) {
        return fail(context, "interrupted");
    }
    return S2X_OK;
}

static void lower_limit(job *work, uint32_t index) {
    uint32_t limit = atomic_load(&work->limit);
    while (index < limit && !atomic_compare_exchange_weak(&work->limit, &limit, index)) {
    }
}

static s2x_status take_batches(s2x_context *context, void *data) {
    job *work = data;
    worker *self = worker_of(context);
    const step *owner = self->result->main.step;
    void *state = self->result->main.self.context.state;
    for (uint64_t first; (first = atomic_fetch_add(&work->next, work->batch)) < work->limit;) {
        self->task = (uint32_t)first;
        if (self == self->result->helpers[0] &&
            pool_report_progress(context, self->task, work->count)) {
            return S2X_FAILED;
        }
        for (; self->task < first + work->batch && self->task < work->limit; self->task++) {
            arena_reset(&self->self.scratch);
            self->step = owner;
            *context =
                (s2x_context){.host = &host_table, .run = &self->result->run, .state = state};
            s2x_status status = work->task(context, self->task, work->data);
            if (self->self.error || (status != S2X_OK && status != S2X_DECLINED)) {
                return status;
            }
        }
    }
    return S2X_OK;
}

static void *work_shift(void *data) {
    shift *own = data;
    own->status = actor_protect(&own->helper->self.context, take_batches, own->work);
    if (own->status != S2X_OK) {
        lower_limit(own->work, own->helper->task);
    }
    arena_release(&own->helper->self.scratch);
    return NULL;
}

/* Starts the shifts after the first, and returns how many are at work with it. With fewer threads
 * than were asked for, the work only takes longer. Signals stay with the caller's threads. */
static uint32_t start_threads(shift *shifts, uint32_t wanted) {
    pthread_attr_t attributes;
    if (wanted < 2 || pthread_attr_init(&attributes)) {
        return 1;
    }
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    sigset_t blocked;
    sigset_t before;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGINT);
    sigaddset(&blocked, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    uint32_t count = 1;
    while (count < wanted &&
           !pthread_create(&shifts[count].thread, &attributes, work_shift, &shifts[count])) {
        count++;
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return count;
}

static worker *helper_at(s2x_context *context, uint32_t index) {
    s2x_result *result = result_of(context);
    if (index == result->helper_count) {
        worker *helper = S2X_NEW(context, worker, 1);
        helper->result = result;
        helper->self.context.host = &host_table;
        result->helpers[result->helper_count++] = helper;
    }
    return result->helpers[index];
}

s2x_status pool_run(s2x_context *context, uint32_t count, s2x_task task, void *data) {
    s2x_result *result = result_of(context);
    if (worker_of(context) != &result->main) {
        return step_fail(context, "it called run_tasks off the main thread");
    }
    if (!count || actor_of(context)->error) {
        return count ? S2X_FAILED : S2X_OK;
    }
    uint32_t threads = count < result->jobs ? count : result->jobs;
    uint32_t batch = count / (threads * BATCHES_PER_THREAD) + 1;
    job work = {task, data, count, batch < LARGEST_BATCH ? batch : LARGEST_BATCH, 0, count};
    shift *shifts = S2X_SCRATCH(context, shift, threads);
    for (uint32_t index = 0; index < threads; index++) {
        shifts[index] = (shift){.work = &work, .helper = helper_at(context, index)};
    }
    result->round++;
    threads = start_threads(shifts, threads);
    work_shift(&shifts[0]);
    for (uint32_t index = 1; index < threads; index++) {
        pthread_join(shifts[index].thread, NULL);
    }
    result->round++;
    for (uint32_t index = 0; index < threads; index++) {
        if (shifts[index].status != S2X_OK && shifts[index].helper->task == work.limit) {
            actor_of(context)->error = shifts[index].helper->self.error;
            return shifts[index].status;
        }
    }
    return S2X_OK;
}
