/* Coordinates that come as data, however wild, stay inside the frame. Oclgrind
 * sees a read that does not, and so does ASan on the CPU. */
#include "support.h"

/* 99 pads the rows. Neutral chroma at full range makes R, G and B equal Y. */
#define GRAY_3X3 "u8 10 20 30 99 40 50 60 99 70 80 90 99"
#define NV12_3X3 GRAY_3X3 " 99 99 99 99 128 128 128 128 128 128 128 128"

static const struct {
  const gchar *caps, *op, *frame;
  const gchar *type, *outside, *last, *half_of_last;
} remaps[] = {
    {VIDEO (GRAY8, 3, 3), "remap:@map.npy,cast:f32", GRAY_3X3, "f32", "0", "90",
        "45"},
    {VIDEO (NV12, 3, 3), "rgb:range=full,remap:@map.npy,cast:f32", NV12_3X3,
        "f32", "0 0 0", "90 90 90", "45 45 45"},
    {VIDEO (RGBA, 1, 1), "resize:3x3,remap:@map.npy", "u8 10 20 30 55", "u8",
        "0 0 0 255", "10 20 30 55", "5 10 15 155"},
};

/* Some would be inside the frame as the low 16 or 32 bits of an integer. */
static const gchar *const wild[] = {"nan", "-nan", "inf", "-inf", "3e38",
    "-3e38", "2147483648", "-2147483648", "4294967296", "65536", "65537",
    "-65535", "32768", "-1", "3"};

GST_START_TEST (test_wild_maps_give_black)
{
  g_autoptr (GString) map = g_string_new ("f32");
  g_autoptr (GString) right = g_string_new (remaps[__i__].type);
  const gchar *outside = remaps[__i__].outside;
  GstHarness *harness;

  for (guint i = 0; i < G_N_ELEMENTS (wild); i++) {
    g_string_append_printf (map, " %s 1 1 %s %s %s 2 2 2.5 2 2 2.5", wild[i],
        wild[i], wild[i], wild[i]);
    g_string_append_printf (right, " %s %s %s %s %s %s", outside, outside,
        outside, remaps[__i__].last, remaps[__i__].half_of_last,
        remaps[__i__].half_of_last);
  }
  write_npy ("map.npy", map->str, (gint) G_N_ELEMENTS (wild), 6, 2, 0);

  harness = gv_test_harness (
      remaps[__i__].caps, "gpuvecop overflow=wrap op=%s", remaps[__i__].op);
  push (harness, remaps[__i__].frame);
  expect (harness, right->str);
  gst_harness_teardown (harness);
}
GST_END_TEST

static const struct {
  const gchar *caps, *properties, *frame;
} crops[] = {
    {VIDEO (GRAY8, 3, 3), "op=crop:2x2:p0:p1,cast:f32", GRAY_3X3},
    {VIDEO (NV12, 3, 3),
        "op=rgb:range=full,crop:2x2:p0:p1,slice:2:3,cast:f32 overflow=wrap",
        NV12_3X3},
};

GST_START_TEST (test_wild_crops_stop_at_the_edge)
{
  static const struct {
    gdouble written;
    guint kept;
  } origins[] = {{-G_MAXDOUBLE, 0}, {G_MAXDOUBLE, 1}, {-3e38, 0}, {3e38, 1},
      {-0x1p31, 0}, {0x1p31, 1}, {0x1p32, 1}, {65536, 1}, {-65535, 0}, {-1, 0},
      {0.5, 0}, {1.5, 1}, {2, 1}};
  static const gchar *const windows[2][2] = {
      {"f32 10 20 40 50", "f32 20 30 50 60"},
      {"f32 40 50 70 80", "f32 50 60 80 90"}};
  GstHarness *harness = gv_test_harness (
      crops[__i__].caps, "gpuvecop %s", crops[__i__].properties);

  for (guint x = 0; x < G_N_ELEMENTS (origins); x++) {
    const guint y = (x + 1) % G_N_ELEMENTS (origins);

    g_object_set (harness->element, "p0", origins[x].written, "p1",
        origins[y].written, NULL);
    push (harness, crops[__i__].frame);
    expect (harness, windows[origins[y].kept][origins[x].kept]);
  }
  gst_harness_teardown (harness);
}
GST_END_TEST

/* Other beds would only add compiles: their scenes have a wild map too. */
void
add_bounds_tests (Suite *suite)
{
  TCase *tests;

  if (!gv_test_on_cpu () && !gv_test_on_oclgrind () && !gv_test_long ())
    return;
  tests = add_case (suite, "bounds");
  tcase_add_loop_test (
      tests, test_wild_maps_give_black, 0, G_N_ELEMENTS (remaps));
  tcase_add_loop_test (
      tests, test_wild_crops_stop_at_the_edge, 0, G_N_ELEMENTS (crops));
}
