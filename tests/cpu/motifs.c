/* Motifs are known by their form, so a step that is written otherwise would
 * only become slow. Here they must be found, and must change no bit. */
#include "gvtest.h"

#include "backends/cpu/motifs/find.h"

#include <gst/video/video.h>

typedef struct {
  const gchar *format;
  guint width, height;
  const gchar *op;
  /* Motifs with one result, with three floats, and with three integers. */
  guint n_blends, n_float_colours, n_whole_colours;
} Case;

static const Case cases[] = {
    {"NV12", 299, 7, "rgb", 0, 0, 1},
    {"NV21", 19, 10, "bgr:range=full", 0, 0, 1},
    {"I420", 2601, 3, "rgb:matrix=bt2020,unit,planar", 0, 1, 0},
    {"YUY2", 130, 4, "bgr:chroma=linear", 0, 0, 1},
    {"P010_10LE", 70, 4, "rgb", 0, 0, 1},
    {"NV12", 1366, 40, "rgb,letterbox:380x20,div:255,cast:f16,planar", 3, 1, 0},
    {"NV12", 250, 31, "rgb,letterbox:170x9", 3, 1, 0},
    {"I420", 1920, 20, "rgb,resize:299x7", 3, 0, 1},
    {"UYVY", 900, 20, "rgb,flip:h,resize:77x7", 3, 0, 1},
    {"P010_10LE", 500, 20, "rgb,crop:400x16:33:3,resize:131x7", 3, 0, 1},
    {"NV12", 300, 20, "rgb,crop:200x11:p0:p1,resize:65x4", 3, 0, 1},
    {"GRAY16_LE", 2900, 9, "resize:2001x4", 1, 0, 0},
    {"GRAY8", 300, 19, "crop:200x11:p0:p1,resize:65x4", 1, 0, 0},
    {"RGB", 333, 9, "resize:100x4", 1, 0, 0},
    {"BGRx", 1000, 9, "resize:130x4,cast:f32,planar", 3, 0, 0},
    {"GRAY8", 1366, 5, "demosaic:rggb", 0, 0, 1},
    {"GRAY8", 65, 10, "demosaic:gbrg,unit", 0, 1, 0},
    {"GRAY16_LE", 299, 4, "demosaic:bggr", 0, 0, 1},
    {"GRAY16_LE", 299, 4, "demosaic:grbg,mul:1.5", 0, 1, 0},
    {"GRAY16_LE", 500, 4, "sub:64,mul:1.1,demosaic:rggb", 0, 1, 0},
};

static gboolean has_motifs, has_blends;
static Case found;

GPtrArray *find_really (GvTranslator *self) __asm__("__real_gv_motifs_find");
GPtrArray *find (GvTranslator *self) __asm__("__wrap_gv_motifs_find");

/* Each branch of a stage finds the same. */
GPtrArray *
find (GvTranslator *self)
{
  GPtrArray *motifs = has_motifs ? find_really (self) : g_ptr_array_new ();

  has_blends = self->lowering->loops->picture->bilinear != NULL;
  if (motifs->len > 0)
    found = (Case){0};
  for (guint i = 0; i < motifs->len; i++) {
    const GvMotif *motif = motifs->pdata[i];

    if (motif->n_results == 1)
      found.n_blends++;
    else if (gv_op_at (self, motif->results[0])->type == GV_TYPE_F32)
      found.n_float_colours++;
    else
      found.n_whole_colours++;
  }
  return motifs;
}

static GBytes *
run (const Case *test)
{
  g_autoptr (GRand) dice =
      g_rand_new_with_seed (gv_test_setting ("GPUVEC_TEST_SEED", 1));
  g_autofree gchar *caps =
      g_strdup_printf ("video/x-raw,format=%s,width=%u,height=%u,framerate=1/1",
          test->format, test->width, test->height);
  GstHarness *harness =
      gv_test_harness (caps, "gpuvecop n-threads=1 p0=33 p1=3 op=%s", test->op);
  GstVideoInfo info;

  gst_video_info_set_format (&info, gst_video_format_from_string (test->format),
      test->width, test->height);

  g_autofree guint8 *frame = g_malloc (info.size);
  for (gsize i = 0; i < info.size; i++)
    frame[i] = (guint8) g_rand_int (dice);
  gv_test_push (harness, frame, info.size);

  GBytes *bytes = gv_test_pull (harness);
  gst_harness_teardown (harness);
  return bytes;
}

GST_START_TEST (a_motif_is_found_and_has_the_bits_of_its_ops)
{
  const Case *test = &cases[__i__];

  has_motifs = FALSE;
  found = (Case){0};

  g_autoptr (GBytes) expected = run (test);
  fail_unless (g_bytes_get_size (expected) > 0);
  has_motifs = TRUE;
  gv_assert_bytes (run (test), g_bytes_get_data (expected, NULL),
      g_bytes_get_size (expected));
  fail_unless_equals_int (found.n_blends, has_blends ? test->n_blends : 0);
  fail_unless_equals_int (found.n_float_colours, test->n_float_colours);
  fail_unless_equals_int (found.n_whole_colours, test->n_whole_colours);
}
GST_END_TEST;

static Suite *
motifs_suite (void)
{
  Suite *suite = suite_create ("cpu-motifs");

  tcase_add_loop_test (gv_test_case (suite, "motifs"),
      a_motif_is_found_and_has_the_bits_of_its_ops, 0, G_N_ELEMENTS (cases));
  return suite;
}

GV_TEST_MAIN (motifs)
