#include "backends/cpu/motifs/demosaic.h"

#include "backends/cpu/idioms.h"
#include "engine/plan/lines.h"

/* The pixels are a to i, row by row. */
#define PIXELS "abcdefghi"
#define N_PIXELS 9
#define SUM(a, b) "add(float(" a "),float(" b "))"
#define CENTRE "mul(float(e),float(s))"
#define ACROSS SUM ("d", "f")
#define UPRIGHT SUM ("b", "h")
#define CORNERS "add(" SUM ("a", "c") "," SUM ("g", "i") ")"
#define TWICE(sum) "mul(" sum ",float(t))"
#define IF_GREEN(yes, no) "select(float(ne(x,y))," yes "," no ")"
#define IF_BLUE_ROW(yes, no) "select(float(y)," yes "," no ")"
#define OWN IF_GREEN (TWICE (ACROSS), CENTRE)
#define OTHER IF_GREEN (TWICE (UPRIGHT), CORNERS)
#define QUARTER(sum) "mul(float(" sum "),q)"
#define RED QUARTER (IF_BLUE_ROW (OTHER, OWN))
#define GREEN QUARTER (IF_GREEN (CENTRE, "add(" ACROSS "," UPRIGHT ")"))
#define BLUE QUARTER (IF_BLUE_ROW (OWN, OTHER))

static void
make (GvTranslator *self, const GvMotif *motif, const GvPlace *results)
{
  GvPass pass = gv_motif_start_pass (
      self, motif, self->lowering->loops->picture->demosaic, results, N_PIXELS);

  pass.places[pass.n_places++] =
      gv_motif_array (self, motif, N_PIXELS, GV_TYPE_I16);
  pass.places[pass.n_places++] =
      gv_value_as (self, motif->inputs[N_PIXELS + 1], GV_TYPE_I16).place;
  gv_sweep_add (self->lowering->sweep, &pass);
}

static gboolean
is_short (const GvOp *op)
{
  return gv_type_is_integer (op->type) &&
      gv_bounds_fit (op->bounds, GV_TYPE_I16);
}

static gboolean
has_usual_operands (const GvTranslator *self, const GvMatch *match)
{
  const GvOp *row = gv_matched_op (match, 'y');

  return gv_idiom_is_literal (self->plan, gv_matched_op (match, 's'), 4) &&
      gv_idiom_is_literal (self->plan, gv_matched_op (match, 't'), 2) &&
      gv_idiom_is_literal (self->plan, gv_matched_op (match, 'q'), 0.25) &&
      is_short (gv_matched_op (match, 'x')) && is_short (row) &&
      self->stage->line_axis && gv_line_is_uniform (self->stage, row->depends);
}

gboolean
gv_motif_find_demosaic (const GvTranslator *self, guint index, GvMotif *motif)
{
  GvMatch match = {self->stage};

  if (!gv_match (&match, index, RED) || !has_usual_operands (self, &match))
    return FALSE;

  const gint green = gv_match_any (&match, GREEN);
  const gint blue = gv_match_any (&match, BLUE);
  if (green < 0 || blue < 0)
    return FALSE;
  *motif = (GvMotif){match, {index, green, blue}, 3, .make = make};
  gv_motif_add_inputs (motif, PIXELS "xy");

  /* Sums of other samples have the loop's bits only if they are f32. */
  const GvType type = gv_motif_sample_type (motif, N_PIXELS);
  if (type == GV_TYPE_F32)
    return gv_match (&match, index, "mul(select(z,j,k),q)");
  gv_motif_round (self, motif, type);
  return TRUE;
}
