/* Random chains against the reference. */
#include "support.h"

#include "engine/runtime/selection.h"

#define CPU_CASES 3600
#define CPU_WIDE_PICTURES 72
#define SIMULATOR_ELEMENTS 400
#define LARGE_ELEMENTS 300000
#define MAX_FAILURES 10

static guint failures;

/* The native back end is excused from nothing, whatever it says of itself. */
static RefDevice
find_device (void)
{
  g_autoptr (GvInventory) inventory = NULL;
  g_autoptr (GstStructure) stats = NULL;
  g_autofree gchar *name = NULL;
  GstHarness *harness;

  if (gv_test_on_cpu ())
    return (RefDevice){.lacks_kernels = TRUE};

  harness = gv_test_harness (NULL, "gpuvecop");
  g_object_get (harness->element, "device-name", &name, "stats", &stats, NULL);
  gst_harness_teardown (harness);

  inventory = gv_inventory_new ();
  for (guint i = 0; i < inventory->devices->len; i++) {
    const GvDeviceInfo *info =
        &g_array_index (inventory->devices, GvDeviceInfo, i);

    if (g_strcmp0 (info->name, name) == 0 &&
        g_strcmp0 (info->backend->name,
            gst_structure_get_string (stats, "backend")) == 0)
      return (RefDevice){.flushes_subnormals = !info->limits.subnormals,
          .lacks_fp64 = !info->limits.fp64,
          .lacks_kernels = !info->backend->compile};
  }
  fail ("The element's device, %s, is not in the inventory", name);
  return (RefDevice){0};
}

static guint32
test_seed (void)
{
  return gv_test_setting ("GPUVEC_TEST_SEED", 1);
}

static void
run_recipe (const RefRecipe *recipe, const RefDevice *device, guint number)
{
  g_autoptr (RefCase) test = ref_case_new (recipe, device, ".");
  g_autoptr (GstElement) element = gv_test_parse ("gpuvecop");
  g_autofree gchar *problem = ref_case_run (test, element);

  if (problem) {
    g_autofree gchar *description = ref_case_describe (test);

    g_printerr ("Case %u of seed %u: %s\n  %s\n", number, test_seed (), problem,
        description);
    failures++;
  }
  fail_unless (failures < MAX_FAILURES, "Too many cases are wrong");
}

static void
run_listed (RefRecipe (*recipe_for) (guint32 seed, guint index), guint count)
{
  RefDevice device = find_device ();

  for (guint i = 0; i < count; i++) {
    RefRecipe recipe = recipe_for (test_seed (), i);

    run_recipe (&recipe, &device, i);
  }
  fail_unless_equals_int (failures, 0);
}

/* A driver compiles each chain, so it gets just enough to cover everything. */
GST_START_TEST (test_random_chains)
{
  RefDevice device = find_device ();
  guint usual = gv_test_on_cpu () ? CPU_CASES : REF_COVERING_CASES;
  guint count =
      gv_test_setting ("GPUVEC_TEST_CASES", usual * (gv_test_long () ? 20 : 1));
  guint start = gv_test_setting ("GPUVEC_TEST_FIRST", 0);

  for (guint i = start; i < start + count; i++) {
    RefRecipe recipe = ref_recipe_covering (test_seed (), i, &device);

    if (gv_test_on_oclgrind ())
      recipe.max_elements = SIMULATOR_ELEMENTS;
    else if (i % 100 == 20)
      recipe.max_elements = LARGE_ELEMENTS;
    run_recipe (&recipe, &device, i);
  }
  fail_unless_equals_int (failures, 0);
}
GST_END_TEST

GST_START_TEST (test_scenes)
{
  run_listed (ref_recipe_for_scene, REF_SCENES);
}
GST_END_TEST

GST_START_TEST (test_random_pictures)
{
  RefDevice device = find_device ();
  guint usual = gv_test_on_cpu () ? REF_COVERING_PICTURES : REF_SCENES;
  guint count =
      gv_test_setting ("GPUVEC_TEST_CASES", usual * (gv_test_long () ? 20 : 1));
  guint start = gv_test_setting ("GPUVEC_TEST_FIRST", 0);

  for (guint i = start; i < start + count; i++) {
    RefRecipe recipe = ref_recipe_for_pictures (test_seed (), i, &device);

    if (gv_test_on_oclgrind ())
      recipe.max_elements = SIMULATOR_ELEMENTS;
    else if (i % 200 == 20)
      recipe.max_elements = LARGE_ELEMENTS;
    run_recipe (&recipe, &device, i);
  }
  fail_unless_equals_int (failures, 0);
}
GST_END_TEST

/* Rows that pass the CPU's thresholds for lines, interiors and tiles, at one
 * or three elements a pixel, and enough of them to turn its rings over. */
