/* The step table: what each step is called, takes and computes. */
#pragma once

#include <glib.h>

typedef enum {
  /* Element-wise steps that back ends run. */
  GV_STEP_ADD,
  GV_STEP_SUB,
  GV_STEP_MUL,
  GV_STEP_DIV,
  GV_STEP_MIN,
  GV_STEP_MAX,
  GV_STEP_POW,
  GV_STEP_NEG,
  GV_STEP_ABS,
  GV_STEP_SQRT,
  GV_STEP_EXP,
  GV_STEP_LOG,
  GV_STEP_TANH,
  GV_STEP_SIGMOID,
  GV_STEP_CAST,
  /* The planner writes these in terms of the above, or as stages. */
  GV_STEP_INC,
  GV_STEP_ADDINC,
  GV_STEP_CLAMP,
  GV_STEP_SGEMV,
  GV_STEP_TENSOR,
  GV_STEP_PLANAR,
  GV_STEP_FLATTEN,
  GV_STEP_KERNEL,
  GV_N_STEPS,
} GvStepId;

typedef enum {
  GV_TAKES_NOTHING,
  GV_TAKES_OPERAND,
  GV_TAKES_BOUNDS,
  GV_TAKES_TYPE,
  GV_TAKES_MATRIX,
  GV_TAKES_KERNEL,
} GvStepSyntax;

typedef enum {
  /* Integers stay integers, given integer operands. */
  GV_STEP_EXACT = 1 << 0,
  /* On audio the user means samples from -1 to 1: always, or if an operand is
   * a float. */
  GV_STEP_UNIT_SCALE = 1 << 1,
  GV_STEP_UNIT_SCALE_OPERAND = 1 << 2,
} GvStepFlags;

typedef struct {
  const gchar *name;
  GvStepSyntax syntax;
  GvStepFlags flags;
  /* OpenCL C expressions of the value a and the operand b: for long, and for
   * float or double. */
  const gchar *integer_code;
  const gchar *float_code;
  /* For float on a device that only estimates / and sqrt, if it uses them. */
  const gchar *corrected_code;
  const gchar *alias;
} GvStepInfo;

extern const GvStepInfo gv_steps[GV_N_STEPS];
