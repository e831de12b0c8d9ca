#include "mix/arrival.h"

#include "mix/upstream.h"
#include "stream/debug.h"

/* An application may make one input from another, which no link shows. */
#define LONGEST_WAIT (10 * GST_SECOND)
/* Links, tasks and flushes all end a wait, so it polls. */
#define SHORTEST_POLL_US 500
#define LONGEST_POLL_US 20000

/* On a task: the pad, of any gpuvecmix, that it is waiting for. */
static GQuark
awaited_pad_quark (void)
{
  return g_quark_from_static_string ("gpuvecmix-awaited-pad");
}

static gpointer
ref_pad (gpointer pad, gpointer data)
{
  return pad ? gst_object_ref (pad) : NULL;
}

gboolean
gst_gpuvec_mix_pad_has_arrived (GstGpuvecMixPad *pad)
{
  GstPad *base = GST_PAD (pad);
  g_autoptr (GstEvent) segment =
      gst_pad_get_sticky_event (base, GST_EVENT_SEGMENT, 0);

  return segment || gst_pad_has_current_caps (base) ||
      GST_OBJECT_FLAG_IS_SET (pad, GST_PAD_FLAG_EOS);
}

/* Whether @pad gets nothing while @task waits. In a circle of waits, those of
 * a sink_0 give way, so the others look past them. */
static gboolean
depends_on (
    GstGpuvecMixPad *pad, GstTask *task, gboolean gives_way, GHashTable *seen)
{
  if (!g_hash_table_add (seen, pad))
    return FALSE;

  g_autoptr (GPtrArray) tasks = gst_gpuvec_tasks_upstream (GST_PAD (pad));
  for (guint i = 0; i < tasks->len; i++) {
    g_autoptr (GstGpuvecMixPad) awaited = g_object_dup_qdata (
        tasks->pdata[i], awaited_pad_quark (), ref_pad, NULL);

    if (tasks->pdata[i] == task ||
        (awaited && (gives_way || awaited->slot == 0) &&
            depends_on (awaited, task, gives_way, seen)))
      return TRUE;
  }
  return FALSE;
}

static gboolean
blocks_application (GstGpuvecMixPad *pad)
{
  g_autoptr (GstElement) source = gst_gpuvec_app_source (GST_PAD (pad));
  gboolean blocks = FALSE;
  guint64 level = 0, most = 0;

  if (source)
    g_object_get (source, "block", &blocks, "current-level-bytes", &level,
        "max-bytes", &most, NULL);
  return blocks && most && level >= most;
}

/* Whether @awaited gets its caps from an application that may be waiting for
 * @pad: to make an operand from sink_0's data, or for room to push. */
static gboolean
application_comes_first (GstGpuvecMixPad *awaited, GstGpuvecMixPad *pad)
{
  g_autoptr (GstElement) source = gst_gpuvec_app_source (GST_PAD (awaited));
  g_autoptr (GstCaps) caps = NULL;

  if (source)
    g_object_get (source, "caps", &caps, NULL);
  return source && !caps && (pad->slot == 0 || blocks_application (pad));
}

static gboolean
is_interrupted (GstGpuvecMix *self, GstGpuvecMixPad *pad, GstTask *task)
{
  return GST_OBJECT_FLAG_IS_SET (pad, GST_PAD_FLAG_FLUSHING) ||
      !gst_object_has_as_parent (GST_OBJECT (pad), GST_OBJECT (self)) ||
      gst_task_get_state (task) != GST_TASK_STARTED ||
      gst_gpuvec_reporter_has_failed (self->parts.reporter);
}

static GstClockTime
time_waited (GstGpuvecMixPad *pad)
{
  return (GstClockTime) g_atomic_int_get (&pad->waited_us) * GST_USECOND;
}

static void
await_input (
    GstGpuvecMix *self, GstGpuvecMixPad *pad, GstTask *task, guint slot)
{
  for (gulong pause = SHORTEST_POLL_US;;
       pause = MIN (2 * pause, LONGEST_POLL_US)) {
    g_auto (GstGpuvecMixPads) pads = gst_gpuvec_mix_pads (self);
    g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
    GstGpuvecMixPad *awaited = pads.pad[slot];

    if (awaited &&
        (gst_gpuvec_mix_pad_has_arrived (awaited) ||
            depends_on (awaited, task, pad->slot == 0, seen) ||
            application_comes_first (awaited, pad)))
      return;

    /* A pad that is not linked in time gets an error of its own. */
    const GstClockTime limit = awaited && gst_pad_is_linked (GST_PAD (awaited))
        ? LONGEST_WAIT
        : GST_GPUVEC_WIRING_GRACE;
    if (is_interrupted (self, pad, task) || time_waited (pad) >= limit)
      return;

    g_object_set_qdata_full (G_OBJECT (task), awaited_pad_quark (),
        ref_pad (awaited, NULL), awaited ? gst_object_unref : NULL);
    g_usleep (pause);
    g_atomic_int_add (&pad->waited_us, (gint) pause);
    if (time_waited (pad) >= LONGEST_WAIT)
      gst_gpuvec_warn (GST_ELEMENT (self),
          "sink_%u has had no format for ten seconds, so sink_%u chooses its "
          "own; put a capsfilter before sink_%u to say which",
          slot, pad->slot, pad->slot);
  }
}

void
gst_gpuvec_mix_await_turn (GstGpuvecMix *self, GstGpuvecMixPad *pad)
{
  /* Any other thread may be the one that has yet to link or start the rest. */
  g_autoptr (GstTask) task = gst_gpuvec_calling_task (GST_PAD (pad));

  if (!task)
    return;

  const guint awaited = gst_gpuvec_setup_inputs_needed (
                            self->parts.setup, gst_gpuvec_mix_present (self)) &
      (pad->slot ? 1u : ~1u);
  for (guint slot = 0; slot < GV_MAX_INPUTS; slot++) {
    if (awaited & (1u << slot))
      await_input (self, pad, task, slot);
  }
  g_object_set_qdata (G_OBJECT (task), awaited_pad_quark (), NULL);
}

void
gst_gpuvec_mix_ask_again (GstGpuvecMix *self)
{
  g_auto (GstGpuvecMixPads) pads = gst_gpuvec_mix_pads (self);

  for (guint slot = 1; slot < GV_MAX_INPUTS; slot++) {
    GstGpuvecMixPad *pad = pads.pad[slot];

    if (pad && g_atomic_int_get (&pad->chose_early) &&
        !g_atomic_int_get (&pad->buffers))
      gst_pad_push_event (GST_PAD (pad), gst_event_new_reconfigure ());
  }
}

void
gst_gpuvec_mix_note_accept_caps (
    GstGpuvecMix *self, GstGpuvecMixPad *pad, GstQuery *query)
{
  GstCaps *caps;

  gst_query_parse_accept_caps (query, &caps);
  if (pad->slot > 0 || !gst_caps_is_fixed (caps) ||
      gst_gpuvec_mix_pad_has_arrived (pad))
    return;
  GST_OBJECT_LOCK (pad);
  gst_caps_replace (&pad->announced_caps, caps);
  GST_OBJECT_UNLOCK (pad);
  gst_gpuvec_mix_ask_again (self);
}
