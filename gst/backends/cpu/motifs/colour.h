/* The matrix from YUV to RGB, as steps/yuv.c writes it. */
#pragma once

#include "backends/cpu/motifs/motif.h"

gboolean gv_motif_find_colour (
    const GvTranslator *self, guint index, GvMotif *motif);
