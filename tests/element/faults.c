/* Faults that similar software has had. */
#include "support.h"

static void
check_count_plus_101 (GstHarness *harness, gint32 count)
{
  g_autofree gint32 *values = g_new (gint32, count);

  for (gint32 i = 0; i < count; i++)
    values[i] = i;
  gv_test_push (harness, values, count * sizeof *values);
  for (gint32 i = 0; i < count; i++)
    values[i] = i + 101;
  gv_assert_pull (harness, values, count * sizeof *values);
}

GST_START_TEST (test_unfused_steps_run_in_order)
{
  GstHarness *harness =
      gv_test_harness (NULL, "gpuvecop fuse=false op=addinc operand=100");

  check_count_plus_101 (harness, 1);
  check_count_plus_101 (harness, 1000);
  check_count_plus_101 (harness, gv_test_on_oclgrind () ? 10000 : 1000000);
  if (!gv_test_on_cpu ()) {
    fail_unless (gv_test_stat (harness->element, "launches") >= 6);
    fail_unless (gv_test_stat (harness->element, "barriers") >= 3);
  }
  gst_harness_teardown (harness);
}
GST_END_TEST

GST_START_TEST (test_known_answers)
{
  static const Example examples[] = {
      {NULL,
          "fuse=false type=f32 op=add:10:20:30,inc,sgemv "
          "matrix=\"<<1,1,1>,<1,0,-1>>\"",
          "f32 1 2 3", "f32 69 -22"},
      {NULL, "op=sgemv:beta=0:y=@nan.npy matrix=\"<<1,2,3>,<4,5,6>>\"",
          "f32 1 10 100", "f32 321 654"},
      {NULL, "type=u8 op=sub:128,cast:i8", "u8 0 127 128 255",
          "i8 -128 -1 0 127"},
      {NULL, "type=f32 op=cast:u8", "f32 nan inf -inf 2.5 3.5",
          "u8 0 255 0 2 4"},
      {AUDIO (S16LE, 2), "op=sgemv matrix=\"<<1,1>>\"",
          "i16 30000 30000 -30000 -30000", "i16 32767 -32768",
          AUDIO (S16LE, 1)},
      /* A fused multiply-add would keep 2^-24. */
      {NULL, "type=f32 op=mul:1.000244140625,sub:1.00048828125",
          "f32 1.000244140625", "f32 0"},
  };

  write_npy ("nan.npy", "f32 nan nan", 2, 0);
  check_examples (examples);
}
GST_END_TEST

GST_START_TEST (test_reused_buffer_is_read_again)
{
  GstHarness *harness = gv_test_harness (VECTORS (f32, 1), "gpuvecop op=inc");

  /* The application's memory, and then the element's own. */
  for (gint own = 0; own < 2; own++) {
    GstBuffer *buffer = own ? gst_harness_create_buffer (harness, 12)
                            : gst_buffer_new_allocate (NULL, 12, NULL);

    gst_buffer_fill (buffer, 0, GV_VALUES (gfloat, 1, 2, 3));
    push_buffer (harness, gst_buffer_ref (buffer));
    fail_unless (gst_buffer_is_writable (buffer));
    gst_buffer_fill (buffer, 0, GV_VALUES (gfloat, 7, 8, 9));
    push_buffer (harness, buffer);
    expect (harness, "f32 2 3 4 8 9 10");
  }
  gst_harness_teardown (harness);
}
GST_END_TEST

GST_START_TEST (test_view_leaves_its_parent_alone)
{
  GstHarness *harness = gv_test_harness (VECTORS (f32, 1), "gpuvecop op=inc");

  for (gint own = 0; own < 2; own++) {
    g_autoptr (GstBuffer) parent = own
        ? gst_harness_create_buffer (harness, 20)
        : gst_buffer_new_allocate (NULL, 20, NULL);

    gst_buffer_fill (parent, 0, GV_VALUES (gfloat, 9, 1, 2, 3, 9));
    push_buffer (
        harness, gst_buffer_copy_region (parent, GST_BUFFER_COPY_ALL, 4, 12));
    expect (harness, "f32 2 3 4");
    fail_unless_equals_int (
        gst_buffer_memcmp (parent, 0, GV_VALUES (gfloat, 9, 1, 2, 3, 9)), 0);
  }
  gst_harness_teardown (harness);
}
GST_END_TEST

