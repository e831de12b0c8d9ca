/* The set-up half of an element: it owns the chain in force and the caps around
 * it, and loads each new plan into the runner. Until there is a plan, chain,
 * device and options follow the properties. answers.h has what it offers.
 *
 * It has a recursive lock of its own, taken before the element's object lock.
 * No caps query is sent under it, since that may reach a neighbour's. Functions
 * marked "streaming" are for the one thread that makes the output; the rest are
 * for any. It posts no errors. */
#pragma once

#include "caps/formats.h"
#include "element/lanes.h"
#include "element/properties.h"
#include "stream/bytes.h"
#include "stream/framer.h"
#include "stream/runner.h"

typedef struct GstGpuvecSetup GstGpuvecSetup;

/* All are borrowed. */
GstGpuvecSetup *gst_gpuvec_setup_new (GstElement *element, gboolean mixing,
    GstGpuvecProperties *properties, GstGpuvecStats *stats,
    GstGpuvecReporter *reporter, GstGpuvecRunner *runner);
/* It must be stopped. */
void gst_gpuvec_setup_free (GstGpuvecSetup *self);

/* While no stream runs. A start reads the chain and opens the device, and needs
 * a stop even if it fails. */
gboolean gst_gpuvec_setup_start (GstGpuvecSetup *self, GError **error);
void gst_gpuvec_setup_stop (GstGpuvecSetup *self);

/* Whether it has started and has a chain. */
gboolean gst_gpuvec_setup_is_ready (GstGpuvecSetup *self);

/* A new reference to the chain in force, which never changes; or NULL. */
GvChain *gst_gpuvec_setup_chain (GstGpuvecSetup *self);
GstGpuvecOptions gst_gpuvec_setup_options (GstGpuvecSetup *self);
/* Of input 0, by `type` or its file's name; else GV_TYPE_NONE. */
GvType gst_gpuvec_setup_untyped_type (GstGpuvecSetup *self);
/* gv_chain_inputs () of the chain; 0 unless it is ready. */
guint gst_gpuvec_setup_inputs_needed (GstGpuvecSetup *self, guint present);
GstGpuvecScale gst_gpuvec_setup_scale (GstGpuvecSetup *self, guint slot);

/* Whether @chain could be planned between @input, on input 0, and a next
 * element that takes @accepted. */
gboolean gst_gpuvec_setup_fits (GstGpuvecSetup *self, const GvChain *chain,
    GstCaps *input, GstCaps *accepted, GError **error);

/* Streaming. Plans the chain in force for new @inputs, or changes nothing. */
gboolean gst_gpuvec_setup_configure (GstGpuvecSetup *self,
    const GstGpuvecInputCaps *inputs, GstCaps *accepted, GError **error);

/* Streaming; needs a plan for flexible tensors. Turns to other @tensors if
 * there are programs for them, or changes nothing. It asks no neighbour, and
 * makes their caps only once those are wanted. */
gboolean gst_gpuvec_setup_recall (GstGpuvecSetup *self, const GArray *tensors);

/* Streaming; needs a plan. A configuring with the chain that the properties
 * describe now. Either way, *@serial is theirs, and *@chain a reference to it
 * or NULL.
 */
gboolean gst_gpuvec_setup_follow (GstGpuvecSetup *self,
    const GstGpuvecInputCaps *inputs, GstCaps *accepted, guint *serial,
    GvChain **chain, GError **error);

/* Streaming; needs a plan. Runs @plan, which is the one in force or a variant
 * of it, until the next is in force; or changes nothing. */
gboolean gst_gpuvec_setup_load (
    GstGpuvecSetup *self, GvPlan *plan, GError **error);

/* Streaming; needs a plan. Of the properties that its chain was made from. */
guint gst_gpuvec_setup_serial (const GstGpuvecSetup *self);

/* Streaming. The plan in force, what it was made for, and
 * what its output may be called. Borrowed until the next plan; NULL before the
 * first. */
GvPlan *gst_gpuvec_setup_plan (const GstGpuvecSetup *self);
const GstGpuvecInputCaps *gst_gpuvec_setup_inputs (GstGpuvecSetup *self);
GstCaps *gst_gpuvec_setup_offer (GstGpuvecSetup *self);

/* Streaming. While the input is bundles, it has the programs, and the plan in
 * force is one of theirs. */
GstGpuvecLanes *gst_gpuvec_setup_lanes (const GstGpuvecSetup *self);

/* Streaming; needs a plan. Has @framer cut @pad's buffers for input @slot. */
GstFlowReturn gst_gpuvec_setup_configure_framer (const GstGpuvecSetup *self,
    GstGpuvecFramer *framer, guint slot, GstPad *pad);
