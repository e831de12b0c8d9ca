/* A stage: ops that run at every point of a grid. Each op is assigned once, and
 * takes only earlier ones. */
#pragma once

#include "engine/plan/fold.h"
#include "engine/plan/fourier.h"
#include "engine/plan/index.h"
#include "engine/plan/math.h"
#include "engine/spirv/spirv.h"

/* Fusing and unrolling stop short of this, which compilers still manage. */
#define GV_MAX_STAGE_OPS 8192

typedef enum {
  GV_OP_LOAD, /* of a constant at a fixed address: a number */
  GV_OP_COORD, /* the value of @element */
  GV_OP_RESULT, /* what the stage's product computed for this point */
  /* A stage may have one loop at each point. The tap counts up to @n_taps, and
   * a sum adds what args[0] is for each, in that order, as f32. Nothing else
   * takes a value out of the loop, and no sum goes back in. */
  GV_OP_TAP,
  GV_OP_SUM,
  GV_OP_CAST,
  /* Its arguments are all f32, all f64, or integers, which it takes as i64. */
  GV_OP_MATH,
  GV_OP_STORE, /* args[0], which has the slot's type */
} GvOpCode;

/* What a value depends on. The lower bits stand for the grid's axes. */
typedef enum {
  GV_ON_TAP = 1 << GV_MAX_AXES,
  GV_ON_SUM = GV_ON_TAP << 1,
  GV_ON_DATA = GV_ON_TAP << 2, /* what a stream has brought */
  /* That, a pN, or arithmetic other than on indices: it waits for the job. */
  GV_ON_JOB = GV_ON_TAP << 3,
} GvDependence;

typedef struct {
  GvOpCode code;
  GvType type;
  /* Those of a load or coordinate are its variables. A store has none of those.
   */
  guint args[2 * GV_MAX_VARIABLES];
  GvMath math;

  /* @row is 0 unless the slot has rows: it is video input, or keeps a few. */
  guint slot;
  GvIndex row, element;
  guint n_taps;

  /* The rest is set by the placer. */
  GvBounds bounds; /* of an integer */
  guint depends; /* GvDependence */
  /* A bundle is the loads, or the stores, that go through @n_lanes interleaved
   * elements from point to point. @leader is its first op. All lanes are inside
   * the slot, and a bundle of stores has them all. 0 lanes: it is in none. */
  guint leader, lane, n_lanes;
} GvOp;

typedef enum {
  GV_STAGE_LOOP,
  /* A loop whose stores, in the order of its points, are the terms of @fold. */
  GV_STAGE_FOLD,
  /* These read whole tight slots, and have code of their own. */
  GV_STAGE_PRODUCT, /* of the vectors and the f32 matrix, in that order */
  GV_STAGE_KERNEL, /* takes its sources and then its result, and has no ops */
  /* s + a * (x - s) from item to item, into a state. Its sources are x, and the
   * numbers a and GV_PARAM_HAS_PAST. It has no ops. */
  GV_STAGE_SCAN,
  /* For each element, the sum of its last @rows values in a state, the oldest
   * first, times a column of the taps. The elements take the @columns in turn.
   * Its sources are those two, as f32. It has no ops. */
  GV_STAGE_FIR,
  /* @fourier, of its grid's points. Its sources are those, as f32, and the
   * twiddles. It has no ops, except as feeds.h says. */
  GV_STAGE_FOURIER,
} GvStageKind;

/* Reference counted. */
typedef struct {
  gchar *path; /* for messages only */
  gchar *text; /* OpenCL C, unless there is @spirv */
  GvSpirv *spirv;
  gchar *name; /* a C identifier */
  gsize length; /* the macros; @width and @height are 0 unless it is a frame */
  gsize width, height;
  /* One launch for each item. With zeros, one for the job, with a work-item for
   * each element of the result. */
  gsize grid[3];
  guint dims; /* the sides after these are 1 */
  gsize local[3]; /* zeros for any; not yet checked against the grid */
  gboolean requires_local; /* it is the module's, not the step's */
} GvUserKernel;

typedef struct {
  GvStageKind kind;
  GvGrid grid;
  guint section; /* whose items it runs on */
  GArray *ops; /* of GvOp */

  GArray *sources; /* of slots; empty in a loop */
  /* A product has one store. Its points, RESULT and store are all in order. */
  gsize rows, columns;
  /* Where a product or filter starts in its first source, and from one of a
   * product's vectors to the next. They may overlap. */
  gsize start, stride;
  GvUserKernel *kernel;
  GvFold fold;
  GvFourier fourier;
  guint result; /* the slot that it writes, unless its ops do that */

  /* After `stack`, the items of a batch that a point stores, each with lanes of
   * its own; else 0. */
  guint n_stacked;

  /* Set by the placer for the CPU, where variables are coordinates: the axes
   * from this one on make a line. See lines.h. */
  guint line_axis;

  /* The plan's parts that it covers, from 1; 0 if it is only implied. */
  guint first_part, last_part;

  GHashTable *known; /* private */
} GvStage;

