/* Kernels on linear, Y-tiled and Tile4 planes, which gmmlib lays out. The
 * planes are in ordinary blocks, so this needs no driver that imports. */
#include "tiles.h"
#include "caps/caps.h"
#include "engine/language/parser.h"
#include "engine/planner.h"
#include "engine/runtime/move.h"
#include "generator/rig.h"
#include "gvtest.h"

#define UNTOUCHED 0xa5
#define TILE_BYTES ((gsize) GV_TILE_WIDTH * GV_TILE_HEIGHT)

typedef struct {
  const gchar *format;
  guint width, height;
  const gchar *op, *output; /* the format, if it is not the chain's own */
  gboolean unfused;
} Job;

/* Sizes that pass a tile's edge both ways, with and without wide accesses. */
static const Job jobs[] = {
    {"NV12", 144, 66, "rgb,mul:0.75", "NV12"},
    {"NV12", 131, 35, "rgb:chroma=linear", "NV12"},
    {"NV12", 160, 68, "rgb,letterbox:32x32,div:255,cast:f16,planar"},
    {"NV12", 140, 40, "rgb,resize:36x34:filter=area", "BGRx"},
    {"NV21", 136, 36, "rgb,flip:h,crop:134x34", "I420"},
    {"I420", 264, 66, "rgb", "I420"},
    {"P010_10LE", 80, 66, "rgb", "RGBA"},
    {"YUY2", 72, 34, "bgr,rotate:90", "NV12"},
    {"BGRA", 40, 34, "add:1:2:3"},
    {"BGRx", 35, 33, "mul:0.5"},
    {"RGB", 48, 34, "sub:7"},
    {"GRAY8", 160, 34, "add:1"},
    {"GRAY8", 132, 34, "blur:3"},
    /* The last stage runs through all rows as one. */
    {"GRAY8", 132, 34, "add:1,cast:u8,max:9", .unfused = TRUE},
    {"GRAY16_LE", 72, 34, "add:sink_1"},
    {"NV12", 144, 36, "rgb,max:sink_1", "NV12"},
};

static const GmmTiling tilings[] = {
    [GV_SURFACE_LINEAR] = GMM_LINEAR,
    [GV_SURFACE_Y_TILED] = GMM_TILE_Y,
    [GV_SURFACE_TILE_4] = GMM_TILE_4,
};

static GvLayout
video_layout (const gchar *format, gsize width, gsize height)
{
  g_autoptr (GstCaps) caps = gst_caps_new_simple ("video/x-raw", "format",
      G_TYPE_STRING, format, "width", G_TYPE_INT, (gint) width, "height",
      G_TYPE_INT, (gint) height, NULL);
  GvLayout layout;

  fail_unless (gst_gpuvec_caps_to_layout (caps, &layout, NULL));
  return layout;
}

static GvPlan *
make_plan (const Job *job)
{
  const GvLayout input = video_layout (job->format, job->width, job->height);
  GvPlanSpec spec = {{input, input}, .fuse = !job->unfused};
  g_autoptr (GError) error = NULL;
  g_autoptr (GvChain) chain =
      gv_chain_parse (&(GvChainSpec){job->op, .mixing = TRUE}, &error);

  assert_ok (chain && gv_chain_load (chain, G_MAXSIZE, &error), error);

  GvPlan *plan = gv_plan_chain (chain, &spec, &error);
  if (plan && job->output) {
    spec.output = video_layout (
        job->output, plan->output.shape[1], plan->output.shape[0]);
    gv_plan_unref (plan);
    plan = gv_plan_chain (chain, &spec, &error);
  }
  assert_ok (plan, error);
  return plan;
}

static guint8 *
new_noise (const GvLayout *layout)
{
  guint8 *bytes = g_malloc (gv_layout_item_size (layout));

  for (gsize i = 0; i < gv_layout_item_size (layout); i++)
    bytes[i] = (guint8) g_random_int ();
  return bytes;
}

