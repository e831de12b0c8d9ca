/* A chain bound to its streams: stages, and the slots that they read and write.
 *
 * Steps write it, the fuser merges its stages, and the placer makes a copy for
 * a kind of device, which a back end only translates. It is reference counted,
 * and does not change once it is shared. Each stage runs after the one before
 * has finished. */
#pragma once

#include "engine/array.h"
#include "engine/layout.h"
#include "engine/plan/mapping.h"
#include "engine/plan/pace.h"
#include "engine/plan/stage.h"

/* The first slots are the streams': the inputs; the output, which is all one;
 * and the curves of follow.h. The inputs' second and third planes follow, if
 * any has them. */
#define GV_SLOT_OUTPUT GV_MAX_INPUTS
#define GV_SLOT_CURVES (GV_SLOT_OUTPUT + 1)
#define GV_N_STREAMS (GV_SLOT_CURVES + 1)
#define GV_N_PLANE_SLOTS (GV_N_STREAMS + GV_MAX_INPUTS * (GV_MAX_PLANES - 1))

static inline guint
gv_plane_slot (guint input, guint plane)
{
  return plane ? GV_N_STREAMS + input * (GV_MAX_PLANES - 1) + plane - 1 : input;
}

/* The input, or GV_SLOT_OUTPUT, that a stream's @slot belongs to. */
static inline guint
gv_slot_stream (guint slot)
{
  return slot < GV_N_STREAMS ? slot
                             : (slot - GV_N_STREAMS) / (GV_MAX_PLANES - 1);
}

typedef enum {
  GV_SLOT_STREAM,
  GV_SLOT_SCRATCH, /* tight; one stage writes all of it, and later ones read */
  GV_SLOT_CONSTANT,
  GV_SLOT_TABLE, /* like scratch, but the same for all items and jobs */
  GV_SLOT_TERMS, /* the input of a fold or fed transform; no memory */
  GV_SLOT_STATE, /* see GvState */
} GvSlotKind;

typedef struct {
  GvSlotKind kind;
  GvType type; /* GV_TYPE_NONE for an input that is not used */
  /* The elements of an item, or of a constant or table. Video input has @n_rows
   * of that many. Video output counts its row padding, which no op stores: the
   * back end fills it with zeros. */
  gsize count, n_rows;
  /* Set by the placer for the CPU. Scratch with rows is computed a row at a
   * time, when its reader comes to that, and only this many rows are kept. */
  gsize n_kept_rows;
  /* Set by the placer for a GPU. The stage that writes local scratch is part of
   * the next one's kernel, which has it in a work-group's memory. It gets other
   * memory too only if a later kernel reads it. See teams.h. */
  gboolean is_local;
  guint section; /* whose items it has */
  /* Of a state: the elements that it has more than the job's items, and whether
   * it may start anywhere in its block. */
  gsize lead;
  gboolean slides;

  /* A constant's @values have its type; or if that is i64, any integer type,
   * on which no kernel's text may depend. @params is for gv_array_entry (). */
  GvArray *values;
  guint8 *params;
  gboolean is_number; /* written as one, not as a list or file */
  gconstpointer operand; /* that it is, if any; only to be compared */
  /* Not 0 if it may move from sample to sample; see follow.h. It then counts
   * the chain's operands from 1, the same way whatever their types are. */
  guint tuning;
  GvType meets; /* the stream's type there, which hints at its values' size */

  /* Set by the placer. Scratch shares the memory of slot @home, which has @room
   * bytes for each item. A table is its own home, with that many in all. */
  guint home;
  gsize room;
  GvBounds bounds; /* of integers */
} GvSlot;

/* A value whose last items outlive the job. One stage writes the slot @present,
 * and later ones read them from @past. That is one of three things:
 *
 * - The same slot, whose lead ends with @depth earlier items. Unless it
 *   @starts_as_zeros, they are undefined without GV_PARAM_HAS_PAST.
 * - For a frame or tensor, a slot that has what @present had in the job before.
 *   Without GV_PARAM_HAS_PAST it is the very memory of @present.
 * - With a @window, a slot of the next section, in which each item is the hop
 *   from the start of one frame to that of the next. */
typedef struct {
  const gchar *name; /* static: of what the value is */
  GvLayout layout;
  guint present, past;
  gsize depth;
  gboolean starts_as_zeros;
  GvWindow window; /* of length 0 if there is none */
} GvState;

#define GV_MAX_STATE_BYTES ((gsize) 1 << 30)

