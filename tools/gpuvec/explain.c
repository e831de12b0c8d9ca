/* gpuvec explain: what a chain becomes, without running it. */
#include "commands.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "caps/caps.h"
#include "element/fit.h"
#include "engine/forecast.h"
#include "engine/generator/generator.h"
#include "engine/language/parser.h"
#include "engine/plan/check.h"
#include "engine/plan/place.h"
#include "engine/plan/print.h"
#include "engine/runtime/selection.h"
#include "stream/debug.h"

static const GvDeviceInfo typical_device = {
    .name = "a typical integrated GPU, as no device here runs these kernels",
    .vendor_id = 0x8086,
    .type = GV_DEVICE_GPU,
    .unified = TRUE,
    .limits = {.compute_units = 24,
        .max_group_size = 256,
        .local_memory = 65536,
        .max_argument_bytes = 1024}};

static GstCaps *
parse_caps (const gchar *text, GError **error)
{
  g_autoptr (GstCaps) caps = gst_caps_from_string (text);

  if (caps && gst_caps_is_fixed (caps))
    return g_steal_pointer (&caps);
  gv_fail (error, GV_ERROR_SETTINGS,
      "--caps must be fixed caps, such as "
      "video/x-raw,format=RGB,width=640,height=480, not '%s'",
      text);
  return NULL;
}

/* One for each input from sink_0 on. The rest are untyped. */
static gboolean
parse_inputs (GStrv texts, GstGpuvecInputCaps *inputs, GError **error)
{
  if (texts && g_strv_length (texts) > GV_MAX_INPUTS)
    return gv_fail (error, GV_ERROR_SETTINGS,
        "give --caps at most %d times, once for each input", GV_MAX_INPUTS);
  for (guint i = 0; i == 0 || (texts && texts[i]); i++) {
    inputs->present |= 1U << i;
    inputs->caps[i] = parse_caps (texts ? texts[i] : GST_GPUVEC_UNTYPED, error);
    if (!inputs->caps[i])
      return FALSE;
  }
  return TRUE;
}

