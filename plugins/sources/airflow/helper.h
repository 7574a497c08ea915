/* Runs the Python program that loads the DAGs. See protocol.md. */
#ifndef SOURCES_AIRFLOW_HELPER_H
#define SOURCES_AIRFLOW_HELPER_H

#include <sql2sqlx/kit.h>

typedef struct airflow_helper {
    s2x_context *context;
    s2x_process *process; /* the stage's, so that its `finish` can stop it */
    s2x_buffer received;
    size_t read_size; /* of `received`: how much was handed out */
    uint32_t done;
    uint32_t total;
} airflow_helper;

/* Starts it on `context->input`, in the first Python that has Airflow. */
s2x_status helper_start(airflow_helper *helper);

/* The next message that is not about progress. With NULL, the run has failed. */
const s2x_value *helper_next(airflow_helper *helper);

#endif
