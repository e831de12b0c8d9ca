/* Looks through a stage for every kind of motif. */
#pragma once

#include "backends/cpu/motifs/motif.h"

/* Tells the nodes of their motifs, which the returned array owns. */
GPtrArray *gv_motifs_find (GvTranslator *self);
