/* An H.264 stream of noise, written without an encoder.
 *
 * A key frame holds random samples as they are. Each frame after it is the one
 * before, moved GV_CLIP_MOTION pixels to the left. So every frame is new all
 * over, and the decoder reads its earlier frames again, as with a camera. */
#pragma once

#include <gst/gst.h>

#define GV_CLIP_FRAMES 48
#define GV_CLIP_KEY_INTERVAL 16
#define GV_CLIP_MOTION 2
#define GV_CLIP_RATE 30
#define GV_MACROBLOCK 16

typedef struct {
  GstCaps *caps;
  GstBuffer *frames[GV_CLIP_FRAMES]; /* they may be played in a loop */
} GvClip;

/* The sides are even. The samples are drawn from @random with
 * gv_clip_sample(): for each macroblock its rows of Y, of U and of V. */
GvClip *gv_clip_new (guint width, guint height, GRand *random);
void gv_clip_free (GvClip *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GvClip, gv_clip_free)

/* Never 0, so nothing in the stream looks like a start code. */
static inline guint8
gv_clip_sample (GRand *random)
{
  return (guint8) (64 + g_rand_int (random) % 128);
}
