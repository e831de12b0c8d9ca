/* Groups of ops that the CPU can do with less work. Most go by the values of
 * numbers, which the plan cannot, since a kernel's text may not depend on them.
 */
#pragma once

#include "engine/plan/plan.h"

/* An integer of 16 bits over 2^@bits. */
typedef struct {
  guint integer;
  gint bits; /* 0 for no such thing */
} GvFixedPoint;

gboolean gv_idiom_is_literal (
    const GvPlan *plan, const GvOp *op, gdouble literal);
/* The argument that @op leaves as it is, or -1. */
gint gv_idiom_passed_on (
    const GvPlan *plan, const GvStage *stage, const GvOp *op);
/* Whether a product's ops store its results as they are. */
gboolean gv_idiom_is_idle (const GvPlan *plan, const GvStage *stage);
/* What @op casts to an integer, which then needs no floats. */
GvFixedPoint gv_idiom_fixed_point (
    const GvPlan *plan, const GvStage *stage, const GvOp *op);
/* Of the last choice that holds for a whole line, such as padding; or NULL. */
const GvOp *gv_idiom_line_condition (const GvStage *stage);
