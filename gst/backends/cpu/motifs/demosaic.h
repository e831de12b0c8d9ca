/* The three colours of a Bayer pixel, as steps/demosaic.c writes them. */
#pragma once

#include "backends/cpu/motifs/motif.h"

gboolean gv_motif_find_demosaic (
    const GvTranslator *self, guint index, GvMotif *motif);
