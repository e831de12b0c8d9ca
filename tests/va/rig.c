#include "rig.h"

#include <dlfcn.h>

void
mock_options (const gchar *format, ...)
{
  g_autofree gchar *options = NULL;
  va_list arguments;

  va_start (arguments, format);
  options = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  g_setenv ("GPUVEC_MOCK_VA", options, TRUE);
}

MockCounts
mock_counts (void)
{
  g_autofree gchar *path = g_build_filename (
      g_getenv ("LIBVA_DRIVERS_PATH"), "mock_drv_video.so", NULL);
  void *driver = dlopen (path, RTLD_LAZY | RTLD_NOLOAD);
  void (*get) (MockCounts *) =
      driver ? dlsym (driver, "mock_get_counts") : NULL;
  MockCounts counts = {0};

  fail_unless (get != NULL, "The mock is not loaded: run this under on-va");
  if (get)
    get (&counts);
  return counts;
}

guint
count_mappings (const gchar *name)
{
  g_autofree gchar *maps = NULL;
  guint count = 0;

  fail_unless (g_file_get_contents ("/proc/self/maps", &maps, NULL, NULL));
  for (const gchar *at = maps; (at = strstr (at, name)); at++)
    count++;
  return count;
}

const gchar *
job_op (Job job)
{
  g_autofree gchar *op = NULL;

  if (job == TO_TENSOR)
    return "op=rgb,letterbox:640x640,div:255,cast:f16,planar";
  op = g_strconcat ("op=rgb,sgemv:@",
      gv_test_file (
          "ccm.csv", "1.6,-0.4,-0.2\n-0.3,1.5,-0.2\n0.1,-0.6,1.5\n", -1),
      NULL);
  return g_intern_string (op);
}

const gchar *
job_ending (Job job)
{
  return job == TO_TENSOR ? "appsink name=out"
                          : "vah264lpenc ! appsink name=out";
}

gchar *
job_sums (Job job, const Clip *clip)
{
  g_autoptr (GstCaps) caps = clip_caps (clip);
  g_autoptr (GPtrArray) pictures = clip_pictures (clip);
  g_autofree gchar *middle = g_strdup_printf ("gpuvecop " ON_CPU " %s%s",
      job_op (job), job == TO_ENCODER ? " ! video/x-raw,format=NV12" : "");

  return sums_of (middle, caps, pictures);
}

Rig
rig_around (GstElement *pipeline, gchar *expected)
{
  return (Rig){pipeline, watch_sink (pipeline, "out"), expected};
}

Rig
rig_new (Job job, const Clip *clip, const gchar *properties)
{
  return rig_around (
      gv_test_parse ("%s ! vah264dec ! gpuvecop name=it %s %s ! %s",
          clip_in_container (clip), job_op (job), properties, job_ending (job)),
      job_sums (job, clip));
}

Rig
rig_for_row (Job job, const Clip *clips, guint count)
{
  GString *expected = g_string_new (NULL);
  g_autofree gchar *sums = NULL;

  for (guint i = 0; i < count; i++) {
    if (i == 0 || memcmp (&clips[i], &clips[i - 1], sizeof *clips) != 0) {
      g_free (sums);
      sums = job_sums (job, &clips[i]);
    }
    g_string_append (expected, sums);
  }
  return rig_around (
      gv_test_parse ("%s ! vah264dec ! gpuvecop name=it %s ! %s",
          clips_in_a_row (clips, count), job_op (job), job_ending (job)),
      g_string_free (expected, FALSE));
}

void
rig_play (Rig *rig)
{
  gv_test_play_to_eos (rig->pipeline);
  assert_sums (rig->sums, rig->expected);
  g_string_truncate (rig->sums, 0);
}

void
rig_preroll (const Rig *rig)
{
  gst_element_set_state (rig->pipeline, GST_STATE_PAUSED);
  fail_unless_equals_int (
      gst_element_get_state (rig->pipeline, NULL, NULL, GST_CLOCK_TIME_NONE),
      GST_STATE_CHANGE_SUCCESS);
}

void
rig_play_from (Rig *rig, const Clip *clip, guint frame)
{
  const gsize line = strlen (rig->expected) / clip->n_frames;

  rig_preroll (rig);
  fail_unless (gst_element_seek_simple (rig->pipeline, GST_FORMAT_TIME,
      GST_SEEK_FLAG_FLUSH | GST_SEEK_FLAG_ACCURATE,
      frame * GST_SECOND / CLIP_RATE));
  gv_test_play_to_eos (rig->pipeline);
  assert_sums (rig->sums, rig->expected + frame * line);
  g_string_truncate (rig->sums, 0);
}

void
rig_finish (Rig *rig)
{
  assert_no_warning (rig->pipeline);
  gv_test_stop (rig->pipeline);
  g_free (rig->expected);

  fail_unless_equals_int (mock_counts ().overwritten, 0);
  fail_unless_equals_int (mock_counts ().surfaces, 0);
  fail_unless_equals_int (gv_test_count_fds (MOCK_SURFACE), 0);
  fail_unless_equals_int (count_mappings (MOCK_SURFACE), 0);
}

void
assert_zero_copy (const Rig *rig, Job job, guint n_frames, guint n_checks)
{
  assert_stat (rig, "frames-imported", n_frames);
  assert_stat (rig, "frames-exported", job == TO_ENCODER ? n_frames : 0);
  assert_stat (rig, "bytes-staged", 0);
  fail_unless_equals_int (mock_counts ().decoder_copies, n_checks);
  fail_unless_equals_int (
      mock_counts ().encoder_copies, job == TO_ENCODER ? n_checks : 0);
}
