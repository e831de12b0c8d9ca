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

/* What a colour step has left for after the geometry steps that follow it, so
 * that those work on Y, U and V, and this on their smaller result. */
typedef struct {
  gboolean needs_matrix, needs_clip;
  GvEncoding encoding;
  guint bits;
} GvPendingColour;

/* An input other than 0, after the steps so far that act on all inputs. */
typedef struct {
  guint slot, n_steps;
  GvLayout layout; /* of rank 0 until a step reads it */
} GvFeed;

typedef struct {
  GvPlan *plan;
  GError *error;

  /* Where the value is, and its layout before and after the step. The type of
   * a layout is the one that the chain would output there. */
  guint input; /* that it came from */
  guint value;
  guint prev; /* the value one item earlier, if the step reads that */
  GvLayout before, after;
  guint alpha; /* (H, W), if the value is video with four bytes to a pixel */
  GvPendingColour colour;

  const gchar *step_text;
  gboolean is_last_step, cast_follows, demosaic_follows;
  guint part; /* 0 until the step opens a stage */
  GvStage *stage;

  GPtrArray *shared_steps; /* those so far that act on all inputs */
  GvFeed *feeds; /* by input */
  GHashTable *constants; /* for the steps, to bind an operand only once */
  GHashTable *fading; /* integer operands that count as floats; or NULL */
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
  return gv_layout_float_type (&builder->before);
}

static inline gboolean
gv_build_has_alpha (const GvBuilder *builder)
{
  return builder->after.media == GV_MEDIA_VIDEO &&
      builder->after.pixel_length == 4;
}

static inline GvType
gv_build_slot_type (const GvBuilder *builder, guint slot)
{
  return gv_plan_slot (builder->plan, slot)->type;
}

guint gv_build_scratch (GvBuilder *builder, GvType type, gsize count);
/* Takes @values, which may be NULL after a failure, and @params. */
guint gv_build_constant (GvBuilder *builder, GvArray *values, guint8 *params);
/* The same for one that keeps its own type, whatever its values. */
guint gv_build_typed_constant (GvBuilder *builder, GvArray *values);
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
/* Opens such a one over the elements of @slot, and loads the point's. */
GvValue gv_build_open_each (GvBuilder *builder, guint slot);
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
/* An f32 number. */
GvValue gv_build_real (GvBuilder *builder, gdouble real);
/* An integer that follows from shapes, and so may be part of a kernel's text.
 */
GvValue gv_build_whole (GvBuilder *builder, gint64 whole);
GvValue gv_build_coord (GvBuilder *builder, GvIndex index);
GvValue gv_build_cast (GvBuilder *builder, GvValue value, GvType type);
/* The arguments are all f32, all f64, or all integers. */
GvValue gv_build_math (GvBuilder *builder, GvMath math, const GvValue *args);
GvValue gv_build_pair (GvBuilder *builder, GvMath math, GvValue a, GvValue b);
GvValue gv_build_with_real (
    GvBuilder *builder, GvMath math, GvValue a, gdouble b);
void gv_build_store (
    GvBuilder *builder, guint slot, GvIndex element, GvValue value);

/* The integer @value, kept from 0 to before @count. */
GvValue gv_build_clamp_index (GvBuilder *builder, GvValue value, gsize count);
/* 1 if the point's coordinate on @axis plus @offset is odd, else 0. */
GvValue gv_build_parity (GvBuilder *builder, guint axis, gint64 offset);
/* @value, which is from 0 to before @count, as an index. */
GvIndex gv_build_variable (GvValue value, gsize count);

/* Writes one term of a sum, as f32. */
typedef GvValue (*GvTapWriter) (
    GvBuilder *builder, GvIndex tap, gconstpointer data);
/* The sum of @n_taps terms in their order: one after the other if they are at
 * most @most_unrolled, else in the stage's loop. The bits are the same. */
GvValue gv_build_sum (GvBuilder *builder, gsize n_taps, gsize most_unrolled,
    GvTapWriter write, gconstpointer data);

/* Stores @count @values side by side, in the first one's type, in a new
 * scratch slot, which it returns. Closes the stage. */
guint gv_build_finish (GvBuilder *builder, const GvValue *values, guint count);
/* The same for the elements of @slot at @index. */
guint gv_build_copy (GvBuilder *builder, guint slot, GvIndex index);

/* @slot if it has @type; else a new one, by an implied stage. */
guint gv_build_convert (GvBuilder *builder, guint slot, GvType type);
