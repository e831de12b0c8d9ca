/* Every kernel and path that the generator has, for every kind of device. */
#include "gvtest.h"
#include "rig.h"

#include "engine/generator/generator.h"
#include "engine/plan/place.h"

#include <string.h>

#define MAX_JOBS 5

typedef struct {
  Stream stream;
  const gchar *op;
  gsize items[MAX_JOBS]; /* one job if unset */
  gboolean wrap;
} Case;

static const Case maps[] = {
    {VECTORS (I32, 1), "addinc:100", {1, 1031}},
    {VECTORS (U8, 1), "add:200,sub:130,neg,abs,mul:3,clamp:5:250", {15, 4099}},
    {VECTORS (I8, 1), "mul:77,cast:u16,sub:sink_1,cast:i8", {203}, TRUE},
    /* The values rule out 32 bits, though the types do not. */
    {VECTORS (U16, 1), "mul:sink_1,mul:3,sub:4000000000,cast:i32", {203}},
    {VECTORS (I16, 2), "mul:p0:0.37,add:p2,cast:u32,cast:i64", {1, 101}},
    {VECTORS (I64, 3), "mul:3:-5:7,cast:f32,cast:i64", {67}},
    {VECTORS (U32, 1), "cast:f64,div:77777,cast:f16", {203}},
    {VECTORS (F16, 1), "mul:sink_1,cast:f16,add:0.1,cast:i8", {203}},
    {VECTORS (F32, 9), "mul:1:2:3:4:p2:6:7:8:9,add:0.1", {3, 30}},
    {VECTORS (F64, 4), "mul:{f64 4 9},add:sink_1,abs,sqrt", {51}},
    /* Integer tables that are stored compactly, and that cannot be. */
    {VECTORS (I32, 1024), "add:{i32 1024 1000000}", {2}},
    {VECTORS (I16, 1024), "add:{i32 1024 40000}", {2}},
    {GRAY (U16, 32, 40), "sub:{u16 32,40 900},mul:{f32 32,40 2}"},
    {GRAY (U8, 5, 7), "inc"},
    {GRAY (U8, 5, 16), "sgemv:{f32 3,1 3}"},
    {COLOUR ("RGB", 9, 32), "sgemv:{f32 3,3 9}:alpha=2:y={f32 3 9}"},
    {COLOUR ("BGR", 3, 6), "sub:sink_1,abs,add:{u8 3,6 9}"},
    {COLOUR ("BGR", 3, 8), "sgemv:{f32 1,3 9},add:{i8 3,1,1 9}"},
    {COLOUR ("xBGR", 9, 12), "mul:1.5:0.5:1,max:sink_1"},
    {COLOUR ("BGRx", 4, 8), "sgemv:{f32 3,3 3},sgemv:{f32 3,3 3}"},
    {COLOUR ("RGB", 6, 20), "cast:f32,mul:1/255,sub:.485:.456:.406,planar"},
    {COLOUR ("RGBx", 3, 16), "planar"},
    /* Rows with a rest, which ends in a word, fills one, or has no words. */
    {GRAY (U8, 70, 67), "add:7"},
    {COLOUR ("RGB", 5, 19), "sgemv:{f32 3,3 1}"},
    {COLOUR ("BGRx", 3, 17), "mul:1.5:0.5:1"},
    {GRAY (U16, 3, 37), "sub:{u16 3,37 900},mul:{f32 3,37 2}"},
    {COLOUR ("RGB", 3, 18), "cast:f16,planar"},
    {TENSOR (I16, 3, 5, 11), "inc,planar"},
    {TENSOR (F32, 3, 4, 2), "mul:{f32 3,1,2 5},planar"},
    {VECTORS (F32, 6), "sgemv:{f32 2,6 4}:beta=p1:y=sink_1", {1, 131}},
    {VECTORS (I16, 8), "inc,sgemv:{f32 8,8 4},cast:i16", {77}},
};

