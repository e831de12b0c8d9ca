/* The back end alone: imports, under each driver's rule for descriptors. */
#include "control.h"
#include "rig.h"

#include <unistd.h>

static const struct {
  StandinFlags flags;
  guint open; /* descriptors while an import lives */
  gboolean counts;
} drivers[] = {
    {0, 0, TRUE},
    {STANDIN_KEEPS_FDS, 1, TRUE},
    {STANDIN_CLOSES_FDS_AT_FREE, 1, FALSE},
    {STANDIN_UNCOUNTED_IMPORTS, 1, FALSE},
    {STANDIN_OLD, 1, FALSE},
};
/* The first so many have every rule. */
#define N_RULES 3

#define N_EXPORTS 4

static GvDeviceInfo
device_with (StandinFlags flags)
{
  gv_standin ()->flags = flags;
  return gv_rig_device (&gv_backend_level_zero, 0);
}

static GvRig
open_with (StandinFlags flags)
{
  return gv_rig_open (device_with (flags), GV_MEMORY_AUTO);
}

static void
fail_next_call (ze_result_t failure)
{
  gv_standin ()->failure = failure;
  gv_standin ()->fail_at = gv_standin ()->calls + 1;
}

static void
assert_nothing_left (gint fd)
{
  fail_unless_equals_int (gv_standin ()->live_imports, 0);
  fail_unless_equals_int (gv_rig_duplicates (fd), 0);
}

GST_START_TEST (kernels_work_in_place)
{
  static const GvMemoryMode modes[N_RULES] = {
      GV_MEMORY_SHARED, GV_MEMORY_DEVICE, GV_MEMORY_HOST};
  const GvDeviceInfo device = device_with (drivers[__i__].flags);
  GvRig rig = gv_rig_open (device, modes[__i__]);
  const gint fd = gv_rig_dma_buf (), exported = dup (fd);
  GvStorage *import = gv_rig_import (&rig, exported);

  fail_unless (device.import_problem == NULL);
  fail_unless_equals_int (import->sharing, GV_SHARING_COHERENT);
  fail_if (close (exported));
  fail_unless_equals_int (gv_rig_duplicates (fd), drivers[__i__].open);
  gv_rig_assert_in_place (&rig, import, fd);
  gv_rig_free (&rig, import);
  assert_nothing_left (fd);
  fail_unless_equals_int (gv_standin ()->imports, 1);
  gv_rig_close (&rig);
}
GST_END_TEST;

GST_START_TEST (a_driver_without_import_is_usable)
{
  const GvDeviceInfo device = device_with (STANDIN_NO_IMPORT);

  gv_assert_mentions (device.import_problem, "does not import");
  fail_unless_equals_string (device.problem, "");
}
GST_END_TEST;

GST_START_TEST (a_failing_query_leaves_the_device_usable)
{
  Standin *standin = gv_standin ();
  g_autoptr (GArray) devices = g_array_new (FALSE, TRUE, sizeof (GvDeviceInfo));

  device_with (0);
  standin->failure = ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
  for (guint nth = 1;
       !standin->failed_call || !strstr (standin->failed_call, "external");
       nth++) {
    fail_unless (nth < 100);
    standin->fail_at = standin->calls + nth;
    gv_backend_level_zero.enumerate (g_array_set_size (devices, 0), NULL);
  }
  fail_unless_equals_int (devices->len, 1);

  const GvDeviceInfo *device = &g_array_index (devices, GvDeviceInfo, 0);
  gv_assert_mentions (device->import_problem, "does not say");
  fail_unless_equals_string (device->problem, "");
}
GST_END_TEST;

GST_START_TEST (failures_leave_nothing_behind)
{
  GvRig rig = open_with (drivers[__i__].flags | STANDIN_REFUSES_IMPORTS);
  const gint fd = gv_rig_dma_buf ();
  GvStorage *import;

  gv_rig_assert_refused (&rig, fd, "refused to import");
  gv_standin ()->flags = drivers[__i__].flags;
  fail_next_call (ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY);
  gv_rig_assert_refused (&rig, fd, "out of memory");
  gv_rig_check_bad_descriptors (&rig);

  import = gv_rig_import (&rig, fd);
  gv_rig_assert_in_place (&rig, import, fd);
  fail_next_call (ZE_RESULT_ERROR_UNKNOWN);
  gv_rig_free (&rig, import);
  fail_unless_equals_string (gv_standin ()->failed_call, "mem_free");
  assert_nothing_left (fd);
  gv_rig_close (&rig);
}
GST_END_TEST;

