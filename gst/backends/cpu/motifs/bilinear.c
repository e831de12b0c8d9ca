#include "backends/cpu/motifs/bilinear.h"

#include "backends/cpu/locate.h"
#include "engine/plan/lines.h"

#include <string.h>

#define DOWN(upper, lower) "add(mul(cast(" upper "),p),mul(cast(" lower "),q))"
#define FORM "add(mul(" DOWN ("a", "c") ",s),mul(" DOWN ("b", "d") ",t))"
#define WEIGHTS "pqst"

typedef struct {
  const GvOp *loads[2][2]; /* by row, then along it */
  gint64 shift;
} Taps;

typedef struct {
  const GvPictureLoops *loops;
  const GvSpot *spot;
  GvColumns columns;
  const GvLineStart *starts[2];
  guint shift;
} Blender;

/* Its addresses are the result, the blender, and the four weights. */
static void
blend (void *const *at, gsize n)
{
  const Blender *self = at[1];
  const gint64 least = self->columns.least;
  GvBilinear stretch = {&self->columns.picks, self->spot->column,
      {self->starts[0]->address + least, self->starts[1]->address + least},
      self->starts[0]->ahead, self->shift, .across = {at[4], at[5]}};

  memcpy (&stretch.down[0], at[2], sizeof (gfloat));
  memcpy (&stretch.down[1], at[3], sizeof (gfloat));
  self->loops->bilinear (&stretch, at[0], n);
}

/* What @sample is made of. Some formats keep their bits at the top. */
static const GvOp *
find_load (const GvTranslator *self, guint sample, gint64 *shift)
{
  GvMatch match = {self->stage};

  *shift = 0;
  if (!gv_match (&match, sample, "cast(shift(x,n))"))
    return gv_op_at (self, sample);

  const GvOp *load = gv_matched_op (&match, 'x');
  const GvBounds bits = gv_matched_op (&match, 'n')->bounds;
  *shift = bits.min & 15;
  return bits.min == bits.max && load->type == gv_op_at (self, sample)->type
      ? load
      : gv_op_at (self, sample);
}

static gboolean
is_picked (const GvLowering *lowering, const GvOp *op)
{
  return op->code == GV_OP_LOAD && !(op->depends & GV_ON_TAP) &&
      (op->type == GV_TYPE_U8 || op->type == GV_TYPE_U16) &&
      gv_access_stored_type (lowering, op) == op->type &&
      gv_locate_suits (lowering, op);
}

static gboolean
have_same_part (
    const GvStage *stage, const GvOp *a, const GvOp *b, GvLinePart part)
{
  const GvIndex first = gv_line_take_part (stage, &a->element, part);
  const GvIndex second = gv_line_take_part (stage, &b->element, part);

  return a->slot == b->slot && gv_index_equal (&first, &second);
}

/* Whether the samples are the same two places in each of two rows. */
static gboolean
find_taps (const GvTranslator *self, const GvMatch *match, Taps *taps)
{
  for (guint i = 0; i < 4; i++) {
    gint64 shift;
    const GvOp *load = find_load (self, gv_matched (match, "abcd"[i]), &shift);

    if (!is_picked (self->lowering, load) || (i > 0 && shift != taps->shift))
      return FALSE;
    taps->loads[i / 2][i % 2] = load;
    taps->shift = shift;
  }
  for (guint i = 0; i < 2; i++) {
    const GvOp *left = taps->loads[i][0], *right = taps->loads[i][1];

    if (!gv_index_equal (&left->row, &right->row) ||
        !have_same_part (self->stage, left, right, GV_LINE_START) ||
        !have_same_part (
            self->stage, taps->loads[0][i], taps->loads[1][i], GV_LINE_COLUMN))
      return FALSE;
  }
  return TRUE;
}

static const GvLineStart *
locate_row (GvTranslator *self, const GvOp *load)
{
  GvTileValue variables[G_N_ELEMENTS (load->args)];

  gv_value_take_variables (self, load, variables);
  return gv_locate_start (self->lowering, load, variables);
}

static void
make (GvTranslator *self, const GvMotif *motif, const GvPlace *results)
{
  GvLowering *lowering = self->lowering;
  Blender *blender = gv_arena_alloc (lowering->arena, sizeof *blender);
  GvPass pass = {
      blend, 2, {results[0], gv_sweep_fixed (lowering->sweep, blender)}};
  Taps taps;

  if (!find_taps (self, &motif->match, &taps))
    g_assert_not_reached ();
  *blender =
      (Blender){lowering->loops->picture, gv_sweep_spot (lowering->sweep),
          gv_columns_find_pairs (lowering, self->columns, taps.loads[0]),
          .shift = (guint) taps.shift};
  for (guint i = 0; i < 2; i++) {
    blender->starts[i] = locate_row (self, taps.loads[i][0]);
    pass.places[pass.n_places++] =
        gv_value_as (self, motif->inputs[i], GV_TYPE_F32).place;
  }
  for (guint i = 2; i < 4; i++)
    pass.places[pass.n_places++] = gv_motif_array (self, motif, i, GV_TYPE_F32);
  gv_sweep_add (lowering->sweep, &pass);
}

gboolean
gv_motif_find_bilinear (const GvTranslator *self, guint index, GvMotif *motif)
{
  GvMatch match = {self->stage};
  Taps taps;

  if (!self->lowering->loops->picture->bilinear ||
      !gv_match (&match, index, FORM) || !find_taps (self, &match, &taps) ||
      !gv_line_is_uniform (self->stage,
          gv_matched_op (&match, 'p')->depends |
              gv_matched_op (&match, 'q')->depends))
    return FALSE;
  *motif = (GvMotif){match, {index}, 1, .make = make};
  gv_motif_add_inputs (motif, WEIGHTS);
  for (guint row = 0; row < 2; row++) {
    const GvOp *load = taps.loads[row][0];

    for (guint k = 0; k < gv_op_n_args (load); k++) {
      if (gv_locate_needs (self->lowering, load, k))
        motif->inputs[motif->n_inputs++] = load->args[k];
    }
  }
  return TRUE;
}
