/* What needs no device: the CPU back end between the decoder and the encoder,
 * and the mock's own promises, on which the other tests rest. */
#include "rig.h"

static const Clip ragged = {RAGGED, N_FRAMES, QP};

GST_START_TEST (the_cpu_maps_each_frame_once)
{
  watch_reasons ();
  Rig rig = rig_new (__i__, &ragged, "");

  rig_play (&rig);
  assert_stat (&rig, "frames-imported", 0);
  assert_stat (&rig, "frames-exported", 0);
  fail_unless_equals_int (mock_counts ().decoder_copies, N_FRAMES);
  fail_unless_equals_int (mock_counts ().exports, 0);
  gv_assert_mentions (reason_for ("input 0"), "dma-buf");
  rig_finish (&rig);
}
GST_END_TEST;

GST_START_TEST (the_cpu_cannot_meet_require)
{
  Rig rig = rig_new (TO_TENSOR, &ragged, "zero-copy=require");
  g_autofree gchar *error = gv_test_play (rig.pipeline);

  gv_assert_mentions (error, "zero-copy=require", "input 0");
  assert_sums (rig.sums, "");
  rig_finish (&rig);
}
GST_END_TEST;

static const gchar *const disguises[] = {
    "layout=y",
    "decoder-layout=4,split",
    "layout=x,holds=nv21",
    "layout=compressed,says=linear",
};

GST_START_TEST (the_mock_encodes_what_it_decoded)
{
  g_autoptr (GstCaps) caps = clip_caps (&ragged);
  g_autoptr (GPtrArray) pictures = clip_pictures (&ragged);

  mock_options ("%s", disguises[__i__]);
  Rig rig =
      rig_around (gv_test_parse ("%s ! vah264dec ! %s",
                      clip_in_container (&ragged), job_ending (TO_ENCODER)),
          sums_of ("identity", caps, pictures));

  rig_play (&rig);
  fail_unless_equals_int (mock_counts ().decoder_copies, 0);
  fail_unless_equals_int (mock_counts ().encoder_copies, 0);
  rig_finish (&rig);
}
GST_END_TEST;

static GstPadProbeReturn
change_a_byte (GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  GstMemory *surface = gst_buffer_peek_memory (info->data, 0);

  force_surface (surface)[5] ^= 1;
  release_surface (surface);
  return GST_PAD_PROBE_REMOVE;
}

GST_START_TEST (the_mock_notices_a_write_to_a_reference)
{
  GstElement *pipeline = gv_test_parse ("%s ! vah264dec name=decoder ! %s",
      clip_in_container (&ragged), job_ending (TO_ENCODER));
  g_autoptr (GstPad) pad =
      gst_element_get_static_pad (gv_test_child (pipeline, "decoder"), "src");

  watch_sink (pipeline, "out");
  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER, change_a_byte, NULL, NULL);
  gv_test_play_to_eos (pipeline);
  gv_test_stop (pipeline);
  fail_unless_equals_int (mock_counts ().overwritten, 1);
  fail_unless_equals_int (mock_counts ().decoder_copies, 2);
}
GST_END_TEST;

static Suite *
host_suite (void)
{
  Suite *suite = suite_create ("va-host");
  TCase *cpu = gv_test_case (suite, "cpu");
  TCase *mock = gv_test_case (suite, "mock");

  tcase_add_loop_test (cpu, the_cpu_maps_each_frame_once, 0, N_JOBS);
  tcase_add_test (cpu, the_cpu_cannot_meet_require);
  tcase_add_loop_test (
      mock, the_mock_encodes_what_it_decoded, 0, G_N_ELEMENTS (disguises));
  tcase_add_test (mock, the_mock_notices_a_write_to_a_reference);
  return suite;
}

GV_TEST_MAIN (host)
