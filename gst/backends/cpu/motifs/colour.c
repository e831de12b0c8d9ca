#include "backends/cpu/motifs/colour.h"

#include <math.h>

#define LUMA "mul(sub(float(y),k),l)"
#define U_TIMES(weight) "mul(sub(float(u),m)," weight ")"
#define V_TIMES(weight) "mul(sub(float(v),n)," weight ")"
#define RED "add(" LUMA "," V_TIMES ("a") ")"
#define GREEN "add(add(" LUMA "," U_TIMES ("b") ")," V_TIMES ("c") ")"
#define BLUE "add(" LUMA "," U_TIMES ("d") ")"

#define N_COMPONENTS 3

static gboolean
read_matrix (const GvPlan *plan, const GvMatch *match, GvYuvMatrix *matrix)
{
  static const gchar letters[] = "kmnlabcd";
  gfloat x[sizeof letters - 1];

  for (guint i = 0; i < G_N_ELEMENTS (x); i++) {
    GvNumber number;

    if (!gv_plan_number (plan, gv_matched_op (match, letters[i]), &number) ||
        number.kind == GV_NUMBER_PARAM ||
        !(fabs (number.real) <= GV_MAX_YUV_NUMBER))
      return FALSE;
    x[i] = (gfloat) number.real;
    if (i < N_COMPONENTS && (x[i] != truncf (x[i]) || signbit (x[i])))
      return FALSE;
  }
  *matrix = (GvYuvMatrix){{(gint32) x[0], (gint32) x[1], (gint32) x[2]}, x[3],
      x[4], x[5], x[6], x[7]};
  return TRUE;
}

static void
make (GvTranslator *self, const GvMotif *motif, const GvPlace *results)
{
  GvLowering *lowering = self->lowering;
  GvYuvMatrix *matrix = gv_arena_alloc (lowering->arena, sizeof *matrix);
  GvPass pass = gv_motif_start_pass (
      self, motif, lowering->loops->picture->from_yuv, results, N_COMPONENTS);

  read_matrix (self->plan, &motif->match, matrix);
  pass.places[pass.n_places++] = gv_sweep_fixed (lowering->sweep, matrix);
  gv_sweep_add (lowering->sweep, &pass);
}

/* The first half of green has blue's form, but its own weight. */
static gint
find_blue (GvMatch *match, guint green)
{
  for (guint i = 0; i < match->stage->ops->len; i++) {
    if (i != gv_stage_op (match->stage, green)->args[0] &&
        gv_match (match, i, BLUE))
      return (gint) i;
  }
  return -1;
}

gboolean
gv_motif_find_colour (const GvTranslator *self, guint index, GvMotif *motif)
{
  GvMatch match = {self->stage};
  GvYuvMatrix matrix;

  if (!gv_match (&match, index, GREEN))
    return FALSE;

  const gint red = gv_match_any (&match, RED);
  const gint blue = find_blue (&match, index);
  if (red < 0 || blue < 0 || red == blue ||
      !read_matrix (self->plan, &match, &matrix))
    return FALSE;
  *motif = (GvMotif){match, {red, index, blue}, N_COMPONENTS, .make = make};
  gv_motif_add_inputs (motif, "yuv");
  gv_motif_round (self, motif, GV_TYPE_U8);
  return TRUE;
}
