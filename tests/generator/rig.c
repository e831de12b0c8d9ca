#include "rig.h"

#include "engine/language/parser.h"
#include "engine/plan/print.h"
#include "engine/planner.h"
#include "gvtest.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

#define POISON 0xa5
#define GUARD 64

static void
set_integer (guint8 *to, GvType type, gint value)
{
  /* The halves from -4 to 4. */
  static const guint16 halves[] = {
      0xc400, 0xc200, 0xc000, 0xbc00, 0, 0x3c00, 0x4000, 0x4200, 0x4400};
  const gint64 integer = value;
  const gfloat single = (gfloat) value;
  const gdouble real = value;
  gconstpointer from = &integer;

  if (type == GV_TYPE_F16)
    from = &halves[value + 4];
  else if (type == GV_TYPE_F32)
    from = &single;
  else if (type == GV_TYPE_F64)
    from = &real;
  memcpy (to, from, gv_types[type].size);
}

static void
fill_integers (guint8 *data, gsize size, GvType type, gint most)
{
  const gint least =
      gv_type_is_integer (type) && gv_types[type].min == 0 ? 0 : -most;

  for (gsize i = 0; i < size; i += gv_types[type].size)
    set_integer (data + i, type, g_random_int_range (least, most + 1));
}

static gboolean
write_npy (const GMatchInfo *match, GString *op, gpointer unused)
{
  static guint n_files;
  g_autofree gchar *type_name = g_match_info_fetch (match, 1);
  g_autofree gchar *shape = g_match_info_fetch (match, 2);
  g_autofree gchar *most = g_match_info_fetch (match, 3);
  g_autofree gchar *name = g_strdup_printf ("%d-%u.npy", getpid (), n_files++);
  g_auto (GStrv) axes = g_strsplit (shape, ",", -1);
  g_autoptr (GString) file = g_string_new_len ("\x93NUMPY\1\0\x76\0", 10);
  const GvType type = gv_type_from_name (type_name);
  gsize size = gv_types[type].size;

  g_string_append_printf (file,
      "{'descr': '<%c%zu', 'fortran_order': False, 'shape': (%s,)}",
      type_name[0], size, shape);
  g_string_append_printf (file, "%*s", (gint) (128 - file->len), "\n");
  for (GStrv axis = axes; *axis; axis++)
    size *= g_ascii_strtoull (*axis, NULL, 10);
  g_string_set_size (file, 128 + size);
  fill_integers ((guint8 *) file->str + 128, size, type,
      (gint) g_ascii_strtoll (most, NULL, 10));
  g_string_append_printf (
      op, "@%s", gv_test_file (name, file->str, (gssize) file->len));
  return FALSE;
}

static GvLayout
stream_layout (const Stream *stream)
{
  const gchar *format = stream->format;
  GvLayout layout = {format ? GV_MEDIA_VIDEO : GV_MEDIA_TENSOR, stream->type, 3,
      {stream->shape[0], stream->shape[1], stream->shape[2]},
      .pixel_length = 1};

  if (stream->shape[1] == 0)
    return gv_layout_vectors (stream->type, stream->shape[0]);
  if (format && layout.shape[2] == 3) {
    layout.pixel_length = strlen (format);
    for (guint c = 0; c < layout.pixel_length; c++)
      layout.order[c] = strchr (format, "RGBx"[c]) - format;
  }
  return layout;
}

GvPlan *
rig_plan (const Stream *stream, const gchar *op, gboolean wrap)
{
  g_autoptr (GRegex) file =
      g_regex_new ("\\{(\\w+) ([\\d,]+) (\\d+)\\}", 0, 0, NULL);
  g_autofree gchar *text =
      g_regex_replace_eval (file, op, -1, 0, 0, write_npy, NULL, NULL);
  const GvChainSpec chain_spec = {text, .mixing = !!strstr (op, "sink_1")};
  GvPlanSpec spec = {{stream_layout (stream)}, .fuse = TRUE, .wrap = wrap};
  g_autoptr (GError) error = NULL;
  g_autoptr (GvChain) chain = gv_chain_parse (&chain_spec, &error);
  GvPlan *plan;

  assert_ok (chain && gv_chain_load (chain, G_MAXSIZE, &error), error);
  if (chain_spec.mixing && stream->format)
    spec.inputs[1] = spec.inputs[0];
  plan = gv_plan_chain (chain, &spec, &error);
  assert_ok (plan, error);
  return plan;
}

/* The OpenCL back end, with a note of which kernels have not run. */
static GvBackend watched_backend;
static GHashTable *idle_kernels; /* a bit for each, by GvCode */

