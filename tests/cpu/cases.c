/* Random chains through the element, against the reference: on streams of many
 * tiles, and on every shape for which the back end has code of its own. */
#include "guarded.h"

#include "gvtest.h"
#include "reference/case.h"

static const RefDevice device = {.lacks_kernels = TRUE};

static guint32
seed (void)
{
  return gv_test_setting ("GPUVEC_TEST_SEED", 1);
}

static guint
rounds (guint usual)
{
  return gv_test_long () ? 20 * usual : usual;
}

/* A dull case costs no compile here. */
static RefRecipe
draw_recipe (guint index)
{
  RefRecipe recipe = ref_recipe_covering (seed (), index, &device);

  recipe.picky = FALSE;
  return recipe;
}

static void
check (const RefRecipe *recipe)
{
  g_autoptr (RefCase) test = ref_case_new (recipe, &device, gv_test_path (""));
  g_autoptr (GstElement) element = gv_test_parse ("gpuvecop");
  g_autofree gchar *problem = ref_case_run (test, element);

  if (problem)
    ck_abort_msg ("%s: %s", ref_case_describe (test), problem);
}

GST_START_TEST (test_chains)
{
  for (guint i = 0; i < rounds (6 * REF_COVERING_CASES); i++) {
    RefRecipe recipe = draw_recipe (i);

    recipe.max_elements = i % 3 ? 30000 : 600;
    check (&recipe);
  }
}
GST_END_TEST;

GST_START_TEST (test_small_matrices)
{
  static const RefType types[] = {REF_U8, REF_I16, REF_F32, REF_F64};
  const guint side = GV_MAX_LANES;

  for (guint i = 0; i < G_N_ELEMENTS (types) * side * side; i++) {
    const RefType type = types[i / side / side];

    check (&(RefRecipe){seed () + i, type == REF_U8 ? REF_VECTORS : REF_AUDIO,
        type, .flavour = REF_SMALL_INTEGERS, .ops = {REF_SGEMV}, .n_ops = 1,
        .length = 1 + i % side, .rows = 1 + i / side % side,
        .items = i % 7 ? 300 + i : 1 + i % 23});
  }
}
GST_END_TEST;

/* Nothing but a matrix, which some shapes of pixel have one loop for. */
GST_START_TEST (test_colour_matrices)
{
  static const GstVideoFormat formats[] = {GST_VIDEO_FORMAT_RGB,
      GST_VIDEO_FORMAT_BGR, GST_VIDEO_FORMAT_BGRx, GST_VIDEO_FORMAT_ARGB};

  for (guint i = 0; i < rounds (64); i++) {
    check (&(RefRecipe){seed () + i, REF_VIDEO, .flavour = REF_PLAIN_VALUES,
        .video = formats[i % G_N_ELEMENTS (formats)], .ops = {REF_SGEMV},
        .n_ops = 1, .rows = i / 4 % 4 ? 3 : 1, .items = 1, .width = 64 + i,
        .height = 3});
  }
}
GST_END_TEST;

/* Sides around the widths of registers and panels, and the block of columns. */
GST_START_TEST (test_large_matrices)
{
  static const gsize rows[] = {
      1, 2, 3, 5, 7, 9, 12, 16, 17, 31, 33, 49, 64, 77};
  static const gsize columns[] = {1, 9, 16, 35, 130, 259, 1024, 1027, 2051};
  static const gsize vectors[] = {1, 2, 3, 5, 6, 7, 11, 13, 67};
  g_autoptr (GRand) dice = g_rand_new_with_seed (seed ());

  for (guint i = 0; i < rounds (G_N_ELEMENTS (rows) * G_N_ELEMENTS (columns));
       i++) {
    check (&(RefRecipe){g_rand_int (dice), REF_VECTORS,
        ref_draw_chance (dice, 4) ? REF_I16 : REF_F32,
        .flavour = REF_SMALL_INTEGERS, .ops = {REF_SGEMV, REF_ADD},
        .n_ops = 1 + ref_draw_chance (dice, 4),
        .rows = rows[i % G_N_ELEMENTS (rows)],
        .length = columns[i / G_N_ELEMENTS (rows) % G_N_ELEMENTS (columns)],
        .items = REF_PICK (dice, vectors)});
  }
}
GST_END_TEST;

/* More vectors than one batch, and than the scratch slots hold. */
GST_START_TEST (test_long_buffers)
{
  for (guint i = 0; i < 2; i++) {
    check (&(RefRecipe){seed () + i, REF_VECTORS, REF_I16,
        .flavour = REF_SMALL_INTEGERS, .ops = {REF_ADD, REF_SGEMV, REF_MUL},
        .n_ops = 3, .length = 10, .rows = 9, .items = 30011,
        .unfused = i == 1});
  }
}
GST_END_TEST;

GST_START_TEST (test_frames)
{
  static const RefOp chains[][3] = {
      {REF_SUB, REF_MUL, REF_CAST},
      {REF_ADD, REF_DIV, REF_PLANAR},
      {REF_CAST, REF_PLANAR, REF_SUB},
      {REF_SUB, REF_SGEMV, REF_ADD},
      {REF_MUL, REF_SGEMV, REF_PLANAR},
  };

  for (guint i = 0; i < rounds (4 * REF_COVERING_CASES); i++) {
    RefRecipe recipe = draw_recipe (i);

    if (recipe.media != REF_VIDEO)
      recipe.media = REF_TENSORS;
    /* A curve's last scaling cannot follow every cast. */
    if (recipe.style == REF_CURVE)
      recipe.style = REF_ANY_STYLE;
    recipe.n_ops = G_N_ELEMENTS (chains[0]);
    memcpy (recipe.ops, chains[i % G_N_ELEMENTS (chains)], sizeof chains[0]);
    recipe.flavour = REF_PLAIN_VALUES;
    recipe.max_elements = 60000;
    check (&recipe);
  }
}
GST_END_TEST;

