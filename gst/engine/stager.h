/* Packs the planner's operations into stages: decides what fuses, and where the
 * value lies in between. It knows nothing of the rules for types and shapes. */
#pragma once

#include "engine/plan.h"

typedef struct {
  GvPlan *plan;
  gboolean fuse;

  /* The value so far, which the planner keeps up to date. Its type is the one
   * that the chain would output here. */
  GvLayout value;
  GvType domain;
  const gchar *label; /* of the step being added */

  GvStage *open; /* may take more work */
  gboolean reshaped; /* the value's axes are no longer those of @open's input */
  gboolean sealed; /* @open takes no more steps */
  const gchar *last_label;
  GvPort stored; /* where the value lies if no stage is open */
} GvStager;

GvStager gv_stager_start (GvPlan *plan, gboolean fuse);

/* The next calls belong to a new step. */
void gv_stager_begin_step (GvStager *stager, const gchar *label);

/* Each takes over what it is given. They are called before @value changes. */
void gv_stager_add_op (GvStager *stager, GvStepId step, GvSource operand);
void gv_stager_add_cast (GvStager *stager, GvType type);
void gv_stager_add_product (GvStager *stager, GvProduct *product);
void gv_stager_add_planar (GvStager *stager, gsize plane_size, gsize planes);
void gv_stager_add_kernel (
    GvStager *stager, GvUserKernel *kernel, const GvLayout *result);

/* Stores the value as the plan's output, and sums up the plan. */
void gv_stager_finish (GvStager *stager, const GvLayout *output);
