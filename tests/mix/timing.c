/* Frames and tensors meet by time, however their timestamps are rounded. */
#include "rig.h"

#define FRAMES 60
#define MS GST_MSECOND
#define FRAME "video/x-raw,format=GRAY8,width=4,height=1"
#define TENSOR \
  "other/tensors,format=static,num_tensors=1,types=uint8," \
  "dimensions=(string)1:4:1"

typedef struct {
  gint frames, seconds;
} Rate;

/* How a container stores a time. */
typedef struct {
  guint64 units_per_second;
  guint64 (*scale) (guint64 value, guint64 numerator, guint64 denominator);
} Container;

static const Container containers[] = {
    {GST_SECOND, gst_util_uint64_scale},
    {GST_SECOND, gst_util_uint64_scale_round},
    {90000, gst_util_uint64_scale},
    {1000, gst_util_uint64_scale},
    {1000, gst_util_uint64_scale_round},
};

typedef struct {
  Rate rate;
  const Container *container;
  GstClockTime start;
} Stream;

static GstClockTime
stamp (const Stream *stream, guint frame)
{
  const Container *container = stream->container;
  const guint64 frames = (guint64) stream->rate.frames;
  const guint64 units = container->scale (
      frame * GST_SECOND * stream->rate.seconds + stream->start * frames,
      container->units_per_second, frames * GST_SECOND);

  return gst_util_uint64_scale (units, GST_SECOND, container->units_per_second);
}

/* Frame i of sink_0 must meet the latest that starts no later, unrounded. */
static void
assert_pairs (const Stream *first, const Stream *other, gboolean tells_rates)
{
  const Stream *streams[] = {first, other};
  g_auto (GStrv) caps = g_new0 (gchar *, 3);
  guint8 expected[FRAMES];

  for (guint input = 0; input < 2; input++)
    caps[input] = g_strdup_printf (FRAME ",framerate=%d/%d",
        tells_rates ? streams[input]->rate.frames : 0,
        streams[input]->rate.seconds);

  GstElement *rig = RIG ("op=add", caps[0], caps[1]);
  for (guint8 i = 0; i < FRAMES; i++) {
    const gdouble time = (gdouble) first->start / GST_SECOND +
        (gdouble) i * first->rate.seconds / first->rate.frames;
    const gdouble position = (time - (gdouble) other->start / GST_SECOND) *
        other->rate.frames / other->rate.seconds;

    expected[i] = (guint8) CLAMP (position + 1e-6, 0, FRAMES - 1);
    rig_push_frame (rig, 0, stamp (first, i), 0);
    rig_push_frame (rig, 1, stamp (other, i), i);
  }
  gv_assert_bytes (rig_first_pixels (rig_output (rig)), expected, FRAMES);
  gv_test_stop (rig);
}

static const Rate rates[][2] = {
    {{30, 1}, {30, 1}},
    {{30000, 1001}, {30000, 1001}},
    {{24000, 1001}, {24000, 1001}},
    {{240, 1}, {240, 1}},
    {{60, 1}, {30, 1}},
    {{15, 1}, {30, 1}},
    /* These come closer than a millisecond without meeting. */
    {{30, 1}, {30000, 1001}},
    {{240, 1}, {239, 1}},
};

GST_START_TEST (rounding_does_not_change_which_frames_meet)
{
  for (guint a = 0; a < G_N_ELEMENTS (containers); a++) {
    for (guint b = 0; b < G_N_ELEMENTS (containers); b++)
      assert_pairs (&(Stream){rates[__i__][0], &containers[a]},
          &(Stream){rates[__i__][1], &containers[b]}, TRUE);
  }
}
GST_END_TEST;

GST_START_TEST (a_copy_meets_its_original_whenever_they_start)
{
  const gboolean tells_rates = __i__;

  for (guint i = 1; i < G_N_ELEMENTS (containers); i++) {
    const Stream original = {{30, 1}, &containers[0], 12345678};
    const Stream copy = {{30, 1}, &containers[i], 12345678};

    assert_pairs (&original, &copy, tells_rates);
    assert_pairs (&copy, &original, tells_rates);
  }
}
GST_END_TEST;

