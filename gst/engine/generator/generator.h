/* Turns a plan into OpenCL C, and its jobs into launches, for every back end
 * that runs kernels.
 *
 * The text depends on the plan's structure, types and shapes and on the
 * device's limits, never on a value: numbers are arguments, tables are memory.
 */
#pragma once

#include "engine/runtime/program.h"

typedef struct GvKernelProgram GvKernelProgram;

/* These are the halves of the gv_program functions that run kernels. @plan and
 * @counters outlive the result. */
GvKernelProgram *gv_kernel_program_new (
    GvDevice *device, const GvPlan *plan, GvCounters *counters, GError **error);
void gv_kernel_program_free (GvKernelProgram *program);
/* Returns 0 on failure. */
GvTicket gv_kernel_program_submit (
    GvKernelProgram *program, const GvJob *job, GError **error);

/* All the source that @plan would compile on such a device. */
gchar *gv_generate_source (const GvPlan *plan, const GvDeviceInfo *info);
