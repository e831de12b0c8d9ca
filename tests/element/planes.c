/* Planes reach every back end, wherever they lie. */
#include "frames.h"

#define MIXED VIDEO (I420, 7, 8) ",interlace-mode=mixed"
/* Of the last plane, at its default stride. */
#define CHROMA_BYTES 16

static GstAllocator *
ask_for_allocator (GstHarness *harness)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (harness->srcpad);
  g_autoptr (GstQuery) query = gst_query_new_allocation (caps, FALSE);
  GstAllocator *allocator;

  fail_unless (gst_pad_peer_query (harness->srcpad, query));
  gst_query_parse_nth_allocation_param (query, 0, &allocator, NULL);
  return allocator;
}

GST_START_TEST (test_only_a_plane_that_cannot_be_bound_is_copied)
{
  GstHarness *harness = gv_test_harness (MIXED, "gpuvecop " TO_FLOATS);
  g_autoptr (GstAllocator) allocator = ask_for_allocator (harness);
  guint64 staged = 0;

  for (PlaneLayout layout = 0; layout < N_PLANE_LAYOUTS; layout++) {
    push_buffer (harness, noise_frame (MIXED, layout, allocator));
    expect_colours (harness, MIXED, (Meaning){BT601});
    if (layout == PLANES_UPSIDE_DOWN || layout == PLANES_CUT)
      staged += CHROMA_BYTES;
    fail_unless_equals_uint64 (
        gv_test_stat (harness->element, "bytes-staged"), staged);
  }

  /* Foreign memory; and the flag is the buffer's, not its copy's. */
  for (PlaneLayout layout = 0; layout < N_PLANE_LAYOUTS; layout++) {
    GstBuffer *frame = noise_frame (MIXED, layout, NULL);
    const gboolean has_fields = layout % 2 == 0;

    if (has_fields)
      GST_BUFFER_FLAG_SET (frame, GST_VIDEO_BUFFER_FLAG_INTERLACED);
    push_buffer (harness, frame);
    expect_colours (harness, MIXED, (Meaning){BT601, .has_fields = has_fields});
  }

  push_buffer (harness, noise_window (VIDEO (I420, 12, 11), 4, 2, 7, 8));
  expect_colours (harness, MIXED, (Meaning){BT601, .x = 4, .y = 2});
  gst_harness_teardown (harness);
}
GST_END_TEST

void
add_plane_tests (Suite *suite)
{
  tcase_add_test (add_case (suite, "planes"),
      test_only_a_plane_that_cannot_be_bound_is_copied);
}
