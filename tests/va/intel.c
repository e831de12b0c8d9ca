/* Intel's own media driver around the element. Nothing executes there, so the
 * test fills and reads the surfaces through the driver's mappings, which tile.
 */
#include "rig.h"

typedef struct {
  GstElement *pipeline;
  GstCaps *input_caps, *output_caps;
  GPtrArray *inputs; /* what the surfaces were filled with */
  GString *sums;
} Run;

static void
note_caps (GstCaps **caps, GstPad *pad)
{
  if (!*caps)
    *caps = gst_pad_get_current_caps (pad);
}

static GstBuffer *
new_noise (const GstVideoInfo *info, guint seed)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  gsize count = info->size / sizeof (guint32) + 1;
  guint32 *words = g_new (guint32, count);

  for (gsize i = 0; i < count; i++)
    words[i] = g_rand_int (random);
  return gst_buffer_new_wrapped (words, info->size);
}

static void
copy_frame (const GstVideoInfo *info, GstBuffer *to, GstBuffer *from)
{
  GstVideoFrame source, target;

  fail_unless (gst_video_frame_map (&source, info, from, GST_MAP_READ));
  fail_unless (gst_video_frame_map (&target, info, to, GST_MAP_WRITE));
  fail_unless (gst_video_frame_copy (&target, &source));
  gst_video_frame_unmap (&target);
  gst_video_frame_unmap (&source);
}

static void
fill_held_frame (const GstVideoInfo *info, GstBuffer *held, GstBuffer *from)
{
  GstMemory *surface = gst_buffer_peek_memory (held, 0);
  GstVideoMeta *meta = gst_buffer_get_video_meta (held);
  GstBuffer *view = gst_buffer_new_wrapped_full (
      0, force_surface (surface), surface->size, 0, surface->size, NULL, NULL);

  gst_buffer_add_video_meta_full (view, meta->flags, meta->format, meta->width,
      meta->height, meta->n_planes, meta->offset, meta->stride);
  copy_frame (info, view, from);
  gst_buffer_unref (view);
  release_surface (surface);
}

static GstPadProbeReturn
fill_input (GstPad *pad, GstPadProbeInfo *probe, gpointer data)
{
  Run *run = data;
  GstBuffer *noise;
  GstVideoInfo info;

  note_caps (&run->input_caps, pad);
  fail_unless (gst_video_info_from_caps (&info, run->input_caps));
  noise = new_noise (&info, run->inputs->len);
  fill_held_frame (&info, probe->data, noise);
  g_ptr_array_add (run->inputs, noise);
  return GST_PAD_PROBE_OK;
}

/* An encoder that has not run has an empty result, which the plugin takes for
 * a bug. So the frames end here. */
static GstPadProbeReturn
take_output (GstPad *pad, GstPadProbeInfo *probe, gpointer data)
{
  Run *run = data;

  note_caps (&run->output_caps, pad);
  append_sum (run->sums, probe->data, run->output_caps);
  return GST_PAD_PROBE_DROP;
}

static void
probe (Run *run, const gchar *name, GstPadProbeCallback callback)
{
  g_autoptr (GstPad) pad =
      gst_element_get_static_pad (gv_test_child (run->pipeline, "it"), name);

  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER, callback, run, NULL);
}

/* Plays, and compares the results with the CPU back end's. */
static void
play (Run *run, const gchar *before, const gchar *op, const gchar *mode,
    const gchar *after)
{
  *run = (Run){
      .pipeline =
          gv_test_parse ("%s ! gpuvecop name=it op=%s zero-copy=%s ! %s",
              before, op, mode, after),
      .inputs =
          g_ptr_array_new_with_free_func ((GDestroyNotify) gst_buffer_unref),
      .sums = g_string_new (NULL),
  };
  probe (run, "sink", fill_input);
  probe (run, "src", take_output);
  gv_test_play_to_eos (run->pipeline);
  fail_unless_equals_int (run->inputs->len, N_FRAMES);

  g_autofree gchar *caps = gst_caps_to_string (run->output_caps);
  g_autofree gchar *middle = g_strdup_printf (
      "gpuvecop " ON_CPU " op=%s ! capsfilter caps=\"%s\"", op, caps);
  g_autofree gchar *expected = sums_of (middle, run->input_caps, run->inputs);
  assert_sums (run->sums, expected);
}

static void
assert_counts (const Run *run, guint imported, guint exported)
{
  fail_unless_equals_uint64 (
      stat_of (run->pipeline, "frames-imported"), imported);
  fail_unless_equals_uint64 (
      stat_of (run->pipeline, "frames-exported"), exported);
}

static void
finish (Run *run)
{
  assert_no_warning (run->pipeline);
  gv_test_stop (run->pipeline);
  gst_caps_unref (run->input_caps);
  gst_caps_unref (run->output_caps);
  g_ptr_array_unref (run->inputs);
  g_string_free (run->sums, TRUE);
}

static const struct {
  Clip clip;
  const gchar *op, *after;
  guint n_exported;
} jobs[] = {
    {{1920, 1080, N_FRAMES, QP},
        "rgb,letterbox:640x640,div:255,cast:f16,planar", "appsink"},
    {{1000, 562, N_FRAMES, QP}, "rgb,flip:v", "vah264lpenc ! fakesink",
        N_FRAMES},
};

