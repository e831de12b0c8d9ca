/* What every back end must do with several tensors, and with flexible ones. */
#include "wire.h"

GST_START_TEST (test_each_tensor_has_its_own_state)
{
  GstHarness *harness =
      gv_test_harness (SEVERAL (3, "float32,uint8,float32", "2,3,2"),
          "gpuvecop op=sub:prev apply=0,2");

  push_bundle (harness, "f32 1 2|u8 7 8 9|f32 100 200");
  push_bundle (harness, "f32 2 4|u8 4 5 6|f32 110 220");
  push_bundle (harness, "f32 5 8|u8 1 2 3|f32 140 260");
  expect_bundle (harness, "f32 0 0|u8 7 8 9|f32 0 0");
  expect_bundle (harness, "f32 1 2|u8 4 5 6|f32 10 20");
  expect_bundle (harness, "f32 3 4|u8 1 2 3|f32 30 40");
  fail_unless_equals_int (gv_test_stat (harness->element, "buffers"), 3);

  flush (harness, GST_FORMAT_TIME);
  push_bundle (harness, "f32 9 9|u8 0 0 0|f32 9 9");
  expect_bundle (harness, "f32 0 0|u8 0 0 0|f32 0 0");
  expect_no_complaint (harness->element);
  gst_harness_teardown (harness);
}
GST_END_TEST;

GST_START_TEST (test_alternating_shapes_compile_once)
{
  gv_test_use_empty_cache ();

  GstHarness *harness = gv_test_harness (FLEXIBLE, "gpuvecop op=transpose");
  for (guint i = 0; i < 5; i++) {
    push_bundle (harness, "3:2 i32 1 2 3 4 5 6");
    push_bundle (harness, "2:2 f32 1 2 3 4");
    expect_bundle (harness, "2:3 i32 1 4 2 5 3 6");
    expect_bundle (harness, "2:2 f32 1 3 2 4");
    fail_unless_equals_int (
        gv_test_stat (harness->element, "compiles"), gv_test_on_cpu () ? 0 : 2);
  }
  expect_no_complaint (harness->element);
  gst_harness_teardown (harness);
}
GST_END_TEST;

/* The second element reads the first one's memory, and an unaligned tensor. */
GST_START_TEST (test_two_elements_in_a_row)
{
  GstHarness *harness = harness_around (FLEXIBLE,
      "gpuvecop op=add:1 apply=1 ! other/tensors,format=static ! "
      "gpuvecop op=add:2 apply=1 ! other/tensors,format=flexible ! identity");

  push_buffer (harness, flattened (bundle_of ("3 u8 1 2 3|2 f32 1 2")));
  expect_bundle (harness, "3:1:1:1 u8 1 2 3|2:1:1:1 f32 4 5");
  gst_harness_teardown (harness);
}
GST_END_TEST;

static Suite *
lanes_suite (void)
{
  Suite *suite = suite_create ("lanes");
  TCase *test_case = add_case (suite, "lanes");

  tcase_add_test (test_case, test_each_tensor_has_its_own_state);
  tcase_add_test (test_case, test_alternating_shapes_compile_once);
  tcase_add_test (test_case, test_two_elements_in_a_row);
  return suite;
}

GV_TEST_MAIN (lanes)
