/* gpuvec check: every kind of step on every device, against the reference. */
#include "commands.h"
#include "elements.h"
#include "engine/runtime/selection.h"
#include "import/trials.h"
#include "json.h"
#include "reference/case.h"

#include <glib/gstdio.h>
#include <stdlib.h>

#define SEED 1
#define MIXED_CHAINS 3
/* Steps through the covering cases, so that the few chains differ in media. */
#define MIXED_STRIDE 15
/* On a device that hangs, each case would wait for its deadline. */
#define MAX_FAILURES 3

typedef struct {
  const gchar *folder;
  GvJson *json;
  void (*print) (const gchar *format, ...) G_GNUC_PRINTF (1, 2);
  const gchar *only; /* a part of the names of the cases to run, or NULL */
} Report;

typedef struct {
  gchar name[48];
  RefRecipe recipe;
} Trial;

static void
add_trial_named_by_steps (GArray *trials, RefRecipe recipe)
{
  Trial trial = {.recipe = recipe};

  for (guint step = 0; step < recipe.n_ops; step++) {
    g_strlcat (trial.name, step ? "," : "", sizeof trial.name);
    g_strlcat (trial.name, ref_op_names[recipe.ops[step]], sizeof trial.name);
  }
  if (recipe.remembers)
    g_strlcat (trial.name, " with prev", sizeof trial.name);
  if (recipe.style == REF_SURVEY)
    g_snprintf (trial.name, sizeof trial.name, "expr, each operation on %s",
        ref_types[recipe.type].name);
  g_array_append_val (trials, trial);
}

static GArray *
list_trials (const RefDevice *device, const gchar *only)
{
  GArray *trials = g_array_new (FALSE, FALSE, sizeof (Trial));
  Trial trial;

  for (guint i = 0; i < REF_STEP_GROUPS - (device->lacks_kernels ? 1 : 0); i++)
    add_trial_named_by_steps (trials, ref_recipe_for_group (i));
  for (guint i = 0; i < REF_SCENES; i++)
    add_trial_named_by_steps (trials, ref_recipe_for_scene (SEED, i));
  for (guint i = 0; i < REF_REDUCTIONS; i++)
    add_trial_named_by_steps (trials, ref_recipe_for_reduction (SEED, i));
  for (guint i = 1; i < REF_SMALL_SGEMV_SHAPES; i++) {
    trial.recipe = ref_recipe_for_sgemv (SEED, i);
    g_snprintf (trial.name, sizeof trial.name, "sgemv %zux%zu on %zu",
        trial.recipe.rows, trial.recipe.length, trial.recipe.items);
    g_array_append_val (trials, trial);
  }
  for (guint i = 0; i < MIXED_CHAINS; i++) {
    trial.recipe = ref_recipe_covering (SEED, 1 + i * MIXED_STRIDE, device);
    trial.recipe.unfused = i % 2 == 1;
    g_snprintf (trial.name, sizeof trial.name, "chain %u, %s", i + 1,
        trial.recipe.unfused ? "unfused" : "fused");
    g_array_append_val (trials, trial);
  }
  for (guint i = trials->len; i-- > 0;) {
    if (!gpuvec_is_chosen (g_array_index (trials, Trial, i).name, only))
      g_array_remove_index (trials, i);
  }
  return trials;
}

static gboolean
run_trial (const Report *report, const Trial *trial, const RefDevice *device,
    guint index)
{
  g_autofree gchar *number = g_strdup_printf ("%u", index);
  g_autoptr (GstElement) element = gst_object_ref_sink (
      gst_element_factory_make_full ("gpuvecop", "device", number, NULL));
  g_autoptr (RefCase) test =
      ref_case_new (&trial->recipe, device, report->folder);
  g_autofree gchar *problem = ref_case_run (test, element);
  g_autofree gchar *description = problem ? ref_case_describe (test) : NULL;

  if (problem)
    report->print ("WRONG: %s\n        with %s\n", problem, description);
  else
    report->print ("ok\n");

  gv_json_begin_object (report->json, NULL);
  gv_json_string (report->json, "name", trial->name);
  gv_json_boolean (report->json, "ok", !problem);
  gv_json_string (report->json, "problem", problem);
  gv_json_end (report->json);
  return !problem;
}

/* Returns how many were wrong. */
static guint
run_trials (const Report *report, const GvDeviceInfo *info, guint index)
{
  const RefDevice device = {
      .flushes_subnormals = !info->limits.subnormals,
      .lacks_fp64 = !info->limits.fp64,
      .lacks_kernels = !info->backend->compile,
  };
  g_autoptr (GArray) trials = list_trials (&device, report->only);
  guint done = 0, failures = 0;

  while (done < trials->len && failures < MAX_FAILURES) {
    const Trial *trial = &g_array_index (trials, Trial, done++);

    report->print ("  %2u/%u %-36s", done, trials->len, trial->name);
    failures += !run_trial (report, trial, &device, index);
  }
  if (done > 0)
    report->print ("  %u right, %u wrong%s\n", done - failures, failures,
        done < trials->len ? ", the rest not run" : "");
  return failures;
}

