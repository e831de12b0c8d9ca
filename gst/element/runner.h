/* What gpuvecop and gpuvecmix have in common: it turns their properties into a
 * device and a program, and keeps both in step with caps and live changes.
 *
 * Locks, in this order: @setup_lock, then the element's object lock. No caps
 * query is sent under @setup_lock, since it may reach a neighbour's. Functions
 * marked "streaming" are for the one thread that makes the output. Failures are
 * posted on the bus. */
#pragma once

#include "caps/routes.h"
#include "element/settings.h"
#include "engine/planner.h"
#include "engine/runtime/program.h"
#include "stream/allocator.h"

/* The caps of the inputs that exist; NULL ones are untyped. */
typedef struct {
  guint present; /* a bit for each */
  GstCaps *caps[GV_MAX_INPUTS];
} GstGpuvecInputCaps;

typedef struct {
  GstElement *element;
  GstPad *srcpad;
  gboolean mixing;
  GstGpuvecAuthor *author;

  /* Under the object lock. */
  GstGpuvecSettings settings;
  guint serial; /* counts the changes to properties other than pN */
  gboolean device_changed;
  gboolean streaming; /* there is a program, so device and options are fixed */
  GHashTable *warnings; /* the first lines of those that come only once */
  GError *refusal; /* why input was last turned down */

  /* Written under both locks. The last three outlast a stop, for `stats`. */
  GstGpuvecAllocator *allocator;
  GvCounters *counters;
  GvDeviceInfo device_info;
  guint64 allocations_before, allocations;

  /* Written under @setup_lock. */
  GRecMutex setup_lock;
  gboolean started;
  GstGpuvecOptions options;
  GvChain *chain;
  guint chain_serial; /* of the properties that @chain was made from */
  guint seen_serial; /* of those that were last tried */
  GstGpuvecInputCaps inputs;
  GvLayout untyped; /* of input 0, once fixed */
  GvProgram *program;
  GstCaps *offer; /* what the program's output may be called */
  GstGpuvecRouteMemo routes[2]; /* of @chain, from either pad */

  /* What the properties said when they were last read: one of the two. */
  struct {
    guint serial;
    GvChain *chain;
    GError *error;
  } reading;

  /* A live change that waits for upstream to send other caps. */
  struct {
    GstCaps *caps; /* those that would do; NULL if nothing waits */
    GError *reason; /* why the present ones do not */
    guint buffers;
  } awaited;

  /* The streaming thread's. */
  gdouble params[GV_N_PARAMS];
  gboolean read_back;
  GvTicket tickets[GST_GPUVEC_MAX_IN_FLIGHT];
  guint64 jobs;

  /* Atomic. */
  gint flushing;
  gint failed; /* an error is on the bus, so EOS is withheld */
} GstGpuvecRunner;

void gst_gpuvec_runner_init (GstGpuvecRunner *runner, GstElement *element,
    GstPad *srcpad, gboolean mixing);
void gst_gpuvec_runner_clear (GstGpuvecRunner *runner);

/* Reads the chain and opens the device. */
gboolean gst_gpuvec_runner_start (GstGpuvecRunner *runner);
void gst_gpuvec_runner_stop (GstGpuvecRunner *runner);

/* Until the stream starts, follows the properties with chain and device. The
 * caller holds @setup_lock. */
gboolean gst_gpuvec_runner_prepare (GstGpuvecRunner *runner, GError **error);

/* The chain that the properties describe now, borrowed. Files are read once for
 * each change, also if that fails. The caller holds @setup_lock. */
GvChain *gst_gpuvec_runner_read (GstGpuvecRunner *runner, GError **error);

/* Streaming. Puts that chain in force, or changes nothing. @accepted is what
 * the next element takes. The caller holds @setup_lock. */
gboolean gst_gpuvec_runner_follow (GstGpuvecRunner *runner,
    const GstGpuvecInputCaps *inputs, GstCaps *accepted, GError **error);
void gst_gpuvec_runner_stop_awaiting (GstGpuvecRunner *runner);

/* Streaming. Builds the program for new caps. */
gboolean gst_gpuvec_runner_configure (
    GstGpuvecRunner *runner, const GstGpuvecInputCaps *inputs);

/* Streaming; once for each input buffer. Samples pN at its @pts, and
 * applies live changes. TRUE if the output's caps change. */
gboolean gst_gpuvec_runner_update (
    GstGpuvecRunner *runner, const GstSegment *segment, GstClockTime pts);

/* Streaming. Warns of a live change that still waits for its input. */
void gst_gpuvec_runner_give_up_change (GstGpuvecRunner *runner);

/* Posts @error unless one has been posted or it only means a flush. */
GstFlowReturn gst_gpuvec_runner_fail (
    GstGpuvecRunner *runner, const GError *error);

/* Posts a warning, unless one with its first line came since the start. */
void gst_gpuvec_runner_warn_once (GstGpuvecRunner *runner, GvError code,
    const gchar *format, ...) G_GNUC_PRINTF (3, 4);

/* A new reference, or NULL if there is no such pad. */
GstPad *gst_gpuvec_runner_input_pad (GstGpuvecRunner *runner, guint slot);

static inline const GvPlan *
gst_gpuvec_runner_plan (const GstGpuvecRunner *runner)
{
  return gv_program_plan (runner->program);
}

static inline GvDevice *
gst_gpuvec_runner_device (const GstGpuvecRunner *runner)
{
  return gst_gpuvec_allocator_device (runner->allocator);
}
