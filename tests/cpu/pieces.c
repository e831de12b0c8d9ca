/* No bit depends on which thread runs which piece. Here every task is shared,
 * however small, and its pieces are dealt out at random. */
#include "gvtest.h"

#include "backends/cpu/workers.h"
#include "reference/case.h"

#define N_SEATS 3

typedef struct {
  const GvTask *task;
  gpointer data;
  const guint8 *seats; /* by piece */
  gsize n_pieces;
  guint seat;
} Hand;

static guint n_shared_tasks;

static gpointer
play_hand (gpointer data)
{
  const Hand *hand = data;

  if (hand->seat > 0)
    hand->task->sit_down (hand->data, hand->seat);
  for (gsize first = 0, end = 1; first < hand->n_pieces; end++) {
    if (end < hand->n_pieces && hand->seats[end] == hand->seats[first])
      continue;
    if (hand->seats[first] == hand->seat)
      hand->task->run (hand->data, hand->seat, first, end);
    first = end;
  }
  return NULL;
}

void deal (const GvTask *task, gpointer data, gsize n_pieces, guint n_threads,
    GvPieceTime *time) __asm__("__wrap_gv_workers_run");

void
deal (const GvTask *task, gpointer data, gsize n_pieces, guint n_threads,
    GvPieceTime *time)
{
  g_autoptr (GRand) dice = g_rand_new_with_seed (++n_shared_tasks);
  g_autofree guint8 *seats = g_malloc (n_pieces);
  Hand hands[N_SEATS];
  pthread_t threads[N_SEATS];

  for (gsize i = 0; i < n_pieces; i++)
    seats[i] = (guint8) ref_draw_below (dice, N_SEATS);
  g_assert_cmpuint (task->set_seats (data, N_SEATS), ==, N_SEATS);
  for (guint i = 0; i < N_SEATS; i++) {
    hands[i] = (Hand){task, data, seats, n_pieces, i};
    g_assert_false (pthread_create (&threads[i], NULL, play_hand, &hands[i]));
  }
  for (guint i = 0; i < N_SEATS; i++)
    pthread_join (threads[i], NULL);
}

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

static GstPadProbeReturn
record (GstPad *pad, GstPadProbeInfo *info, gpointer bytes)
{
  GstMapInfo map;

  fail_unless (gst_buffer_map (info->data, &map, GST_MAP_READ));
  g_byte_array_append (bytes, map.data, (guint) map.size);
  gst_buffer_unmap (info->data, &map);
  return GST_PAD_PROBE_OK;
}

static GBytes *
run_case (const RefRecipe *recipe, guint n_threads)
{
  g_autoptr (RefCase) test = ref_case_new (recipe, &device, gv_test_path (""));
  g_autoptr (GstElement) element =
      gv_test_parse ("gpuvecop n-threads=%u", n_threads);
  g_autoptr (GstPad) pad = gst_element_get_static_pad (element, "src");
  GByteArray *bytes = g_byte_array_new ();

  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER, record, bytes, NULL);

  g_autofree gchar *problem = ref_case_run (test, element);
  if (problem)
    ck_abort_msg ("%s: %s", ref_case_describe (test), problem);
  return g_byte_array_free_to_bytes (bytes);
}

/* Returns whether any of it was shared. */
static gboolean
compare (RefRecipe recipe)
{
  const guint before = n_shared_tasks;

  recipe.picky = FALSE;

  g_autoptr (GBytes) shared = run_case (&recipe, N_SEATS);
  const guint after = n_shared_tasks;
  if (after == before)
    return FALSE;

  g_autoptr (GBytes) alone = run_case (&recipe, 1);
  fail_unless_equals_int (n_shared_tasks, after);
  if (!g_bytes_equal (alone, shared)) {
    ck_abort_msg ("%s: threads change the result",
        ref_case_describe (ref_case_new (&recipe, &device, gv_test_path (""))));
  }
  return TRUE;
}

static void
compare_random (RefRecipe (*draw) (guint32, guint, const RefDevice *),
    guint count, gsize elements)
{
  guint n_shared = 0;

  for (guint i = 0; i < rounds (count); i++) {
    RefRecipe recipe = draw (seed () + 2, i, &device);

    recipe.max_elements = elements;
    n_shared += compare (recipe);
  }
  fail_unless (n_shared >= count / 4, "only %u were shared", n_shared);
}

GST_START_TEST (test_chains)
{
  compare_random (ref_recipe_covering, REF_COVERING_CASES, 100000);
}
GST_END_TEST;

GST_START_TEST (test_pictures)
{
  compare_random (ref_recipe_for_pictures, 60, 8000);
}
GST_END_TEST;

GST_START_TEST (test_rows)
{
  compare_random (ref_recipe_for_rows, 60, 30000);
}
GST_END_TEST;

GST_START_TEST (test_signals)
{
  compare_random (ref_recipe_for_signals, 30, 30000);
}
GST_END_TEST;

/* Batches of vectors, blocks of rows with a ragged last panel, long rows, and
 * whole batches of a job; each with and without steps around. */
GST_START_TEST (test_products)
{
  static const gsize shapes[][3] = {
      {9, 10, 7001}, {333, 259, 7}, {77, 1027, 1}, {7, 9001, 101}};

  for (guint i = 0; i < 2 * G_N_ELEMENTS (shapes); i++) {
    const gsize *shape = shapes[i / 2];

    fail_unless (compare ((RefRecipe){seed () + i, REF_VECTORS,
        i % 2 ? REF_I16 : REF_F32, .flavour = REF_PLAIN_VALUES,
        .ops = {REF_SGEMV, REF_MUL}, .n_ops = 1 + i % 2, .rows = shape[0],
        .length = shape[1], .items = shape[2]}));
  }
}
GST_END_TEST;

GST_START_TEST (test_filters)
{
  for (gsize channels = 1; channels <= 5; channels += 2) {
    fail_unless (compare ((RefRecipe){seed () + channels, REF_AUDIO, REF_F32,
        .flavour = REF_PLAIN_VALUES, .ops = {REF_FIR}, .n_ops = 1,
        .length = channels, .taps = 20, .items = 5003}));
  }
}
GST_END_TEST;

/* Enough items that threads take whole batches, each with its own scratch. */
GST_START_TEST (test_many_batches)
{
  fail_unless (compare (
      (RefRecipe){seed (), REF_VECTORS, REF_F32, .flavour = REF_PLAIN_VALUES,
          .ops = {REF_SOFTMAX}, .n_ops = 1, .length = 100, .items = 1701}));
}
GST_END_TEST;

static Suite *
pieces_suite (void)
{
  Suite *suite = suite_create ("cpu-pieces");
  TCase *tests = gv_test_case (suite, "pieces");

  tcase_add_test (tests, test_chains);
  tcase_add_test (tests, test_pictures);
  tcase_add_test (tests, test_rows);
  tcase_add_test (tests, test_signals);
  tcase_add_test (tests, test_products);
  tcase_add_test (tests, test_filters);
  tcase_add_test (tests, test_many_batches);
  return suite;
}

GV_TEST_MAIN (pieces)
