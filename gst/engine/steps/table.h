/* All steps. Each family's file has the rows of its own. */
#pragma once

#include "engine/steps/step.h"

/* Of GvStepInfo: those that may stand in a chain, or in a formula. */
GPtrArray *gv_steps_list (gboolean for_formulas);
/* By its exact name; there must be one. */
const GvStepInfo *gv_steps_find (const gchar *name);

/* "sgemv[:@FILE][:alpha=N]..." */
gchar *gv_step_info_usage (const GvStepInfo *info);
/* The usage of every step, with those that have the same arguments together. */
gchar *gv_steps_summary (void);
