/* User kernels, through the elements. */
#include "gvtest.h"

#define F32_VECTORS(length) \
  "application/x-vectors,type=f32,length=" G_STRINGIFY (length)

/* A harness around a chain, in which %s stands for a file that holds @source.
 */
static GstHarness *
kernel_harness (const gchar *caps, const gchar *op, const gchar *source)
{
  g_autoptr (GString) text = g_string_new (op);

  g_string_replace (text, "%s", gv_test_file ("my.cl", source, -1), 0);
  return gv_test_harness (caps, "gpuvecop op=%s", text->str);
}

static const gchar softclip[] =
    "kernel void softclip (global const float *in, float gain,\n"
    "    global float *out)\n"
    "{\n"
    "  const size_t i = get_global_id (0);\n"
    "  out[i] = clamp (in[i] * gain, -1000.0f, 1000.0f);\n"
    "}\n";

GST_START_TEST (test_run_unguarded_at_any_size)
{
  static const gsize sizes[] = {1, 1021, 4096};
  GstHarness *harness =
      kernel_harness (F32_VECTORS (1), "kernel:@%s:softclip:p0", softclip);
  guint64 compiles = 0;

  for (guint i = 0; i < G_N_ELEMENTS (sizes); i++) {
    g_autofree gfloat *values = g_new (gfloat, sizes[i]);

    g_object_set (harness->element, "p0", i + 2.0, NULL);
    for (gsize k = 0; k < sizes[i]; k++)
      values[k] = (gfloat) k + 1;
    gv_test_push (harness, values, sizes[i] * sizeof *values);
    for (gsize k = 0; k < sizes[i]; k++)
      values[k] = MIN (values[k] * (gfloat) (i + 2), 1000);
    gv_assert_pull (harness, values, sizes[i] * sizeof *values);
    if (i == 0)
      compiles = gv_test_stat (harness->element, "compiles");
  }
  ck_assert_uint_eq (gv_test_stat (harness->element, "compiles"), compiles);
  gst_harness_teardown (harness);
}
GST_END_TEST

/* The element's own output is bound where it lies, and copied on the device. */
GST_START_TEST (test_run_view_inside_a_block)
{
  GstHarness *harness =
      kernel_harness (F32_VECTORS (1), "kernel:@%s:softclip:2", softclip);
  GstBuffer *buffer;
  guint64 staged;

  gv_test_push (harness, GV_VALUES (gfloat, 9, 1, 1.5F, 2, 9));
  buffer = gst_buffer_make_writable (gst_harness_pull (harness));
  gst_buffer_resize (buffer, 4, 12);
  staged = gv_test_stat (harness->element, "bytes-staged");
  ck_assert_int_eq (gst_harness_push (harness, buffer), GST_FLOW_OK);
  gv_assert_pull (harness, GV_VALUES (gfloat, 4, 6, 8));
  ck_assert_uint_eq (gv_test_stat (harness->element, "bytes-staged"), staged);
  gst_harness_teardown (harness);
}
GST_END_TEST

static const gchar reverse[] =
    "kernel void reverse (global const float *in, global float *out)\n"
    "{\n"
    "  local float copy[LENGTH];\n"
    "  copy[get_local_id (0)] = in[get_global_id (0)];\n"
    "  barrier (CLK_LOCAL_MEM_FENCE);\n"
    "  out[get_global_id (0)] = copy[LENGTH - 1 - get_local_id (0)];\n"
    "}\n";

GST_START_TEST (test_run_local_memory_between_steps)
{
  GstHarness *harness = kernel_harness (
      F32_VECTORS (3), "inc,kernel:@%s:reverse:local=3,mul:1:10:100", reverse);

  gv_test_push (harness, GV_VALUES (gfloat, 0, 1, 2, 3, 4, 5));
  gv_assert_pull (harness, GV_VALUES (gfloat, 3, 20, 100, 6, 50, 400));
  ck_assert_uint_eq (gv_test_stat (harness->element, "barriers"), 2);
  gst_harness_teardown (harness);
}
GST_END_TEST

/* The kernel sees neither the rows' padding nor the order of BGR. */
GST_START_TEST (test_run_two_dimensions)
{
  GstHarness *harness = kernel_harness (
      "video/x-raw,format=BGR,width=2,height=2,framerate=1/1",
      "kernel:@%s:red:dims=2:local=2x1:length=1",
      "kernel void red (global const uchar *in, global uchar *out)\n"
      "{\n"
      "  const int x = get_global_id (0), y = get_global_id (1);\n"
      "  out[(HEIGHT - 1 - y) * WIDTH + x] = in[(y * WIDTH + x) * LENGTH];\n"
      "}\n");

  gv_test_push (harness,
      GV_VALUES (guint8, 9, 9, 1, 9, 9, 2, 7, 7, 9, 9, 3, 9, 9, 4, 7, 7));
  gv_assert_pull (harness, GV_VALUES (guint8, 3, 4, 0, 0, 1, 2, 0, 0));
  gv_assert_caps (harness, "video/x-raw,format=GRAY8");
  gst_harness_teardown (harness);
}
GST_END_TEST

