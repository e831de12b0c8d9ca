/* Numbers and tables that change while their program stays. */
#include "support.h"

#define SIDE 64

GST_START_TEST (test_new_formula_numbers_and_tables_compile_nothing)
{
  write_npy ("first.npy", "i16 10 20 30", 3, 0);
  write_npy ("second.npy", "i16 -7 300 9", 3, 0);

  GstHarness *harness = gv_test_harness (
      VECTORS (i16, 1), "gpuvecop op=lut:@first.npy,expr:x*2.5+k:k=3");

  push (harness, "i16 0 1");
  expect (harness, "i16 28 53");

  const guint64 compiles = gv_test_stat (harness->element, "compiles");
  g_object_set (
      harness->element, "op", "lut:@first.npy,expr:x*0.5+k:k=-4", NULL);
  push (harness, "i16 0 1");
  expect (harness, "i16 1 6");
  g_object_set (
      harness->element, "op", "lut:@second.npy,expr:x*2.0+k:k=1", NULL);
  push (harness, "i16 0 1");
  expect (harness, "i16 -13 601");
  fail_unless_equals_uint64 (
      gv_test_stat (harness->element, "compiles"), compiles);
  gst_harness_teardown (harness);
}
GST_END_TEST

/* On u8 the planner makes a table of pow, which f32 has too many values for. */
GST_START_TEST (test_tabulated_chain_follows_a_property)
{
  static const gdouble exponents[] = {0.5, 1.25, 1.25, 0.5};
  GstHarness *narrow =
      gv_test_harness (VIDEO (GRAY8, 64, 64), "gpuvecop op=pow:p0,cast:f32");
  GstHarness *wide =
      gv_test_harness (TENSOR (float32, "1:64:64"), "gpuvecop op=pow:p0");
  guint8 pixels[SIDE * SIDE];
  gfloat values[SIDE * SIDE];

  for (guint i = 0; i < SIDE * SIDE; i++)
    values[i] = pixels[i] = (guint8) (i * 7);
  for (gsize i = 0; i < G_N_ELEMENTS (exponents); i++) {
    g_object_set (narrow->element, "p0", exponents[i], NULL);
    g_object_set (wide->element, "p0", exponents[i], NULL);
    gv_test_push (narrow, pixels, sizeof pixels);
    gv_test_push (wide, values, sizeof values);
  }

  g_autoptr (GBytes) expected = gv_test_pull (wide);
  gv_assert_pull (narrow, g_bytes_get_data (expected, NULL),
      G_N_ELEMENTS (exponents) * sizeof values);
  /* The table is filled for each change, and only then. */
  fail_unless_equals_uint64 (gv_test_stat (narrow->element, "launches"),
      gv_test_stat (wide->element, "launches") + 3);
  gst_harness_teardown (narrow);
  gst_harness_teardown (wide);
}
GST_END_TEST

void
add_table_tests (Suite *suite)
{
  TCase *tests = add_case (suite, "tables");

  tcase_add_test (tests, test_new_formula_numbers_and_tables_compile_nothing);
  tcase_add_test (tests, test_tabulated_chain_follows_a_property);
}
