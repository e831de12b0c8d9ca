/* The axes that a step names, which count from the innermost. */
#pragma once

#include "engine/steps/step.h"

/* A bit for each axis, by its depth from the vector's. */
typedef guint GvAxes;

#define GV_AXES_VECTOR 1U
#define GV_AXES_ALL ((1U << GV_MAX_RANK) - 1)

/* Fails unless @layout has @axis. One that is not negative passes while the
 * shape is unknown, so that the error can say what to write, after @key. */
gboolean gv_axis_check (
    gint64 axis, const gchar *key, const GvLayout *layout, GError **error);

/* These three are for a step whose operands are all GV_TAKES_AXIS. */
gboolean gv_axes_check_step (const GvStep *step, GError **error);
GvAxes gv_axes_of_step (const GvStep *step);
gboolean gv_axes_check (
    const GvStep *step, const GvLayout *layout, GError **error);

/* Whether @axes are the vector of audio or video, and no more. */
gboolean gv_axes_are_channels (GvAxes axes, const GvLayout *layout);
/* What a reduction leaves of the shape. */
void gv_axes_drop (GvAxes axes, GvForecast *forecast);
/* The same for the picture's axes in the plan's mapping. */
void gv_axes_follow_drop (GvAxes axes, GvBuilder *builder);
