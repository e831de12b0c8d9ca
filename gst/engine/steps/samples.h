/* The implied stages for audio whose samples do not lie as their type does. */
#pragma once

#include "engine/plan/build.h"

/* What a stream of vectors, audio or tensors is read or written as. */
GvSlot gv_samples_slot (const GvLayout *layout);

/* The builder's input, which has @samples, in its layout's type. Returns the
 * slot. */
guint gv_samples_unpack (GvBuilder *builder, GvSamples samples);

/* Opens a stage that rounds the value once, and stores it as the output. */
void gv_samples_pack (GvBuilder *builder);
