/* Surfaces that must be copied: those that are refused for what their driver
 * says, and those of which it lies. */
#include "rig.h"

typedef struct {
  const gchar *prefix, *stream, *counter, *other_counter;
} Side;

static const Side sides[] = {
    {"decoder", "input 0", "frames-imported", "frames-exported"},
    {"encoder", "the output", "frames-exported", "frames-imported"},
};
static const Side *const decoder = &sides[0];

/* In whole tiles no padding gives a wrong layout away. */
static const Clip plain = {WHOLE_TILES, N_FRAMES, QP};

#define DIFFERENT "different pixels"

typedef struct {
  const gchar *option, *reason;
  const gchar *layout;
} Fault;

static const Fault refusals[] = {
    {"layout=x", "modifier 0x0100000000000001"},
    {"layout=compressed", "modifier 0x0100000000000007"},
    {"layout=unknown", "modifier 0x0100000000007702"},
    {"fourcc=nv21", "NV21"},
    {"overrun", "plane 1 ends at"},
    {"no-export", "cannot export"},
};

static const Fault lies[] = {
    {"says=linear", DIFFERENT},
    {"says=4", DIFFERENT},
    {"says=y", DIFFERENT, "linear"},
    {"says=y", DIFFERENT, "compressed"},
    {"holds=nv21", DIFFERENT},
};

static Rig
rig_with_fault (const Side *side, const Fault *fault, const Clip *clip,
    const gchar *properties)
{
  mock_options ("%s-layout=%s,%s-%s,black=%u,gray=%u", side->prefix,
      fault->layout ? fault->layout : "y", side->prefix, fault->option,
      clip->black, clip->gray);
  watch_reasons ();
  return rig_new (TO_ENCODER, clip, properties);
}

/* The other side is not held back. */
static void
assert_fell_back (
    const Rig *rig, const Side *side, const Fault *fault, guint n_before)
{
  gv_assert_mentions (reason_for (side->stream), fault->reason);
  assert_stat (rig, side->counter, n_before);
  assert_stat (rig, side->other_counter, N_FRAMES);
}

static void
take_warning (const Rig *rig, const Side *side)
{
  g_autofree gchar *text = gv_test_message (rig->pipeline, GST_MESSAGE_WARNING);

  gv_assert_mentions (text, side->stream, DIFFERENT);
}

/* Before a wrong frame has left. */
static void
assert_error (Rig *rig, const Side *side, const Fault *fault)
{
  g_autofree gchar *error = gv_test_play (rig->pipeline);

  gv_assert_mentions (error, "zero-copy=require", side->stream, fault->reason);
  gst_element_set_state (rig->pipeline, GST_STATE_NULL);
  fail_unless_equals_int (mock_counts ().encoded, 0);
  assert_sums (rig->sums, "");
}

GST_START_TEST (a_refused_surface_is_copied_quietly)
{
  const Side *side = &sides[__i__ % 2];
  const Fault *fault = &refusals[__i__ / 2];
  Rig rig = rig_with_fault (side, fault, &plain, "");

  rig_play (&rig);
  assert_fell_back (&rig, side, fault, 0);
  fail_unless_equals_int (
      mock_counts ().decoder_copies, side == decoder ? N_FRAMES : 1);
  rig_finish (&rig);
}
GST_END_TEST;

GST_START_TEST (a_refusal_is_an_error_if_required)
{
  const Side *side = &sides[__i__ % 2];
  const Fault *fault = &refusals[__i__ / 2];
  Rig rig = rig_with_fault (side, fault, &plain, "zero-copy=require");

  assert_error (&rig, side, fault);
  rig_finish (&rig);
}
GST_END_TEST;

GST_START_TEST (a_lie_is_caught_with_one_warning)
{
  const Side *side = &sides[__i__ % 2];
  const Fault *fault = &lies[__i__ / 2];
  Rig rig = rig_with_fault (side, fault, &plain, "");

  rig_play (&rig);
  take_warning (&rig, side);
  assert_fell_back (&rig, side, fault, 0);
  fail_unless (mock_counts ().decoder_copies <= N_FRAMES + 1);
  rig_finish (&rig);
}
GST_END_TEST;

GST_START_TEST (a_lie_is_an_error_if_required)
{
  const Side *side = &sides[__i__];
  Rig rig = rig_with_fault (side, &lies[0], &plain, "zero-copy=require");

  assert_error (&rig, side, &lies[0]);
  rig_finish (&rig);
}
GST_END_TEST;