/* Coordinates, and integers that may or may not be computed in 32 bits. */
static const Case moves[] = {
    {VECTORS (I16, 6), "slice:1:4,floordiv:sink_1,mod:-7", {1, 67}},
    {VECTORS (U8, 20), "slice:4:,expr:where(x>i*9,x*3000000000,-x),cast:i64",
        {9}},
    {VECTORS (F32, 2), "expr:x[1];x[0]-x[1];floor(x[0])", {1, 67}},
    {VECTORS (I8, 3), "lut:{i16 40,3 900},cast:i16"},
    {VECTORS (U16, 1), "lut:{i32 1100 30000},gt:0", {203}},
    {VECTORS (U8, 1), "lut:{f32 9,11 5},cast:f16", {21}},
    {GRAY (U8, 3, 21), "lut:{u8 256,3 255}"},
    {VECTORS (U8, 1), "lut:{i32 200 900},cast:i8", {203}},
    {VECTORS (U8, 90), "slice:8:79,inc", {1, 67}},
    {COLOUR ("BGRx", 6, 13), "slice:1:9:axis=-2,expr:x+row*col"},
    {COLOUR ("RGB", 4, 8), "transpose:1:0:2,inc,video"},
    {GRAY (U16, 9, 12), "slice:2:-2:axis=-3,reshape:-1:5,video"},
    {TENSOR (I16, 3, 4, 16), "transpose:1:2:0,cast:u8,video"},
    {TENSOR (F32, 2, 10, 12), "transpose,square"},
};

/* Only exact steps, so that the CPU's table has the same bits. */
static const Case tables[] = {
    {VECTORS (I8, 3), "mul:1.5:2:3,mod:7.5,floordiv:0.25,cast:i16", {1, 203}},
    {GRAY (U8, 32, 36), "floordiv:p2,cast:f16"},
};

static const Case products[] = {
    {VECTORS (F32, 20), "sgemv:{f32 68,20 4}:alpha=2:beta=p1:y={f32 68 4}",
        {1, 5, 33, 257}},
    {VECTORS (I16, 67), "sgemv:{f32 35,67 4},cast:i16", {1, 14, 97, 257}},
    {VECTORS (F32, 12), "sgemv:{f32 124,12 4}", {1, 9, 100, 513}},
    {VECTORS (F16, 12), "sgemv:{f32 9,12 4}:y=sink_1,cast:f16", {2, 131}},
    {VECTORS (U8, 9), "sgemv:{f32 1,9 4}", {1, 301}},
    {VECTORS (F32, 1), "sgemv:{f32 12,1 4}", {1, 40}},
    /* Too many steps to fuse. */
    {VECTORS (F32, 16), "sgemv:{f32 8,16 4},div:2,div:4,div:8,cast:u8",
        {1, 20}},
    /* Columns in several spans, and a matrix that is worth sharing. */
    {VECTORS (F32, 131076), "sgemv:{f32 2,131076 1}", {1, 3}},
    {VECTORS (F32, 8195), "sgemv:{f32 1,8195 4}", {1, 3}},
    {VECTORS (F32, 1029), "sgemv:{f32 6,1029 4}:y=3", {1, 9}},
    {VECTORS (F32, 269), "sgemv:{f32 19,269 4}", {1, 17}},
    {COLOUR ("RGB", 5, 7), "flatten,sgemv:{f32 10,105 4}"},
    {GRAY (U8, 7, 9), "sgemv:{f32 12,1 4}"},
};

/* Every radix; whole groups and a part of one; and inputs that are computed. */
static const Case transforms[] = {
    {VECTORS (F32, 1), "rfft", {1, 131}},
    {VECTORS (F32, 45), "rfft:out=magnitude", {1, 17}},
    {VECTORS (I16, 400), "mul:{f32 400 3},rfft:out=power", {1, 7}},
    {VECTORS (F32, 256), "rfft", {9}},
    {GRAY (U8, 5, 12), "reshape:5:12,rfft"},
};

/* Only results that no order of a sum can change. */
static const Case reductions[] = {
    {VECTORS (I16, 9), "square,sum", {1, 67}},
    {VECTORS (F32, 131), "normalize,amax", {1, 9}},
    {VECTORS (F32, 516), "sum", {1, 3}},
    {VECTORS (U8, 1031), "argmin", {1, 5}},
    {VECTORS (F16, 77), "topk:9", {1, 5}},
    {VECTORS (U8, 70), "argtopk:70", {2}},
    {VECTORS (F32, 16411), "mean"},
    {TENSOR (I8, 2, 300, 21), "argmax:-2"},
    {TENSOR (I32, 13, 3, 11), "amin:-1:-3"},
    {COLOUR ("BGRx", 19, 23), "sum:-3:-2"},
    {GRAY (U16, 9, 37), "autorange:p0:255,cast:u8"},
    {VECTORS (I16, 3), "sub:prev,ema:0.3", {1, 67}},
};