GST_START_TEST (test_wide_pictures)
{
  static const struct {
    gsize width, height;
  } sizes[] = {{60, 70}, {125, 40}, {253, 34}, {390, 20}, {509, 16}, {1533, 7}};
  RefDevice device = find_device ();
  guint usual = gv_test_on_cpu () ? CPU_WIDE_PICTURES : 1;
  guint count =
      gv_test_setting ("GPUVEC_TEST_CASES", usual * (gv_test_long () ? 20 : 1));
  guint start = gv_test_setting ("GPUVEC_TEST_FIRST", 0);

  for (guint i = start; i < start + count; i++) {
    RefRecipe recipe = ref_recipe_for_pictures (~test_seed (), i, &device);

    recipe.width = sizes[i % G_N_ELEMENTS (sizes)].width + i % 17;
    recipe.height = sizes[i % G_N_ELEMENTS (sizes)].height + i % 5;
    recipe.items = recipe.media >= REF_VIDEO ? 1 + recipe.interlaced : 0;
    run_recipe (&recipe, &device, i);
  }
  fail_unless_equals_int (failures, 0);
}
GST_END_TEST

GST_START_TEST (test_sgemv_shapes)
{
  run_listed (ref_recipe_for_sgemv,
      gv_test_on_oclgrind () ? REF_SMALL_SGEMV_SHAPES : REF_SGEMV_SHAPES);
}
GST_END_TEST

/* The same shapes on other types, with fractions, and with steps to fuse. */
GST_START_TEST (test_sgemv_between_steps)
{
  static const RefOp ops[] = {REF_SUB, REF_SGEMV, REF_MAX, REF_CAST};
  RefDevice device = find_device ();
  guint rounds = gv_test_on_cpu () ? 3 : 1;

  for (guint i = 0; i < rounds * REF_SGEMV_SHAPES; i++) {
    RefRecipe recipe =
        ref_recipe_for_sgemv (test_seed () + i * 100, i % REF_SGEMV_SHAPES);

    memcpy (recipe.ops, ops, sizeof ops);
    recipe.n_ops = G_N_ELEMENTS (ops);
    recipe.type = i % REF_F64;
    recipe.flavour = i % 2 ? REF_PLAIN_VALUES : REF_SMALL_INTEGERS;
    run_recipe (&recipe, &device, i);
  }
  fail_unless_equals_int (failures, 0);
}
GST_END_TEST

GST_START_TEST (test_reductions)
{
  run_listed (ref_recipe_for_reduction, REF_REDUCTIONS);
}
GST_END_TEST

GST_START_TEST (test_random_rows)
{
  RefDevice device = find_device ();
  guint rounds = gv_test_on_cpu () ? 4 * (gv_test_long () ? 20 : 1) : 1;
  guint count =
      gv_test_setting ("GPUVEC_TEST_CASES", rounds * REF_COVERING_ROWS);
  guint start = gv_test_setting ("GPUVEC_TEST_FIRST", 0);

  for (guint i = start; i < start + count; i++) {
    RefRecipe recipe = ref_recipe_for_rows (test_seed (), i, &device);

    if (gv_test_on_oclgrind ())
      recipe.max_elements = SIMULATOR_ELEMENTS;
    run_recipe (&recipe, &device, i);
  }
  fail_unless_equals_int (failures, 0);
}
GST_END_TEST

GST_START_TEST (test_random_signals)
{
  RefDevice device = find_device ();
  guint rounds = gv_test_on_cpu () ? 4 * (gv_test_long () ? 20 : 1) : 1;
  guint count =
      gv_test_setting ("GPUVEC_TEST_CASES", rounds * REF_COVERING_SIGNALS);
  guint start = gv_test_setting ("GPUVEC_TEST_FIRST", 0);

  for (guint i = start; i < start + count; i++) {
    RefRecipe recipe = ref_recipe_for_signals (test_seed (), i, &device);

    run_recipe (&recipe, &device, i);
  }
  fail_unless_equals_int (failures, 0);
}
GST_END_TEST

static gboolean
runs_sweeps (void)
{
  const gchar *where = g_getenv ("GPUVEC_TEST_SWEEPS");

  if (gv_test_long ())
    return TRUE;
  if (g_strcmp0 (where, "cpu") == 0)
    return gv_test_on_cpu ();
  return g_strcmp0 (where, "none") != 0;
}

void
add_chain_tests (Suite *suite)
{
  TCase *tests = add_case (suite, "chains");

  tcase_add_test (tests, test_scenes);
  if (!runs_sweeps ())
    return;
  tcase_add_test (tests, test_random_chains);
  tcase_add_test (tests, test_reductions);
  if (gv_test_on_cpu () || gv_test_long ()) {
    tcase_add_test (tests, test_random_pictures);
    tcase_add_test (tests, test_random_rows);
    tcase_add_test (tests, test_random_signals);
  }
  tcase_add_test (tests, test_sgemv_shapes);
  if (gv_test_on_cpu () || (gv_test_long () && !gv_test_on_oclgrind ())) {
    tcase_add_test (tests, test_wide_pictures);
    tcase_add_test (tests, test_sgemv_between_steps);
  }
}