/* Black hides any order of the bytes, and gray that of U and V. */
static const struct {
  Fault fault;
  guint black, gray, n_hidden;
} late_lies[] = {
    {{"says=linear", DIFFERENT}, 3, 0, 3},
    {{"says=4", DIFFERENT}, 2, 2, 2},
    {{"holds=nv21", DIFFERENT}, 0, 3, 3},
    {{"holds=nv21", DIFFERENT}, 2, 3, 5},
};

/* The output is checked with noise, so there it shows at once. */
GST_START_TEST (a_lie_is_caught_when_it_first_shows)
{
  const Side *side = &sides[__i__ % 2];
  const Fault *fault = &late_lies[__i__ / 2].fault;
  const Clip clip = {WHOLE_TILES, N_FRAMES, QP,
      .black = late_lies[__i__ / 2].black, .gray = late_lies[__i__ / 2].gray};
  Rig rig = rig_with_fault (side, fault, &clip, "");

  rig_play (&rig);
  take_warning (&rig, side);
  assert_fell_back (
      &rig, side, fault, side == decoder ? late_lies[__i__ / 2].n_hidden : 0);
  rig_finish (&rig);
}
GST_END_TEST;

GST_START_TEST (gray_frames_are_not_all_mapped)
{
  const Clip clip = {WHOLE_TILES, N_FRAMES, QP, .black = 2, .gray = 4};

  mock_options ("black=%u,gray=%u", clip.black, clip.gray);
  Rig rig = rig_new (TO_ENCODER, &clip, "zero-copy=require");

  rig_play (&rig);
  assert_stat (&rig, "frames-imported", N_FRAMES);
  /* The black ones, the first gray one and the first in colour. */
  fail_unless (mock_counts ().decoder_copies <= clip.black + 2);
  fail_unless_equals_int (mock_counts ().encoder_copies, 1);
  rig_finish (&rig);
}
GST_END_TEST;

static GstPadProbeReturn
mend_compiler (GstPad *pad, GstPadProbeInfo *info, gpointer frames)
{
  if (++*(guint *) frames == N_FRAMES / 2) {
    g_setenv ("GPUVEC_SHIM", "integrated,usm", TRUE);
    g_object_set (GST_PAD_PARENT (pad), "operand", NULL, NULL);
  }
  return GST_PAD_PROBE_OK;
}

/* Setting a property loads the chain again. */
GST_START_TEST (frames_are_copied_while_their_kernel_does_not_build)
{
  guint frames = 0;

  gv_test_use_empty_cache ();
  g_setenv ("GPUVEC_SHIM", "integrated,usm,no-tiled-stages", TRUE);
  watch_reasons ();
  Rig rig = rig_new (TO_ENCODER, &plain, "");

  gst_pad_add_probe (gv_test_child (rig.pipeline, "it")->srcpads->data,
      GST_PAD_PROBE_TYPE_BUFFER, mend_compiler, &frames, NULL);
  rig_play (&rig);
  for (gsize i = 0; i < G_N_ELEMENTS (sides); i++) {
    gv_assert_mentions (reason_for (sides[i].stream), "no tiles");
    assert_stat (&rig, sides[i].counter, N_FRAMES / 2);
  }
  rig_finish (&rig);
}
GST_END_TEST;

static Suite *
fallbacks_suite (void)
{
  Suite *suite = suite_create ("va-fallbacks");
  TCase *refused = gv_test_case (suite, "refusals");
  TCase *caught = gv_test_case (suite, "lies");

  tcase_add_loop_test (refused, a_refused_surface_is_copied_quietly, 0,
      2 * G_N_ELEMENTS (refusals));
  tcase_add_loop_test (refused, a_refusal_is_an_error_if_required, 0,
      2 * G_N_ELEMENTS (refusals));
  tcase_add_loop_test (
      caught, a_lie_is_caught_with_one_warning, 0, 2 * G_N_ELEMENTS (lies));
  tcase_add_loop_test (caught, a_lie_is_an_error_if_required, 0, 2);
  tcase_add_loop_test (caught, a_lie_is_caught_when_it_first_shows, 0,
      2 * G_N_ELEMENTS (late_lies));
  tcase_add_test (caught, gray_frames_are_not_all_mapped);
  if (g_getenv ("GPUVEC_SHIM"))
    tcase_add_test (
        refused, frames_are_copied_while_their_kernel_does_not_build);
  return suite;
}

GV_TEST_MAIN (fallbacks)
