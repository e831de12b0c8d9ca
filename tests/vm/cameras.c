/* v4l2src on vivid, the kernel's test camera, whose frames are real dma-bufs
 * from a small pool. */
#include "rig.h"

#include <gst/allocators/allocators.h>
#include <sys/stat.h>
#include <unistd.h>

#define FRAMES 40
/* Each of a camera's buffers must come round about this often. */
#define ROUNDS 4

#define SIZE \
  "width=" G_STRINGIFY (RIG_WIDTH) ",height=" G_STRINGIFY (RIG_HEIGHT)
/* Noise differs from frame to frame in every part of the picture. */
#define CAMERA \
  "v4l2src device=/dev/video%u num-buffers=%d " \
  "extra-controls=c,test_pattern=21 ! " \
  "capsfilter name=%s caps=video/x-raw,format=%s," SIZE
#define SINK "appsink name=sink sync=false"

typedef struct {
  const gchar *format;
  guint device; /* as `init` makes them */
  guint fds;
} Camera;

static const Camera cameras[] = {
    {"YUY2", 0, 1},
    {"NV12", 1, 1},
    {"NV12", 2, 2},
};

/* What a camera has sent. */
typedef struct {
  const Camera *camera;
  GPtrArray *frames; /* copies */
  GHashTable *inodes;
} Tap;

static GstBuffer *
copy_pixels (GstPad *pad, GstBuffer *buffer)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);
  GstVideoFrame from, to;
  GstVideoInfo info;
  GstBuffer *copy;

  fail_unless (gst_video_info_from_caps (&info, caps));
  copy = gst_buffer_new_allocate (NULL, info.size, NULL);
  fail_unless (gst_video_frame_map (&from, &info, buffer, GST_MAP_READ));
  fail_unless (gst_video_frame_map (&to, &info, copy, GST_MAP_WRITE));
  fail_unless (gst_video_frame_copy (&to, &from));
  gst_video_frame_unmap (&from);
  gst_video_frame_unmap (&to);
  return copy;
}

/* A tee would change what the camera is proposed. */
static GstPadProbeReturn
note_frame (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  GstBuffer *buffer = GST_PAD_PROBE_INFO_BUFFER (info);
  Tap *tap = data;

  for (guint i = 0; i < gst_buffer_n_memory (buffer); i++) {
    GstMemory *memory = gst_buffer_peek_memory (buffer, i);
    struct stat status;

    fail_unless (gst_is_dmabuf_memory (memory),
        "v4l2src has copied frame %u itself", tap->frames->len);
    fail_if (fstat (gst_dmabuf_memory_get_fd (memory), &status));
    g_hash_table_add (tap->inodes, GSIZE_TO_POINTER (status.st_ino));
  }
  fail_unless_equals_int (gst_buffer_n_memory (buffer), tap->camera->fds);
  g_ptr_array_add (tap->frames, copy_pixels (pad, buffer));
  return GST_PAD_PROBE_OK;
}

static void
tap_init (Tap *tap, const Camera *camera, GstElement *filter)
{
  g_autoptr (GstPad) pad = gst_element_get_static_pad (filter, "src");

  tap->camera = camera;
  tap->frames =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gst_buffer_unref);
  tap->inodes = g_hash_table_new (NULL, NULL);
  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER, note_frame, tap, NULL);
}

static void
tap_clear (Tap *tap)
{
  g_ptr_array_unref (tap->frames);
  g_hash_table_unref (tap->inodes);
}

static void
assert_pool_went_round (const Tap *tap)
{
  guint pool = g_hash_table_size (tap->inodes) / tap->camera->fds;

  fail_unless_equals_int (tap->frames->len, FRAMES);
  fail_unless (pool * ROUNDS <= FRAMES, "The pool has %u buffers", pool);
}

static void
assert_no_dmabuf_is_left (void)
{
  g_autofree gchar *list = NULL;

  fail_unless (g_file_get_contents (
      "/sys/kernel/debug/dma_buf/bufinfo", &list, NULL, NULL));
  gv_assert_mentions (list, "Total 0 objects");
}

/* v4l2src 1.22.0 leaks its pool, which keeps our allocator and so the device.
 * The stand-in would report that at exit. */
static void
exit_without_leak_check (void)
{
  _exit (0);
}

