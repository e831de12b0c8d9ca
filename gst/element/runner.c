#include "element/runner.h"

#include <string.h>

#include "caps/caps.h"
#include "element/advice.h"
#include "element/context.h"
#include "element/debug.h"
#include "element/fit.h"
#include "element/matrix.h"
#include "element/origin.h"
#include "engine/traits.h"

void
gst_gpuvec_runner_init (GstGpuvecRunner *runner, GstElement *element,
    GstPad *srcpad, gboolean mixing)
{
  runner->element = element;
  runner->srcpad = srcpad;
  runner->mixing = mixing;
  runner->author = gst_gpuvec_author_new (element);
  runner->counters = gv_counters_new ();
  runner->warnings =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  gst_gpuvec_settings_init (&runner->settings);
  g_rec_mutex_init (&runner->setup_lock);
}

void
gst_gpuvec_runner_clear (GstGpuvecRunner *runner)
{
  g_clear_error (&runner->refusal);
  gst_gpuvec_runner_stop (runner);
  gst_gpuvec_settings_clear (&runner->settings);
  gst_gpuvec_author_unref (runner->author);
  gv_counters_unref (runner->counters);
  g_hash_table_unref (runner->warnings);
  g_rec_mutex_clear (&runner->setup_lock);
}

GstFlowReturn
gst_gpuvec_runner_fail (GstGpuvecRunner *runner, const GError *error)
{
  if (g_error_matches (error, GV_ERROR, GV_ERROR_INTERRUPTED))
    return GST_FLOW_FLUSHING;
  if (!g_atomic_int_compare_and_exchange (&runner->failed, FALSE, TRUE))
    return GST_FLOW_ERROR;

  GST_OBJECT_LOCK (runner->element);
  g_autoptr (GstGpuvecAllocator) allocator =
      runner->allocator ? gst_object_ref (runner->allocator) : NULL;
  GST_OBJECT_UNLOCK (runner->element);

  if (allocator &&
      !gv_device_check (gst_gpuvec_allocator_device (allocator), NULL))
    gst_gpuvec_allocator_report (allocator, runner->element, error);
  else
    gst_gpuvec_post (runner->element, GST_MESSAGE_ERROR, error);
  return GST_FLOW_ERROR;
}

void
gst_gpuvec_runner_warn_once (
    GstGpuvecRunner *runner, GvError code, const gchar *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autoptr (GError) error =
      g_error_new_valist (GV_ERROR, (gint) code, format, arguments);
  va_end (arguments);

  GST_OBJECT_LOCK (runner->element);
  const gboolean is_new = g_hash_table_add (runner->warnings,
      g_strndup (error->message, strcspn (error->message, "\n")));
  GST_OBJECT_UNLOCK (runner->element);

  if (is_new)
    gst_gpuvec_post (runner->element, GST_MESSAGE_WARNING, error);
}

GstPad *
gst_gpuvec_runner_input_pad (GstGpuvecRunner *runner, guint slot)
{
  g_autofree gchar *name =
      runner->mixing ? g_strdup_printf ("sink_%u", slot) : g_strdup ("sink");

  return gst_element_get_static_pad (runner->element, name);
}

static guint
copy_settings (GstGpuvecRunner *runner, GstGpuvecSettings *settings)
{
  GST_OBJECT_LOCK (runner->element);
  const guint serial = runner->serial;
  gst_gpuvec_settings_copy (settings, &runner->settings);
  GST_OBJECT_UNLOCK (runner->element);
  return serial;
}

static GvChain *
parse_chain (const GstGpuvecRunner *runner, const GstGpuvecSettings *settings,
    GError **error)
{
  g_autoptr (GvArray) matrix = NULL;

  if (!gst_gpuvec_matrix_from_value (&settings->matrix, &matrix, error))
    return NULL;
  return gv_chain_parse (
      &(GvChainSpec){settings->op, settings->operand, matrix, runner->mixing},
      error);
}

static gboolean
load_chain (const GstGpuvecRunner *runner, GvChain *chain, GError **error)
{
  const guint64 most_floats =
      runner->device_info.limits.max_allocation / sizeof (gfloat);

  return gv_chain_load (chain, MIN (most_floats, G_MAXINT32), error);
}

static void
set_allocator (GstGpuvecRunner *runner, GstGpuvecAllocator *allocator)
{
  g_autoptr (GstGpuvecAllocator) old = runner->allocator;
  GvDevice *device = allocator ? gst_gpuvec_allocator_device (allocator) : NULL;
  const guint64 after =
      old ? gv_device_allocations (gst_gpuvec_allocator_device (old)) : 0;
  const guint64 before = device ? gv_device_allocations (device) : 0;

  GST_OBJECT_LOCK (runner->element);
  if (old)
    runner->allocations += after - runner->allocations_before;
  runner->allocations_before = before;
  runner->allocator = allocator;
  if (device)
    runner->device_info = *gv_device_info (device);
  GST_OBJECT_UNLOCK (runner->element);
}

