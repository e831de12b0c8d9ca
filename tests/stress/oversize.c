/* Data that is larger than one allocation, on a bed whose limit is small. */
#include "engine/runtime/selection.h"
#include "gvtest.h"

#define LARGEST_LIMIT ((guint64) 256 << 20)

static gsize
allocation_limit (void)
{
  g_autoptr (GvInventory) inventory = gv_inventory_new ();
  guint64 limit =
      g_array_index (inventory->devices, GvDeviceInfo, 0).limits.max_allocation;

  fail_unless (limit <= LARGEST_LIMIT, "The bed's limit is not small");
  return limit;
}

/* Of i16: 0, 1, 2 and so on, in a whole number of vectors of three. */
static const gchar *
write_input (gsize count)
{
  g_autofree gint16 *values = g_new (gint16, count);

  for (gsize i = 0; i < count; i++)
    values[i] = (gint16) (i % 30011);
  return gv_test_file ("in.i16", values, (gssize) (count * sizeof *values));
}

static const struct {
  const gchar *line;
  gint gain;
} jobs[] = {
    {"gpuvecop type=i16 length=3 op=inc,cast:i32", 1},
    {"gpuvecop type=i16 length=3 op=cast:i64,inc,cast:i32 fuse=false", 1},
    {"gpuvecop type=i16 length=3 op=cast:i32 ! gpuvecop op=inc", 1},
    {"tee name=t t. ! queue ! m.sink_1 t. ! queue ! m.sink_0 "
     "gpuvecmix name=m type=i16 length=3 op=addinc,cast:i32",
        2},
};

/* filesrc asks the element's allocator for the whole file at once. */
GST_START_TEST (a_large_buffer_is_done_in_parts)
{
  const gsize count = (allocation_limit () / 4 + 1001) * 3;
  GstElement *pipeline = gv_test_parse (
      "filesrc location=%s blocksize=%zu ! %s ! appsink name=sink sync=false "
      "wait-on-eos=false",
      write_input (count), count * sizeof (gint16), jobs[__i__].line);
  g_autofree gint32 *expected = g_new (gint32, count);

  for (gsize i = 0; i < count; i++)
    expected[i] = (gint32) (i % 30011) * jobs[__i__].gain + 1;
  gv_test_play_to_eos (pipeline);
  gv_assert_bytes (gv_test_appsink_bytes (gv_test_child (pipeline, "sink")),
      expected, count * sizeof *expected);
  gv_test_stop (pipeline);
}
GST_END_TEST;

GST_START_TEST (a_vector_that_cannot_fit_is_refused)
{
  const gsize count = allocation_limit () / sizeof (gint16) + 1;
  g_autofree gchar *limit = g_strdup_printf ("%zu", allocation_limit ());
  GstElement *pipeline = gv_test_parse (
      "filesrc location=%s ! gpuvecop type=i16 length=%zu op=inc ! fakesink",
      write_input (count), count);
  g_autofree gchar *error = gv_test_play (pipeline);

  gv_assert_mentions (error, limit);
  gv_test_stop (pipeline);
}
GST_END_TEST;

static Suite *
oversize_suite (void)
{
  Suite *suite = suite_create ("oversize");
  TCase *tests = gv_test_case (suite, "oversize");

  tcase_add_loop_test (
      tests, a_large_buffer_is_done_in_parts, 0, G_N_ELEMENTS (jobs));
  tcase_add_test (tests, a_vector_that_cannot_fit_is_refused);
  return suite;
}

GV_TEST_MAIN (oversize)
