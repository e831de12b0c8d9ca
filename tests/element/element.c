/* The suite that every back end passes.
 *
 *   GPUVEC_TEST_CASES   how many random chains to run
 *   GPUVEC_TEST_FIRST   the number of the first, to repeat one that failed */
#include "support.h"

static Suite *
element_suite (void)
{
  Suite *suite = suite_create ("element");

  add_fault_tests (suite);
  add_memory_tests (suite);
  add_message_tests (suite);
  add_plane_tests (suite);
  add_bounds_tests (suite);
  add_kernel_tests (suite);
  add_table_tests (suite);
  add_signal_tests (suite);
  add_chain_tests (suite);
  return suite;
}

GV_TEST_MAIN (element)
