/* Tensors as NNStreamer has them. None of this depends on the back end. */
#include "wire.h"

static Suite *
tensors_suite (void)
{
  Suite *suite = suite_create ("tensors");

  add_several_tests (suite);
  add_flexible_tests (suite);
  add_neighbour_tests (suite);
  return suite;
}

GV_TEST_MAIN (tensors)
