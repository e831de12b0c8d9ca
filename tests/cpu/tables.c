/* Operands too large to be written out as a pattern, and more planes than a
 * tile holds. Random chains seldom reach the loops for these. */
#include "gvtest.h"

#define TENSOR \
  "other/tensors, format=static, num_tensors=1, framerate=0/1, " \
  "types=%s, dimensions=%u:%u:%u"

/* A .npy file of shape (@count, 1, 1). */
static const gchar *
save_planes (const gint32 *values, guint count)
{
  g_autoptr (GString) file = g_string_new_len ("\x93NUMPY\1\0\0\0", 10);

  g_string_append_printf (file,
      "{'descr': '<i4', 'fortran_order': False, 'shape': (%u, 1, 1)}", count);
  file->str[8] = (gchar) (file->len - 10);
  g_string_append_len (
      file, (const gchar *) values, (gssize) (count * sizeof *values));
  return gv_test_file ("planes.npy", file->str, (gssize) file->len);
}

GST_START_TEST (an_entry_covers_a_plane_that_ends_inside_a_tile)
{
  enum {
    PLANES = 3,
    HEIGHT = 37,
    WIDTH = 53,
    ITEMS = 2
  };
  static const gint32 entries[PLANES] = {100000, 200000, 300000};
  const gsize count = (gsize) ITEMS * PLANES * HEIGHT * WIDTH;
  g_autofree gchar *caps =
      g_strdup_printf (TENSOR, "int32", WIDTH, HEIGHT, PLANES);
  GstHarness *harness = gv_test_harness (
      caps, "gpuvecop op=add:@%s", save_planes (entries, PLANES));
  g_autofree gint32 *values = g_new (gint32, count);

  for (gsize i = 0; i < count; i++)
    values[i] = (gint32) i;
  gv_test_push (harness, values, count * sizeof *values);
  for (gsize i = 0; i < count; i++)
    values[i] += entries[i / HEIGHT / WIDTH % PLANES];
  gv_assert_pull (harness, values, count * sizeof *values);
  gst_harness_teardown (harness);
}
GST_END_TEST;

GST_START_TEST (a_long_list_follows_its_parameter)
{
  enum {
    LENGTH = 4100,
    PLACE = 4097
  };
  g_autoptr (GString) op = g_string_new ("add");
  g_autofree gfloat *zeros = g_new0 (gfloat, LENGTH);
  g_autofree gfloat *expected = g_new (gfloat, LENGTH);

  for (guint i = 0; i < LENGTH; i++) {
    expected[i] = (gfloat) (i % 7);
    if (i == PLACE)
      g_string_append (op, ":p2");
    else
      g_string_append_printf (op, ":%u", i % 7);
  }

  GstHarness *harness =
      gv_test_harness (NULL, "gpuvecop type=f32 op=%s", op->str);
  for (guint round = 1; round <= 2; round++) {
    expected[PLACE] = 10.5f * (gfloat) round;
    g_object_set (harness->element, "p2", (gdouble) expected[PLACE], NULL);
    gv_test_push (harness, zeros, LENGTH * sizeof *zeros);
    gv_assert_pull (harness, expected, LENGTH * sizeof *expected);
  }
  gst_harness_teardown (harness);
}
GST_END_TEST;

GST_START_TEST (many_planes_are_made_of_every_size_of_element)
{
  enum {
    PLANES = 11,
    HEIGHT = 13,
    WIDTH = 17,
    AREA = HEIGHT * WIDTH
  };
  static const gchar *const types[] = {"uint8", "int16", "int32", "int64"};
  const gsize size = 1U << __i__, count = (gsize) 2 * AREA * PLANES;
  g_autofree gchar *caps =
      g_strdup_printf (TENSOR, types[__i__], PLANES, WIDTH, HEIGHT);
  GstHarness *harness = gv_test_harness (caps, "gpuvecop op=planar");
  g_autofree guint8 *in = g_malloc (count * size);
  g_autofree guint8 *expected = g_malloc (count * size);

  for (gsize i = 0; i < count * size; i++)
    in[i] = (guint8) (i % 251);
  for (gsize i = 0; i < count; i++) {
    const gsize item = i / AREA / PLANES, pixel = i / PLANES % AREA;

    memcpy (expected + ((item * PLANES + i % PLANES) * AREA + pixel) * size,
        in + i * size, size);
  }
  gv_test_push (harness, in, count * size);
  gv_assert_pull (harness, expected, count * size);
  gst_harness_teardown (harness);
}
GST_END_TEST;

/* More columns than a band holds, and fewer; each time in new data. */
GST_START_TEST (long_columns_are_transposed_in_every_size_of_element)
{
  enum {
    PLANES = 2,
    HEIGHT = 77
  };
  static const gchar *const types[] = {"uint8", "int16", "int32", "int64"};
  const guint width = __i__ % 2 ? 131 : 64, planes = __i__ % 2 ? PLANES : 1;
  const gsize size = 1U << __i__ / 2, count = (gsize) planes * HEIGHT * width;
  g_autofree gchar *caps =
      g_strdup_printf (TENSOR, types[__i__ / 2], width, HEIGHT, planes);
  GstHarness *harness = gv_test_harness (caps, "gpuvecop op=transpose");
  g_autofree guint8 *in = g_malloc (count * size);
  g_autofree guint8 *expected = g_malloc (count * size);

  for (guint round = 0; round < 2; round++) {
    for (gsize i = 0; i < count * size; i++)
      in[i] = (guint8) (i % 251 + round);
    for (gsize i = 0; i < count; i++) {
      const gsize plane = i / width / HEIGHT, row = i / width % HEIGHT;

      memcpy (expected + ((plane * width + i % width) * HEIGHT + row) * size,
          in + i * size, size);
    }
    gv_test_push (harness, in, count * size);
    gv_assert_pull (harness, expected, count * size);
  }
  gst_harness_teardown (harness);
}
GST_END_TEST;

static Suite *
tables_suite (void)
{
  Suite *suite = suite_create ("tables");
  TCase *tests = gv_test_case (suite, "tables");

  tcase_add_test (tests, an_entry_covers_a_plane_that_ends_inside_a_tile);
  tcase_add_test (tests, a_long_list_follows_its_parameter);
  tcase_add_loop_test (
      tests, many_planes_are_made_of_every_size_of_element, 0, 4);
  tcase_add_loop_test (
      tests, long_columns_are_transposed_in_every_size_of_element, 0, 8);
  return suite;
}

GV_TEST_MAIN (tables)
