/* Intel's driver in capture mode, posing as an N100. It compiles and accepts
 * calls, but executes nothing, so no result is checked here. */
#include "caps/caps.h"
#include "control.h"
#include "engine/backend.h"
#include "engine/language/parser.h"
#include "engine/planner.h"
#include "engine/runtime/diskcache.h"
#include "engine/runtime/move.h"
#include "engine/runtime/program.h"
#include "reference/case.h"
#include "rig.h"
#include "spills.h"

#include <unistd.h>

#define RANDOM_PICTURES 60

#define BYTES(count) \
  "fakesrc num-buffers=3 sizetype=fixed filltype=zero sizemax=" #count " ! "
#define VIDEO(format, width, height) \
  "videotestsrc num-buffers=3 pattern=black ! video/x-raw,format=" #format \
  ",width=" #width ",height=" #height " ! "
#define AUDIO(format, channels) \
  "audiotestsrc num-buffers=3 wave=silence ! audio/x-raw,format=" #format \
  ",channel-mask=(bitmask)0,channels=" #channels " ! "

/* The manual's jobs, and the start of each kernel's name that they must have.
 */
static const struct {
  const gchar *pipeline, *kernels;
} jobs[] = {
    {BYTES (4000) "gpuvecop op=addinc operand=100 fuse=false", "map"},
    {VIDEO (GRAY16_LE, 64, 48) "gpuvecop op=sub:@frame.csv,mul:@frame.csv",
        "map"},
    {VIDEO (BGRx, 63, 5) "gpuvecop op=sgemv:@9.f32", "map"},
    {VIDEO (RGB, 64, 48) "gpuvecop op=cast:f32,mul:1/255,sub:.485:.456:.406,"
                         "div:.229:.224:.225,planar",
        "map"},
    {VIDEO (NV12, 1280, 720) "gpuvecop op=rgb,letterbox:640x640,"
                             "div:255,cast:f16,planar",
        "map"},
    {VIDEO (I420, 500, 375) "gpuvecop op=rgb,resize:short=256:"
                            "filter=pil-linear,crop:224x224,unit,planar",
        "map"},
    {VIDEO (NV12, 1280, 720) "gpuvecop op=rgb,sgemv:@9.f32 ! "
                             "video/x-raw,format=NV12",
        "map"},
    {BYTES (4000) "gpuvecop type=f16 op=sqrt,exp,log,tanh,sigmoid,pow:p0",
        "map"},
    {AUDIO (S16LE, 8) "gpuvecop op=sgemv:@64.f32", "map"},
    {AUDIO (F32LE, 64) "gpuvecop op=sgemv:@4096.f32",
        "product_reduce product_strips"},
    {AUDIO (S16LE, 64) "gpuvecop op=sgemv:@4096.f32",
        "product_reduce product_tiles"},
    {BYTES (409600) "gpuvecop length=1024 op=sgemv:@1048576.f32:beta=2:y=p0",
        "product_reduce product_strips product_finish"},
    {AUDIO (S16LE, 1) "gpuvecop op=unit,frame:400:hop=160:window=hann,"
                      "rfft:out=power",
        "map fourier"},
    /* Too long for local memory. */
    {BYTES (96000) "gpuvecop type=i16 length=48000 op=rfft:out=magnitude",
        "fourier"},
    {BYTES (4000) "gpuvecop type=f32 op=kernel:@user.cl:scale:p0", "scale"},
    {BYTES (4000) "mix.sink_0 " BYTES (
         4000) "mix.sink_1 gpuvecmix name=mix op=addinc",
        "map"},
};

static const RefDevice n100 = {.lacks_fp64 = TRUE};
static GvDeviceInfo info;
static const gchar *cache_folder;

static void
find_n100 (void)
{
  g_autoptr (GArray) devices = g_array_new (FALSE, FALSE, sizeof info);
  const GvBackend *backend = &gv_backend_level_zero;

#ifdef GV_HAVE_OPENCL
  if (strstr (gv_test_props (), "backend=opencl"))
    backend = &gv_backend_opencl;
#endif
  cache_folder = gv_test_use_empty_cache ();
  fail_unless (backend->enumerate (devices, NULL) && devices->len == 1);
  info = g_array_index (devices, GvDeviceInfo, 0);
  fail_unless_equals_string (info.problem, "");
  fail_unless (info.vendor_id == 0x8086 && info.unified && !info.limits.fp64);
}