static GvCode *
watch_compile (GvSession *session, const GvUnit *unit, GBytes *binary,
    GBytes **new_binary, GError **error)
{
  GvCode *code =
      gv_backend_opencl.compile (session, unit, binary, new_binary, error);

  g_hash_table_insert (idle_kernels, code,
      GUINT_TO_POINTER ((1U << g_strv_length ((GStrv) unit->kernels)) - 1));
  return code;
}

static gboolean
watch_submit (GvSession *session, const GvWork *work, GError **error)
{
  for (guint i = 0; i < work->n_commands; i++) {
    const GvCommand *command = &work->commands[i];
    const guint idle =
        GPOINTER_TO_UINT (g_hash_table_lookup (idle_kernels, command->code));

    g_hash_table_insert (idle_kernels, command->code,
        GUINT_TO_POINTER (idle & ~(1U << command->kernel)));
  }
  return gv_backend_opencl.submit (session, work, error);
}

guint
rig_idle_kernels (void)
{
  g_autoptr (GList) masks = g_hash_table_get_values (idle_kernels);
  guint count = 0;

  for (const GList *mask = masks; mask; mask = mask->next)
    count += __builtin_popcount (GPOINTER_TO_UINT (mask->data));
  return count;
}

void
rig_disguise (GvDeviceInfo *info, Profile profile)
{
  static const guint units[N_PROFILES] = {
      [PROFILE_CPU] = 2, [PROFILE_INTEGRATED] = 24, [PROFILE_DISCRETE] = 1};

  info->type = profile == PROFILE_CPU ? GV_DEVICE_CPU : GV_DEVICE_GPU;
  info->unified = profile != PROFILE_DISCRETE;
  info->vendor_id = profile == PROFILE_DISCRETE ? 0x10de : 0x8086;
  info->limits.compute_units = units[profile];
}

static GvDeviceInfo
first_device (const GvBackend *backend)
{
  g_autoptr (GArray) devices = g_array_new (FALSE, TRUE, sizeof (GvDeviceInfo));
  g_autoptr (GError) error = NULL;

  assert_ok (backend->enumerate (devices, &error), error);
  return g_array_index (devices, GvDeviceInfo, 0);
}

GvDeviceInfo
rig_bed_device (void)
{
#ifdef GV_HAVE_LEVEL_ZERO
  if (strstr (gv_test_props (), "backend=level-zero"))
    return first_device (&gv_backend_level_zero);
#endif
  return first_device (&gv_backend_opencl);
}

static GvDevice *
open_device (const GvDeviceInfo *info, GvMemoryMode memory, GvSubmitMode submit)
{
  g_autoptr (GError) error = NULL;
  GvDevice *device = gv_device_open (info, memory, submit, &error);

  assert_ok (device, error);
  return device;
}

GvDevice *
rig_open_device (const GvDeviceInfo *info)
{
  g_autoptr (GstElement) element = gv_test_parse ("gpuvecop");
  GvMemoryMode memory;
  GvSubmitMode submit;

  g_random_set_seed (gv_test_setting ("GPUVEC_TEST_SEED", 1));
  g_object_get (element, "memory", &memory, "submit", &submit, NULL);
  return open_device (info, memory, submit);
}

GvProgram *
rig_program (GvDevice *device, GvPlan *plan, GvCounters *counters)
{
  g_autoptr (GError) error = NULL;
  GvProgram *program = gv_program_new (device, plan, counters, &error);

  assert_ok (program, error);
  return program;
}

GvDevice *
rig_open (Profile profile)
{
  GvDeviceInfo info = first_device (&gv_backend_opencl);

  g_clear_pointer (&idle_kernels, g_hash_table_unref);
  idle_kernels = g_hash_table_new (NULL, NULL);
  watched_backend = gv_backend_opencl;
  watched_backend.compile = watch_compile;
  watched_backend.submit = watch_submit;
  info.backend = &watched_backend;
  rig_disguise (&info, profile);
  info.limits.exact_divide &= profile != PROFILE_INTEGRATED;
  return rig_open_device (&info);
}

static gboolean
has_sums (const GvPlan *plan)
{
  g_autofree gchar *stages = gv_plan_to_string (plan);

  return g_regex_match_simple ("sgemv|sum|mean|rms|norm|rfft", stages, 0, 0);
}

/* Sums of small integers are exact in any order. Other chains get any bits, but
 * no NaN, whose payload may differ. */
static void
fill_input (const GvPlan *plan, guint8 *data, gsize size, GvType type)
{
  const gsize step = gv_types[type].size;

  if (has_sums (plan)) {
    fill_integers (data, size, type, 4);
    return;
  }
  for (gsize i = 0; i < size; i++) {
    data[i] = g_random_int ();
    if (!gv_type_is_integer (type) && i % step == step - 1)
      data[i] = (data[i] & 0x83) | 0x40;
  }
}

