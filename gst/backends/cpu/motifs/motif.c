#include "backends/cpu/motifs/motif.h"

#include "backends/cpu/idioms.h"

void
gv_motif_need_inputs (GvTranslator *self, const GvMotif *motif)
{
  for (guint i = 0; i < motif->n_inputs; i++)
    self->nodes[motif->inputs[i]].is_needed = TRUE;
}

void
gv_motif_make (GvTranslator *self, const GvMotif *motif)
{
  GvPlace results[G_N_ELEMENTS (motif->results)] = {0};

  for (guint i = 0; i < motif->n_results; i++) {
    const GvOp *op = gv_op_at (self, motif->results[i]);
    GvNode *node = &self->nodes[motif->results[i]];

    results[i] = gv_sweep_tile (self->lowering->sweep);
    node->value = (GvTileValue){op->type, op->bounds, results[i]};
    node->is_made = TRUE;
  }
  motif->make (self, motif, results);
}

void
gv_motif_add_inputs (GvMotif *motif, const gchar *letters)
{
  for (; *letters; letters++)
    motif->inputs[motif->n_inputs++] = gv_matched (&motif->match, *letters);
}

GvType
gv_motif_sample_type (const GvMotif *motif, guint count)
{
  const GvType type = gv_stage_op (motif->match.stage, motif->inputs[0])->type;

  for (guint i = 1; i < count; i++) {
    if (gv_stage_op (motif->match.stage, motif->inputs[i])->type != type)
      return GV_TYPE_F32;
  }
  return type == GV_TYPE_U8 || type == GV_TYPE_U16 ? type : GV_TYPE_F32;
}

/* A clip to the type's own range changes nothing, even of a NaN. */
static gint
find_rounding (const GvTranslator *self, guint value, GvType type)
{
  for (guint i = value + 1; i < self->stage->ops->len; i++) {
    const GvOp *op = gv_op_at (self, i);
    GvMatch match = {self->stage};

    if (op->code != GV_OP_CAST || op->type != type)
      continue;
    if (op->args[0] == value ||
        (gv_match (&match, op->args[0], "min(max(x,l),h)") &&
            gv_matched (&match, 'x') == value &&
            gv_idiom_is_literal (self->plan, gv_matched_op (&match, 'l'), 0) &&
            gv_idiom_is_literal (self->plan, gv_matched_op (&match, 'h'),
                (gdouble) gv_type_bounds (type).max)))
      return (gint) i;
  }
  return -1;
}

void
gv_motif_round (const GvTranslator *self, GvMotif *motif, GvType type)
{
  GvMotif rounded = *motif;

  for (guint i = 0; i < motif->n_results; i++) {
    const gint cast = find_rounding (self, motif->results[i], type);

    if (cast < 0)
      return;
    rounded.results[i] = (guint) cast;
  }
  *motif = rounded;
}

GvPlace
gv_motif_array (
    GvTranslator *self, const GvMotif *motif, guint input, GvType type)
{
  return gv_tile_spread (
      self->lowering, gv_value_as (self, motif->inputs[input], type))
      .place;
}

GvPass
gv_motif_start_pass (GvTranslator *self, const GvMotif *motif,
    const GvLoop loops[GV_N_TYPES][GV_N_TYPES], const GvPlace *results,
    guint count)
{
  const GvType from = gv_motif_sample_type (motif, count);
  GvPass pass = {loops[from][gv_op_at (self, motif->results[0])->type]};

  for (guint i = 0; i < motif->n_results; i++)
    pass.places[pass.n_places++] = results[i];
  for (guint i = 0; i < count; i++)
    pass.places[pass.n_places++] = gv_motif_array (self, motif, i, from);
  return pass;
}
