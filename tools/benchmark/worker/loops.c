/* Nothing is contracted here, so all but the downmix, the letterbox and
 * libmvec's functions give the product's bits. */
#include "loops.h"

#include "measure/signals.h"

#include <immintrin.h>
#include <math.h>

/* Of argmax: their best scores and planes stay in the nearest cache. */
#define BLOCK_PIXELS 1024

typedef gfloat Floats __attribute__ ((vector_size (32)));
typedef Floats (*VectorFunction) (Floats x);

void
gv_loop_addinc (const GvLoopData *data)
{
  const gint32 addend = GV_WORKLOAD_ADDEND + 1;
  const gsize count = data->workload->output_count;
  gint32 *values = data->values;

  for (gsize i = 0; i < count; i++)
    values[i] = MIN (values[i], G_MAXINT32 - addend) + addend;
}

void
gv_loop_add_u8 (const GvLoopData *data)
{
  const gsize count = data->workload->output_count;
  guint8 *values = data->values;

  for (gsize i = 0; i < count; i++) {
    guint8 limited = MIN (values[i], G_MAXUINT8 - GV_WORKLOAD_ADDEND);

    values[i] = limited + GV_WORKLOAD_ADDEND;
  }
}

void
gv_loop_flatfield (const GvLoopData *data)
{
  const gsize count = data->workload->output_count;
  const guint16 *dark = data->workload->operands[0]->data;
  const gfloat *flat = data->workload->operands[1]->data;
  guint16 *restrict values = data->values;

  for (gsize i = 0; i < count; i++) {
    gint32 value = (gint32) rintf ((gfloat) (values[i] - dark[i]) * flat[i]);

    value = MAX (value, 0);
    values[i] = (guint16) MIN (value, G_MAXUINT16);
  }
}

void
gv_loop_table (const GvLoopData *data)
{
  const gsize count = data->workload->output_count;
  guint8 *values = data->values;

  for (gsize i = 0; i < count; i++)
    values[i] = data->table[values[i]];
}

void
gv_loop_sigmoid (const GvLoopData *data)
{
  const VectorFunction exponential = (VectorFunction) data->function;
  const gsize count = (data->workload->output_count + 7) / 8;
  Floats *values = data->values;

  for (gsize i = 0; i < count; i++)
    values[i] = 1 / (1 + exponential (-values[i]));
}

void
gv_loop_tanh (const GvLoopData *data)
{
  const VectorFunction tangent = (VectorFunction) data->function;
  const gsize count = (data->workload->output_count + 7) / 8;
  Floats *values = data->values;

  for (gsize i = 0; i < count; i++)
    values[i] = tangent (values[i] * 2);
}

/* A compiler may not reorder a maximum or a sum of floats, so each lane has its
 * own. */
static void
softmax_row (Floats *row, gsize count, VectorFunction exponential)
{
  Floats tops = row[0], sums = {0};
  gfloat top = -INFINITY, sum = 0;

  for (gsize i = 1; i < count; i++)
    tops = _mm256_max_ps (tops, row[i]);
  for (guint lane = 0; lane < GV_LOOP_LANES; lane++)
    top = MAX (top, tops[lane]);
  for (gsize i = 0; i < count; i++)
    row[i] = exponential (row[i] - top);
  for (gsize i = 0; i < count; i++)
    sums += row[i];
  for (guint lane = 0; lane < GV_LOOP_LANES; lane++)
    sum += sums[lane];
  for (gsize i = 0; i < count; i++)
    row[i] *= 1 / sum;
}

void
gv_loop_softmax (const GvLoopData *data)
{
  const gsize count = data->workload->inputs[0]->shape[1] / GV_LOOP_LANES;
  Floats *values = data->values;

  for (gsize row = 0; row < data->workload->items; row++)
    softmax_row (values + row * count, count, (VectorFunction) data->function);
}

static void
argmax_block (const gfloat *restrict scores, gint32 *restrict planes,
    gsize pixels, gint32 n_planes, gsize area)
{
  gfloat best[BLOCK_PIXELS];

  for (gsize i = 0; i < pixels; i++) {
    best[i] = scores[i];
    planes[i] = 0;
  }
  for (gint32 plane = 1; plane < n_planes; plane++) {
    scores += area;
    /* As a maximum, since a choice would become a slow masked store. */
    for (gsize i = 0; i < pixels; i++) {
      const gint32 candidate = scores[i] > best[i] ? plane : 0;

      planes[i] = MAX (planes[i], candidate);
      best[i] = MAX (best[i], scores[i]);
    }
  }
}

