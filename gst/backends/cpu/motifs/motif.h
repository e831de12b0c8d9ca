/* A motif is a large group of ops that video steps often write, and for which
 * one loop gives the same bits far sooner than a pass for each. It is known by
 * its form alone. Ops inside it that have other readers are translated too. */
#pragma once

#include "backends/cpu/motifs/match.h"
#include "backends/cpu/translator.h"

#define GV_MAX_MOTIF_INPUTS (4 + 4 * GV_MAX_VARIABLES)

struct GvMotif {
  GvMatch match;
  guint results[3], n_results;
  guint inputs[GV_MAX_MOTIF_INPUTS], n_inputs; /* the values that it takes */
  /* Adds its passes, which write the tiles @results. */
  void (*make) (
      GvTranslator *self, const GvMotif *motif, const GvPlace *results);
};

void gv_motif_need_inputs (GvTranslator *self, const GvMotif *motif);
/* Gives all of its results their values. */
void gv_motif_make (GvTranslator *self, const GvMotif *motif);

/* The rest is for the kinds of motif. */

void gv_motif_add_inputs (GvMotif *motif, const gchar *letters);
/* u8 or u16 if the first @count inputs all have that type, else f32. */
GvType gv_motif_sample_type (const GvMotif *motif, guint count);
/* If each result is cast to the unsigned @type, takes in those casts. */
void gv_motif_round (const GvTranslator *self, GvMotif *motif, GvType type);
/* Of @loops, with the results and the first @count inputs, which are samples,
 * as its addresses so far. */
GvPass gv_motif_start_pass (GvTranslator *self, const GvMotif *motif,
    const GvLoop loops[GV_N_TYPES][GV_N_TYPES], const GvPlace *results,
    guint count);
/* Input @input as @type, with an element for each point. */
GvPlace gv_motif_array (
    GvTranslator *self, const GvMotif *motif, guint input, GvType type);