GST_START_TEST (an_offset_is_no_rounding)
{
  static const GstClockTime offsets[] = {MS, 2 * MS, 10 * MS};

  for (guint i = 0; i < G_N_ELEMENTS (offsets); i++) {
    const Stream early = {rates[__i__][0], &containers[0]};
    const Stream late = {rates[__i__][0], &containers[0], offsets[i]};

    assert_pairs (&early, &late, TRUE);
    assert_pairs (&late, &early, TRUE);
  }
}
GST_END_TEST;

GST_START_TEST (tensors_at_another_rate_follow_the_pairing_property)
{
  static const struct {
    const gchar *props, *first, *other;
    guint8 expected[4];
  } cases[] = {
      {"", FRAME ",framerate=30/1", TENSOR ",framerate=15/1", {11, 12, 23, 24}},
      {"", TENSOR ",framerate=30/1", TENSOR ",framerate=15/1",
          {11, 12, 23, 24}},
      {"", TENSOR ",framerate=30/1", FRAME ",framerate=15/1", {11, 12, 23, 24}},
      {"", FRAME ",framerate=0/1", TENSOR ",framerate=15/1", {11, 12, 23, 24}},
      {"pairing=position", FRAME ",framerate=30/1", TENSOR ",framerate=15/1",
          {11, 22, 33, 44}},
      {"", FRAME ",framerate=30/1", TENSOR ",framerate=0/1", {11, 22, 33, 44}},
      {"", FRAME ",framerate=30/1", TENSOR ",framerate=30/1", {11, 22, 33, 44}},
  };
  g_autofree gchar *props = g_strconcat ("op=add ", cases[__i__].props, NULL);
  GstElement *rig = RIG (props, cases[__i__].first, cases[__i__].other);

  for (guint8 i = 0; i < 4; i++) {
    rig_push_frame (rig, 0, i * GST_SECOND / 30, i + 1);
    rig_push_frame (rig, 1, i * GST_SECOND / 15, 10 * (i + 1));
  }
  gv_assert_bytes (
      rig_first_pixels (rig_output (rig)), cases[__i__].expected, 4);
  gv_test_stop (rig);
}
GST_END_TEST;

GST_START_TEST (the_rate_times_tensors_that_have_no_timestamp)
{
  const GstClockTime start = __i__ ? 0 : RIG_UNTIMED;
  GstElement *rig =
      RIG ("op=add", FRAME ",framerate=30/1", TENSOR ",framerate=15/1");

  for (guint8 i = 0; i < 5; i++)
    rig_push_frame (rig, 0, i * GST_SECOND / 30, i + 1);
  rig_push (rig, 1, start, GV_VALUES (guint8, 10, 0, 0, 0, 20, 0, 0, 0));
  gv_assert_bytes (rig_first_pixels (rig_output (rig)),
      GV_VALUES (guint8, 11, 12, 23, 24, 25));
  gv_test_stop (rig);
}
GST_END_TEST;

#define PIXEL \
  "other/tensors,format=static,num_tensors=1,types=uint8,dimensions=(string)1"
#define AT(rate) ",framerate=" #rate "/1"
/* Both leave four bytes, of which the first is the sum. */
#define STACKED "op=stack,reshape:2:4,sum:-2,cast:u8"
#define ADDED "op=add:sink_1"
#define BY_TIME \
  { \
    11, 12, 13, 24, 35 \
  }
#define BY_POSITION \
  { \
    11, 22, 33, 44, 55 \
  }