static gint stranger, taken = -1;

static void
take_number (int fd)
{
  taken = dup2 (stranger, fd);
}

/* Another thread opens a file just as the driver has closed the descriptor. */
GST_START_TEST (a_number_that_is_reused_at_once_stays_open)
{
  GvRig rig = open_with (__i__ ? STANDIN_CLOSES_FDS_AT_FREE : 0);
  const gint fd = gv_rig_dma_buf ();

  stranger = gv_rig_dma_buf ();
  gv_standin ()->closed = take_number;
  gv_rig_free (&rig, gv_rig_import (&rig, fd));
  fail_unless_equals_int (gv_rig_duplicates (stranger), 1);
  assert_nothing_left (fd);
  gv_rig_close (&rig);
}
GST_END_TEST;

static void
note_number (int fd)
{
  taken = fd;
}

GST_START_TEST (a_number_that_is_reused_for_the_same_file_stays_open)
{
  GvRig rig = open_with (0);
  const gint fd = gv_rig_dma_buf ();
  GvStorage *import;

  gv_standin ()->closed = note_number;
  import = gv_rig_import (&rig, fd);
  fail_unless_equals_int (dup2 (fd, taken), taken);
  gv_rig_free (&rig, import);
  fail_unless_equals_int (gv_rig_duplicates (fd), 1);
  gv_rig_close (&rig);
}
GST_END_TEST;

static GvRig rival;
static GThread *rival_thread;

static gpointer
import_as_rival (gpointer unused)
{
  return gv_rig_import (&rival, stranger);
}

static void
start_rival (int fd)
{
  gv_standin ()->closed = NULL;
  taken = fd;
  rival_thread = g_thread_new (NULL, import_as_rival, NULL);
  g_usleep (100 * G_TIME_SPAN_MILLISECOND);
}

/* Else the first would take the second's duplicate for its own. */
GST_START_TEST (another_import_waits_until_the_number_is_checked)
{
  GvRig rig = open_with (0);
  GvStorage *import;

  rival = open_with (0);
  stranger = gv_rig_dma_buf ();
  gv_standin ()->closed = start_rival;
  import = gv_rig_import (&rig, stranger);
  gv_rig_free (&rival, g_thread_join (rival_thread));
  fail_unless_equals_int (dup2 (stranger, taken), taken);
  gv_rig_free (&rig, import);
  fail_unless_equals_int (gv_rig_duplicates (stranger), 1);
  gv_rig_close (&rival);
  gv_rig_close (&rig);
}
GST_END_TEST;

static void
export_again (int fd)
{
  for (guint i = 0; i < N_EXPORTS; i++)
    taken = dup (stranger);
}

/* No check could tell the two apart, so they must not get the same number. */
GST_START_TEST (an_export_at_the_same_moment_stays_open)
{
  GvRig rig = open_with (__i__ ? STANDIN_CLOSES_FDS_AT_FREE : 0);

  stranger = gv_rig_dma_buf ();
  gv_standin ()->closed = export_again;
  gv_rig_free (&rig, gv_rig_import (&rig, stranger));
  fail_unless_equals_int (gv_rig_duplicates (stranger), N_EXPORTS);
  gv_rig_close (&rig);
}
GST_END_TEST;

GST_START_TEST (two_sessions_share_only_if_the_driver_counts)
{
  GvRig first = open_with (drivers[__i__].flags);
  GvRig second = open_with (drivers[__i__].flags);
  const gint fd = gv_rig_dma_buf (), other = gv_rig_dma_buf ();
  GvStorage *early = gv_rig_import (&first, fd), *late = NULL;

  gv_rig_free (&second, gv_rig_import (&second, other));
  if (drivers[__i__].counts) {
    /* A driver that does not give its version may be old. */
    fail_next_call (ZE_RESULT_ERROR_UNKNOWN);
    gv_rig_assert_refused (&second, fd, "23.09");
    late = gv_rig_import (&second, fd);
  } else {
    gv_rig_assert_refused (&second, fd, "23.09");
  }
  gv_rig_free (&first, early);
  if (!late)
    late = gv_rig_import (&second, fd);
  gv_rig_assert_in_place (&second, late, fd);
  gv_rig_free (&second, late);
  assert_nothing_left (fd);
  gv_rig_close (&first);
  gv_rig_close (&second);
}
GST_END_TEST;

