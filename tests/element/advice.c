/* Warnings about pipelines that run, but hardly as they were meant. */
#include "support.h"

#define SOUND(caps) "audiotestsrc num-buffers=3 ! audio/x-raw," caps " ! "
#define PICTURE(format) \
  "videotestsrc num-buffers=3 ! " VIDEO (format, 4, 4) " ! "
#define SURROUND SOUND ("channels=8" MASK (0xc3f)) "audioconvert ! "
#define DOWNMIX "gpuvecop op=sgemv matrix=\"<<1,0,1,0,1,0>,<0,1,1,0,0,1>>\""

/* A pipeline, and words of its one warning; none if it must be silent. */
typedef struct {
  const gchar *line, *words[4];
} Doubt;

static void
check_doubts (const Doubt *doubts, gsize count)
{
  for (const Doubt *doubt = doubts; doubt < doubts + count; doubt++) {
    GstElement *pipeline = gv_test_parse ("%s ! fakesink", doubt->line);

    gv_test_play_to_eos (pipeline);
    if (doubt->words[0]) {
      g_autofree gchar *text = gv_test_message (pipeline, GST_MESSAGE_WARNING);

      gv_assert_mentions_at (doubt->line, text, doubt->words);
    }

    g_autofree gchar *more = gv_test_message (pipeline, GST_MESSAGE_WARNING);
    fail_if (more != NULL, "%s: %s", doubt->line, more);
    gv_test_stop (pipeline);
  }
}

GST_START_TEST (test_converter_that_remixes_unasked)
{
  static const Doubt doubts[] = {
      {SURROUND DOWNMIX, {"8 channels", "the 6"}},
      {SURROUND "audioresample ! queue ! " DOWNMIX, {"8 channels", "the 6"}},
      {SURROUND "gpuvecop op=mul:1:2", {"8 channels", "the 2"}},
      {SURROUND "audio/x-raw,channels=6 ! " DOWNMIX},
      {SURROUND "gpuvecop op=mul:2"},
      {SURROUND "gpuvecop op=expr:x;-x", {"8 channels", "the 1"}},
      {SURROUND "gpuvecop op=expr:x[1];x[0]"},
      {SOUND ("channels=1") "audioconvert ! gpuvecop op=expr:x[1];x[0]",
          {"1 channel ", "the 2"}},
      {SOUND ("channels=6") "audioconvert ! " DOWNMIX " ! gpuvecop op=mul:1:2"},
  };

  check_doubts (doubts, G_N_ELEMENTS (doubts));
}
GST_END_TEST

#define S16 SOUND ("format=S16LE,channels=1")

GST_START_TEST (test_spectra_and_levels_on_another_scale)
{
  static const Doubt doubts[] = {
      {S16 "gpuvecop op=frame:8,unit,rms", {"unit changes nothing"}},
      {S16 "gpuvecop op=cast:f32,unit,frame:8", {"start op with unit"}},
      {S16 "gpuvecop op=mul:0.5,unit,frame:8"},
      {S16 "gpuvecop op=unit,frame:8,unit"},
      {SOUND ("format=F32LE") "gpuvecop op=frame:8,unit"},
      {S16 "gpuvecop op=frame:8,rfft,abs", {"abs", "out=magnitude"}},
      {S16 "gpuvecop op=frame:8,rfft,square", {"square", "out=power"}},
      {S16 "gpuvecop op=frame:8,rfft:out=complex,square"},
      {S16 "gpuvecop op=frame:8,rfft:out=magnitude,square"},
      {S16 "gpuvecop op=frame:8,rfft,mul:2"},
  };

  check_doubts (doubts, G_N_ELEMENTS (doubts));
}
GST_END_TEST

#define NINE "gpuvecop op=mul:1:2:3:4:5:6:7:8:9"

GST_START_TEST (test_converter_that_need_not_remix)
{
  static const Doubt doubts[] = {
      {SOUND ("channels=9" MASK (0)) "audioconvert ! " NINE},
      {SOUND ("channels=1") "audioconvert mix-matrix=\"<<(float)1>,<(float)1>,"
                            "<(float)1>,<(float)1>,<(float)1>,<(float)1>,"
                            "<(float)1>,<(float)1>,<(float)1>>\" ! " NINE},
  };

  check_doubts (doubts, G_N_ELEMENTS (doubts));
}
GST_END_TEST

