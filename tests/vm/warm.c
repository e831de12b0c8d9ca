/* Runs outside the virtual machine, and fills the drivers' caches with the
 * kernels that the tests inside need. One that is missing here costs them about
 * 20 s on each driver. */
#include "rig.h"

#include <sys/mman.h>
#include <unistd.h>

static const struct {
  const gchar *formats[2];
  guint parts[2];
} jobs[] = {
    {{"YUY2"}, {1}},
    {{"NV12"}, {1}},
    {{"NV12"}, {2}},
    {{"NV12", "NV12"}, {1, 2}},
};

static GstBuffer *
new_frame (const gchar *format, guint parts)
{
  int fds[2];

  for (guint i = 0; i < parts; i++) {
    gsize size = rig_part_size (format, parts, i);
    g_autofree guint8 *data = g_malloc (size);

    rig_paint (data, size);
    fds[i] = memfd_create ("frame", MFD_CLOEXEC);
    fail_unless (write (fds[i], data, size) == (gssize) size);
    /* A dma-buf has whole pages. */
    fail_if (ftruncate (fds[i], (off_t) GST_ROUND_UP_N (size, 4096)));
  }
  return rig_frame (format, parts, fds);
}

GST_START_TEST (test_job_is_compiled)
{
  const gchar *const *formats = jobs[__i__].formats;
  Rig *rig = rig_new ("zero-copy=require", formats[0], formats[1]);
  GstBuffer *frames[2] = {NULL};

  for (guint i = 0; i < rig->inputs; i++)
    frames[i] = new_frame (formats[i], jobs[__i__].parts[i]);
  g_bytes_unref (rig_run (rig, frames));
  assert_imported (rig->pipeline, rig->inputs);
  rig_free (rig);
  gst_clear_buffer (&frames[0]);
  gst_clear_buffer (&frames[1]);
}
GST_END_TEST;

static Suite *
warm_suite (void)
{
  Suite *suite = suite_create ("warm");

  tcase_add_loop_test (gv_test_case (suite, "warm"), test_job_is_compiled, 0,
      G_N_ELEMENTS (jobs));
  return suite;
}

GV_TEST_MAIN (warm)
