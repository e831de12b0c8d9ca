/* Two taps down the rows and then two along them, as steps/resize.c writes
 * them, straight from a plane of integers. */
#pragma once

#include "backends/cpu/motifs/motif.h"

gboolean gv_motif_find_bilinear (
    const GvTranslator *self, guint index, GvMotif *motif);
