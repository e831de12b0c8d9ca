/* User kernels. */
#include "support.h"

static const gchar source[] =
    "kernel void affine (global const float *in, float gain,\n"
    "    global const int *offsets, global float *out) {\n"
    "  size_t i = get_global_id (0);\n"
    "  out[i] = in[i] * gain + offsets[i % LENGTH];\n"
    "}\n"
    "kernel void swap (global const int *in, global int *out) {\n"
    "  local int pair[2];\n"
    "  pair[get_local_id (0)] = in[get_global_id (0)];\n"
    "  barrier (CLK_LOCAL_MEM_FENCE);\n"
    "  out[get_global_id (0)] = pair[1 - get_local_id (0)];\n"
    "}\n"
    "#ifdef WIDTH\n"
    "kernel void flip_red (global const uchar *in, global short *out) {\n"
    "  size_t x = get_global_id (0), y = get_global_id (1);\n"
    "  out[y * WIDTH + x] = -in[((HEIGHT - 1 - y) * WIDTH + x) * LENGTH];\n"
    "}\n"
    "#endif\n";

GST_START_TEST (test_kernels_run)
{
  static const Example examples[] = {
      {VECTORS (f32, 3), "op=kernel:@my.cl:affine:p0:@offsets.npy p0=2",
          "f32 1 2 3 4 5 6 7 8 9", "f32 12 24 36 18 30 42 24 36 48"},
      {VECTORS (i32, 2), "op=inc,kernel:@my.cl:swap:local=2,neg",
          "i32 1 2 3 4 5 6", "i32 -3 -2 -5 -4 -7 -6"},
      {VIDEO (BGR, 2, 2), "op=kernel:@my.cl:flip_red:dims=2:type=i16:length=1",
          "u8 0 0 1 0 0 2 9 9 0 0 3 0 0 4 9 9", "i16 -3 -4 -1 -2",
          TENSOR (int16, "1:2:2:1")},
  };

  gv_test_file ("my.cl", source, -1);
  write_npy ("offsets.npy", "i32 10 20 30", 3, 0);
  check_examples (examples);
}
GST_END_TEST

GST_START_TEST (test_bad_kernels_are_refused)
{
  static const Refusal refusals[] = {
      {VECTORS (f32, 3), "op=kernel:@broken.cl:f", {"undeclared_name", ":3:"}},
      {VECTORS (f32, 3), "op=kernel:@my.cl:absent", {"absent"}},
      {VECTORS (f32, 3), "op=kernel:@my.cl:affine:2", {"affine", "parameter"}},
      {VECTORS (f32, 3), "op=kernel:@my.cl:affine:2:3", {"affine", "offsets"}},
      {VECTORS (f32, 3), "op=kernel:@my.cl:swap", {"swap", "int", "float"}},
      {VECTORS (i32, 2), "op=kernel:@my.cl:swap:local=7", {"local", "7"}},
      {VECTORS (i32, 2), "op=kernel:@huge.cl:f", {"huge.cl", "limit", "MiB"}},
  };
  g_autofree gchar *huge = g_strnfill (1024 * 1024 + 1, ' ');

  gv_test_file ("my.cl", source, -1);
  gv_test_file ("huge.cl", huge, -1);
  gv_test_file ("broken.cl",
      "kernel void f (global const float *in, global float *out)\n"
      "{\n"
      "  out[0] = undeclared_name;\n"
      "}\n",
      -1);
  check_refusals (refusals);
}
GST_END_TEST

GST_START_TEST (test_cpu_runs_no_kernels)
{
  gv_test_file ("my.cl", source, -1);
  check_refusal (
      &(Refusal){VECTORS (i32, 2), "op=kernel:@my.cl:swap", {"kernel"}});
}
GST_END_TEST

void
add_kernel_tests (Suite *suite)
{
  TCase *tests = add_case (suite, "kernels");

  if (gv_test_on_cpu ()) {
    tcase_add_test (tests, test_cpu_runs_no_kernels);
  } else {
    tcase_add_test (tests, test_kernels_run);
    tcase_add_test (tests, test_bad_kernels_are_refused);
  }
}