GvStage *gv_stage_new (GvStageKind kind, const GvGrid *grid);
/* Like @model, but without ops. */
GvStage *gv_stage_new_like (const GvStage *model, const GvGrid *grid);
GvStage *gv_stage_copy (const GvStage *stage);
void gv_stage_free (GvStage *stage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GvStage, gv_stage_free)

static inline GvOp *
gv_stage_op (const GvStage *stage, guint index)
{
  return &g_array_index (stage->ops, GvOp, index);
}

static inline guint
gv_stage_source (const GvStage *stage, guint index)
{
  return g_array_index (stage->sources, guint, index);
}

guint gv_op_n_args (const GvOp *op);
/* Makes the @args of a load or coordinate agree with its indices. */
void gv_op_list_variables (GvOp *op);
gboolean gv_op_equal (const GvOp *a, const GvOp *b);
/* What a MATH op computes in: i64, f32 or f64. */
GvType gv_op_domain (const GvStage *stage, const GvOp *op);
/* Roughly how much code and time it is, counting an addition as 1. */
guint gv_op_cost (const GvOp *op);
/* Of a point, with all its taps. */
guint gv_stage_cost (const GvStage *stage);

static inline gboolean
gv_op_reads (const GvOp *op)
{
  return op->code == GV_OP_LOAD;
}

static inline gboolean
gv_op_loads (const GvOp *op, guint slot)
{
  return gv_op_reads (op) && op->slot == slot;
}

static inline gboolean
gv_op_has_variables (const GvOp *op)
{
  return op->row.n_variables + op->element.n_variables > 0;
}

/* Whether it reads the entry of a table that one key chooses. */
gboolean gv_op_looks_up (const GvOp *op);

/* Whether any variable depends on no data. It needs the ops' @depends. */
gboolean gv_stage_has_coordinates (const GvStage *stage);
/* Of its loop; 0 if it has none. */
guint gv_stage_n_taps (const GvStage *stage);
guint gv_stage_n_stores (const GvStage *stage);
gboolean gv_stage_has_source (const GvStage *stage, guint slot);
gboolean gv_stage_reads (const GvStage *stage, guint slot);
/* Whether it reads @slot at an address with variables. */
gboolean gv_stage_gathers (const GvStage *stage, guint slot);

/* The ops of a finished stage end in a store, and all stores go to one slot. */
static inline const GvOp *
gv_stage_last_store (const GvStage *stage)
{
  return gv_stage_op (stage, stage->ops->len - 1);
}

static inline guint
gv_stage_written_slot (const GvStage *stage)
{
  return stage->result ? stage->result : gv_stage_last_store (stage)->slot;
}

/* Whether its ops are all that reads memory, so that they can take in others.
 */
static inline gboolean
gv_stage_is_open (const GvStage *stage)
{
  return stage->kind == GV_STAGE_LOOP || stage->kind == GV_STAGE_FOLD;
}

/* Whether each point stores the elements that follow those of the one before.
 */
gboolean gv_stage_stores_in_order (const GvStage *stage);

/* Returns the op's index, or that of an equal one. */
guint gv_stage_add (GvStage *stage, const GvOp *given);
/* Adds op @index of @from, whose point is @coords of @stage's, or if that is
 * NULL the same. @copies has the index in @stage of each op of @from so far,
 * and gets this one's. */
void gv_stage_add_copy (GvStage *stage, const GvStage *from, guint index,
    const GvIndex *coords, guint *copies);

/* These replace *@stage by one that does the same. */

/* Puts the ops before the loop first, then those inside it from the tap to the
 * sums, and then the rest. Their @depends are set. */
void gv_stage_sort (GvStage **stage);
/* Drops unused ops and axes of 1, and merges the axes that every index runs
 * through without a gap. The points keep their order. */
void gv_stage_simplify (GvStage **stage);
/* Makes two axes of one, the second with the side @inner. */
void gv_stage_split (GvStage **stage, guint axis, gsize inner);
/* Makes the innermost axes have @points together, and returns the first of
 * them; or 0 if that cannot be done. */
guint gv_stage_split_off (GvStage **stage, gsize points);
/* Repeats the ops for each coordinate of @axis, whose side becomes 1. */
void gv_stage_unroll (GvStage **stage, guint axis);
gboolean gv_stage_can_unroll (const GvStage *stage, guint axis);