/* As people write them: a byte order mark, a decoy in a comment, no const, a
 * typedef, macros with common names, and no newline at the end. */
GST_START_TEST (test_run_table_and_other_spellings)
{
  g_autofree gchar *op = g_strdup_printf ("kernel:@%%s:look:@%s:type=i16",
      gv_test_file ("table.i16", GV_VALUES (gint16, -7, 8, 900)));
  GstHarness *harness =
      kernel_harness ("application/x-vectors,type=u8,length=1", op,
          "\xef\xbb\xbf// void look (global const uchar *a)\r\n"
          "typedef global const short *Table;\r\n"
          "#define out 0\r\n"
          "__kernel void look (__global unsigned char *restrict a, /* b, */\r\n"
          "    Table b, __global short *const c)\r\n"
          "{ c[get_global_id (out)] = b[a[get_global_id (0)]]; } // end");

  gv_test_push (harness, GV_VALUES (guint8, 2, 0, 1, 2));
  gv_assert_pull (harness, GV_VALUES (gint16, 900, -7, 8, 900));
  gst_harness_teardown (harness);
}
GST_END_TEST

/* Returns the error for two vectors of three floats. */
static gchar *
failure (const gchar *step, const gchar *source)
{
  GstElement *pipeline = gv_test_parse (
      "filesrc location=%s ! gpuvecop type=f32 length=3 op=kernel:@%s:%s ! "
      "fakesink",
      gv_test_file ("in.f32", GV_VALUES (gfloat, 1, 2, 3, 4, 5, 6)),
      gv_test_file ("my.cl", source, -1), step);
  gchar *message = gv_test_play (pipeline);

  gv_test_stop (pipeline);
  return message;
}

static const gchar *const wrong_parameters[] = {
    "global const float *x, global float *y",
    "global const float *x, float k, global float *y, int n",
    "global const int *x, float k, global float *y",
    "global const float *x, int k, global float *y",
    "global const float *x, float2 k, global float *y",
    "global const float *x, global float *k, global float *y",
    "constant float *x, float k, global float *y",
    "global const float *x, float k, local float *y",
};

GST_START_TEST (test_error_wrong_parameters)
{
  g_autofree gchar *source =
      g_strdup_printf ("kernel void f (%s) {}", wrong_parameters[__i__]);
  g_autofree gchar *message = failure ("f:2", source);

  gv_assert_mentions (message, "my.cl", "wrong parameters",
      wrong_parameters[__i__],
      "(global const float *in, float operand1, global float *out)");
}
GST_END_TEST

GST_START_TEST (test_error_parameters_despite_cache)
{
  g_autofree gchar *right = failure ("softclip:2", softclip);
  g_autofree gchar *wrong = failure ("softclip:2:type=i32", softclip);

  ck_assert_msg (!right, "%s", right);
  gv_assert_mentions (wrong, "wrong parameters", "global int *out");
}
GST_END_TEST

GST_START_TEST (test_error_has_line)
{
  g_autofree gchar *message = failure ("f",
      "kernel void f (global const float *in, global float *out)\n"
      "{\n"
      "  out[0] = misspelt;\n"
      "}\n");

  gv_assert_mentions (message, "my.cl", "kernel:3:12", "misspelt");
}
GST_END_TEST

GST_START_TEST (test_error_missing_kernel)
{
  g_autofree gchar *message = failure ("hardclip:2", softclip);

  gv_assert_mentions (message, "my.cl", "no kernel named hardclip");
}
GST_END_TEST

GST_START_TEST (test_error_wrong_group_size)
{
  g_autofree gchar *uneven = failure ("softclip:2:local=4", softclip);
  g_autofree gchar *large = failure ("softclip:2:local=65536", softclip);

  gv_assert_mentions (uneven, "local=4", "does not divide", "6");
  gv_assert_mentions (large, "local=65536", "smaller");
}
GST_END_TEST

GST_START_TEST (test_run_refused_on_cpu)
{
  g_autofree gchar *message = failure ("softclip:2", softclip);

  gv_assert_mentions (message, "cpu", "kernel");
}
GST_END_TEST

static Suite *
user_suite (void)
{
  Suite *suite = suite_create ("user");
  TCase *tests = gv_test_case (suite, "user");

  if (gv_test_on_cpu ()) {
    tcase_add_test (tests, test_run_refused_on_cpu);
    return suite;
  }
  tcase_add_test (tests, test_run_unguarded_at_any_size);
  tcase_add_test (tests, test_run_view_inside_a_block);
  tcase_add_test (tests, test_run_local_memory_between_steps);
  tcase_add_test (tests, test_run_two_dimensions);
  tcase_add_test (tests, test_run_table_and_other_spellings);
  tcase_add_loop_test (
      tests, test_error_wrong_parameters, 0, G_N_ELEMENTS (wrong_parameters));
  tcase_add_test (tests, test_error_parameters_despite_cache);
  tcase_add_test (tests, test_error_has_line);
  tcase_add_test (tests, test_error_missing_kernel);
  tcase_add_test (tests, test_error_wrong_group_size);
  return suite;
}

GV_TEST_MAIN (user)
