/* The checks behind every figure must be able to fail. */
#include "measure/contenders.h"
#include "measure/pipeline.h"

#include <math.h>

typedef struct {
  const gchar *kind;
  gsize sizes[GV_WORKLOAD_SIZES];
} Case;

static const Case cases[] = {
    {"addinc", {400}},
    {"mix", {400}},
    {"clip", {400}},
    {"tanh", {400}},
    {"sigmoid", {400}},
    {"pow", {400}},
    {"square", {400}},
    {"sgemv", {3, 100003, 2}},
    {"channels", {2, 6, 17}},
    {"gain-f32", {33}},
    {"gain-s16", {33}},
    {"fade-f32", {33}},
    {"fade-s16", {33}},
    {"sum", {33}},
    {"flatfield", {8, 3}},
    {"colour", {8, 3}},
    {"planar", {8, 3}},
    {"add-u8", {8, 3}},
    {"gain-u8", {8, 3}},
    {"gamma", {8, 3}},
    {"lut", {8, 3}},
    {"letterbox", {16, 8, 8}},
    {"nv12", {8, 4}},
    {"demosaic", {8, 4}},
    {"antialias", {16, 8, 3}},
    {"blur", {8, 4}},
    {"blur-gray", {8, 4}},
    {"softmax", {3, 17}},
    {"normalize", {3, 17}},
    {"argmax", {5, 3, 7}},
    {"autorange", {8, 3}},
    {"transpose", {3, 7}},
    {"logmel", {1}},
    {"beams", {3, 5, 7}},
};

static void
store (const GvWorkload *workload, gpointer output, gsize index, gdouble value)
{
  if (workload->output_type == GV_TYPE_F32)
    ((gfloat *) output)[index] = (gfloat) value;
  else if (workload->output_type == GV_TYPE_I32)
    ((gint32 *) output)[index] = (gint32) value;
  else if (workload->output_type == GV_TYPE_U8)
    ((guint8 *) output)[index] = (guint8) rint (value);
  else
    ((guint16 *) output)[index] = (guint16) (gint32) rint (value);
}

static void
test_check_finds_one_wrong_value (gconstpointer data)
{
  const Case *test = data;
  g_autoptr (GvWorkload) workload =
      gv_workload_new (test->kind, test->sizes, NULL);
  gsize size = gv_workload_output_size (workload);
  gsize count = workload->output_count;
  g_autofree gpointer output = g_malloc (size);
  g_autofree gdouble *right = g_new (gdouble, count);
  g_autofree gdouble *tolerances = g_new0 (gdouble, count);

  for (gsize i = 0; i < count; i++) {
    right[i] = workload->expect (workload, i, &tolerances[i]);
    store (workload, output, i, right[i]);
  }
  g_assert_cmpuint (
      gv_workload_check (workload, output, size, 0, NULL), ==, count);
  g_assert_cmpuint (
      gv_workload_check (workload, output, size - 1, 0, NULL), ==, 0);

  for (gsize i = 0; i < count; i++) {
    const gdouble miss = 2 + floor (tolerances[i]);

    store (workload, output, i, right[i] + (right[i] > miss ? -miss : miss));
    g_assert_cmpuint (
        gv_workload_check (workload, output, size, 0, NULL), ==, 0);
    if (workload->output_type == GV_TYPE_F32) {
      store (workload, output, i, NAN);
      g_assert_cmpuint (
          gv_workload_check (workload, output, size, 0, NULL), ==, 0);
    }
    store (workload, output, i, right[i]);
  }
}

/* Large enough for several threads, whose parts meet near the middle. */
static void
test_check_covers_a_large_result (void)
{
  const gsize count = 70001, sizes[GV_WORKLOAD_SIZES] = {4 * count};
  const gsize places[] = {
      0, count / 2 - 1, count / 2, count / 2 + 1, count - 1};
  g_autoptr (GvWorkload) workload = gv_workload_new ("addinc", sizes, NULL);
  g_autofree gint32 *output = g_new (gint32, count);
  gdouble tolerance;

  for (gsize i = 0; i < count; i++)
    output[i] = (gint32) workload->expect (workload, i, &tolerance);
  g_assert_cmpuint (
      gv_workload_check (workload, output, sizes[0], 0, NULL), ==, count);
  for (gsize i = 0; i < G_N_ELEMENTS (places); i++) {
    output[places[i]]++;
    g_assert_cmpuint (
        gv_workload_check (workload, output, sizes[0], 0, NULL), ==, 0);
    output[places[i]]--;
  }
}

static GvContender *
idler_new (const GvTrack *track, const GvWorkload *workload, GError **error)
{
  const GvPipelineParams params = {
      .element = gst_element_factory_make ("identity", NULL)};

  return gv_pipeline_new (workload, &params, error);
}

static void
test_race_fails_only_the_wrong_contender (void)
{
  GvTrack track = {.request.backend = GV_BACKEND_CPU};
  g_autoptr (GvDevice) device = gv_request_open (&track.request, NULL, NULL);
  g_autoptr (GvWorkload) workload =
      gv_workload_new (cases[0].kind, cases[0].sizes, NULL);
  const GvContenderNew contenders[] = {idler_new, gv_element_call_new};
  GvTiming timings[G_N_ELEMENTS (contenders)];

  track.device = device;
  gv_race (&track, workload, contenders, G_N_ELEMENTS (contenders), 0, timings);
  g_assert_error (timings[0].error, GV_ERROR, GV_ERROR_DEVICE);
  g_assert_cmpuint (timings[0].checked, ==, 0);
  g_assert_no_error (timings[1].error);
  g_assert_cmpuint (timings[1].checked, ==, workload->output_count);
  gv_timing_clear (&timings[0]);
  gv_timing_clear (&timings[1]);
}

/* Within its slack, but not what the element gives. */
static GvContender *
near_miss_new (const GvTrack *track, const GvWorkload *workload, GError **error)
{
  const GvPipelineParams params = {
      .element = gst_element_factory_make ("identity", NULL),
      .slack = GV_WORKLOAD_ADDEND + 1,
      .with_checksum = TRUE};

  return gv_pipeline_new (workload, &params, error);
}

static void
test_race_compares_bits (void)
{
  GvTrack track = {.request.backend = GV_BACKEND_CPU};
  g_autoptr (GvDevice) device = gv_request_open (&track.request, NULL, NULL);
  g_autoptr (GvWorkload) workload =
      gv_workload_new (cases[0].kind, cases[0].sizes, NULL);
  const GvContenderNew contenders[] = {
      gv_element_call_new, gv_element_call_new, near_miss_new};
  GvTiming timings[G_N_ELEMENTS (contenders)];

  track.device = device;
  gv_race (&track, workload, contenders, G_N_ELEMENTS (contenders), 0, timings);
  g_assert_no_error (timings[0].error);
  g_assert_no_error (timings[1].error);
  g_assert_error (timings[2].error, GV_ERROR, GV_ERROR_DEVICE);
  g_assert_nonnull (strstr (timings[2].error->message, "bits differ"));
  for (gsize i = 0; i < G_N_ELEMENTS (timings); i++)
    gv_timing_clear (&timings[i]);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_assert_true (gv_contenders_init (NULL));
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree gchar *path = g_strconcat ("/check/", cases[i].kind, NULL);

    g_test_add_data_func (path, &cases[i], test_check_finds_one_wrong_value);
  }
  g_test_add_func ("/check/large", test_check_covers_a_large_result);
  g_test_add_func ("/race/wrong", test_race_fails_only_the_wrong_contender);
  g_test_add_func ("/race/bits", test_race_compares_bits);
  return g_test_run ();
}