/* What a frame takes in a surface, whose YUV has whole blocks of 2 x 2. */
static GvPlane
stored_plane (GvLayout layout, guint index)
{
  for (guint axis = 0; layout.encoding.pixels == GV_PIXELS_YUV && axis < 2;
       axis++)
    layout.shape[axis] = GST_ROUND_UP_2 (layout.shape[axis]);
  return gv_layout_plane (&layout, index);
}

/* Each plane has a tile's bytes before it, and a wider pitch than it needs. */
static GvFrame
new_surface (GvDevice *device, const GvLayout *layout, GvSurfaceKind kind,
    const guint8 *contents)
{
  const GmmTiling tiling = tilings[kind];
  GvFrame frame = {kind};
  gsize size = 0;

  for (guint i = 0; i < gv_layout_n_planes (layout); i++) {
    const GvPlane plane = stored_plane (*layout, i);

    frame.planes[i].offset = GST_ROUND_UP_N (size, TILE_BYTES) + TILE_BYTES;
    frame.planes[i].stride =
        GST_ROUND_UP_16 (gmm_pitch (tiling, (guint) plane.row_size + 128));
    size = frame.planes[i].offset +
        frame.planes[i].stride * gmm_rows (tiling, (guint) plane.n_rows);
  }

  GvBlock *block = gv_block_new (device, size, GV_USE_STREAM, NULL);
  guint8 *bytes =
      memset (gv_block_map (block, TRUE, NULL), contents ? 0 : UNTOUCHED, size);
  for (guint i = 0; i < gv_layout_n_planes (layout); i++) {
    const GvPlane plane = gv_layout_plane (layout, i);
    GvView *view = &frame.planes[i];

    view->block = block;
    if (contents)
      gmm_tile (tiling, bytes + view->offset, (guint) view->stride,
          contents + plane.offset, (guint) plane.stride, (guint) plane.row_size,
          (guint) plane.n_rows);
  }
  gv_block_unmap (block, TRUE);
  return frame;
}

/* @bytes has a frame like @frame, of which only that and no more is written. */
static void
assert_plane (const GvLayout *layout, const GvFrame *frame, guint index,
    guint8 *bytes, const guint8 *expected, gboolean sees_padding)
{
  const GvPlane plane = gv_layout_plane (layout, index);
  const GvPlane stored = stored_plane (*layout, index);
  const GvView *view = &frame->planes[index];
  const GmmTiling tiling = tilings[frame->kind];
  const guint pitch = (guint) view->stride;
  const guint n_rows = gmm_rows (tiling, (guint) stored.n_rows);
  g_autofree guint8 *rows = g_malloc ((gsize) pitch * n_rows);

  gmm_untile (tiling, bytes + view->offset, pitch, rows, pitch, pitch, n_rows);
  for (gsize i = 0; i < (gsize) pitch * n_rows; i++) {
    const gsize y = i / pitch, x = i % pitch;
    const gboolean is_pixel = y < plane.n_rows && x < plane.row_size;
    const guint8 wanted =
        is_pixel ? expected[plane.offset + y * plane.stride + x] : UNTOUCHED;

    if (rows[i] != wanted &&
        (is_pixel ||
            (sees_padding && (y >= stored.n_rows || x >= stored.row_size))))
      ck_abort_msg ("kind %d, plane %u, row %zu: byte %zu is %u, not %u",
          frame->kind, index, y, x, rows[i], wanted);
  }
}

static void
assert_frame (
    const GvLayout *layout, const GvFrame *frame, const guint8 *expected)
{
  GvBlock *block = frame->planes[0].block;
  guint8 *bytes = gv_block_map (block, FALSE, NULL);

  for (guint i = 0; i < gv_layout_n_planes (layout); i++) {
    assert_plane (layout, frame, i, bytes, expected,
        gv_block_storage (block)->sharing != GV_SHARING_MIRRORED);
  }
  gv_block_unmap (block, FALSE);
}

