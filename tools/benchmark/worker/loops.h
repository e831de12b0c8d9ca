/* Workloads as the plain C that one would write for each. These are built for
 * AVX2 and FMA, so ask the processor before any call. */
#pragma once

#include "measure/workload.h"

#define GV_LOOP_LANES 8

typedef struct {
  const GvWorkload *workload;
  gpointer values; /* the input, and the result of a loop that works in place */
  gpointer output; /* the result of any other */
  guint8 table[256];
  void (*function) (void); /* of libmvec, on GV_LOOP_LANES floats */
} GvLoopData;

/* In place. */
void gv_loop_addinc (const GvLoopData *data);
void gv_loop_add_u8 (const GvLoopData *data);
void gv_loop_flatfield (const GvLoopData *data);
void gv_loop_table (const GvLoopData *data);
/* These take @function for expf or tanhf, and @values in whole vectors. */
void gv_loop_sigmoid (const GvLoopData *data);
void gv_loop_tanh (const GvLoopData *data);
/* Each row is whole vectors too. */
void gv_loop_softmax (const GvLoopData *data);

void gv_loop_planar (const GvLoopData *data);
void gv_loop_argmax (const GvLoopData *data);
/* The end of a letterbox: @values are the RGB pixels of its picture. */
void gv_loop_padded_planes (const GvLoopData *data);
/* Six channels to two. */
void gv_loop_downmix (const GvLoopData *data);

/* The parts of a log-mel that no library has. The last takes @function for
 * log10f, and works in place. */
void gv_loop_frames (gfloat *restrict frames, const gfloat *samples,
    const gfloat *window, gsize count);
void gv_loop_powers (gfloat *restrict powers, const gfloat *pairs, gsize count);
void gv_loop_floored_log (const GvLoopData *data);
