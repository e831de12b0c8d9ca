/* A plan made ready on a device. One thread uses a program at a time. */
#pragma once

#include "engine/runtime/history.h"

typedef struct GvProgram GvProgram;

/* Places a fused plan, compiles what is not cached, and puts the operands on
 * the device. */
GvProgram *gv_program_new (
    GvDevice *device, GvPlan *fused, GvCounters *counters, GError **error);
/* May be called while its jobs are unfinished. */
void gv_program_free (GvProgram *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GvProgram, gv_program_free)

/* The one that it was given. */
const GvPlan *gv_program_plan (const GvProgram *program);
gsize gv_program_max_items (const GvProgram *program);

/* Whether the output may be a surface. */
gboolean gv_program_writes_surfaces (const GvProgram *program);
/* Compiles for the jobs to come, which have these @surfaces. At first there are
 * none. After a failure, no job may start until a call has succeeded. */
gboolean gv_program_adapt (
    GvProgram *program, const GvSurfaces *surfaces, GError **error);

/* Its states start anew with the next job. */
void gv_program_restart (GvProgram *program);
/* Before its first job: they go on from those of @old, on the same device, if
 * the two have the same ones. */
void gv_program_take_over (GvProgram *program, GvProgram *old);
/* Borrowed; NULL if the plan has no states. */
GvHistory *gv_program_history (const GvProgram *program);
/* The items that the next job gives, if it takes @items. With 0 it needs no
 * output. */
gsize gv_program_count_output (GvProgram *program, gsize items);

/* Starts a job. *@ticket is what to wait for; 0 if it has already run. It waits
 * while the device has much of this program's work still to do. */
gboolean gv_program_submit (
    GvProgram *program, const GvJob *job, GvTicket *ticket, GError **error);
