/* The comments give the names that fields have in H.264, 7.3 and E.1. */
#include "clip.h"

/* The analyser misreads the inline functions. */
#define GST_BIT_WRITER_DISABLE_INLINES
#include <gst/base/gstbitwriter.h>

#define NAL_SLICE 1
#define NAL_KEY_SLICE 5
#define NAL_SEQUENCE 7
#define NAL_PICTURE 8
#define SLICE_P 5
#define SLICE_I 7
#define MB_P_16X16 0
#define MB_I_PCM 25
#define MB_SAMPLES (GV_MACROBLOCK * GV_MACROBLOCK * 3 / 2)
#define FRAME_NUMBER_BITS 4

G_STATIC_ASSERT (GV_CLIP_KEY_INTERVAL <= 1 << FRAME_NUMBER_BITS);

static void
put (GstBitWriter *out, guint value, guint bits)
{
  gst_bit_writer_put_bits_uint32 (out, value, bits);
}

/* The Exp-Golomb code. That of a signed v > 0 is the code of 2v - 1. */
static void
put_code (GstBitWriter *out, guint value)
{
  put (out, value + 1, 2 * g_bit_storage (value + 1) - 1);
}

static void
begin_unit (GstBitWriter *out, guint type)
{
  put (out, 1, 32);
  put (out, 3, 3); /* forbidden_zero_bit, nal_ref_idc */
  put (out, type, 5);
}

static void
end_unit (GstBitWriter *out)
{
  put (out, 1, 1);
  gst_bit_writer_align_bytes (out, 0);
}

static guint
macroblocks (guint pixels)
{
  return (pixels + GV_MACROBLOCK - 1) / GV_MACROBLOCK;
}

/* Lets a decoder push each frame at once, and keep its pool small. */
static void
put_buffering (GstBitWriter *out)
{
  put (out, 0, 8); /* no aspect ratio, colours, timing and so on */
  put (out, 1, 1); /* bitstream_restriction_flag */
  put (out, 1, 1); /* motion_vectors_over_pic_boundaries_flag */
  put_code (out, 0); /* max_bytes_per_pic_denom */
  put_code (out, 0); /* max_bits_per_mb_denom */
  put_code (out, 8); /* log2_max_mv_length_horizontal */
  put_code (out, 8); /* log2_max_mv_length_vertical */
  put_code (out, 0); /* max_num_reorder_frames */
  put_code (out, 2); /* max_dec_frame_buffering */
}

static void
put_sequence (GstBitWriter *out, guint width, guint height)
{
  begin_unit (out, NAL_SEQUENCE);
  put (out, 0x42c033, 24); /* constrained baseline, level 5.1 */
  put_code (out, 0); /* seq_parameter_set_id */
  put_code (out, FRAME_NUMBER_BITS - 4);
  put_code (out, 2); /* pic_order_cnt_type: as they are decoded */
  put_code (out, 1); /* max_num_ref_frames */
  put (out, 0, 1); /* gaps_in_frame_num_value_allowed_flag */
  put_code (out, macroblocks (width) - 1);
  put_code (out, macroblocks (height) - 1);
  put (out, 3, 2); /* frame_mbs_only_flag, direct_8x8_inference_flag */
  put (out, 1, 1); /* frame_cropping_flag; left, right, top and bottom follow */
  put_code (out, 0);
  put_code (out, (macroblocks (width) * GV_MACROBLOCK - width) / 2);
  put_code (out, 0);
  put_code (out, (macroblocks (height) * GV_MACROBLOCK - height) / 2);
  put (out, 1, 1); /* vui_parameters_present_flag */
  put_buffering (out);
  end_unit (out);
}

static void
put_picture_parameters (GstBitWriter *out)
{
  begin_unit (out, NAL_PICTURE);
  /* Every field is 0 but deblocking_filter_control_present_flag. */
  put (out, 0xce3c, 16);
  end_unit (out);
}

static void
begin_slice (GstBitWriter *out, guint frame)
{
  const guint number = frame % GV_CLIP_KEY_INTERVAL;

  begin_unit (out, number == 0 ? NAL_KEY_SLICE : NAL_SLICE);
  put_code (out, 0); /* first_mb_in_slice */
  put_code (out, number == 0 ? SLICE_I : SLICE_P);
  put_code (out, 0); /* pic_parameter_set_id */
  put (out, number, FRAME_NUMBER_BITS);
  if (number == 0)
    put_code (out, frame / GV_CLIP_KEY_INTERVAL); /* idr_pic_id */
  put (out, 0, number == 0 ? 2 : 3); /* references are kept as by default */
  put_code (out, 0); /* slice_qp_delta */
  put_code (out, 1); /* disable_deblocking_filter_idc */
}

static void
put_noise (GstBitWriter *out, GRand *random)
{
  guint8 samples[MB_SAMPLES];

  for (guint i = 0; i < MB_SAMPLES; i++)
    samples[i] = gv_clip_sample (random);
  put_code (out, MB_I_PCM);
  gst_bit_writer_align_bytes (out, 0);
  gst_bit_writer_put_bytes (out, samples, MB_SAMPLES);
}

/* The vector is in quarter pixels. After the first it is as predicted. */
static void
put_motion (GstBitWriter *out, gboolean first)
{
  put_code (out, 0); /* mb_skip_run */
  put_code (out, MB_P_16X16);
  put_code (out, first ? 2 * (4 * GV_CLIP_MOTION) - 1 : 0); /* mvd_l0, x */
  put_code (out, 0); /* mvd_l0, y */
  put_code (out, 0); /* coded_block_pattern */
}

static GstBuffer *
write_frame (guint frame, guint width, guint height, GRand *random)
{
  const gboolean key = frame % GV_CLIP_KEY_INTERVAL == 0;
  const guint count = macroblocks (width) * macroblocks (height);
  GstBitWriter out;

  gst_bit_writer_init_with_size (
      &out, count * (key ? MB_SAMPLES + 2 : 1) + 64, FALSE);
  if (key) {
    put_sequence (&out, width, height);
    put_picture_parameters (&out);
  }
  begin_slice (&out, frame);
  for (guint i = 0; i < count; i++) {
    if (key)
      put_noise (&out, random);
    else
      put_motion (&out, i == 0);
  }
  end_unit (&out);

  GstBuffer *buffer = gst_bit_writer_reset_and_get_buffer (&out);

  if (!key)
    GST_BUFFER_FLAG_SET (buffer, GST_BUFFER_FLAG_DELTA_UNIT);
  return buffer;
}

GvClip *
gv_clip_new (guint width, guint height, GRand *random)
{
  GvClip *self = g_new (GvClip, 1);

  self->caps = gst_caps_new_simple ("video/x-h264", "stream-format",
      G_TYPE_STRING, "byte-stream", "alignment", G_TYPE_STRING, "au", "profile",
      G_TYPE_STRING, "constrained-baseline", "width", G_TYPE_INT, width,
      "height", G_TYPE_INT, height, "framerate", GST_TYPE_FRACTION,
      GV_CLIP_RATE, 1, NULL);
  for (guint i = 0; i < GV_CLIP_FRAMES; i++)
    self->frames[i] = write_frame (i, width, height, random);
  return self;
}

void
gv_clip_free (GvClip *self)
{
  for (guint i = 0; i < GV_CLIP_FRAMES; i++)
    gst_buffer_unref (self->frames[i]);
  gst_caps_unref (self->caps);
  g_free (self);
}