/* Random streams, with chains of nothing but @ops. */
static void
check_chains_of (const RefOp *ops, guint n_ops, guint longest, guint count)
{
  g_autoptr (GRand) dice = g_rand_new_with_seed (seed ());

  for (guint i = 0; i < rounds (count); i++) {
    RefRecipe recipe = draw_recipe (i);

    recipe.style = REF_ANY_STYLE;
    recipe.n_ops = 1 + ref_draw_below (dice, longest);
    for (guint j = 0; j < recipe.n_ops; j++)
      recipe.ops[j] = ops[ref_draw_below (dice, n_ops)];
    recipe.max_elements = i % 8 ? 600 : 20000;
    check (&recipe);
  }
}

GST_START_TEST (test_moves)
{
  static const RefOp ops[] = {REF_SLICE, REF_SLICE, REF_TRANSPOSE,
      REF_TRANSPOSE, REF_RESHAPE, REF_FLATTEN, REF_PLANAR, REF_VIDEO_STEP,
      REF_ADD, REF_LUT, REF_EXPR, REF_SGEMV, REF_CAST};

  check_chains_of (ops, G_N_ELEMENTS (ops), 6, 400);
}
GST_END_TEST;

GST_START_TEST (test_formulas)
{
  static const RefOp ops[] = {REF_EXPR, REF_EXPR, REF_EXPR, REF_CAST};

  check_chains_of (ops, G_N_ELEMENTS (ops), 2, 400);
}
GST_END_TEST;

/* With fewer samples than a table has entries, and with more. */
GST_START_TEST (test_curves)
{
  static const RefType types[] = {REF_U8, REF_I8, REF_U16, REF_I16};
  g_autoptr (GRand) dice = g_rand_new_with_seed (seed ());

  for (guint i = 0; i < rounds (20); i++) {
    RefRecipe recipe = ref_recipe_for_curve (
        g_rand_int (dice), types[i % G_N_ELEMENTS (types)]);
    gsize entries = (gsize) 1 << (8 * ref_types[recipe.type].size);

    recipe.max_elements = i % 5 ? 2 * entries + 9000 : 200;
    check (&recipe);
  }
}
GST_END_TEST;

/* Rows that pass the thresholds for lines, their interiors and tiles. */
GST_START_TEST (test_pictures)
{
  static const gsize widths[] = {5, 60, 125, 253, 390, 900};

  for (guint i = 0; i < rounds (90); i++) {
    RefRecipe recipe = ref_recipe_for_pictures (seed () + 1, i, &device);

    recipe.width = widths[i % G_N_ELEMENTS (widths)] + i % 17;
    recipe.height = 4 + i % 13;
    recipe.items = recipe.media >= REF_VIDEO ? 1 + recipe.interlaced : 0;
    check (&recipe);
  }
}
GST_END_TEST;

/* Coordinates that 16 bits hold only just, or not at all. */
GST_START_TEST (test_longest_sides)
{
  static const RefOp ops[] = {REF_BLUR, REF_DEMOSAIC, REF_CROP, REF_RESIZE};

  for (guint i = 0; i < 4 * G_N_ELEMENTS (ops); i++) {
    const gsize side = i / 2 % 2 ? 20001 : GV_MAX_FRAME_SIDE;

    check (&(RefRecipe){seed () + i, REF_VIDEO, .style = REF_SCENE,
        .flavour = REF_PLAIN_VALUES, .video = GST_VIDEO_FORMAT_GRAY8,
        .ops = {ops[i / 4]}, .n_ops = 1, .items = 1, .width = i % 2 ? 9 : side,
        .height = i % 2 ? side : 3, .taps = 3, .scale = 0.9});
  }
}
GST_END_TEST;

GST_START_TEST (test_rows)
{
  for (guint i = 0; i < rounds (REF_COVERING_ROWS); i++) {
    RefRecipe recipe = ref_recipe_for_rows (seed () + 1, i, &device);

    recipe.max_elements = i % 3 ? 600 : 30000;
    check (&recipe);
  }
}
GST_END_TEST;

GST_START_TEST (test_signals)
{
  for (guint i = 0; i < rounds (REF_COVERING_SIGNALS); i++) {
    RefRecipe recipe = ref_recipe_for_signals (seed () + 1, i, &device);

    check (&recipe);
  }
}
GST_END_TEST;

static Suite *
cases_suite (void)
{
  Suite *suite = suite_create ("cpu-cases");
  TCase *tests = gv_test_case (suite, "cases");

  tcase_add_test (tests, test_chains);
  tcase_add_test (tests, test_small_matrices);
  tcase_add_test (tests, test_colour_matrices);
  tcase_add_test (tests, test_large_matrices);
  tcase_add_test (tests, test_long_buffers);
  tcase_add_test (tests, test_frames);
  tcase_add_test (tests, test_moves);
  tcase_add_test (tests, test_formulas);
  tcase_add_test (tests, test_curves);
  tcase_add_test (tests, test_pictures);
  tcase_add_test (tests, test_longest_sides);
  tcase_add_test (tests, test_rows);
  tcase_add_test (tests, test_signals);
  return suite;
}

int
main (int argc, char **argv)
{
  if (!guarded_install ())
    return GUARDED_SKIP;
  return gv_test_main (argc, argv, cases_suite, __FILE__);
}