GST_START_TEST (test_reductions_that_leave_nothing)
{
  static const Doubt doubts[] = {
      {PICTURE (GRAY8) "gpuvecop op=argmax", {"nothing but itself", ":all"}},
      {SOUND ("channels=1") "gpuvecop op=rms", {"nothing but itself"}},
      {PICTURE (GRAY8) "gpuvecop op=argmax:all"},
      {SOUND ("channels=1") "gpuvecop op=mean"},
      {PICTURE (RGB) "gpuvecop op=autorange:0:1,planar", {"few levels"}},
      {PICTURE (RGB) "gpuvecop op=div:255,amax:all", {"few levels"}},
      {PICTURE (RGB) "gpuvecop op=autorange:0:1,mul:255"},
      {PICTURE (RGB) "gpuvecop op=unit,autorange:0:1"},
      {PICTURE (RGB) "gpuvecop op=ema:0.001"},
      {PICTURE (RGB) "gpuvecop op=std"},
      {SOUND ("format=S16LE,channels=2") "gpuvecop op=softmax"},
  };

  check_doubts (doubts, G_N_ELEMENTS (doubts));
}
GST_END_TEST

GST_START_TEST (test_samples_that_keep_their_old_scale)
{
  static const Doubt doubts[] = {
      {SOUND ("format=S16LE") "gpuvecop op=cast:f32,mul:0.5",
          {"clip", "unit", "div:32768"}},
      {SOUND ("format=S16LE") "gpuvecop op=unit,cast:i32",
          {"silent", "mul:2147483648"}},
      {SOUND ("format=S16LE") "gpuvecop op=unit,cast:i16", {"mul:32768"}},
      {SOUND ("format=S16LE") "gpuvecop op=unit,mul:0.001"},
      {SOUND ("format=S16LE") "gpuvecop op=unit,mul:1000,cast:f32"},
      {SOUND ("format=S8") "gpuvecop op=unit,mul:32768,cast:i16"},
      {SOUND ("format=S8") "gpuvecop op=cast:f32,mul:p0 p0=0.5", {"div:128"}},
      {SOUND ("format=S16LE,channels=2") "gpuvecop op=sgemv,cast:f64 "
                                         "matrix=\"<<0.5,0.5>>\"",
          {"div:32768"}},
      {SOUND ("format=S16LE") "gpuvecop op=cast:i32", {"silent", "mul:65536"}},
      {SOUND ("format=S32LE") "gpuvecop op=cast:i16", {"clip", "div:65536"}},
      {SOUND ("format=F32LE") "gpuvecop op=mul:2,cast:i16",
          {"silent", "mul:32768"}},
      {SOUND ("format=S16LE") "gpuvecop op=cast:f32,div:32768,mul:4"},
      {SOUND ("format=S16LE") "gpuvecop op=cast:f32,mul:0.001,tanh"},
      {SOUND ("format=S16LE") "gpuvecop op=cast:f32,mul:0.5,cast:i16"},
      {SOUND ("format=S16LE") "gpuvecop op=mul:65536,cast:i32"},
      {SOUND ("format=F32LE") "gpuvecop op=mul:32767,cast:i16"},
  };

  check_doubts (doubts, G_N_ELEMENTS (doubts));
}
GST_END_TEST

GST_START_TEST (test_geometry_that_comes_too_late)
{
  static const Doubt doubts[] = {
      {PICTURE (RGB) "gpuvecop op=planar,resize:4x4", {"before planar"}},
      {PICTURE (GRAY8) "gpuvecop op=planar,blur:3", {"before planar"}},
      {PICTURE (RGB) "gpuvecop op=unit,letterbox:4x8", {"114/255"}},
      {PICTURE (RGB) "gpuvecop op=unit,letterbox:4x8:pad=0"},
      {PICTURE (RGB) "gpuvecop op=letterbox:4x8,unit,planar"},
      {PICTURE (RGB) "gpuvecop op=planar,transpose:1:2:0,resize:4x4"},
  };

  check_doubts (doubts, G_N_ELEMENTS (doubts));
}
GST_END_TEST

