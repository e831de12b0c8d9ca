/* GstGpuvecGeometryMeta: where the points of an output lie in the source frame.
 */
#pragma once

#include <gst/gst.h>

#include "engine/plan/plan.h"

/* Once, before the rest. */
void gst_gpuvec_geometry_register (void);

gboolean gst_gpuvec_geometry_is_meta (const GstMeta *meta);

/* Whether input 0's meta is true of @plan's output as it stands. */
gboolean gst_gpuvec_geometry_passes (const GvPlan *plan);

/* Gives @output the meta that it is due if that does not pass. @params are the
 * job's. */
void gst_gpuvec_geometry_add (const GvPlan *plan, const gdouble *params,
    GstBuffer *input, GstBuffer *output);