static void
write_operands (void)
{
  static const gsize matrices[] = {9, 64, 4096, 1048576};
  g_autoptr (GString) frame = g_string_new (NULL);

  fail_unless (chdir (gv_test_path (".")) == 0);
  for (guint i = 0; i < G_N_ELEMENTS (matrices); i++) {
    g_autofree gchar *name = g_strdup_printf ("%zu.f32", matrices[i]);
    g_autofree gfloat *values = g_new0 (gfloat, matrices[i]);

    gv_test_file (name, values, (gssize) (matrices[i] * sizeof *values));
  }
  for (guint i = 1; i <= 64 * 48; i++)
    g_string_append (frame, i % 64 ? "0.5," : "0.5\n");
  gv_test_file ("frame.csv", frame->str, -1);
  gv_test_file ("user.cl",
      "kernel void scale (global const float *in, float k, global float *out)\n"
      "{ out[get_global_id (0)] = k * in[get_global_id (0)]; }\n",
      -1);
  /* It holds more values at once than any thread has registers. */
  gv_test_file ("hog.cl",
      "kernel void hog (global const float *in, global float *out)\n"
      "{ float x[400];\n"
      "  _Pragma (\"unroll\") for (int i = 0; i < 400; i++)\n"
      "    x[i] = in[get_global_id (0) * i];\n"
      "  for (int n = 0; n < in[0]; n++)\n"
      "    _Pragma (\"unroll\") for (int i = 0; i < 400; i++)\n"
      "      x[i] = x[i] * x[(i + 1) % 400] + n;\n"
      "  _Pragma (\"unroll\") for (int i = 0; i < 400; i++)\n"
      "    out[get_global_id (0) * i] = x[i]; }\n",
      -1);
}

/* Everything that this process has compiled is in its disk cache. Returns the
 * kernels' names, each after a space, and sets *@spilling to those that do. */
static gchar *
inspect_kernels (gchar **spilling)
{
  g_autoptr (GDir) cache = g_dir_open (cache_folder, 0, NULL);
  GString *names = g_string_new (NULL), *spills = g_string_new (NULL);
  const gchar *key;

  fail_unless (cache != NULL, "Nothing was compiled");
  while ((key = g_dir_read_name (cache))) {
    g_autoptr (GBytes) binary = gv_disk_cache_load (key);

    fail_unless (binary != NULL);
    gv_read_spills (&info, binary, names, spills);
  }
  *spilling = g_string_free (spills, FALSE);
  return g_string_free (names, FALSE);
}

static void
assert_no_spills (const gchar *what, const gchar *kernels)
{
  g_autofree gchar *spills = NULL, *names = inspect_kernels (&spills);
  g_auto (GStrv) wanted = g_strsplit (kernels, " ", -1);

  fail_unless (*names && !*spills, "Spills:%s, in %.700s", spills, what);
  for (guint i = 0; wanted[i]; i++)
    gv_assert_mentions (names, wanted[i]);
}

static void
play (const gchar *start)
{
  /* Unlike fakesink, filesink maps each buffer. */
  GstElement *pipeline =
      gv_test_parse ("%s ! queue ! filesink location=/dev/null", start);

  gv_test_play_to_eos (pipeline);
  gv_test_stop (pipeline);
}

GST_START_TEST (jobs_run_and_do_not_spill)
{
  write_operands ();
  play (jobs[__i__].pipeline);
  assert_no_spills (jobs[__i__].pipeline, jobs[__i__].kernels);
}
GST_END_TEST;

