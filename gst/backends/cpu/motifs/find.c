#include "backends/cpu/motifs/find.h"

#include "backends/cpu/motifs/bilinear.h"
#include "backends/cpu/motifs/colour.h"
#include "backends/cpu/motifs/demosaic.h"
#include "engine/plan/lines.h"

/* Says whether the f32 op @index is a certain result of its kind of motif, and
 * then fills in @motif. */
typedef gboolean (*Finder) (
    const GvTranslator *self, guint index, GvMotif *motif);

static const Finder finders[] = {
    gv_motif_find_bilinear, gv_motif_find_colour, gv_motif_find_demosaic};

/* Whether all results can be made in the turn of any, and as arrays. */
static gboolean
is_one_pass (const GvTranslator *self, const GvMotif *motif)
{
  const guint depends = gv_op_at (self, motif->results[0])->depends;

  for (guint i = 0; i < motif->n_results; i++) {
    const guint result = motif->results[i];

    if (self->nodes[result].motif ||
        gv_op_at (self, result)->depends != depends)
      return FALSE;
    for (guint k = 0; k < motif->n_inputs; k++) {
      if (motif->inputs[k] >= result)
        return FALSE;
    }
  }
  return !gv_line_is_uniform (self->stage, depends);
}

GPtrArray *
gv_motifs_find (GvTranslator *self)
{
  GPtrArray *motifs = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < self->stage->ops->len; i++) {
    for (guint kind = 0; kind < G_N_ELEMENTS (finders); kind++) {
      GvMotif motif;

      if (gv_op_at (self, i)->type != GV_TYPE_F32 ||
          !finders[kind](self, i, &motif) || !is_one_pass (self, &motif))
        continue;
      g_ptr_array_add (motifs, g_memdup2 (&motif, sizeof motif));
      for (guint k = 0; k < motif.n_results; k++)
        self->nodes[motif.results[k]].motif = motifs->pdata[motifs->len - 1];
    }
  }
  return motifs;
}