static GvImportTrials
import_trials (const Report *report)
{
  return (GvImportTrials){.only = report->only,
      .small = TRUE,
      .large = TRUE,
      .print = report->print,
      .json = report->json};
}

static gboolean
has_cases (const Report *report)
{
  g_autoptr (GArray) trials = list_trials (&(RefDevice){0}, report->only);
  const GvImportTrials imports = import_trials (report);

  return trials->len > 0 || gv_import_trials_match (&imports);
}

static gboolean
check_device (const Report *report, const GvDeviceInfo *info, guint index)
{
  const gchar *problem = info->problem[0] ? info->problem : NULL;
  const GvImportTrials imports = import_trials (report);

  report->print (
      "device %u: %s (%s)\n", index, info->name, info->backend->name);
  if (problem)
    report->print ("  unusable: %s\n", problem);

  gv_json_begin_object (report->json, NULL);
  gv_json_integer (report->json, "index", index);
  gv_json_string (report->json, "backend", info->backend->name);
  gv_json_string (report->json, "name", info->name);
  gv_json_string (report->json, "problem", problem);
  gv_json_begin_array (report->json, "cases");

  const guint failures =
      problem ? MAX_FAILURES : run_trials (report, info, index);

  gv_json_end (report->json);

  const gboolean ok = failures < MAX_FAILURES &&
      gv_import_trials_run (&imports, info, index) && failures == 0;

  gv_json_boolean (report->json, "ok", ok);
  gv_json_end (report->json);
  return ok;
}

/* @only is a device's number, or negative for all. */
static gboolean
check_devices (const Report *report, const GArray *devices, gint only)
{
  guint checked = 0, failed = 0, gpus = 0;

  gv_json_begin_array (report->json, "devices");
  for (guint i = 0; i < devices->len; i++) {
    const GvDeviceInfo *info = &g_array_index (devices, GvDeviceInfo, i);

    if (only >= 0 && i != (guint) only)
      continue;
    checked++;
    gpus += info->type == GV_DEVICE_GPU;
    failed += !check_device (report, info, i);
  }
  gv_json_end (report->json);
  gv_json_boolean (report->json, "ok", failed == 0);

  report->print ("%s: %u of %u devices agree with the reference.\n",
      failed ? "FAILED" : "Passed", checked - failed, checked);
  if (gpus == 0 && only < 0)
    report->print ("None is a GPU. 'gpuvec devices' says what is missing.\n");
  return failed == 0;
}

int
gpuvec_check (int argc, char **argv)
{
  gboolean as_json = FALSE;
  gint only = -1;
  g_autofree gchar *part = NULL;
  const GOptionEntry entries[] = {
      {"json", 0, 0, G_OPTION_ARG_NONE, &as_json,
          "Print JSON, and the progress on standard error", NULL},
      {"device", 0, 0, G_OPTION_ARG_INT, &only,
          "Check only this number from 'gpuvec devices'", "N"},
      {"only", 0, 0, G_OPTION_ARG_STRING, &part,
          "Run only the cases with this in their name, such as 'import'",
          "TEXT"},
      {NULL},
  };

  if (!gpuvec_parse_options (argc, argv,
          "Runs every kind of step on every device, and compares the results "
          "with a reference. Also compares frames that are imported from the "
          "hardware decoder with copied ones.",
          entries))
    return GPUVEC_EXIT_USAGE;

  /* A first scan of the plugins takes seconds, and at most one is needed. */
  g_setenv ("GST_REGISTRY_DISABLE", "yes", TRUE);
  gst_init (NULL, NULL);
  if (!gst_gpuvec_register (NULL)) {
    g_printerr ("gpuvec check: the elements cannot be registered\n");
    return EXIT_FAILURE;
  }

  g_autoptr (GvInventory) inventory = gv_inventory_new ();

  if (only < -1 || only >= (gint) inventory->devices->len) {
    g_printerr ("gpuvec check: 'gpuvec devices' lists no device %d\n", only);
    return GPUVEC_EXIT_USAGE;
  }

  g_autoptr (GvJson) json = gv_json_new ();
  Report report = {
      .json = json, .print = as_json ? g_printerr : g_print, .only = part};

  if (!has_cases (&report)) {
    g_printerr ("gpuvec check: no case has '%s' in its name\n", part);
    return GPUVEC_EXIT_USAGE;
  }

  g_autoptr (GError) error = NULL;
  g_autofree gchar *folder = g_dir_make_tmp ("gpuvec-check-XXXXXX", &error);

  if (!folder) {
    g_printerr ("gpuvec check: %s\n", error->message);
    return EXIT_FAILURE;
  }

  report.folder = folder;

  gboolean ok = check_devices (&report, inventory->devices, only);

  g_rmdir (folder);
  if (as_json)
    gv_json_print (json);
  return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
