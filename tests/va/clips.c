#include "clips.h"

#include "mock/mock.h"

#define CAPS \
  "video/x-raw,format=NV12,width=%u,height=%u,colorimetry=bt709," \
  "interlace-mode=progressive,pixel-aspect-ratio=1/1,framerate=%u/1"

static guint
gop_of (const Clip *clip)
{
  return clip->gop ? clip->gop : clip->n_frames;
}

/* With B-frames and several references, the decoder reorders its pictures and
 * reads them again after it has pushed them. */
static const gchar *
encode (const Clip *clip, const gchar *ending, const gchar *suffix)
{
  g_autofree gchar *name = g_strdup_printf ("%ux%u-%u-%u-%u.%s", clip->width,
      clip->height, clip->n_frames, clip->qp, gop_of (clip), suffix);
  const gchar *path = gv_test_path (name);
  GstElement *pipeline;

  if (g_file_test (path, G_FILE_TEST_EXISTS))
    return path;
  pipeline = gv_test_parse (
      "videotestsrc pattern=black num-buffers=%u ! " CAPS
      " ! x264enc speed-preset=superfast threads=1 pass=quant quantizer=%u"
      " key-int-max=%u ref=3 bframes=2 b-adapt=false"
      " ! %s ! filesink location=%s",
      clip->n_frames, clip->width, clip->height, CLIP_RATE, clip->qp,
      gop_of (clip), ending, path);
  gv_test_play_to_eos (pipeline);
  gv_test_stop (pipeline);
  return path;
}

static const gchar *
source_line (const gchar *path, const gchar *parser)
{
  g_autofree gchar *line =
      g_strdup_printf ("filesrc location=%s ! %s", path, parser);

  return g_intern_string (line);
}

const gchar *
clip_in_container (const Clip *clip)
{
  return source_line (encode (clip, "mp4mux", "mp4"), "qtdemux");
}

const gchar *
clips_in_a_row (const Clip *clips, guint count)
{
  g_autoptr (GByteArray) stream = g_byte_array_new ();

  for (guint i = 0; i < count; i++) {
    const gchar *path =
        encode (&clips[i], "video/x-h264,stream-format=byte-stream", "h264");
    g_autofree gchar *bytes = NULL;
    gsize size;

    fail_unless (g_file_get_contents (path, &bytes, &size, NULL));
    g_byte_array_append (stream, (const guint8 *) bytes, size);
  }
  return source_line (
      gv_test_file ("row.h264", stream->data, stream->len), "h264parse");
}

GstCaps *
clip_caps (const Clip *clip)
{
  g_autofree gchar *text =
      g_strdup_printf (CAPS, clip->width, clip->height, CLIP_RATE);

  return gst_caps_from_string (text);
}

static GstBuffer *
picture (const Clip *clip, guint index)
{
  gsize offsets[GST_VIDEO_MAX_PLANES] = {0, (gsize) clip->width * clip->height};
  gint strides[GST_VIDEO_MAX_PLANES] = {(gint) clip->width, (gint) clip->width};
  gsize size = offsets[1] * 3 / 2;
  guint frame = index % gop_of (clip);
  guint8 *nv12 = g_malloc (size);
  GstBuffer *buffer = gst_buffer_new_wrapped (nv12, size);

  mock_picture (nv12, clip->width, clip->height,
      mock_content (frame, clip->black, clip->gray), clip->qp, frame);
  gst_buffer_add_video_meta_full (buffer, GST_VIDEO_FRAME_FLAG_NONE,
      GST_VIDEO_FORMAT_NV12, clip->width, clip->height, 2, offsets, strides);
  GST_BUFFER_PTS (buffer) = index * GST_SECOND / CLIP_RATE;
  GST_BUFFER_DURATION (buffer) = GST_SECOND / CLIP_RATE;
  return buffer;
}

GPtrArray *
clip_pictures (const Clip *clip)
{
  GPtrArray *pictures =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gst_buffer_unref);

  for (guint i = 0; i < clip->n_frames; i++)
    g_ptr_array_add (pictures, picture (clip, i));
  return pictures;
}