GST_START_TEST (test_fractions_that_are_rounded_away)
{
  static const Doubt doubts[] = {
      {PICTURE (RGB) "gpuvecop op=\"expr:(x[0]-x[1])/max(x[0]+x[1],1)\"",
          {"u8", "cast:f32"}},
      {PICTURE (RGBA) "gpuvecop op=expr:x/255", {"u8", "cast:f32"}},
      {PICTURE (RGB) "gpuvecop op=div:255,planar", {"u8", "cast:f32"}},
      {PICTURE (RGB) "gpuvecop op=mul:1/255,sub:.485:.456:.406,"
                     "div:.229:.224:.225,tensor",
          {"cast:f32"}},
      {PICTURE (GRAY16_LE) "gpuvecop op=div:65535", {"u16", "cast:f32"}},
      {SOUND ("format=S16LE") "gpuvecop op=div:32768", {"i16", "cast:f32"}},
      {PICTURE (RGB) "gpuvecop op=div:255,planar,cast:f32"},
      {PICTURE (RGB) "gpuvecop op=div:255,cast:u8"},
      {PICTURE (RGB) "gpuvecop op=div:255,pow:0.45,mul:255"},
      {PICTURE (RGB) "gpuvecop op=mul:p0"},
      {PICTURE (RGB) "gpuvecop op=div:p0,planar p0=255", {"cast:f32"}},
      {PICTURE (RGB) "gpuvecop op=min:1,planar"},
      {PICTURE (RGB) "gpuvecop op=expr:sin(x)", {"cast:f32"}},
      {PICTURE (RGB) "gpuvecop op=gt:127.5"},
      {PICTURE (NV12) "gpuvecop op=rgb,div:255,planar", {"cast:f32", "unit"}},
      {PICTURE (NV12) "gpuvecop op=rgb,resize:4x4,unit,planar"},
      {PICTURE (P010_10LE) "gpuvecop op=rgb,unit,pow:2.2"},
      {PICTURE (GRAY16_LE) "gpuvecop op=unit,sqrt"},
      {SOUND ("format=S16LE") "gpuvecop op=unit,tanh"},
      {PICTURE (RGB) "gpuvecop op=expr:floor(x/64)"},
  };

  check_doubts (doubts, G_N_ELEMENTS (doubts));
}
GST_END_TEST

GST_START_TEST (test_doubts_about_a_file_reach_the_bus)
{
  static const Doubt doubts[] = {
      {PICTURE (RGB) "gpuvecop op=sgemv:@counted.csv",
          {"counted.csv", "header"}},
      {SOUND ("channels=2") "gpuvecop op=sgemv:@swap.csv"},
  };

  gv_test_file ("counted.csv", "0,1,2\n4,5,6\n7,8,9\n", -1);
  gv_test_file ("swap.csv", "0,1\n1,0\n", -1);
  check_doubts (doubts, G_N_ELEMENTS (doubts));
}
GST_END_TEST

GST_START_TEST (test_advice_comes_once)
{
  GstHarness *harness =
      gv_test_harness (AUDIO (S16LE, 1), "gpuvecop op=cast:f32,mul:0.5");

  push (harness, "i16 32767");
  g_object_set (harness->element, "op", "cast:f32,mul:0.25", NULL);
  gst_harness_set_src_caps_str (harness, AUDIO (S16LE, 2));
  push (harness, "i16 4 8");
  expect (harness, "f32 16383.5 1 2");
  expect_message (harness->element, GST_MESSAGE_WARNING, "div:32768");
  expect_no_complaint (harness->element);
  gst_harness_teardown (harness);
}
GST_END_TEST

void
add_advice_tests (Suite *suite)
{
  TCase *tests = add_case (suite, "advice");

  tcase_add_test (tests, test_converter_that_remixes_unasked);
  tcase_add_test (tests, test_converter_that_need_not_remix);
  tcase_add_test (tests, test_spectra_and_levels_on_another_scale);
  tcase_add_test (tests, test_reductions_that_leave_nothing);
  tcase_add_test (tests, test_samples_that_keep_their_old_scale);
  tcase_add_test (tests, test_fractions_that_are_rounded_away);
  tcase_add_test (tests, test_geometry_that_comes_too_late);
  tcase_add_test (tests, test_doubts_about_a_file_reach_the_bus);
  tcase_add_test (tests, test_advice_comes_once);
}