/* Plays to the end, and gives the results, of which no two are alike. */
static GPtrArray *
play (GstElement *pipeline, guint inputs)
{
  GstAppSink *sink = GST_APP_SINK (gv_test_child (pipeline, "sink"));
  GPtrArray *results =
      g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref);
  GstSample *sample;

  /* Else EOS would come only after the last result was pulled. */
  gst_app_sink_set_wait_on_eos (sink, FALSE);
  gv_test_play_to_eos (pipeline);
  while ((sample = gst_app_sink_try_pull_sample (sink, 0))) {
    GBytes *result = sample_bytes (sample);

    fail_if (
        g_ptr_array_find_with_equal_func (results, result, g_bytes_equal, NULL),
        "Result %u repeats an earlier one", results->len);
    g_ptr_array_add (results, result);
    gst_sample_unref (sample);
  }
  fail_unless_equals_int (results->len, FRAMES);
  assert_imported (pipeline, inputs * FRAMES);
  gv_test_stop (pipeline);
  assert_no_dmabuf_is_left ();
  return results;
}

static gboolean
gives (Rig *reference, GstBuffer *frame, GstBuffer *operand, GBytes *result)
{
  g_autoptr (GBytes) expected =
      rig_run (reference, (GstBuffer *[]){frame, operand});

  return g_bytes_equal (result, expected);
}

/* @link comes between the camera and the element. */
static void
run_one_camera (Tap *tap, const Camera *camera, const gchar *link)
{
  GstElement *pipeline =
      gv_test_parse (CAMERA " %s " RIG_OP " zero-copy=require ! " SINK,
          camera->device, FRAMES, "camera", camera->format, link);
  g_autoptr (GPtrArray) results = NULL;
  Rig *reference;

  tap_init (tap, camera, gv_test_child (pipeline, "camera"));
  results = play (pipeline, 1);

  reference = rig_new_reference (camera->format, NULL);
  for (guint i = 0; i < FRAMES; i++)
    fail_unless (
        gives (reference, tap->frames->pdata[i], NULL, results->pdata[i]),
        "Result %u is wrong", i);
  rig_free (reference);
}

GST_START_TEST (test_camera_is_read_in_place)
{
  Tap tap;

  run_one_camera (&tap, &cameras[__i__], "!");
  assert_pool_went_round (&tap);
  tap_clear (&tap);
}
GST_END_TEST;

/* Before a slow element, a queue takes all of the 32 buffers that a camera can
 * have. Unless it was proposed a pool, v4l2src then starts to copy. */
GST_START_TEST (test_camera_that_runs_ahead_does_not_copy)
{
  Tap tap;

  run_one_camera (
      &tap, &cameras[1], "! queue min-threshold-buffers=31 max-size-time=0 !");
  tap_clear (&tap);
}
GST_END_TEST;

/* Paired by time, the element keeps the operand's latest frame, which the
 * camera must not get back meanwhile. */
GST_START_TEST (test_two_cameras_are_mixed_in_place)
{
  gboolean by_time = __i__;
  const Camera *first = &cameras[1], *second = &cameras[2];
  GstElement *pipeline =
      gv_test_parse (RIG_MIX " zero-copy=require pairing=%s ! " SINK " " CAMERA
                             " ! op.sink_0 " CAMERA " ! op.sink_1",
          by_time ? "time" : "position", first->device, FRAMES, "first",
          first->format, second->device, by_time ? -1 : FRAMES, "second",
          second->format);
  g_autoptr (GPtrArray) results = NULL;
  guint partner = 0;
  Rig *reference;
  Tap taps[2];

  tap_init (&taps[0], first, gv_test_child (pipeline, "first"));
  tap_init (&taps[1], second, gv_test_child (pipeline, "second"));
  results = play (pipeline, 2);
  assert_pool_went_round (&taps[0]);
  if (!by_time)
    assert_pool_went_round (&taps[1]);

  reference = rig_new_reference (first->format, second->format);
  for (guint i = 0; i < FRAMES; i++) {
    guint last = by_time ? taps[1].frames->len - 1 : i;

    if (!by_time)
      partner = i;
    while (!gives (reference, taps[0].frames->pdata[i],
        taps[1].frames->pdata[partner], results->pdata[i]))
      fail_unless (partner++ < last, "Result %u is wrong", i);
  }
  rig_free (reference);
  tap_clear (&taps[0]);
  tap_clear (&taps[1]);
}
GST_END_TEST;

static Suite *
cameras_suite (void)
{
  Suite *suite = suite_create ("cameras");
  TCase *test_case = gv_test_case (suite, "cameras");

  tcase_add_checked_fixture (test_case, NULL, exit_without_leak_check);
  tcase_add_loop_test (
      test_case, test_camera_is_read_in_place, 0, G_N_ELEMENTS (cameras));
  tcase_add_test (test_case, test_camera_that_runs_ahead_does_not_copy);
  tcase_add_loop_test (test_case, test_two_cameras_are_mixed_in_place, 0, 2);
  return suite;
}

GV_TEST_MAIN (cameras)