static void
clear_inputs (GstGpuvecInputCaps *inputs)
{
  for (guint i = 0; i < GV_MAX_INPUTS; i++)
    gst_clear_caps (&inputs->caps[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GstGpuvecInputCaps, clear_inputs)

static GstCaps *
parse_output_caps (const gchar *text, GError **error)
{
  GstCaps *caps = gst_caps_from_string (text);

  if (!caps)
    gv_fail (error, GV_ERROR_SETTINGS,
        "--output-caps must be caps, such as video/x-raw,format=NV12, not '%s'",
        text);
  return caps;
}

static GvChain *
load_chain (const gchar *op, GError **error)
{
  /* A file's name does not count. */
  const GvChainSpec chain_spec = {op,
      .mixing =
          g_regex_match_simple ("(^|[,:])[^@:,]*\\bsink_|(^|,)\\s*stack\\b", op,
              G_REGEX_RAW | G_REGEX_CASELESS, 0)};
  g_autoptr (GvChain) chain = gv_chain_parse (&chain_spec, error);

  if (!chain || !gv_chain_load (chain, G_MAXINT32, error))
    return NULL;
  return g_steal_pointer (&chain);
}

/* Before the plan is made, since a file's shape may be why that fails. */
static void
print_files (const GvChain *chain)
{
  for (guint i = 0; i < chain->files->len; i++)
    printf ("%s\n", (const gchar *) chain->files->pdata[i]);
  for (guint i = 0; i < chain->warnings->len; i++)
    printf ("Warning: %s\n", (const gchar *) chain->warnings->pdata[i]);
  if (chain->files->len > 0)
    printf ("\n");
}

static GvPlan *
make_plan (GvChain *chain, const GstGpuvecInputCaps *inputs, GstCaps *accepted,
    gboolean fuse, GstCaps **offer, GError **error)
{
  const GstGpuvecFitSpec spec = {*inputs, {.fuse = fuse}};

  if (gst_gpuvec_caps_are_untyped (inputs->caps[0]) &&
      !gv_chain_untyped_layout (
          chain, GV_TYPE_NONE, 0, &(GvLayout){0}, error)) {
    g_prefix_error (error,
        "give --caps, such as application/x-vectors,type=f32,length=1: ");
    return NULL;
  }
  return gst_gpuvec_fit (chain, &spec, accepted, offer, error);
}

/* Takes @text. */
static void
print_part (const gchar *heading, gchar *text)
{
  printf ("%s\n%s\n", heading, text);
  g_free (text);
}

static void
print_ops (const GvChain *chain, const GvPlan *placed, guint present)
{
  GvPlanSpec spec = {.wrap = placed->wrap, .present = present};

  memcpy (spec.inputs, placed->inputs, sizeof spec.inputs);
  if (placed->may_convert)
    spec.output = placed->output;

  g_autoptr (GvPlan) written = gv_plan_write (chain, &spec, NULL);
  if (written)
    print_part ("Ops before fusion:", gv_plan_ops_to_string (written));
  print_part ("Ops after fusion:", gv_plan_ops_to_string (placed));
  print_part ("Intermediates:", gv_plan_memory_to_string (placed));
}

/* The device that a kernel step would run on. */
static gboolean
find_device (const GvChain *chain, const GvPlan *plan, const gchar *name,
    GvDeviceInfo *info, GError **error)
{
  const GvRequest request = {.device = name,
      .needs_fp64 = plan->needs_fp64,
      .needs_kernels = TRUE,
      .chain = chain};
  g_autofree gchar *reason = NULL;
  g_autoptr (GvDevice) device =
      gv_request_open (&request, &reason, name ? error : NULL);

  *info = device ? *gv_device_info (device) : typical_device;
  return device || !name;
}

static gboolean
explain (const gchar *op, GStrv caps_texts, const gchar *accepted_text,
    const gchar *device, gboolean fuse, GError **error)
{
  g_auto (GstGpuvecInputCaps) inputs = {0};
  g_autoptr (GstCaps) accepted = parse_inputs (caps_texts, &inputs, error)
      ? parse_output_caps (accepted_text ? accepted_text : "ANY", error)
      : NULL;
  g_autoptr (GvChain) chain = accepted ? load_chain (op, error) : NULL;
  GvDeviceInfo info;

  if (!chain)
    return FALSE;
  print_files (chain);

  g_autoptr (GstCaps) offer = NULL;
  g_autoptr (GvPlan) fused =
      make_plan (chain, &inputs, accepted, fuse, &offer, error);
  if (!fused || !find_device (chain, fused, device, &info, error))
    return FALSE;

  g_autoptr (GvPlan) plan = gv_plan_place (
      fused, (GvPlacing){.corrects_division = !info.limits.exact_divide});
  g_autoptr (GstCaps) output =
      gst_gpuvec_caps_fixate_output (offer, accepted, error);
  if (!output || !gv_plan_check (plan, error))
    return FALSE;

  g_autofree gchar *stages = gv_plan_to_string (plan);
  g_autofree gchar *output_text = gst_caps_to_string (output);
  g_autofree gchar *source = gv_generate_source (plan, &info, error);
  if (!source)
    return FALSE;
  printf ("%s\nOutput caps: %s\n\n", stages, output_text);
  print_ops (chain, plan, inputs.present);
  printf ("Kernel source for %s:\n\n%s", info.name, source);
  return TRUE;
}

int
gpuvec_explain (int argc, char **argv)
{
  g_auto (GStrv) caps = NULL;
  g_autofree gchar *accepted = NULL;
  g_autofree gchar *device = NULL;
  g_auto (GStrv) ops = NULL;
  g_autoptr (GError) error = NULL;
  gboolean fuse = TRUE;
  /* As file names, so that no locale converts the paths inside them. */
  const GOptionEntry entries[] = {
      {"caps", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &caps,
          "The input's caps (default: untyped); again for sink_1, and so on",
          "CAPS"},
      {"output-caps", 0, 0, G_OPTION_ARG_FILENAME, &accepted,
          "What the next element takes (default: anything)", "CAPS"},
      {"device", 0, 0, G_OPTION_ARG_FILENAME, &device,
          "Write kernels for this device, as the property names it", "DEVICE"},
      {"no-fuse", 0, G_OPTION_FLAG_REVERSE, G_OPTION_ARG_NONE, &fuse,
          "Plan as fuse=false does"},
      {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &ops, NULL, "OP"},
      {NULL},
  };

  if (!gpuvec_parse_options (argc, argv,
          "Prints a chain's files, stages, barriers, output caps, ops, "
          "intermediates and kernel source.",
          entries))
    return GPUVEC_EXIT_USAGE;
  if (!ops || g_strv_length (ops) != 1) {
    g_printerr ("%s: give one chain, such as add:1,inc\n", g_get_prgname ());
    return GPUVEC_EXIT_USAGE;
  }

  gst_init (NULL, NULL);
  gst_gpuvec_debug_init ();
  if (!explain (ops[0], caps, accepted, device, fuse, &error)) {
    g_printerr ("%s: %s\n", g_get_prgname (), error->message);
    return EXIT_FAILURE;
  }
  return EXIT_SUCCESS;
}