/* sink_1 starts a frame late, and then drops one. */
GST_START_TEST (stacked_and_broadcast_tensors_stay_in_step)
{
  static const guint stamps[] = {1, 3, 4, 5, 6};
  static const struct {
    const gchar *props, *first, *other;
    gsize other_size;
    guint8 expected[5];
  } cases[] = {
      {STACKED, TENSOR AT (25), TENSOR AT (25), 4, BY_TIME},
      {STACKED, FRAME AT (25), TENSOR AT (25), 4, BY_TIME},
      {STACKED, TENSOR AT (25), FRAME AT (25), 4, BY_TIME},
      {ADDED, FRAME AT (25), PIXEL AT (25), 1, BY_TIME},
      {ADDED, TENSOR AT (25), PIXEL AT (25), 1, BY_TIME},
      {"op=planar,expr:x+sink_1", FRAME AT (25), PIXEL AT (25), 1, BY_TIME},
      {STACKED " pairing=position", TENSOR AT (25), TENSOR AT (25), 4,
          BY_POSITION},
      {ADDED " pairing=position", FRAME AT (25), PIXEL AT (25), 1, BY_POSITION},
      {STACKED, TENSOR AT (0), TENSOR AT (0), 4, BY_POSITION},
      {ADDED, FRAME AT (25), PIXEL AT (0), 1, BY_POSITION},
      /* In the shape of the value that they meet, which need not be sink_0's.
       */
      {ADDED, TENSOR AT (25), TENSOR AT (25), 4, BY_POSITION},
      {"op=flatten,add:sink_1", FRAME AT (25), RIG_TENSOR (uint8, "4") AT (25),
          4, BY_POSITION},
  };
  GstElement *rig =
      RIG (cases[__i__].props, cases[__i__].first, cases[__i__].other);

  for (guint i = 0; i < G_N_ELEMENTS (stamps); i++) {
    const guint8 other[4] = {10 * (i + 1)};

    rig_push_frame (rig, 0, i * GST_SECOND / 25, i + 1);
    rig_push (
        rig, 1, stamps[i] * GST_SECOND / 25, other, cases[__i__].other_size);
  }
  gv_assert_bytes (
      rig_first_pixels (rig_output (rig)), cases[__i__].expected, 5);
  expect_no_complaint (rig);
  gv_test_stop (rig);
}
GST_END_TEST;

/* A y of the result's shape is not broadcast, though the value has another. */
GST_START_TEST (a_whole_y_pairs_by_position)
{
  GstElement *rig = RIG ("op=sgemv:beta=1:y=sink_1 matrix=\"<<1>,<2>>\"",
      RIG_TENSOR (float32, "1"), RIG_TENSOR (float32, "2"));

  for (guint i = 0; i < 2; i++) {
    rig_push (rig, 0, i * GST_SECOND, GV_VALUES (gfloat, 1));
    rig_push (rig, 1, i * GST_SECOND * 2, GV_VALUES (gfloat, 10.F * i, 0));
  }
  gv_assert_bytes (rig_output (rig), GV_VALUES (gfloat, 1, 2, 11, 2));
  gv_test_stop (rig);
}
GST_END_TEST;

/* By then the inputs' counts differ, and the last tensor has to repeat. */
GST_START_TEST (a_live_change_does_not_go_back_to_position)
{
  GstElement *rig = RIG (STACKED, TENSOR AT (1), TENSOR AT (1));

  rig_push_frame (rig, 1, 0, 10);
  rig_end (rig, 1);
  for (guint8 i = 0; i < 3; i++) {
    if (i == 2)
      g_object_set (gv_test_child (rig, "m"), "op", "mul:sink_1", NULL);
    rig_push_frame (rig, 0, i * GST_SECOND, i + 1);
    gv_assert_bytes (rig_first_pixels (rig_pull (rig)),
        GV_VALUES (guint8, i == 2 ? 30 : 11 + i));
  }
  expect_no_complaint (rig);
  gv_test_stop (rig);
}
GST_END_TEST;

static Suite *
mix_timing_suite (void)
{
  Suite *suite = suite_create ("mix-timing");
  TCase *all = gv_test_case (suite, "timing");

  tcase_add_loop_test (
      all, rounding_does_not_change_which_frames_meet, 0, G_N_ELEMENTS (rates));
  tcase_add_loop_test (
      all, a_copy_meets_its_original_whenever_they_start, 0, 2);
  tcase_add_loop_test (all, an_offset_is_no_rounding, 0, 4);
  tcase_add_loop_test (
      all, tensors_at_another_rate_follow_the_pairing_property, 0, 7);
  tcase_add_loop_test (
      all, the_rate_times_tensors_that_have_no_timestamp, 0, 2);
  tcase_add_loop_test (all, stacked_and_broadcast_tensors_stay_in_step, 0, 12);
  tcase_add_test (all, a_whole_y_pairs_by_position);
  tcase_add_test (all, a_live_change_does_not_go_back_to_position);
  return suite;
}

GV_TEST_MAIN (mix_timing)
