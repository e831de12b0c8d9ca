/* A job to measure: a chain, a buffer of fresh random data for each input, and
 * the means to check a result. Nothing changes it once it is made. */
#pragma once

#include "engine/array.h"

#define GV_WORKLOAD_STREAMS 2
#define GV_WORKLOAD_OPERANDS 2
#define GV_WORKLOAD_SIZES 3
#define GV_WORKLOAD_FRAME_RATE 30
#define GV_WORKLOAD_AUDIO_RATE 48000

/* What contenders that do not read @op need to know of it. */
#define GV_WORKLOAD_ADDEND 100
#define GV_WORKLOAD_GAIN 0.75
#define GV_WORKLOAD_GAMMA 2.2
static const gfloat gv_workload_means[] = {0.485f, 0.456f, 0.406f};
static const gfloat gv_workload_deviations[] = {0.229f, 0.224f, 0.225f};

/* Of the kinds in pictures.h. */
typedef struct {
  gsize width, height; /* of the input */
  gsize side; /* of a square output, or 0 */
  gsize top, rows; /* what a letterbox's picture covers */
  guint8 padding;
} GvPicture;

typedef struct GvWorkload GvWorkload;

struct GvWorkload {
  const gchar *kind;
  gchar *op;
  gchar *caps; /* of each input */
  gsize items; /* in a buffer */
  guint rate; /* items a second; 0 if they have no time */
  /* Each buffer is stamped 0, and GstController takes p0 from 0 to 1 in it. */
  gboolean fades;
  /* A stream's inputs are live, and pause for its duration before a buffer. */
  gboolean live;
  guint n_inputs, n_operands;
  GvArray *inputs[GV_WORKLOAD_STREAMS];
  GvArray *operands[GV_WORKLOAD_OPERANDS];
  const GvArray *matrix; /* the operand of sgemv or fir, or NULL */
  GvPicture picture;
  gchar *folder; /* holds operand0.npy and so on, and goes with the workload */

  GvType output_type;
  gsize output_count;
  gdouble *totals; /* what @expect needs of whole vectors or frames, or NULL */
  /* The right value of an output element, and how far a result may be off. */
  gdouble (*expect) (const GvWorkload *self, gsize index, gdouble *tolerance);
};

/* Kinds, and the @sizes that they take:
 *
 *   addinc, mix (addinc of two streams), clip, tanh    bytes
 *   sigmoid, pow, square (as pow:2)                    bytes
 *   sgemv, channels (sgemv on audio)                   rows, columns, vectors
 *   gain-f32, gain-s16, sum (of two streams)           stereo frames
 *   sum-live (the same, as from a sound card)          stereo frames
 *   fade-f32, fade-s16 (a controlled gain)             stereo frames
 *   flatfield, colour, planar, add-u8, gain-u8, gamma  width, height
 *   lut, nv12, demosaic, blur, blur-gray               width, height
 *   letterbox, letterbox-f16, antialias                width, height, side
 *   autorange                                          width, height
 *   softmax, normalize, transpose                      rows, columns
 *   argmax                                             planes, rows, columns
 *   logmel                                             frames that it gives
 *   beams (four, by fir)                               channels, taps, frames
 */
GvWorkload *gv_workload_new (
    const gchar *kind, const gsize sizes[GV_WORKLOAD_SIZES], GError **error);
void gv_workload_free (GvWorkload *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GvWorkload, gv_workload_free)

/* The caps that workloads give f32 or i16 audio. */
gchar *gv_workload_audio_caps (GvType type, guint rate, gsize channels);

/* Adds input0.npy and so on to the folder. */
gboolean gv_workload_save_inputs (const GvWorkload *self, GError **error);

/* Bytes of one input, of the output, and of all that one run must read or
 * write. */
gsize gv_workload_input_size (const GvWorkload *self);
gsize gv_workload_output_size (const GvWorkload *self);
gsize gv_workload_traffic (const GvWorkload *self);

/* Returns how many values it compared, or 0 if one is wrong. Of a very large
 * matrix product it compares an even sample. @slack is added to the tolerance,
 * for peers that round in their own way. */
gsize gv_workload_check (const GvWorkload *self, gconstpointer output,
    gsize size, gdouble slack, GError **error);
