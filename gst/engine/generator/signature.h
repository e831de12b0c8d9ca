/* Checks a user kernel's parameters.
 *
 * Level Zero tells nothing about them, and a cached binary little. So the text
 * ends by declaring the kernel again, as the step will call it, and a compiler
 * refuses any difference. SPIR-V has them itself. */
#pragma once

#include "engine/plan/plan.h"

void gv_signature_write (
    const GvPlan *plan, const GvStage *stage, GString *text);
/* For SPIR-V. */
gboolean gv_signature_check (
    const GvPlan *plan, const GvStage *stage, GError **error);
/* Rewords *@error, which is from building the stage's OpenCL C. */
void gv_signature_explain (
    const GvPlan *plan, const GvStage *stage, GError **error);
