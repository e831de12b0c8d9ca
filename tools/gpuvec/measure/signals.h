/* The kinds of workload that look back in time. Their stream is one buffer
 * again and again, so what lies before the buffer is its own end. */
#pragma once

#include "kinds.h"

#define GV_MEL_RATE 16000
#define GV_MEL_FRAME 400
#define GV_MEL_HOP 160
#define GV_MEL_BINS (GV_MEL_FRAME / 2 + 1)
#define GV_MEL_BANDS 80
#define GV_MEL_FLOOR 1e-10
/* A buffer's first frame starts this many samples before it. */
#define GV_MEL_LEAD ((gsize) (GV_MEL_FRAME - 1) / GV_MEL_HOP * GV_MEL_HOP)

#define GV_BEAMS 4

GV_DECLARE_KIND (logmel);
GV_DECLARE_KIND (beams);

/* Of a log-mel: sample @index, counted from the first frame's start. */
gfloat gv_mel_sample (const GvWorkload *self, gsize index);
gdouble gv_mel_window (gsize index);
