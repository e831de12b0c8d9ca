/* isacost-record [OP CAPS OUTPUT-CAPS ITEMS linear|y-tiled]
 *
 * Has the engine start one job twice on the first Level Zero device, and prints
 * the launches as JSON. The working directory gets the buffers, and the CPU
 * back end's result as the file `expected`. Without a job it only describes the
 * device. */
#include "recorder.h"

#include <stdlib.h>
#include <string.h>

#include "element/fit.h"
#include "engine/generator/geometry.h"
#include "engine/language/parser.h"
#include "engine/runtime/program.h"
#include "stream/debug.h"

#define TILE_COLUMN 16

static GvPlan *
make_plan (
    const gchar *op, const gchar *input, const gchar *output, GError **error)
{
  g_autoptr (GvChain) chain = gv_chain_parse (&(GvChainSpec){op}, error);
  g_autoptr (GstCaps) caps = gst_caps_from_string (input);
  g_autoptr (GstCaps) accepted = gst_caps_from_string (output);
  g_autoptr (GstCaps) offer = NULL;
  const GstGpuvecFitSpec spec = {{1, {caps}}, {.fuse = TRUE}};

  if (!caps || !accepted) {
    gv_fail (error, GV_ERROR_SETTINGS, "these are not caps: %s",
        caps ? output : input);
    return NULL;
  }
  return chain && gv_chain_load (chain, G_MAXINT32, error)
      ? gst_gpuvec_fit (chain, &spec, accepted, &offer, error)
      : NULL;
}

static GvDevice *
open_device (const GvBackend *backend, GvJson *json, GError **error)
{
  g_autoptr (GArray) found = g_array_new (FALSE, FALSE, sizeof (GvDeviceInfo));

  if (!backend->enumerate (found, error))
    return NULL;

  GvDeviceInfo *info = &g_array_index (found, GvDeviceInfo, 0);
  if (json) {
    gv_json_string (json, "driver", info->driver);
    gv_json_string (json, "compiler", info->compiler);
    recorder_install (info, json);
  }
  return gv_device_open (info, GV_MEMORY_AUTO, GV_SUBMIT_AUTO, error);
}

/* The same each time. Floats are from 0 to 1. */
static guint8 *
draw_input (GvType type, gsize size)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  guint32 *words = g_new (guint32, size / 4 + 1);

  for (gsize i = 0; i <= size / 4; i++) {
    const guint32 bits = g_rand_int (random);
    const gfloat fraction = (gfloat) (bits >> 8) * 0x1p-24F;

    memcpy (&words[i],
        type == GV_TYPE_F32 ? (gconstpointer) &fraction : (gconstpointer) &bits,
        sizeof bits);
  }
  return (guint8 *) words;
}

static GvPlane
input_plane (const GvPlan *plan, guint index)
{
  return plan->inputs[0].media == GV_MEDIA_VIDEO
      ? gv_layout_plane (plan->inputs, index)
      : (GvPlane){0};
}

static gboolean
save_expected (GvPlan *plan, gsize items, guint8 *input, GError **error)
{
  const gsize size = items * plan->item_size[GV_SLOT_OUTPUT];
  g_autofree guint8 *output = g_malloc0 (size);
  g_autoptr (GvCounters) counters = gv_counters_new ();
  g_autoptr (GvDevice) cpu = open_device (&gv_backend_cpu, NULL, error);
  g_autoptr (GvProgram) program =
      cpu ? gv_program_new (cpu, plan, counters, error) : NULL;
  GvJob job = {items, {[GV_SLOT_OUTPUT] = {.data = output}}};
  GvTicket ticket;

  for (guint i = 0; i < gv_layout_n_planes (plan->inputs); i++) {
    const GvPlane plane = input_plane (plan, i);

    job.views[gv_plane_slot (0, i)] =
        (GvView){.data = input + plane.offset, .stride = plane.stride};
  }
  return program && gv_program_submit (program, &job, &ticket, error) &&
      g_file_set_contents_full ("expected", (const gchar *) output,
          (gssize) size, G_FILE_SET_CONTENTS_NONE, 0666, error);
}

/* Only the @used bytes count as traffic. */
static RecordedStorage *
add_block (
    GvDevice *device, GvView *view, gsize size, gsize used, GError **error)
{
  view->block = gv_block_new (device, size, GV_USE_STREAM, error);
  if (!view->block)
    return NULL;

  RecordedStorage *storage = (RecordedStorage *) gv_block_storage (view->block);
  storage->used = used;
  return storage;
}

