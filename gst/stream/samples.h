/* What the host does with audio that does not lie as steps see it. */
#pragma once

#include "stream/job.h"

/* A copy of @planes with the channels of @audio interleaved, in memory that the
 * device reads. Without an audio meta, the planes fill the buffer. */
GstBuffer *gst_gpuvec_samples_interleave (const GstGpuvecSupply *supply,
    const GvLayout *audio, GstBuffer *planes, GError **error);

/* Each byte of silence in @layout. */
static inline guint8
gst_gpuvec_silent_byte (const GvLayout *layout)
{
  return layout->samples == GV_SAMPLES_U8 ? GV_U8_SILENCE : 0;
}

/* Turns one @item as it lies in a stream into the numbers of @layout's type,
 * for which it has room. */
void gst_gpuvec_samples_unpack_item (const GvLayout *layout, guint8 *item);