static gboolean
reads_f64_file (GstGpuvecRunner *runner)
{
  for (guint slot = 0; slot < (runner->mixing ? GV_MAX_INPUTS : 1); slot++) {
    g_autoptr (GstPad) pad = gst_gpuvec_runner_input_pad (runner, slot);

    if (pad && gst_gpuvec_origin_is_plain_file (pad) &&
        gst_gpuvec_origin_type (pad) == GV_TYPE_F64)
      return TRUE;
  }
  return FALSE;
}

static gboolean
choose_device (GstGpuvecRunner *runner, const GstGpuvecSettings *settings,
    const GvChain *chain, GError **error)
{
  const GvRequest request = {
      .backend = settings->backend,
      .device = settings->device,
      .memory = settings->memory,
      .submit = settings->submit,
      .needs_fp64 = settings->options.type == GV_TYPE_F64 ||
          (!settings->options.type && reads_f64_file (runner)) ||
          gv_chain_names_type (chain, GV_TYPE_F64),
      .needs_kernels = gv_chain_has_step (chain, GV_STEP_KERNEL),
  };

  GST_OBJECT_LOCK (runner->element);
  const gboolean changed = runner->device_changed;
  runner->device_changed = FALSE;
  GST_OBJECT_UNLOCK (runner->element);

  if (runner->allocator && !changed &&
      gv_request_accepts (&request, gst_gpuvec_runner_device (runner)))
    return TRUE;

  GstGpuvecAllocator *allocator =
      gst_gpuvec_context_obtain (runner->element, &request, changed, error);
  if (allocator)
    set_allocator (runner, allocator);
  return allocator != NULL;
}

static void
set_chain (GstGpuvecRunner *runner, GvChain *chain, guint serial)
{
  gv_chain_ref (chain);
  g_clear_pointer (&runner->chain, gv_chain_unref);
  runner->chain = chain;
  runner->chain_serial = serial;
}

static guint
current_serial (GstGpuvecRunner *runner)
{
  GST_OBJECT_LOCK (runner->element);
  const guint serial = runner->serial;
  GST_OBJECT_UNLOCK (runner->element);
  return serial;
}

static void
forget_reading (GstGpuvecRunner *runner)
{
  g_clear_pointer (&runner->reading.chain, gv_chain_unref);
  g_clear_error (&runner->reading.error);
}

/* Until the stream starts, device and options follow the properties too. */
static void
read_properties (GstGpuvecRunner *runner)
{
  g_auto (GstGpuvecSettings) settings;
  GError **error = &runner->reading.error;

  forget_reading (runner);
  runner->reading.serial = copy_settings (runner, &settings);

  g_autoptr (GvChain) chain = parse_chain (runner, &settings, error);
  if (!chain ||
      (!runner->program && !choose_device (runner, &settings, chain, error)) ||
      !load_chain (runner, chain, error))
    return;
  if (!runner->program)
    runner->options = settings.options;
  runner->reading.chain = g_steal_pointer (&chain);
}

GvChain *
gst_gpuvec_runner_read (GstGpuvecRunner *runner, GError **error)
{
  if (runner->reading.serial != current_serial (runner) ||
      !(runner->reading.chain || runner->reading.error))
    read_properties (runner);
  if (runner->reading.error)
    g_propagate_error (error, g_error_copy (runner->reading.error));
  return runner->reading.chain;
}

gboolean
gst_gpuvec_runner_prepare (GstGpuvecRunner *runner, GError **error)
{
  if (runner->program)
    return TRUE;

  GvChain *chain = gst_gpuvec_runner_read (runner, error);
  if (chain) {
    runner->seen_serial = runner->reading.serial;
    set_chain (runner, chain, runner->reading.serial);
  }
  return chain != NULL;
}

/* An error while the pipeline prerolls can hang gst-launch 1.22, so what is
 * known now fails the state change instead. */
static gboolean
check_plain_file (GstGpuvecRunner *runner, GError **error)
{
  g_autoptr (GstPad) pad =
      runner->mixing ? NULL : gst_gpuvec_runner_input_pad (runner, 0);

  return !pad || !gst_gpuvec_origin_is_plain_file (pad) ||
      gst_gpuvec_fits (runner, runner->chain, NULL, GST_CAPS_ANY, error);
}

gboolean
gst_gpuvec_runner_start (GstGpuvecRunner *runner)
{
  g_autoptr (GRecMutexLocker) locker =
      g_rec_mutex_locker_new (&runner->setup_lock);
  g_autoptr (GvCounters) old_counters = runner->counters;
  g_autoptr (GError) error = NULL;

  GST_OBJECT_LOCK (runner->element);
  runner->counters = gv_counters_new ();
  runner->allocations = 0;
  g_hash_table_remove_all (runner->warnings);
  g_clear_error (&runner->refusal);
  GST_OBJECT_UNLOCK (runner->element);

  runner->jobs = 0;
  runner->read_back = TRUE;
  g_atomic_int_set (&runner->flushing, FALSE);
  g_atomic_int_set (&runner->failed, FALSE);
  if (gst_gpuvec_runner_prepare (runner, &error) &&
      check_plain_file (runner, &error)) {
    runner->started = TRUE;
    return TRUE;
  }
  gst_gpuvec_runner_fail (runner, error);
  gst_gpuvec_runner_stop (runner);
  return FALSE;
}