GST_START_TEST (the_decoder_and_the_encoder_need_no_copy)
{
  g_autofree gchar *before =
      g_strconcat (clip_in_container (&jobs[__i__].clip), " ! vah264dec", NULL);
  Run run;

  play (&run, before, jobs[__i__].op, "require", jobs[__i__].after);
  assert_counts (&run, N_FRAMES, jobs[__i__].n_exported);
  fail_unless_equals_uint64 (stat_of (run.pipeline, "bytes-staged"), 0);
  finish (&run);
}
GST_END_TEST;

#define SOURCE \
  "videotestsrc num-buffers=" G_STRINGIFY ( \
      N_FRAMES) " ! video/x-raw,width=322,height=182,format="
#define CONVERTER "vapostproc disable-passthrough=true"
#define CONVERTED(format) \
  SOURCE "NV12 ! " CONVERTER " ! video/x-raw,format=" format
#define JPEG(format) SOURCE format " ! jpegenc ! jpegparse ! vajpegdec"
#define INTO(format) "video/x-raw,format=" format " ! " CONVERTER " ! fakesink"

static const struct {
  const gchar *before, *after;
} in_place[] = {
    {CONVERTED ("NV12"), INTO ("NV12")},
    {CONVERTED ("I420"), INTO ("I420")},
    {CONVERTED ("YV12"), INTO ("NV12")},
    {CONVERTED ("YUY2"), INTO ("RGBA")},
    {CONVERTED ("P010_10LE"), INTO ("NV12")},
    {CONVERTED ("BGRA"), INTO ("BGRA")},
    {CONVERTED ("RGBA"), INTO ("I420")},
    {JPEG ("I420"), INTO ("NV12")},
};

GST_START_TEST (these_formats_need_no_copy)
{
  Run run;

  play (&run, in_place[__i__].before, "rgb,flip:v", "require",
      in_place[__i__].after);
  assert_counts (&run, N_FRAMES, N_FRAMES);
  finish (&run);
}
GST_END_TEST;

#define NO_EXPORT "cannot export"

/* The plugin keeps most of these on a surface of another format. */
static const struct {
  const gchar *before, *op, *after, *stream, *reason;
} refused[] = {
#define INPUT(before, reason) \
  { \
    before, "rgb", "fakesink", "input 0", reason \
  }
#define OUTPUT(op, format, reason) \
  { \
    CONVERTED ("NV12"), op, INTO (format), "the output", reason \
  }
    INPUT (CONVERTED ("NV21"), "fourcc NV12"),
    INPUT (CONVERTED ("UYVY"), "fourcc YUYV"),
    INPUT (CONVERTED ("BGRx"), "fourcc AR24"),
    INPUT (CONVERTED ("RGBx"), "fourcc AR24"),
    INPUT (CONVERTED ("xBGR"), "fourcc AR24"),
    INPUT (CONVERTED ("RGBP"), NO_EXPORT),
    INPUT (JPEG ("Y42B"), NO_EXPORT),
    INPUT (JPEG ("GRAY8"), NO_EXPORT),
    OUTPUT ("rgb", "ABGR", "fourcc AR24"),
    OUTPUT ("rgb", "xRGB", "fourcc AR24"),
    OUTPUT ("luma", "GRAY8", NO_EXPORT),
};

/* Their copies are not checked, since the driver would map them by the GPU. */
GST_START_TEST (these_formats_are_refused)
{
  GstElement *pipeline =
      gv_test_parse ("%s ! gpuvecop zero-copy=require op=%s ! %s",
          refused[__i__].before, refused[__i__].op, refused[__i__].after);
  g_autofree gchar *error = gv_test_play (pipeline);

  gv_assert_mentions (error, refused[__i__].stream, refused[__i__].reason);
  gv_test_stop (pipeline);
}
GST_END_TEST;

GST_START_TEST (refused_formats_are_copied)
{
  Run run;

  watch_reasons ();
  play (&run, CONVERTED ("Y444"), "rgb,flip:v", "auto", INTO ("ARGB"));
  assert_counts (&run, 0, 0);
  gv_assert_mentions (reason_for ("input 0"), NO_EXPORT);
  gv_assert_mentions (reason_for ("the output"), "fourcc AR24");
  finish (&run);
}
GST_END_TEST;

/* The driver loses a file descriptor each time that it fails to export. */
GST_START_TEST (a_failed_export_is_not_repeated)
{
  GstElement *pipeline =
      gv_test_parse (JPEG ("Y42B") " ! gpuvecop op=rgb ! fakesink");

  gv_test_play_to_eos (pipeline);
  gv_test_stop (pipeline);
  ck_assert_uint_le (gv_test_count_fds ("i915-buffer"), 1);
}
GST_END_TEST;

static Suite *
intel_suite (void)
{
  Suite *suite = suite_create ("va-intel");
  TCase *intel = gv_test_case (suite, "intel");

  tcase_add_loop_test (
      intel, the_decoder_and_the_encoder_need_no_copy, 0, G_N_ELEMENTS (jobs));
  tcase_add_loop_test (
      intel, these_formats_need_no_copy, 0, G_N_ELEMENTS (in_place));
  tcase_add_test (intel, a_failed_export_is_not_repeated);
  /* Later plugins choose other surfaces, and come with later drivers. */
  if (!GST_CHECK_VERSION (1, 23, 0)) {
    tcase_add_loop_test (
        intel, these_formats_are_refused, 0, G_N_ELEMENTS (refused));
    tcase_add_test (intel, refused_formats_are_copied);
  }
  return suite;
}

GV_TEST_MAIN (intel)
