/* grid= and local=, with the kernels in GPUVEC_TEST_KERNELS. */
#include "../element/support.h"

#define SIDE 4
#define TILE ((gsize) SIDE * SIDE)

/* In @steps, KERNEL stands for the step with its file. */
static gchar *
op_of (const gchar *steps)
{
  GString *op = g_string_new (steps);
  g_autofree gchar *file =
      g_strconcat ("kernel:@", g_getenv ("GPUVEC_TEST_KERNELS"), NULL);

  g_string_replace (op, "KERNEL", file, 0);
  return g_string_free (op, FALSE);
}

static GstHarness *
harness_of (const gchar *caps, const gchar *steps)
{
  g_autofree gchar *op = op_of (steps);

  return gv_test_harness (caps, "gpuvecop op=%s", op);
}

/* Most of these items start where no kernel can be pointed. */
GST_START_TEST (test_three_sides_for_each_vector)
{
  const gsize counts[] = {1, 7, gv_test_on_oclgrind () ? 2 : 300};
  GstHarness *harness =
      harness_of (VECTORS (i32, 24), "KERNEL:place:grid=2x3x4:local=1x3x2");
  guint64 launches = 0;

  for (guint k = 0; k < G_N_ELEMENTS (counts); k++) {
    const gint size = 24 * (gint) counts[k];
    g_autofree gint32 *values = g_new (gint32, size);

    for (gint i = 0; i < size; i++)
      values[i] = i;
    gv_test_push (harness, values, size * sizeof *values);
    for (gint i = 0; i < size; i++)
      values[i] = i * 10000 + 1000 + i % 24 / 6 * 100 + i % 6 / 2 * 10 + i % 2;
    gv_assert_pull (harness, values, size * sizeof *values);
    launches += counts[k];
  }
  ck_assert_uint_eq (gv_test_stat (harness->element, "launches"), launches);
  gst_harness_teardown (harness);
}
GST_END_TEST

/* The group is the one that the kernel requires. A stream moves on with the
 * items, and a file does not. */
GST_START_TEST (test_operands_of_each_item)
{
  gfloat values[5 * TILE], expected[5 * TILE];

  for (gsize i = 0; i < G_N_ELEMENTS (values); i++)
    values[i] = (gfloat) i;
  for (gsize i = 0; i < G_N_ELEMENTS (values); i++) {
    expected[i] =
        2 * values[i / TILE * TILE + i % SIDE * SIDE + i % TILE / SIDE] +
        values[__i__ && i >= TILE ? i - TILE : i % TILE];
  }
  gv_test_file ("b.f32", values, TILE * sizeof *values);

  GstHarness *harness = harness_of (VECTORS (f32, 16),
      __i__ ? "KERNEL:turn:2:prev:grid=4x4" : "KERNEL:turn:2:@b.f32:grid=4x4");
  gv_test_push (harness, values, sizeof values);
  gv_assert_pull (harness, expected, sizeof expected);
  gst_harness_teardown (harness);
}
GST_END_TEST

GST_START_TEST (test_ids_start_again)
{
  static const Example examples[] = {
      {VECTORS (f32, 2), "KERNEL:number", "f32 1 2 3 4", "f32 10 21 32 43"},
      {VECTORS (f32, 2), "KERNEL:number:grid=2,KERNEL:number", "f32 1 2 3 4",
          "f32 100 211 302 413"},
      {VECTORS (f32, 2), "frame:2:hop=1,KERNEL:number,flatten",
          "f32 1 2 3 4 5 6 7 8", "f32 10 31 22 43 30 51 42 63 50 71 62 83"},
  };

  for (guint i = 0; i < G_N_ELEMENTS (examples); i++) {
    GstHarness *harness = harness_of (examples[i].caps, examples[i].properties);

    push (harness, examples[i].input);
    expect (harness, examples[i].output);
    gst_harness_teardown (harness);
  }
}
GST_END_TEST

GST_START_TEST (test_what_does_not_fit_is_refused)
{
  static const Refusal refusals[] = {
      {VECTORS (i32, 24), "KERNEL:place:grid=2x3x4:local=1x1x3",
          {"local=1x1x3", "does not divide", "2x3x4"}},
      {VECTORS (i32, 24), "KERNEL:place:grid=64x64x64:local=64x64x64",
          {"local=64x64x64", "smaller"}},
      {VECTORS (f32, 16), "KERNEL:turn:2:grid=4x4",
          {"wrong parameters", "float operand1, global float *out"}},
      {VECTORS (i16, 1), "KERNEL:narrow:type=u8",
          {"wrong parameters", "ushort *", "global const short *in"}},
  };

  /* tests/generator/user.c has the parameters of OpenCL C. */
  const gboolean is_spirv =
      g_str_has_suffix (g_getenv ("GPUVEC_TEST_KERNELS"), ".spv");

  for (guint i = 0; i < (is_spirv ? G_N_ELEMENTS (refusals) : 2); i++) {
    g_autofree gchar *op = op_of (refusals[i].properties);
    g_autofree gchar *properties = g_strconcat ("op=", op, NULL);
    Refusal refusal = refusals[i];

    refusal.properties = properties;
    check_refusal (&refusal);
  }
}
GST_END_TEST

static Suite *
ranges_suite (void)
{
  Suite *suite = suite_create ("ranges");
  TCase *tests = add_case (suite, "kernels");

  tcase_add_test (tests, test_three_sides_for_each_vector);
  tcase_add_loop_test (tests, test_operands_of_each_item, 0, 2);
  tcase_add_test (tests, test_ids_start_again);
  tcase_add_test (tests, test_what_does_not_fit_is_refused);
  return suite;
}

GV_TEST_MAIN (ranges)