GST_START_TEST (test_row_padding_is_not_data)
{
  GstHarness *harness =
      gv_test_harness (VIDEO (GRAY8, 3, 2), "gpuvecop op=inc");
  GstBuffer *frame = buffer_of ("u8 9 9 9 9 9 1 2 3 9 9 9 9 9 4 5 6 9 9 9 9 9");

  gst_buffer_add_video_meta_full (frame, 0, GST_VIDEO_FORMAT_GRAY8, 3, 2, 1,
      (gsize[GST_VIDEO_MAX_PLANES]){5}, (gint[GST_VIDEO_MAX_PLANES]){8});
  push_buffer (harness, frame);

  /* Downstream has not asked for the meta, so rows have the default stride. */
  frame = gst_harness_pull (harness);
  fail_if (gst_buffer_memcmp (frame, 0, GV_VALUES (guint8, 2, 3, 4)));
  fail_if (gst_buffer_memcmp (frame, 4, GV_VALUES (guint8, 5, 6, 7)));
  gst_buffer_unref (frame);
  gst_harness_teardown (harness);
}
GST_END_TEST

GST_START_TEST (test_live_change_renegotiates)
{
  GstHarness *harness = gv_test_harness (
      AUDIO (F32LE, 2), "gpuvecop op=sgemv matrix=\"<<1,1>>\"");

  push (harness, "f32 1 10");
  gv_assert_caps (harness, AUDIO (F32LE, 1));
  gst_util_set_object_arg (
      G_OBJECT (harness->element), "matrix", "<<1,0>,<0,1>,<1,1>>");
  push (harness, "f32 1 10");
  gv_assert_caps (harness, AUDIO (F32LE, 3));
  expect (harness, "f32 11 1 10 11");
  gst_harness_teardown (harness);
}
GST_END_TEST

GST_START_TEST (test_new_values_compile_nothing)
{
  GstHarness *harness = gv_test_harness (
      VECTORS (f32, 1), "gpuvecop op=mul:0.5,mul,add:p0 operand=1.0");
  guint64 compiles;

  push (harness, "f32 2");
  expect (harness, "f32 1");
  compiles = gv_test_stat (harness->element, "compiles");

  for (gint gain = 1; gain <= 100; gain++) {
    g_autofree gchar *op = g_strdup_printf ("mul:%d.5,mul,add:p0", gain);
    g_autofree gchar *operand = g_strdup_printf ("%d.0", gain);

    g_object_set (harness->element, "op", op, "operand", operand, "p0",
        (gdouble) gain, NULL);
    push (harness, "f32 2");
    gv_assert_pull (
        harness, GV_VALUES (gfloat, (gfloat) ((2 * gain + 1) * gain + gain)));
  }
  fail_unless_equals_uint64 (
      gv_test_stat (harness->element, "compiles"), compiles);
  gst_harness_teardown (harness);
}
GST_END_TEST

GST_START_TEST (test_ragged_matrix_is_an_error)
{
  check_refusal (&(Refusal){
      AUDIO (F32LE, 2), "op=sgemv matrix=\"<<1,1>,<1>>\"", {"matrix", "ow 2"}});
}
GST_END_TEST

void
add_fault_tests (Suite *suite)
{
  TCase *tests = add_case (suite, "faults");

  tcase_add_test (tests, test_unfused_steps_run_in_order);
  tcase_add_test (tests, test_known_answers);
  tcase_add_test (tests, test_reused_buffer_is_read_again);
  tcase_add_test (tests, test_view_leaves_its_parent_alone);
  tcase_add_test (tests, test_row_padding_is_not_data);
  tcase_add_test (tests, test_live_change_renegotiates);
  tcase_add_test (tests, test_new_values_compile_nothing);
  tcase_add_test (tests, test_ragged_matrix_is_an_error);
}
