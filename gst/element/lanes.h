/* The programs that run the tensors of a bundle. Tensors of one type and shape
 * share one, unless the chain has state. Those of a few earlier shapes are
 * kept, since flexible tensors may return to them.
 *
 * It has no lock. It is for the streaming thread, or any while that is stopped.
 */
#pragma once

#include "element/fit.h"
#include "engine/runtime/program.h"

typedef struct GstGpuvecLanes GstGpuvecLanes;

/* All is borrowed. Options and device are the same until the next clearing. */
typedef struct {
  GstElement *element; /* for the log */
  GvChain *chain;
  const GstGpuvecFitSpec *given; /* with caps that list the tensors */
  GstCaps *accepted; /* by the next element */
  gboolean posts; /* results have to suit `post-messages` */
  GvDevice *device;
  GvCounters *counters;
} GstGpuvecLaneSpec;

GstGpuvecLanes *gst_gpuvec_lanes_new (void);
void gst_gpuvec_lanes_free (GstGpuvecLanes *self);
void gst_gpuvec_lanes_clear (GstGpuvecLanes *self);

/* Like gst_gpuvec_fit(), for each tensor that `apply` chooses, and compiles the
 * plans; or changes nothing. It gives the plan with the largest result. A
 * tensor's state goes on while its shape stays. */
GvPlan *gst_gpuvec_lanes_load (GstGpuvecLanes *self,
    const GstGpuvecLaneSpec *spec, GstCaps **offer, GError **error);

/* The same for flexible @tensors, without any caps, if it has a program for
 * each that gives a tensor. Else it gives NULL, and changes nothing. */
GvPlan *gst_gpuvec_lanes_recall (GstGpuvecLanes *self, const GvChain *chain,
    const GstGpuvecChoice *choice, const GArray *tensors);
/* The offer that a load of the @tensors last recalled would have given. */
GstCaps *gst_gpuvec_lanes_offer (
    const GstGpuvecLanes *self, const GArray *tensors, const GstCaps *input);

/* Of tensors; 0 unless it is loaded. */
guint gst_gpuvec_lanes_count (const GstGpuvecLanes *self);
/* Borrowed until the next load. NULL if that tensor passes unchanged. */
GvProgram *gst_gpuvec_lanes_program (const GstGpuvecLanes *self, guint index);
/* Likewise. It stands for them all in the runner, between buffers. */
GvProgram *gst_gpuvec_lanes_largest (const GstGpuvecLanes *self);

/* All states start anew. */
void gst_gpuvec_lanes_restart (GstGpuvecLanes *self);