/* Returns the launches for each job. */
static gdouble
run_case (const Case *test, GvDevice *device)
{
  g_autoptr (GvPlan) plan = rig_plan (&test->stream, test->op, test->wrap);
  g_autoptr (GvCounters) counters = gv_counters_new ();
  g_autoptr (GvProgram) program = rig_program (device, plan, counters);
  guint jobs = 0;

  for (; jobs == 0 || test->items[jobs]; jobs++)
    rig_compare (device, program, MAX (test->items[jobs], 1), 0);
  rig_compare (device, program, MAX (test->items[0], 1), 1);
  ck_assert_msg (rig_idle_kernels () == 0, "%s left a kernel out", test->op);
  return (gdouble) counters->value[GV_COUNT_LAUNCHES] / (jobs + 1) /
      plan->stages->len;
}

GST_START_TEST (test_maps)
{
  g_autoptr (GvDevice) device = rig_open (__i__);

  for (guint i = 0; i < G_N_ELEMENTS (maps); i++)
    ck_assert_msg (run_case (&maps[i], device) == 1, "%s", maps[i].op);
}
GST_END_TEST

GST_START_TEST (test_moves)
{
  g_autoptr (GvDevice) device = rig_open (__i__);

  for (guint i = 0; i < G_N_ELEMENTS (moves); i++)
    ck_assert_msg (run_case (&moves[i], device) == 1, "%s", moves[i].op);
  for (guint i = 0; i < G_N_ELEMENTS (tables); i++)
    ck_assert_msg (run_case (&tables[i], device) > 1, "%s", tables[i].op);
}
GST_END_TEST

GST_START_TEST (test_only_corrected_division_gets_a_table)
{
  static const Case test = {GRAY (U8, 9, 70), "div:3"};
  g_autoptr (GvDevice) device = rig_open (__i__);

  ck_assert_int_eq (run_case (&test, device) == 1,
      gv_device_info (device)->limits.exact_divide);
}
GST_END_TEST

GST_START_TEST (test_products)
{
  g_autoptr (GvDevice) device = rig_open (__i__);

  for (guint i = 0; i < G_N_ELEMENTS (products); i++)
    run_case (&products[i], device);
}
GST_END_TEST

GST_START_TEST (test_reductions)
{
  g_autoptr (GvDevice) device = rig_open (__i__);

  for (guint i = 0; i < G_N_ELEMENTS (reductions); i++)
    run_case (&reductions[i], device);
}
GST_END_TEST

/* Too few work-items and too little local memory for the usual teams. */
GST_START_TEST (test_reductions_on_a_cramped_device)
{
  GvDeviceInfo info = rig_bed_device ();

  rig_disguise (&info, PROFILE_INTEGRATED);
  info.limits.max_group_size = 24;
  info.limits.local_memory = 1024;

  g_autoptr (GvDevice) device = rig_open_device (&info);

  for (guint i = 0; i < G_N_ELEMENTS (reductions); i++) {
    const Case *test = &reductions[i];
    g_autoptr (GvPlan) plan = rig_plan (&test->stream, test->op, FALSE);
    g_autoptr (GvCounters) counters = gv_counters_new ();
    g_autoptr (GvProgram) program = rig_program (device, plan, counters);

    rig_compare (device, program, test->items[0] ? 3 : 1, 0);
  }
}
GST_END_TEST

GST_START_TEST (test_transforms)
{
  g_autoptr (GvDevice) device = rig_open (PROFILE_INTEGRATED);

  for (guint i = 0; i < G_N_ELEMENTS (transforms); i++)
    run_case (&transforms[i], device);
}
GST_END_TEST

/* The first just fits local memory. The others do not, and their jobs need
 * more scratch than can be allocated at once. */
GST_START_TEST (test_transforms_on_a_cramped_device)
{
  static const gsize lengths[] = {120, 128, 75};
  GvDeviceInfo info = rig_bed_device ();

  rig_disguise (&info, PROFILE_INTEGRATED);
  info.limits.max_group_size = 6;
  info.limits.local_memory = 1024;
  info.limits.max_allocation = 4096;

  g_autoptr (GvDevice) device = rig_open_device (&info);
  g_autoptr (GvPlan) plan = rig_plan (
      &(Stream) VECTORS (I16, lengths[__i__]), "rfft:out=power", FALSE);
  g_autoptr (GvCounters) counters = gv_counters_new ();
  g_autoptr (GvProgram) program = rig_program (device, plan, counters);

  rig_compare (device, program, 5, 1);
  ck_assert_uint_eq (counters->value[GV_COUNT_LAUNCHES], __i__ ? 2 : 1);
}
GST_END_TEST