static void
run (GvProgram *program, const GvJob *job)
{
  g_autoptr (GError) error = NULL;
  GvTicket ticket;

  assert_ok (gv_program_adapt (program, &job->surfaces, &error) &&
          gv_program_submit (program, job, &ticket, &error),
      error);
}

static guint8 *
compute_on_host (GvPlan *plan, guint8 *const *inputs)
{
  g_autoptr (GArray) devices = g_array_new (FALSE, TRUE, sizeof (GvDeviceInfo));
  g_autoptr (GvCounters) counters = gv_counters_new ();
  guint8 *output = g_malloc (gv_layout_item_size (&plan->output));
  GvJob job = {1, .views[GV_SLOT_OUTPUT].data = output};

  fail_unless (gv_backend_cpu.enumerate (devices, NULL));
  g_autoptr (GvDevice) host = gv_device_open (
      (GvDeviceInfo *) devices->data, GV_MEMORY_AUTO, GV_SUBMIT_AUTO, NULL);
  g_autoptr (GvProgram) program = rig_program (host, plan, counters);

  if (plan->output.media == GV_MEDIA_VIDEO)
    job.views[GV_SLOT_OUTPUT].stride = gv_layout_default_stride (&plan->output);
  for (guint input = 0; input < 2; input++) {
    for (guint i = 0; i < gv_layout_n_planes (&plan->inputs[0]); i++) {
      const GvPlane plane = gv_layout_plane (&plan->inputs[0], i);

      job.views[gv_plane_slot (input, i)] = (GvView){
          .data = inputs[input] + plane.offset, .stride = plane.stride};
    }
  }
  run (program, &job);
  return output;
}

static GvSurfaceKind
next_kind (GvSurfaceKind kind)
{
  return kind % GV_SURFACE_TILE_4 + 1;
}

static void
check_output (GvDevice *device, GvProgram *program, GvJob *job,
    GvSurfaceKind kind, const guint8 *expected)
{
  const GvLayout *layout = &gv_program_plan (program)->output;
  const gsize size = gv_layout_item_size (layout);

  if (layout->media == GV_MEDIA_VIDEO) {
    const GvFrame frame = new_surface (device, layout, kind, NULL);

    job->surfaces.of[GV_SLOT_OUTPUT] = kind;
    memcpy (job->output_planes, frame.planes, sizeof frame.planes);
    run (program, job);
    assert_frame (layout, &frame, expected);
    gv_block_free (frame.planes[0].block);
    return;
  }

  g_autoptr (GvBlock) block = gv_block_new (device, size, GV_USE_STREAM, NULL);
  job->views[GV_SLOT_OUTPUT].block = block;
  run (program, job);
  fail_unless (memcmp (gv_block_map (block, FALSE, NULL), expected, size) == 0);
  gv_block_unmap (block, FALSE);
}

/* Each stream has another kind than the one before. */
static void
check_job (GvDevice *device, GvProgram *program, GvSurfaceKind kind,
    guint8 *const *inputs, const guint8 *expected)
{
  const GvPlan *plan = gv_program_plan (program);
  GvJob job = {1};
  GvFrame frames[2];

  for (guint input = 0; input < 2; input++, kind = next_kind (kind)) {
    frames[input] = new_surface (device, &plan->inputs[0], kind, inputs[input]);
    job.surfaces.of[input] = plan->item_size[input] ? kind : GV_NO_SURFACE;
    for (guint i = 0; i < GV_MAX_PLANES; i++)
      job.views[gv_plane_slot (input, i)] = frames[input].planes[i];
  }
  check_output (device, program, &job, kind, expected);
  for (guint input = 0; input < 2; input++)
    gv_block_free (frames[input].planes[0].block);
}

