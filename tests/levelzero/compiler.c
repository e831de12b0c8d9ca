/* Has the name of Intel's compiler library, and does nothing. */
const char gv_test_compiler = 0;