/* More numbers and tables than a kernel can have arguments. */
GST_START_TEST (test_longest_chain)
{
  g_autoptr (GvDevice) device = rig_open (PROFILE_DISCRETE);
  g_autoptr (GString) op = g_string_new ("add:p2");
  Case test = {VECTORS (F32, 12), .items = {1, 3}};

  for (guint i = 0; i < 85; i++)
    g_string_append_printf (
        op, ",clamp:-%u:900,add:{f32 12 9},sub:p2", 900 - i);
  test.op = op->str;
  ck_assert (run_case (&test, device) == 1);
}
GST_END_TEST

static gchar *
source_of (const GvPlan *fused, const GvDeviceInfo *info)
{
  g_autoptr (GvPlan) plan = gv_plan_place (fused, (GvPlacing){FALSE});

  return gv_generate_source (plan, info, NULL);
}

GST_START_TEST (test_text_ignores_values)
{
  static const struct {
    Stream stream;
    const gchar *ops[2];
  } pairs[] = {
      {VECTORS (U8, 1), {"mul:1", "mul:9000000000"}},
      {VECTORS (U8, 2048), {"add:{u8 2048 1}", "add:{i64 2048 100000000}"}},
      {VECTORS (U8, 20), {"add:{u8 20 1}", "add:{i32 20 100000}"}},
      {VECTORS (F32, 9),
          {"mul:0.5,add:{f32 9 1}", "mul:p3,add:1:2:3:4:5:6:7:8:p0"}},
      {VECTORS (U8, 3),
          {"expr:x[0]*2+x[1]**0.5", "expr:x[0]*7000000000+x[1]**2"}},
      {VECTORS (U8, 3), {"lut:{u8 2048 1}", "lut:{i64 2048 100000000}"}},
      {VECTORS (F32, 3), {"sgemv:{f32 3,3 0}", "sgemv:{i8 3,3 9}:alpha=p0"}},
      {VECTORS (F32, 20),
          {"autorange:0:1,ema:0.5", "autorange:p0:-2.5,ema:p1"}},
      {VECTORS (F32, 9),
          {"sgemv:{f32 9,9 0}:y=1", "sgemv:{f64 9,9 9}:beta=p0:y=-2"}},
  };
  GvDeviceInfo info = {.limits = {.max_group_size = 256,
                           .local_memory = 32768,
                           .max_argument_bytes = 1024}};

  rig_disguise (&info, __i__);
  for (guint i = 0; i < G_N_ELEMENTS (pairs); i++) {
    g_autoptr (GvPlan) a = rig_plan (&pairs[i].stream, pairs[i].ops[0], FALSE);
    g_autoptr (GvPlan) b = rig_plan (&pairs[i].stream, pairs[i].ops[1], FALSE);
    g_autofree gchar *text_a = source_of (a, &info);
    g_autofree gchar *text_b = source_of (b, &info);

    ck_assert_msg (g_str_equal (text_a, text_b), "%s", pairs[i].ops[1]);
    gv_assert_mentions (text_a, "KERNEL (");
    ck_assert (!strstr (text_a, "double"));
  }
}
GST_END_TEST

static Suite *
variants_suite (void)
{
  Suite *suite = suite_create ("variants");
  TCase *tests = gv_test_case (suite, "variants");

  tcase_add_loop_test (tests, test_maps, 0, N_PROFILES);
  tcase_add_loop_test (tests, test_moves, 0, N_PROFILES);
  tcase_add_loop_test (
      tests, test_only_corrected_division_gets_a_table, 0, N_PROFILES);
  tcase_add_loop_test (tests, test_products, 0, N_PROFILES);
  tcase_add_loop_test (tests, test_reductions, 0, N_PROFILES);
  tcase_add_test (tests, test_reductions_on_a_cramped_device);
  tcase_add_test (tests, test_transforms);
  tcase_add_loop_test (tests, test_transforms_on_a_cramped_device, 0, 3);
  tcase_add_test (tests, test_longest_chain);
  tcase_add_loop_test (tests, test_text_ignores_values, 0, N_PROFILES);
  return suite;
}

GV_TEST_MAIN (variants)
