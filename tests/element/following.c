/* Numbers that move from sample to sample. */
#include "tape.h"

static Suite *
following_suite (void)
{
  Suite *suite = suite_create ("following");

  add_control_tests (suite);
  add_ramp_tests (suite);
  return suite;
}

GV_TEST_MAIN (following)
