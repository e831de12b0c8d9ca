/* What gpuvecop promises whatever its back end. */
#include "support.h"

static Suite *
behaviour_suite (void)
{
  Suite *suite = suite_create ("behaviour");

  add_reference_tests (suite);
  add_number_tests (suite);
  add_formula_tests (suite);
  add_shape_tests (suite);
  add_caps_tests (suite);
  add_untyped_tests (suite);
  add_buffer_tests (suite);
  add_property_tests (suite);
  add_error_tests (suite);
  add_refusal_tests (suite);
  add_advice_tests (suite);
  add_origin_tests (suite);
  add_crop_tests (suite);
  add_encoding_tests (suite);
  add_picture_tests (suite);
  add_geometry_tests (suite);
  add_unit_tests (suite);
  add_live_tests (suite);
  return suite;
}

GV_TEST_MAIN (behaviour)
