/* The source of a Ramp. It writes into the memory that downstream proposes. */
#pragma once

#include <gst/base/base.h>

#define RAMP_RATE 48000

G_DECLARE_FINAL_TYPE (RampSource, ramp_source, RAMP, SOURCE, GstPushSrc)

void ramp_source_set_seed (RampSource *source, guint32 seed);
void ramp_source_keep_short (RampSource *source);
void ramp_source_switch_format (RampSource *source, gboolean integer);

static inline gint
ramp_value (guint64 frame)
{
  return 1 + (gint) (frame % 101);
}

static inline guint64
ramp_frame_at (GstClockTime time)
{
  return gst_util_uint64_scale_round (time, RAMP_RATE, GST_SECOND);
}