static void
submit (GvProgram *program, const GvJob *job)
{
  g_autoptr (GError) error = NULL;
  GvTicket ticket;

  assert_ok (gv_program_submit (program, job, &ticket, &error), error);
}

static void
run_on_host (const GvPlan *plan, const GvJob *job)
{
  const GvDeviceInfo info = first_device (&gv_backend_cpu);
  g_autoptr (GvDevice) host =
      open_device (&info, GV_MEMORY_AUTO, GV_SUBMIT_AUTO);
  g_autoptr (GvCounters) counters = gv_counters_new ();
  g_autoptr (GvProgram) program = rig_program (host, (GvPlan *) plan, counters);

  submit (program, job);
}

/* Returns the bytes that @view's data starts in, to be freed. */
static guint8 *
make_view (GvDevice *device, const GvPlan *plan, guint slot, gsize items,
    gsize offset, GvView *view)
{
  const gboolean is_input = slot < GV_MAX_INPUTS;
  const GvLayout *layout = is_input ? &plan->inputs[slot] : &plan->output;
  gsize size = items * gv_layout_item_size (layout);
  g_autoptr (GError) error = NULL;
  guint8 *bytes;

  view->offset = is_input ? offset * gv_types[layout->type].size : 0;
  if (layout->media == GV_MEDIA_VIDEO) {
    view->stride = gv_layout_default_stride (layout) + view->offset;
    size = layout->shape[0] * view->stride;
  }
  size += is_input ? view->offset : GUARD;
  bytes = memset (g_malloc (size), POISON, size);
  if (is_input)
    fill_input (plan, bytes, size, layout->type);
  view->data = bytes + view->offset;

  view->block = gv_block_new (device, size, GV_USE_STREAM, &error);
  assert_ok (view->block, error);
  memcpy (gv_block_map (view->block, TRUE, NULL), bytes, size);
  gv_block_unmap (view->block, TRUE);
  return bytes;
}

/* Devices may round these differently. Returns the bytes that it has checked.
 */
static gsize
compare_spectra (
    const GvPlan *plan, const gfloat *got, const gfloat *expected, gsize size)
{
  const GvStage *last = gv_plan_stage (plan, plan->stages->len - 1);

  if (last->kind != GV_STAGE_FOURIER)
    return 0;

  const gsize count = gv_fourier_n_results (&last->fourier);
  for (gsize first = 0; first < size / sizeof *got; first += count) {
    gdouble error = 0, norm = 0;

    for (gsize i = first; i < first + count; i++) {
      error = hypot (error, got[i] - expected[i]);
      norm = hypot (norm, expected[i]);
    }
    if (!(error <= 0x1p-19 * norm))
      ck_abort_msg ("%sthe spectrum from %zu is off by %g of %g",
          gv_plan_to_string (plan), first, error, norm);
  }
  return size;
}

void
rig_compare (GvDevice *device, GvProgram *program, gsize items, gsize offset)
{
  const GvPlan *plan = gv_program_plan (program);
  const gsize size = items * gv_layout_item_size (&plan->output);
  GvJob job = {items, .params = {2, -3, (gdouble) (items + offset % 5)},
      .read_back = TRUE};
  const GvView *output = &job.views[GV_SLOT_OUTPUT];
  guint8 *bytes[GV_N_STREAMS] = {0};
  g_autoptr (GError) error = NULL;
  const guint8 *result;
  gsize guard = GUARD;

  for (guint slot = 0; slot < GV_N_STREAMS; slot++) {
    if (plan->item_size[slot]) {
      bytes[slot] =
          make_view (device, plan, slot, items, offset, &job.views[slot]);
    }
  }
  /* The host's program is a new one. */
  gv_program_restart (program);
  submit (program, &job);
  run_on_host (plan, &job);

  /* The host's guard bytes never reach an output that has two copies. */
  if (gv_block_storage (output->block)->sharing == GV_SHARING_MIRRORED)
    guard = 0;
  result = gv_block_map (output->block, FALSE, &error);
  assert_ok (!error, error);
  for (gsize i = compare_spectra (
           plan, (const gfloat *) result, (const gfloat *) output->data, size);
       i < size + guard; i++) {
    if (result[i] != output->data[i]) {
      ck_abort_msg ("%s%zu items at offset %zu: byte %zu of %zu is %u, not %u",
          gv_plan_to_string (plan), items, offset, i, size, result[i],
          output->data[i]);
    }
  }
  gv_block_unmap (output->block, FALSE);

  for (guint slot = 0; slot < GV_N_STREAMS; slot++) {
    g_clear_pointer (&job.views[slot].block, gv_block_free);
    g_free (bytes[slot]);
  }
}