static void
check_each_kind (const Job *job, Profile profile)
{
  g_autoptr (GvDevice) device = rig_open (profile);
  g_autoptr (GvCounters) counters = gv_counters_new ();
  g_autoptr (GvPlan) plan = make_plan (job);
  g_autoptr (GvProgram) program = rig_program (device, plan, counters);
  g_autofree guint8 *first = new_noise (&plan->inputs[0]);
  g_autofree guint8 *second = new_noise (&plan->inputs[0]);
  guint8 *const inputs[] = {first, second};
  g_autofree guint8 *expected = compute_on_host (plan, inputs);

  for (GvSurfaceKind kind = GV_SURFACE_LINEAR; kind <= GV_SURFACE_TILE_4;
       kind++)
    check_job (device, program, kind, inputs, expected);
}

GST_START_TEST (test_kernels_read_and_write_each_kind)
{
  check_each_kind (&jobs[__i__], PROFILE_INTEGRATED);
}
GST_END_TEST

#define PICK(random, list) \
  (list)[g_rand_int_range (random, 0, G_N_ELEMENTS (list))]

/* Often a multiple of 4 or 16, which allows wide accesses. */
static guint
pick_side (GRand *random, gint most)
{
  static const guint steps[] = {1, 2, 4, 16};
  const guint step = PICK (random, steps);

  return GST_ROUND_UP_N ((guint) g_rand_int_range (random, 4, most), step);
}

GST_START_TEST (test_random_jobs)
{
  static const gchar *const inputs[] = {"NV12", "NV21", "I420", "Y42B", "Y444",
      "YUY2", "UYVY", "P010_10LE", "RGBP", "BGRA", "xRGB", "GRAY8"};
  static const gchar *const ops[] = {"rgb", "bgr,flip:h", "rgb,flip:v,mul:0.5",
      "rgb,rotate:270", "rgb,resize:48x34", "rgb,blur:3", "rgb,add:sink_1",
      "rgb,letterbox:132x36", "rgb,unit,pow:2.2", "rgb,crop:3x3:1:1"};
  static const gchar *const outputs[] = {
      "NV12", "NV12", "I420", "BGRx", "ARGB", "BGR"};
  g_autoptr (GRand) random = g_rand_new_with_seed (
      gv_test_setting ("GPUVEC_TEST_SEED", 1) * 1000 + (guint) __i__);
  Job job = {PICK (random, inputs)};

  job.width = pick_side (random, 200);
  job.height = pick_side (random, 70);
  job.op = PICK (random, ops);
  job.output = PICK (random, outputs);
  g_print ("%s %ux%u, %s, to %s\n", job.format, job.width, job.height, job.op,
      job.output);
  check_each_kind (&job, __i__ % N_PROFILES);
}
GST_END_TEST

GST_START_TEST (test_frames_move)
{
  const GvDeviceInfo info = rig_bed_device ();
  g_autoptr (GvDevice) device = rig_open_device (&info);
  g_autoptr (GvCounters) counters = gv_counters_new ();
  const GvLayout layout = video_layout ("I420", 291, 67);
  g_autofree guint8 *noise = new_noise (&layout);

  for (GvSurfaceKind kind = GV_SURFACE_LINEAR; kind <= GV_SURFACE_TILE_4;
       kind++) {
    const GvFrame from = new_surface (device, &layout, kind, noise);
    const GvFrame to = new_surface (device, &layout, next_kind (kind), NULL);

    fail_unless (gv_frame_move (device, &layout, &to, &from, counters, NULL));
    assert_frame (&layout, &to, noise);
    gv_block_free (from.planes[0].block);
    gv_block_free (to.planes[0].block);
  }
}
GST_END_TEST

static Suite *
tiles_suite (void)
{
  Suite *suite = suite_create ("tiles");
  TCase *test_case = gv_test_case (suite, "tiles");

  tcase_add_loop_test (
      test_case, test_kernels_read_and_write_each_kind, 0, G_N_ELEMENTS (jobs));
  tcase_add_loop_test (
      test_case, test_random_jobs, 0, gv_test_long () ? 300 : 9);
  tcase_add_test (test_case, test_frames_move);
  return suite;
}

GV_TEST_MAIN (tiles)
