/* A placed plan on a device that runs kernels: compiles its stages, and turns
 * its jobs into launches. */
#pragma once

#include "engine/runtime/block.h"

typedef struct GvLauncher GvLauncher;

/* All three outlive the result. */
GvLauncher *gv_launcher_new (
    GvDevice *device, const GvPlan *plan, GvCounters *counters, GError **error);
void gv_launcher_free (GvLauncher *self);

/* As gv_program_adapt(). */
gboolean gv_launcher_adapt (
    GvLauncher *self, const GvSurfaces *surfaces, GError **error);

/* Starts the stages from @first_stage on. Returns 0 on failure. */
GvTicket gv_launcher_submit (
    GvLauncher *self, const GvJob *job, guint first_stage, GError **error);