static gboolean
add_tiled_plane (GvDevice *device, GvView *view, GvPlane plane,
    const guint8 *input, GError **error)
{
  const gsize pitch =
      gv_divide_up (plane.stride, GV_TILE_WIDTH) * GV_TILE_WIDTH;
  const gsize band = pitch * GV_TILE_HEIGHT;
  RecordedStorage *storage = add_block (device, view,
      band * gv_divide_up (plane.n_rows, GV_TILE_HEIGHT),
      plane.stride * plane.n_rows, error);

  view->stride = pitch;
  for (gsize y = 0; storage && y < plane.n_rows; y++) {
    for (gsize x = 0; x < plane.stride; x += TILE_COLUMN) {
      memcpy (storage->bytes + y / GV_TILE_HEIGHT * band + x * GV_TILE_HEIGHT +
              y % GV_TILE_HEIGHT * TILE_COLUMN,
          input + plane.offset + y * plane.stride + x,
          MIN (plane.stride - x, TILE_COLUMN));
    }
  }
  return storage != NULL;
}

static gboolean
add_input (GvDevice *device, const GvPlan *plan, GvJob *job,
    const guint8 *input, GError **error)
{
  const gsize size = job->items * plan->item_size[0];
  const gboolean is_tiled = job->surfaces.of[0] == GV_SURFACE_Y_TILED;

  if (!is_tiled) {
    RecordedStorage *storage =
        add_block (device, job->views, size, size, error);

    if (!storage)
      return FALSE;
    memcpy (storage->bytes, input, size);
  }
  for (guint i = 0; i < gv_layout_n_planes (plan->inputs); i++) {
    const GvPlane plane = input_plane (plan, i);
    GvView *view = &job->views[gv_plane_slot (0, i)];

    *view = (GvView){job->views[0].block, plane.offset, .stride = plane.stride};
    if (is_tiled) {
      view->offset = 0;
      if (!add_tiled_plane (device, view, plane, input, error))
        return FALSE;
    }
  }
  return TRUE;
}

static gboolean
record (
    GvDevice *device, GvPlan *plan, GvJob *job, GvJson *json, GError **error)
{
  const gsize size = job->items * plan->item_size[GV_SLOT_OUTPUT];
  g_autofree guint8 *input =
      draw_input (plan->inputs[0].type, job->items * plan->item_size[0]);
  g_autoptr (GvCounters) counters = gv_counters_new ();
  g_autoptr (GvProgram) program =
      gv_program_new (device, plan, counters, error);
  const RecordedStorage *output = program
      ? add_block (device, &job->views[GV_SLOT_OUTPUT], size, size, error)
      : NULL;
  GvTicket ticket;

  if (!output || !gv_program_adapt (program, &job->surfaces, error) ||
      !add_input (device, plan, job, input, error))
    return FALSE;
  gv_json_integer (json, "output", output->number);
  gv_json_string (json, "type", gv_types[plan->output.type].name);
  /* Only the first fills tables. */
  for (guint i = 0; i < 2; i++) {
    gv_json_begin_array (json, i ? "later" : "first");
    if (!gv_program_submit (program, job, &ticket, error))
      return FALSE;
    gv_json_end (json);
  }
  return recorder_save_buffers (error) &&
      (plan->has_user_kernel || save_expected (plan, job->items, input, error));
}

static gboolean
record_chain (GvDevice *device, char **argv, GvJson *json, GError **error)
{
  g_autoptr (GvPlan) plan = make_plan (argv[1], argv[2], argv[3], error);
  GvJob job = {g_ascii_strtoull (argv[4], NULL, 10)};

  if (g_str_equal (argv[5], "y-tiled"))
    job.surfaces.of[0] = GV_SURFACE_Y_TILED;
  return plan && record (device, plan, &job, json, error);
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GvJson) json = gv_json_new ();

  gst_init (NULL, NULL);
  gst_gpuvec_debug_init ();

  g_autoptr (GvDevice) device =
      open_device (&gv_backend_level_zero, json, &error);
  if (!device || (argc == 6 && !record_chain (device, argv, json, &error))) {
    g_printerr ("%s\n", error->message);
    return EXIT_FAILURE;
  }
  gv_json_print (json);
  return EXIT_SUCCESS;
}