GST_START_TEST (two_devices_share_with_any_driver)
{
  GvRig first = open_with (STANDIN_OLD | STANDIN_CROWD);
  GvRig second =
      gv_rig_open (gv_rig_device (&gv_backend_level_zero, 1), GV_MEMORY_AUTO);
  const gint fd = gv_rig_dma_buf ();
  GvStorage *import = gv_rig_import (&first, fd);

  gv_rig_free (&second, gv_rig_import (&second, fd));
  gv_rig_assert_in_place (&first, import, fd);
  gv_rig_free (&first, import);
  gv_rig_close (&first);
  gv_rig_close (&second);
}
GST_END_TEST;

/* What a hung device may use is kept past the session, until it is idle. */
GST_START_TEST (an_import_is_freed_late_after_a_hang)
{
  GvRig rig = open_with (drivers[__i__].flags);
  const gint fd = gv_rig_dma_buf ();
  GvStorage *import = gv_rig_import (&rig, fd);

  gv_standin ()->hang ();
  fail_unless (gv_rig_submit (&rig, import, TRUE));
  gv_rig_free (&rig, import);
  gv_rig_close (&rig);
  fail_unless_equals_int (gv_standin ()->live_imports, 1);
  fail_unless_equals_int (gv_rig_duplicates (fd), drivers[__i__].open);

  rig = open_with (drivers[__i__].flags);
  if (!drivers[__i__].counts)
    gv_rig_assert_refused (&rig, fd, "23.09");
  gv_rig_close (&rig);

  gv_standin ()->resume ();
  rig = open_with (drivers[__i__].flags);
  assert_nothing_left (fd);
  gv_rig_free (&rig, gv_rig_import (&rig, fd));
  gv_rig_close (&rig);
}
GST_END_TEST;

GST_START_TEST (descriptors_are_scarce)
{
  GvRig rig = open_with (drivers[__i__].flags);

  gv_rig_check_low_file_limit (&rig);
  gv_rig_close (&rig);
}
GST_END_TEST;

GST_START_TEST (threads_import_at_once)
{
  gv_rig_check_threads (device_with (drivers[__i__].flags), gv_rig_dma_buf (),
      drivers[__i__].counts);
}
GST_END_TEST;

static Suite *
imports_suite (void)
{
  Suite *suite = suite_create ("imports");
  TCase *tests = gv_test_case (suite, "level-zero");

  tcase_add_loop_test (tests, kernels_work_in_place, 0, N_RULES);
  tcase_add_test (tests, a_driver_without_import_is_usable);
  tcase_add_test (tests, a_failing_query_leaves_the_device_usable);
  tcase_add_loop_test (tests, failures_leave_nothing_behind, 0, N_RULES);
  tcase_add_loop_test (tests, a_number_that_is_reused_at_once_stays_open, 0, 2);
  tcase_add_test (tests, a_number_that_is_reused_for_the_same_file_stays_open);
  tcase_add_test (tests, another_import_waits_until_the_number_is_checked);
  tcase_add_loop_test (tests, an_export_at_the_same_moment_stays_open, 0, 2);
  tcase_add_loop_test (tests, two_sessions_share_only_if_the_driver_counts, 0,
      G_N_ELEMENTS (drivers));
  tcase_add_test (tests, two_devices_share_with_any_driver);
  tcase_add_loop_test (tests, an_import_is_freed_late_after_a_hang, 0, N_RULES);
  tcase_add_loop_test (tests, descriptors_are_scarce, 0, N_RULES);
  tcase_add_loop_test (tests, threads_import_at_once, 0, N_RULES);
  return suite;
}

GV_TEST_MAIN (imports)
