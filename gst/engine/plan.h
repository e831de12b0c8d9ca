/* A chain bound to its streams: what a back end runs.
 *
 * Everything here is validated and every conversion is spelt out, so a back
 * end decides nothing about types or shapes. A plan is reference counted and
 * never changes. Stages run in order, each after the one before has finished.
 */
#pragma once

#include "engine/array.h"
#include "engine/layout.h"
#include "engine/steps.h"

/* Slots below GV_MAX_INPUTS are the inputs. Scratch slots carry tight values
 * between stages; no stage reads the slot that it writes. */
#define GV_SLOT_OUTPUT GV_MAX_INPUTS
#define GV_SLOT_SCRATCH (GV_SLOT_OUTPUT + 1)
#define GV_MAX_SLOTS (GV_SLOT_SCRATCH + GV_MAX_INPUTS + 1)

/* A matrix with no side longer than this fits in registers. */
#define GV_SMALL_MATRIX 8

typedef struct {
  guint slot;
  GvLayout layout;
} GvPort;

typedef enum {
  GV_SOURCE_NONE,
  GV_SOURCE_NUMBER,
  GV_SOURCE_TABLE,
  GV_SOURCE_STREAM,
} GvSourceKind;

/* An operand, as it meets element e of an item. */
typedef struct {
  GvSourceKind kind;

  /* NUMBER: @integer in the i64 domain, else gv_number_real() rounded. */
  GvNumber number;

  /* TABLE: entry (e / repeat) % table->count; repeat * count divides the item.
   * The type is the domain's, or for i64 any integer type. If @params is not
   * NULL, it has a byte per entry, and a byte of N + 1 replaces it by pN. */
  GvArray *table;
  gsize repeat;
  guint8 *params;

  /* STREAM: element e of the same item of an input, converted straight to the
   * domain. It is an integer stream if the domain is i64. If it is video, it
   * has the same height and width as any other video in the stage. */
  GvPort stream;
} GvSource;

typedef struct {
  GvStepId step; /* up to GV_STEP_CAST */
  GvType domain; /* of the value that enters: i64, f32 or f64 */
  GvSource operand;
  /* CAST converts to this type, and the value goes on in its domain. It is the
   * only op that changes the domain. */
  GvType target;
} GvOp;

/* alpha * A * x + beta * y in f32. A beta of 0 in a job does not read y. */
typedef struct {
  GvArray *matrix; /* f32, row by row */
  gsize rows, columns;
  GvNumber alpha, beta;
  GvSource y; /* meets the elements of the result; may be NONE */
} GvProduct;

/* A user's kernel. Its streams are all tight. */
typedef struct {
  gchar *path; /* for messages only */
  gchar *text;
  gchar *name; /* a C identifier */
  /* Of GvSource. A NUMBER is a float; a TABLE or STREAM is a pointer to its own
   * type. */
  GArray *operands;
  gsize length; /* the macros; @width and @height are 0 unless it is a frame */
  gsize width, height;
  guint dims; /* 1: a work-item per output element; 2: (width, height) */
  gsize local[2]; /* 0 if the user gave none; not yet checked against a grid */
} GvUserKernel;

/* A stage with a @kernel only runs that, from @input to @output. Any other:
 *
 *   1. loads @input into its type's domain;
 *   2. runs @before;
 *   3. if it has a @product, converts to f32, multiplies each run of @columns
 *      elements, and runs @after on the result's elements;
 *   4. stores to @output, converting as a cast to its type does.
 *
 * The ports' shapes may differ, since only the order of elements counts. A
 * stage whose matrix is not small has tight ports and operands, no @before and
 * no @planes. With a small one, if the stage touches any video, its vectors are
 * that video's pixels. */
typedef struct {
  GvPort input, output;
  GArray *before, *after; /* of GvOp; never NULL */
  GvProduct *product;
  GvUserKernel *kernel;

  /* If @planes is not 0, the result is (any, plane_size, planes) and is stored
   * as (any, planes, plane_size). The output is then tight. */
  gsize planes, plane_size;

  /* Video output has the default stride, and its row padding is written as
   * zeros. With 4 elements to a pixel, the alpha or filler byte is copied from
   * slot 0, which then has the same layout. */

  gchar *label; /* the steps that it covers, for messages */
} GvStage;

typedef struct {
  GPtrArray *stages; /* of GvStage; at least one */
  /* Unused inputs have GV_TYPE_NONE. */
  GvLayout inputs[GV_MAX_INPUTS];
  GvLayout output;
  gsize item_size[GV_MAX_SLOTS]; /* the most bytes per item; 0 if unused */
  gboolean wrap; /* integer to integer wraps instead of saturating */
  gboolean needs_fp64;
  gboolean has_user_kernel;
  /* One stage, without product or planes, between tight streams of one element
   * size: the CPU may be given the same memory as slot 0 and as the output. */
  gboolean allows_in_place;
} GvPlan;

GvPlan *gv_plan_new (void);
GvPlan *gv_plan_ref (GvPlan *plan);
void gv_plan_unref (GvPlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GvPlan, gv_plan_unref)

/* An empty stage at the end of a plan that is being built. */
GvStage *gv_plan_add_stage (GvPlan *plan);
void gv_source_clear (GvSource *source);

static inline gboolean
gv_product_is_small (const GvProduct *product)
{
  return MAX (product->rows, product->columns) <= GV_SMALL_MATRIX;
}

/* A line for each stage and barrier. */
gchar *gv_plan_to_string (const GvPlan *plan);