typedef struct GvPlan {
  GArray *slots; /* of GvSlot */
  guint n_stream_slots; /* a job has a view for each */
  GPtrArray *stages; /* of GvStage; the last writes the output */
  guint n_table_stages; /* they come first, and run for one item */
  GArray *states; /* of GvState */
  guint last_section; /* the output's; the inputs' is 0 */
  GvPace pace;
  GPtrArray
      *parts; /* the text of each step, and NULL for a second part of it */

  /* Unused inputs have GV_TYPE_NONE. */
  GvLayout inputs[GV_MAX_INPUTS];
  GvLayout output;
  gsize item_size[GV_N_STREAMS]; /* in bytes; 0 if unused */
  gboolean wrap; /* integer to integer wraps instead of saturating */
  gboolean keeps_pixels; /* video leaves with each pixel where it was */
  GvMapping mapping;
  const gchar *doubt; /* static: what is allowed, but hardly meant; or NULL */
  gboolean may_convert; /* see GvPlanSpec */
  gboolean fuses; /* across steps */
  gboolean needs_fp64;
  gboolean has_user_kernel;
  /* The CPU may be given the same memory as input 0 and as the output. */
  gboolean allows_in_place;
  /* Of a fused plan for audio: itself before fusion. A copy has none. */
  struct GvPlan *written;
} GvPlan;

/* With the streams' slots, all unused. */
GvPlan *gv_plan_new (void);
GvPlan *gv_plan_copy (const GvPlan *plan);
GvPlan *gv_plan_ref (GvPlan *plan);
void gv_plan_unref (GvPlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GvPlan, gv_plan_unref)

/* To the last section. Takes the slot's values and params. Pointers to other
 * slots become stale. */
guint gv_plan_add_slot (GvPlan *plan, const GvSlot *slot);

static inline GvSlot *
gv_plan_slot (const GvPlan *plan, guint slot)
{
  return &g_array_index (plan->slots, GvSlot, slot);
}

/* The bytes of an item of scratch, or of a table. */
static inline gsize
gv_slot_room (const GvSlot *slot)
{
  return slot->count * MAX (slot->n_kept_rows, 1) * gv_types[slot->type].size;
}

/* The memory that a slot needs as a home, for a job of @items. */
static inline gsize
gv_slot_bytes (const GvSlot *slot, gsize items)
{
  return slot->kind == GV_SLOT_TABLE ? slot->room : slot->room * items;
}

static inline GvStage *
gv_plan_stage (const GvPlan *plan, guint index)
{
  return plan->stages->pdata[index];
}

static inline GvSlot *
gv_plan_result (const GvPlan *plan, const GvStage *stage)
{
  return gv_plan_slot (plan, gv_stage_written_slot (stage));
}

/* A source that is a constant of one entry. */
static inline GvNumber
gv_plan_source_number (const GvPlan *plan, const GvStage *stage, guint index)
{
  const GvSlot *slot = gv_plan_slot (plan, gv_stage_source (stage, index));

  return gv_array_entry (slot->values, slot->params, 0);
}

static inline const GvState *
gv_plan_state (const GvPlan *plan, guint index)
{
  return &g_array_index (plan->states, GvState, index);
}

/* Whether a job has just one item of @section, since a buffer of the output
 * does. */
static inline gboolean
gv_plan_is_framed (const GvPlan *plan, guint section)
{
  return section == plan->last_section && gv_layout_is_framed (&plan->output);
}

/* What is stored of a plane of video output: YUV has whole blocks of 2 x 2. */
GvPlane gv_plan_output_plane (const GvPlan *plan, guint index);
/* The planes of video that @stage writes with a gap after each row, which the
 * back end fills with zeros. Returns how many. */
guint gv_plan_padded_planes (
    const GvPlan *plan, const GvStage *stage, GvPlane planes[GV_MAX_PLANES]);

/* Whether @stage runs only when a later one asks for its rows. */
static inline gboolean
gv_plan_makes_rows (const GvPlan *plan, const GvStage *stage)
{
  return gv_plan_result (plan, stage)->n_kept_rows > 0;
}

/* Whether scratch has memory outside a work-group. */
static inline gboolean
gv_plan_has_home (const GvPlan *plan, guint slot)
{
  return gv_plan_slot (plan, gv_plan_slot (plan, slot)->home)->room > 0;
}

/* Whether it runs as a part of a later stage, in that way or in its kernel. */
static inline gboolean
gv_plan_runs_within (const GvPlan *plan, const GvStage *stage)
{
  return gv_plan_makes_rows (plan, stage) ||
      gv_plan_result (plan, stage)->is_local;
}

/* Whether a load or store goes through all of its slot, in the grid's order.
 * One that slides does not count, since only loops expect that. */
gboolean gv_plan_is_flat (
    const GvPlan *plan, const GvStage *stage, const GvOp *op);

guint gv_plan_count_readers (const GvPlan *plan, guint slot);
gboolean gv_plan_reads_params (const GvPlan *plan, const GvStage *stage);

/* Whether @op is the same at every point, and known before the job: a fixed
 * entry of a constant, or a fixed coordinate. @number may be NULL. */
gboolean gv_plan_number (const GvPlan *plan, const GvOp *op, GvNumber *number);