/* From a decoder to a tensor or an encoder, and the guard's own kernel. */
GST_START_TEST (tiled_planes_do_not_spill)
{
  const gboolean encodes = __i__ / 2;
  const GvSurfaceKind kind = __i__ % 2 ? GV_SURFACE_TILE_4 : GV_SURFACE_Y_TILED;
  const gchar *op = encodes ? "rgb,sgemv:@9.f32"
                            : "rgb,letterbox:640x640,div:255,cast:f16,planar";
  g_autoptr (GstCaps) caps =
      gst_caps_from_string ("video/x-raw,format=NV12,width=1920,height=1080");
  g_autoptr (GvChain) chain = gv_chain_parse (&(GvChainSpec){op}, NULL);
  g_autoptr (GvCounters) counters = gv_counters_new ();
  GvPlanSpec spec = {.fuse = TRUE};
  GvSurfaces surfaces = {{kind}};

  write_operands ();
  fail_unless (gv_chain_load (chain, G_MAXSIZE, NULL) &&
      gst_gpuvec_caps_to_layout (caps, spec.inputs, NULL));
  if (encodes) {
    spec.output = spec.inputs[0];
    surfaces.of[GV_SLOT_OUTPUT] = kind;
  }

  g_autoptr (GvPlan) plan = gv_plan_chain (chain, &spec, NULL);
  g_autoptr (GvDevice) device =
      gv_device_open (&info, GV_MEMORY_AUTO, GV_SUBMIT_AUTO, NULL);
  g_autoptr (GvProgram) program = gv_program_new (device, plan, counters, NULL);
  g_autoptr (GvBlock) block =
      gv_block_new (device, plan->item_size[0], GV_USE_STREAM, NULL);
  const GvFrame frame = gv_frame_in_block (spec.inputs, block);

  fail_unless (gv_program_adapt (program, &surfaces, NULL) &&
      gv_frame_move (device, spec.inputs, &frame, &frame, counters, NULL));
  ck_assert_uint_eq (counters->value[GV_COUNT_COMPILES], 3);
  assert_no_spills (op, "map move");
}
GST_END_TEST;

GST_START_TEST (a_spill_would_be_seen)
{
  g_autofree gchar *spills = NULL;

  write_operands ();
  play (BYTES (4) "gpuvecop type=f32 op=kernel:@hog.cl:hog");
  g_free (inspect_kernels (&spills));
  gv_assert_mentions (spills, "hog");
}
GST_END_TEST;

/* A table, scratch memory, barriers and two elements on one device. */
GST_START_TEST (every_mode_is_accepted)
{
  static const gchar *const memories[] = {"shared", "host", "device", "buffer"};
  const gboolean level_zero = info.backend == &gv_backend_level_zero;

  for (guint i = 0; i < (level_zero ? 6 : 4); i++) {
    g_autofree gchar *element =
        g_strdup_printf ("gpuvecop op=add:1:2:3:4:5:6:7:8:9:10,inc fuse=false "
                         "memory=%s submit=%s",
            memories[level_zero ? i % 3 : i], i < 3 ? "queue" : "immediate");
    g_autofree gchar *start =
        g_strdup_printf (BYTES (400000) "%s ! %s", element, element);

    play (start);
  }
}
GST_END_TEST;

/* It would need the driver's SIGSEGV handler. */
GST_START_TEST (a_discrete_gpu_offers_no_shared_memory)
{
  g_setenv ("ProductFamilyOverride", "dg1", TRUE);
  g_unsetenv ("HardwareInfoOverride");
  gv_assert_refused ("memory=shared", "lacks that kind of memory");
  play (BYTES (4000) "gpuvecop");
}
GST_END_TEST;

static GstPadProbeReturn
note_eos (GstPad *pad, GstPadProbeInfo *probe, gpointer ended)
{
  if (GST_EVENT_TYPE (GST_PAD_PROBE_INFO_EVENT (probe)) == GST_EVENT_EOS)
    *(gboolean *) ended = TRUE;
  return GST_PAD_PROBE_OK;
}

static void
run_recipe (RefRecipe recipe, const RefDevice *device)
{
  g_autoptr (RefCase) test = ref_case_new (&recipe, device, gv_test_path ("."));
  g_autoptr (GstElement) element = gv_test_parse ("gpuvecop");
  g_autoptr (GstPad) out = gst_element_get_static_pad (element, "src");
  g_autofree gchar *what = ref_case_describe (test), *verdict = NULL;
  gboolean ended = FALSE;

  gst_pad_add_probe (
      out, GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, note_eos, &ended, NULL);
  verdict = ref_case_run (test, element);
  fail_unless (ended, "%.400s, in %.500s", verdict, what);
  assert_no_spills (what, "");
}

GST_START_TEST (step_groups_do_not_spill)
{
  run_recipe (ref_recipe_for_group (__i__), &n100);
}
GST_END_TEST;