void
gv_loop_argmax (const GvLoopData *data)
{
  const gsize area = data->workload->output_count;
  const gint32 n_planes = (gint32) data->workload->inputs[0]->shape[0];
  const gfloat *scores = data->values;
  gint32 *planes = data->output;

  for (gsize first = 0; first < area; first += BLOCK_PIXELS)
    argmax_block (scores + first, planes + first,
        MIN (area - first, BLOCK_PIXELS), n_planes, area);
}

void
gv_loop_planar (const GvLoopData *data)
{
  const gsize pixels = data->workload->output_count / 3;
  const guint8 *frame = data->values;
  gfloat *restrict planes = data->output;

  for (gsize i = 0; i < pixels; i++) {
    for (gsize c = 0; c < 3; c++) {
      gfloat scaled = (gfloat) frame[3 * i + c] * (gfloat) (1 / 255.0);

      planes[c * pixels + i] =
          (scaled - gv_workload_means[c]) / gv_workload_deviations[c];
    }
  }
}

/* gcc vectorises these two only if the restricted pointers are parameters. */
static void
split_to_unit (const guint8 *restrict rgb, gfloat *restrict red,
    gfloat *restrict green, gfloat *restrict blue, gsize pixels)
{
  for (gsize i = 0; i < pixels; i++) {
    red[i] = (gfloat) rgb[3 * i] * (1 / 255.0f);
    green[i] = (gfloat) rgb[3 * i + 1] * (1 / 255.0f);
    blue[i] = (gfloat) rgb[3 * i + 2] * (1 / 255.0f);
  }
}

static void
downmix (const gfloat *restrict input, const gfloat *restrict matrix,
    gfloat *restrict output, gsize frames)
{
  for (gsize i = 0; i < frames; i++) {
    for (gsize row = 0; row < 2; row++) {
      gfloat sum = matrix[6 * row] * input[6 * i];

      for (gsize c = 1; c < 6; c++)
        sum = fmaf (matrix[6 * row + c], input[6 * i + c], sum);
      output[2 * i + row] = sum;
    }
  }
}

void
gv_loop_padded_planes (const GvLoopData *data)
{
  const GvPicture *picture = &data->workload->picture;
  const gsize area = picture->side * picture->side;
  const gsize first = picture->top * picture->side;
  const gsize pixels = picture->rows * picture->side;
  const gfloat padding = (gfloat) picture->padding / 255;
  gfloat *planes = data->output;

  for (gsize c = 0; c < 3; c++) {
    for (gsize i = 0; i < first; i++)
      planes[c * area + i] = padding;
    for (gsize i = first + pixels; i < area; i++)
      planes[c * area + i] = padding;
  }
  split_to_unit (data->values, planes + first, planes + area + first,
      planes + 2 * area + first, pixels);
}

void
gv_loop_downmix (const GvLoopData *data)
{
  downmix (data->values, data->workload->matrix->data, data->output,
      data->workload->items);
}

void
gv_loop_frames (gfloat *restrict frames, const gfloat *samples,
    const gfloat *window, gsize count)
{
  for (; count > 0; count--, frames += GV_MEL_FRAME, samples += GV_MEL_HOP) {
    for (gsize i = 0; i < GV_MEL_FRAME; i++)
      frames[i] = samples[i] * window[i];
  }
}

void
gv_loop_powers (gfloat *restrict powers, const gfloat *pairs, gsize count)
{
  for (gsize i = 0; i < count; i++)
    powers[i] =
        pairs[2 * i] * pairs[2 * i] + pairs[2 * i + 1] * pairs[2 * i + 1];
}

void
gv_loop_floored_log (const GvLoopData *data)
{
  const VectorFunction logarithm = (VectorFunction) data->function;
  const gsize count = data->workload->output_count / GV_LOOP_LANES;
  const Floats least = _mm256_set1_ps ((gfloat) GV_MEL_FLOOR);
  Floats *values = data->values;

  for (gsize i = 0; i < count; i++)
    values[i] = logarithm (_mm256_max_ps (values[i], least));
}