static void
set_inputs (GstGpuvecRunner *runner, const GstGpuvecInputCaps *inputs)
{
  runner->inputs.present = inputs->present;
  for (guint i = 0; i < GV_MAX_INPUTS; i++)
    gst_caps_replace (&runner->inputs.caps[i], inputs->caps[i]);
}

static void
set_streaming (GstGpuvecRunner *runner, gboolean streaming)
{
  GST_OBJECT_LOCK (runner->element);
  runner->streaming = streaming;
  GST_OBJECT_UNLOCK (runner->element);
}

void
gst_gpuvec_runner_stop (GstGpuvecRunner *runner)
{
  g_autoptr (GRecMutexLocker) locker =
      g_rec_mutex_locker_new (&runner->setup_lock);

  runner->started = FALSE;
  runner->untyped = (GvLayout){0};
  g_clear_pointer (&runner->program, gv_program_free);
  g_clear_pointer (&runner->chain, gv_chain_unref);
  gst_clear_caps (&runner->offer);
  forget_reading (runner);
  gst_gpuvec_runner_stop_awaiting (runner);
  for (gsize i = 0; i < G_N_ELEMENTS (runner->routes); i++)
    gst_gpuvec_route_memo_clear (&runner->routes[i]);
  set_inputs (runner, &(GstGpuvecInputCaps){0});
  set_streaming (runner, FALSE);
  set_allocator (runner, NULL);
}

static gboolean
check_wiring (const GvChain *chain, guint present, GError **error)
{
  const gint missing = g_bit_nth_lsf (chain->inputs & ~present, -1);
  const gint unused = g_bit_nth_lsf (present & ~chain->inputs, -1);

  if (missing >= 0)
    return gv_fail (error, GV_ERROR_SETTINGS,
        "op needs the pad sink_%d, which does not exist; link a stream to it",
        missing);
  if (unused >= 0)
    return gv_fail (error, GV_ERROR_SETTINGS,
        "sink_%d is linked, but op does not use it; name it in a step, as in "
        "add:sink_%d, or release the pad",
        unused, unused);
  return TRUE;
}

/* Changes nothing unless it succeeds. */
static gboolean
switch_to (GstGpuvecRunner *runner, GvChain *chain, guint serial,
    const GstGpuvecInputCaps *inputs, GstCaps *accepted, GError **error)
{
  g_autoptr (GvPlan) plan = NULL;
  g_autoptr (GstCaps) offer = NULL;
  GvProgram *program;

  if (!check_wiring (chain, inputs->present, error) ||
      !(plan = gst_gpuvec_fit (
            runner, chain, inputs, accepted, &offer, error)) ||
      !(program = gv_program_new (
            gst_gpuvec_runner_device (runner), plan, runner->counters, error)))
    return FALSE;

  g_autofree gchar *stages = gv_plan_to_string (plan);
  GST_CAT_INFO_OBJECT (gst_gpuvec_debug_plan, runner->element, "\n%s", stages);

  g_clear_pointer (&runner->program, gv_program_free);
  runner->program = program;
  gst_caps_replace (&runner->offer, offer);
  if (gst_gpuvec_caps_are_untyped (inputs->caps[0]))
    runner->untyped = plan->inputs[0];
  set_inputs (runner, inputs);
  set_chain (runner, chain, serial);
  set_streaming (runner, TRUE);
  return TRUE;
}

void
gst_gpuvec_runner_stop_awaiting (GstGpuvecRunner *runner)
{
  gst_clear_caps (&runner->awaited.caps);
  g_clear_error (&runner->awaited.reason);
}

gboolean
gst_gpuvec_runner_follow (GstGpuvecRunner *runner,
    const GstGpuvecInputCaps *inputs, GstCaps *accepted, GError **error)
{
  GvChain *chain = gst_gpuvec_runner_read (runner, error);

  if (!chain ||
      !switch_to (
          runner, chain, runner->reading.serial, inputs, accepted, error))
    return FALSE;
  runner->seen_serial = runner->reading.serial;
  gst_gpuvec_runner_stop_awaiting (runner);
  return TRUE;
}

gboolean
gst_gpuvec_runner_configure (
    GstGpuvecRunner *runner, const GstGpuvecInputCaps *inputs)
{
  g_autoptr (GstCaps) accepted = gst_pad_peer_query_caps (runner->srcpad, NULL);
  g_autoptr (GError) error = NULL;

  /* A live change that fails here gets its warning with the next buffer. */
  g_rec_mutex_lock (&runner->setup_lock);
  const gboolean configured =
      (runner->program && runner->chain_serial != current_serial (runner) &&
          gst_gpuvec_runner_follow (runner, inputs, accepted, NULL)) ||
      (gst_gpuvec_runner_prepare (runner, &error) &&
          switch_to (runner, runner->chain, runner->chain_serial, inputs,
              accepted, &error));
  g_rec_mutex_unlock (&runner->setup_lock);

  if (configured)
    gst_gpuvec_advise (runner);
  else
    gst_gpuvec_runner_fail (runner, error);
  return configured;
}
