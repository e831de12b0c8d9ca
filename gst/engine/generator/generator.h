/* Turns a placed plan into OpenCL C, for every back end that runs kernels. It
 * touches no device. */
#pragma once

#include "engine/generator/routine.h"

/* Those of a job's @surfaces on which the text of @stage depends. */
GvSurfaces gv_generate_surfaces (
    const GvPlan *plan, const GvStage *stage, const GvSurfaces *surfaces);
/* @surfaces are such. Only a loop can write one. */
GvRoutine *gv_generate_routine (const GvPlan *plan, const GvStage *stage,
    const GvDeviceInfo *info, const GvSurfaces *surfaces, GError **error);

/* All the source that @plan would compile on such a device. */
gchar *gv_generate_source (
    const GvPlan *plan, const GvDeviceInfo *info, GError **error);
