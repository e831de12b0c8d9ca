/* What a picture can show of a layout. A flat one looks the same however it is
 * tiled, and a gray one whichever way round its colours are. */
#pragma once

#include "engine/layout.h"

/* A set of bits: this one, and others for the planes and the components. */
typedef guint GstGpuvecTraits;

#define GST_GPUVEC_NOT_UNIFORM 1u

/* All that a frame of @layout can have. */
GstGpuvecTraits gst_gpuvec_traits_possible (const GvLayout *layout);
/* Those of @sought that @frame has, which lies at the default strides. */
GstGpuvecTraits gst_gpuvec_traits_find (
    const GvLayout *layout, const guint8 *frame, GstGpuvecTraits sought);