GST_START_TEST (scenes_do_not_spill)
{
  run_recipe (ref_recipe_for_scene (1, __i__), &n100);
}
GST_END_TEST;

GST_START_TEST (reductions_do_not_spill)
{
  run_recipe (ref_recipe_for_reduction (1, __i__), &n100);
}
GST_END_TEST;

GST_START_TEST (matrix_shapes_do_not_spill)
{
  run_recipe (ref_recipe_for_sgemv (1, __i__), &n100);
}
GST_END_TEST;

GST_START_TEST (random_chains_do_not_spill)
{
  run_recipe (ref_recipe_covering (
                  gv_test_setting ("GPUVEC_TEST_SEED", 1), __i__, &n100),
      &n100);
}
GST_END_TEST;

GST_START_TEST (random_pictures_do_not_spill)
{
  run_recipe (ref_recipe_for_pictures (
                  gv_test_setting ("GPUVEC_TEST_SEED", 1), __i__, &n100),
      &n100);
}
GST_END_TEST;

GST_START_TEST (random_rows_do_not_spill)
{
  run_recipe (ref_recipe_for_rows (
                  gv_test_setting ("GPUVEC_TEST_SEED", 1), __i__, &n100),
      &n100);
}
GST_END_TEST;

GST_START_TEST (random_signals_do_not_spill)
{
  run_recipe (ref_recipe_for_signals (
                  gv_test_setting ("GPUVEC_TEST_SEED", 1), __i__, &n100),
      &n100);
}
GST_END_TEST;

/* With no kernel driver nothing is imported, but some versions say it is. */
GST_START_TEST (an_import_leaves_the_device_usable)
{
  GvRig rig = gv_rig_open (info, GV_MEMORY_AUTO);
  g_autoptr (GError) error = NULL;
  const gint fd = gv_rig_dma_buf ();
  GvStorage *import =
      rig.backend->import (rig.session, fd, GV_RIG_SIZE, &error);

  if (strstr (info.driver, ".24595"))
    fail_unless (info.import_problem == NULL, "22.43 imports dma-bufs");
  if (import) {
    gv_rig_free (&rig, import);
  } else {
    gv_assert_mentions (error->message, "Level Zero driver refused to import");
    fail_unless_equals_int (gv_rig_duplicates (fd), 0);
  }
  gv_rig_prepare (&rig);
  gv_rig_close (&rig);
}
GST_END_TEST;

static Suite *
capture_suite (void)
{
  Suite *suite = suite_create ("capture");
  TCase *test_case = gv_test_case (suite, "n100");

  tcase_add_checked_fixture (test_case, find_n100, NULL);
  tcase_add_loop_test (
      test_case, jobs_run_and_do_not_spill, 0, G_N_ELEMENTS (jobs));
  tcase_add_loop_test (test_case, tiled_planes_do_not_spill, 0, 4);
  tcase_add_test (test_case, a_spill_would_be_seen);
  tcase_add_test (test_case, every_mode_is_accepted);
  tcase_add_test (test_case, an_import_leaves_the_device_usable);
  /* The last group is a user's kernel. */
  tcase_add_loop_test (test_case, step_groups_do_not_spill,
      gv_test_long () ? 0 : REF_FIRST_HEAVY_GROUP, REF_STEP_GROUPS - 1);
  tcase_add_loop_test (test_case, scenes_do_not_spill, 0, REF_SCENES);
  tcase_add_loop_test (test_case, reductions_do_not_spill, 0, REF_REDUCTIONS);
  if (gv_test_long ()) {
    tcase_add_loop_test (
        test_case, random_rows_do_not_spill, 0, REF_COVERING_ROWS);
    tcase_add_loop_test (
        test_case, random_signals_do_not_spill, 0, REF_COVERING_SIGNALS);
    tcase_add_loop_test (
        test_case, matrix_shapes_do_not_spill, 0, REF_SGEMV_SHAPES);
    tcase_add_loop_test (
        test_case, random_chains_do_not_spill, 0, REF_COVERING_CASES);
    tcase_add_loop_test (
        test_case, random_pictures_do_not_spill, 0, RANDOM_PICTURES);
  }
  tcase_add_test (
      gv_test_case (suite, "dg1"), a_discrete_gpu_offers_no_shared_memory);
  return suite;
}

GV_TEST_MAIN (capture)
