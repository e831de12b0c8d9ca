/* libyuv on a freshly filled NV12 frame. For a letterbox it scales the planes
 * first, and a C loop pads its result and makes the floats. */
#include "loops.h"
#include "peers.h"

#include <string.h>

#define LIBRARY "libyuv.so.0"
#define FILTER_BILINEAR 2

/* In levels. Its matrix has six bits. */
#define MATRIX_SLACK 3

typedef struct {
  GvContender contender;
  GvLoopData data; /* whose @values are R, G and B */
  guint8 *input, *scaled;
  int (*scale) (const guint8 *y, int y_stride, const guint8 *uv, int uv_stride,
      int width, int height, guint8 *to_y, int to_y_stride, guint8 *to_uv,
      int to_uv_stride, int to_width, int to_height, int filter);
  int (*to_rgb) (const guint8 *y, int y_stride, const guint8 *uv, int uv_stride,
      guint8 *rgb, int rgb_stride, int width, int height);
} Libyuv;

static gboolean
prepare (GvContender *contender, GError **error)
{
  Libyuv *self = (Libyuv *) contender;
  const GvWorkload *workload = self->data.workload;

  memcpy (self->input, workload->inputs[0]->data,
      gv_workload_input_size (workload));
  return TRUE;
}

static gboolean
convert (Libyuv *self, const guint8 *frame, gsize width, gsize height,
    GError **error)
{
  const int stride = (int) width;

  return self->to_rgb (frame, stride, frame + width * height, stride,
             self->data.values, 3 * stride, stride, (int) height) == 0 ||
      gv_fail (error, GV_ERROR_DEVICE, "libyuv did not convert the frame");
}

static gboolean
run_rgb (GvContender *contender, guint count, GError **error)
{
  Libyuv *self = (Libyuv *) contender;
  const GvPicture *picture = &self->data.workload->picture;

  return convert (self, self->input, picture->width, picture->height, error);
}

static gboolean
run_letterbox (GvContender *contender, guint count, GError **error)
{
  Libyuv *self = (Libyuv *) contender;
  const GvPicture *picture = &self->data.workload->picture;
  const int width = (int) picture->width, side = (int) picture->side;

  if (self->scale (self->input, width,
          self->input + picture->width * picture->height, width, width,
          (int) picture->height, self->scaled, side,
          self->scaled + picture->side * picture->rows, side, side,
          (int) picture->rows, FILTER_BILINEAR) != 0)
    return gv_fail (error, GV_ERROR_DEVICE, "libyuv did not scale the frame");
  if (!convert (self, self->scaled, picture->side, picture->rows, error))
    return FALSE;
  gv_loop_padded_planes (&self->data);
  return TRUE;
}

static gsize
check (GvContender *contender, GError **error)
{
  const GvLoopData *data = &((Libyuv *) contender)->data;
  const gsize size = gv_workload_output_size (data->workload);

  if (data->output)
    return gv_workload_check (
        data->workload, data->output, size, GV_PEER_SITING_SLACK / 255, error);
  return gv_workload_check (
      data->workload, data->values, size, MATRIX_SLACK, error);
}

static void
clear (GvContender *contender)
{
  Libyuv *self = (Libyuv *) contender;

  g_aligned_free (self->input);
  g_aligned_free (self->scaled);
  g_aligned_free (self->data.values);
  g_aligned_free (self->data.output);
}

static gpointer
allocate (gsize size)
{
  return g_aligned_alloc0 (size, 1, GV_ALIGNMENT);
}

GvContender *
gv_libyuv_new (const GvTrack *track, const GvWorkload *workload, GError **error)
{
  Libyuv *self = g_new0 (Libyuv, 1);
  g_autoptr (GvContender) contender = &self->contender;
  const gboolean scales = workload->picture.side > 0;

  *contender = (GvContender){.prepare = prepare,
      .run = scales ? run_letterbox : run_rgb,
      .check = check,
      .clear = clear};
  /* Its RAW is R, G, B in memory. */
  if (!gv_plain_c_is_supported (error) ||
      !gv_peer_symbol (LIBRARY, "NV12Scale", &self->scale, error) ||
      !gv_peer_symbol (LIBRARY, "NV12ToRAW", &self->to_rgb, error))
    return NULL;
  self->data.workload = workload;
  self->input = allocate (gv_workload_input_size (workload));
  self->data.values = allocate (workload->output_count);
  if (scales) {
    self->scaled = allocate (workload->output_count / 2);
    self->data.output = allocate (gv_workload_output_size (workload));
  }
  return g_steal_pointer (&contender);
}
