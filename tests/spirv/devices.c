/* Which devices take a module. */
#include "../levelzero/control.h"
#include "engine/runtime/selection.h"
#include "engine/spirv/grammar.h"
#include "modules.h"

#include <glib/gstdio.h>
#include <unistd.h>

#define TWO_KERNELS "op=kernel:@my.spv:number,kernel:@my.spv:number:grid=2"

static void
expect_two_kernels (const gchar *backend, const gchar *device)
{
  GstHarness *harness =
      gv_test_harness (VECTORS (f32, 2), "gpuvecop backend=auto " TWO_KERNELS);

  push (harness, "f32 1 2");
  expect (harness, "f32 100 211");
  gv_assert_runs_on (harness, backend, device);
  ck_assert_uint_eq (gv_test_stat (harness->element, "launches"), 2);
  ck_assert_uint_eq (gv_test_stat (harness->element, "barriers"), 1);
  gst_harness_teardown (harness);
}

GST_START_TEST (test_no_compiler_is_needed)
{
  save_module (module_words ("kernels"));
  expect_two_kernels ("level-zero", "");
}
GST_END_TEST

GST_START_TEST (test_other_stages_need_a_compiler)
{
  static const Refusal refusals[] = {
      {VECTORS (f32, 2), "op=inc,kernel:@my.spv:number", {"intel-ocloc"}},
      {VECTORS (f32, 16), "op=kernel:@my.spv:turn:1:prev:grid=4x4",
          {"no device", "intel-ocloc"}},
      {VIDEO (BGR, 2, 2), "op=kernel:@my.spv:number",
          {"needs a built-in kernel", "intel-ocloc"}},
  };

  save_module (module_words ("kernels"));
  check_refusals (refusals);
}
GST_END_TEST

GST_START_TEST (test_a_changed_file_is_built_again)
{
  gv_test_use_empty_cache ();
  for (guint i = 0; i < 3; i++) {
    save_module (module_words (i < 2 ? "kernels" : "double"));

    GstHarness *harness =
        gv_test_harness (VECTORS (f32, 2), "gpuvecop op=kernel:@my.spv:number");
    push (harness, "f32 1 2");
    expect (harness, "f32 10 21");
    ck_assert_uint_eq (gv_test_stat (harness->element, "compiles"), i != 1);
    gst_harness_teardown (harness);
  }
}
GST_END_TEST

GST_START_TEST (test_a_live_change_to_fp64_is_rejected)
{
  gv_standin ()->flags |= STANDIN_NO_FP64;
  save_module (module_words ("kernels"));

  GstHarness *harness =
      gv_test_harness (VECTORS (f32, 2), "gpuvecop op=kernel:@my.spv:number");
  push (harness, "f32 1 2");
  save_module (module_words ("double"));
  g_object_set (harness->element, "op", "kernel:@my.spv:third", NULL);
  push (harness, "f32 3 4");
  expect (harness, "f32 10 21 30 41");
  expect_message (harness->element, GST_MESSAGE_WARNING, "my.spv", "no fp64");
  gst_harness_teardown (harness);
}
GST_END_TEST

/* Nothing executes there. */
GST_START_TEST (test_the_n100_takes_every_call)
{
  save_module (module_words ("kernels"));

  GstHarness *harness = gv_test_harness (VECTORS (f32, 16),
      "gpuvecop op=kernel:@my.spv:turn:2:prev:grid=4x4,"
      "kernel:@my.spv:number:grid=4x2x2:local=2x2x2");
  gv_test_push (harness, (gfloat[3 * 16]){0}, sizeof (gfloat[3 * 16]));

  g_autoptr (GBytes) result = gv_test_pull (harness);
  ck_assert_uint_eq (g_bytes_get_size (result), sizeof (gfloat[3 * 16]));
  expect_no_complaint (harness->element);
  gst_harness_teardown (harness);
}
GST_END_TEST

/* Its driver would end the process for the first. */
GST_START_TEST (test_what_the_n100_lacks_is_named)
{
  GArray *words = module_words ("kernels");

  WORD (words, GV_SPV_VERSION_WORD) = GV_SPIRV_VERSION (1, 6);
  save_module (words);
  check_refusal (
      &(Refusal){VECTORS (f32, 2), TWO_KERNELS, {"Intel", "older SPIR-V"}});
  save_module (module_words ("double"));
  check_refusal (
      &(Refusal){VECTORS (f32, 2), TWO_KERNELS, {"Intel", "no fp64", "0.5f"}});
}
GST_END_TEST

/* The loader lists the platform with more devices first. */
static void
put_pocl_first (void)
{
  g_autofree gchar *intel =
      g_build_filename (g_getenv ("OCL_ICD_VENDORS"), "intel-cpu.icd", NULL);

  fail_if (g_mkdir ("vendors", 0700) != 0 ||
      symlink (intel, "vendors/intel-cpu.icd") != 0 ||
      symlink ("/etc/OpenCL/vendors/pocl.icd", "vendors/pocl.icd") != 0);
  g_setenv ("OCL_ICD_VENDORS", gv_test_path ("vendors"), TRUE);
  g_setenv ("POCL_DEVICES", "pthread pthread", TRUE);
}

GST_START_TEST (test_auto_passes_over_a_device_without_spirv)
{
  put_pocl_first ();

  g_autoptr (GvInventory) inventory = gv_inventory_new ();
  const GvDeviceInfo *devices = (GvDeviceInfo *) inventory->devices->data;

  gv_assert_mentions (devices[0].driver, "Portable");
  gv_assert_mentions (devices[2].driver, "Intel");
  save_module (module_words ("kernels"));
  expect_two_kernels ("opencl", devices[2].name);
  check_refusal (&(Refusal){VECTORS (f32, 2), "device=0 " TWO_KERNELS,
      {devices[0].name, "cannot load SPIR-V"}});
}
GST_END_TEST

static Suite *
devices_suite (void)
{
  Suite *suite = suite_create ("devices");
  TCase *tests = add_case (suite, "spirv");
  const gchar *path = g_getenv ("LD_LIBRARY_PATH");

  if (g_getenv ("SetCommandStreamReceiver")) {
    tcase_add_test (tests, test_the_n100_takes_every_call);
    tcase_add_test (tests, test_what_the_n100_lacks_is_named);
  } else if (g_strcmp0 (g_getenv ("GPUVEC_TEST_DRIVER"), "intel-cpu") == 0) {
    tcase_add_test (tests, test_auto_passes_over_a_device_without_spirv);
  } else if (path && strstr (path, "noocloc")) {
    tcase_add_test (tests, test_no_compiler_is_needed);
    tcase_add_test (tests, test_other_stages_need_a_compiler);
  } else {
    tcase_add_test (tests, test_a_changed_file_is_built_again);
    tcase_add_test (tests, test_a_live_change_to_fp64_is_rejected);
  }
  return suite;
}

GV_TEST_MAIN (devices)
