/* Writes a plan's stages, one after the other, with no thought for speed.
 *
 * The value is always a tight slot in C order, so a new shape alone needs no
 * stage. The first failure stays in @error, and writing may go on regardless:
 * the plan is then thrown away. */
#pragma once

#include "engine/plan/plan.h"

/* As an element of the vector: the one that the point is at. */
#define GV_EACH ((gssize) -1)

/* An op of the open stage. */
typedef struct {
  guint op;
  GvType type;
} GvValue;

typedef struct {
  GvPlan *plan;
  GError *error;

  /* Where the value is, and its layout before and after the step. The type of
   * a layout is the one that the chain would output there. */
  guint value;
  GvLayout before, after;
  guint alpha; /* (H, W), if the value is video with four bytes to a pixel */

  const gchar *step_text;
  gboolean is_last_step, cast_follows;
  guint part; /* 0 until the step opens a stage */
  GvStage *stage;

  guint tight_inputs[GV_MAX_INPUTS]; /* for video: 0 until it is unpacked */
  GHashTable *constants; /* for the steps, to bind an operand only once */
} GvBuilder;

/* Sets @error unless it is set. */
void gv_build_fail (GvBuilder *builder, const gchar *format, ...)
    G_GNUC_PRINTF (2, 3);
/* For functions that take a GError. */
static inline GError **
gv_build_error (GvBuilder *builder)
{
  return builder->error ? NULL : &builder->error;
}

/* What floats are computed in at this step. */
static inline GvType
gv_build_float_type (const GvBuilder *builder)
{
  return builder->before.type == GV_TYPE_F64 ? GV_TYPE_F64 : GV_TYPE_F32;
}

static inline GvType
gv_build_slot_type (const GvBuilder *builder, guint slot)
{
  return gv_plan_slot (builder->plan, slot)->type;
}

guint gv_build_scratch (GvBuilder *builder, GvType type, gsize count);
/* Takes @values, which may be NULL after a failure, and @params. */
guint gv_build_constant (GvBuilder *builder, GvArray *values, guint8 *params);
/* A constant of @count @numbers, in @domain. */
guint gv_build_list (
    GvBuilder *builder, const GvNumber *numbers, gsize count, GvType domain);

/* A point for each element of @layout, or with @by_vector for each vector. Its
 * axis a is the grid's a + 1. */
GvGrid gv_grid_over (const GvLayout *layout, gboolean by_vector);
/* Opens a stage of the step. */
void gv_build_open (GvBuilder *builder, GvStageKind kind, GvGrid grid);
/* Opens one that only unpacks, packs or converts, and so always fuses. */
void gv_build_open_implied (GvBuilder *builder, GvGrid grid);
void gv_build_close (GvBuilder *builder);
/* The step's next stages count as another step, where fusion is off. */
void gv_build_next_part (GvBuilder *builder);

/* The point's place in a tight @slot with the grid's axes, each of its @sides
 * being the grid's or 1. The last side may be any, if @element is one of it. */
GvIndex gv_build_index (
    const GvBuilder *builder, guint slot, const gsize *sides, gssize element);

GvValue gv_build_op (GvBuilder *builder, const GvOp *op);
GvValue gv_build_load (GvBuilder *builder, guint slot, GvIndex element);
GvValue gv_build_number (GvBuilder *builder, GvNumber number, GvType domain);
GvValue gv_build_coord (GvBuilder *builder, GvIndex index);
GvValue gv_build_cast (GvBuilder *builder, GvValue value, GvType type);
/* The arguments are all f32, all f64, or all integers. */
GvValue gv_build_math (GvBuilder *builder, GvMath math, const GvValue *args);
void gv_build_store (
    GvBuilder *builder, guint slot, GvIndex element, GvValue value);

/* Stores @count @values side by side, in the first one's type, in a new
 * scratch slot, which it returns. Closes the stage. */
guint gv_build_finish (GvBuilder *builder, const GvValue *values, guint count);

/* @slot if it has @type; else a new one, by an implied stage. */
guint gv_build_convert (GvBuilder *builder, guint slot, GvType type);
