/* Reads the control binding of a pN at many times at once. */
#pragma once

#include <gst/gst.h>

#include "engine/types.h"

typedef struct {
  GstControlBinding *binding; /* NULL if nothing drives it */
  GstControlSource *source; /* if the binding only passes its values on */
  gulong handler; /* sets @is_stale when the binding gets another source */
  gint *is_stale;
} GstGpuvecDriver;

/* Gives each of @drivers, which start as zeros, its pN's enabled binding. */
void gst_gpuvec_drivers_update (
    GstElement *element, GstGpuvecDriver drivers[GV_N_PARAMS]);
void gst_gpuvec_driver_clear (GstGpuvecDriver *driver);

/* NaN is where it has no value. */
void gst_gpuvec_driver_read (const GstGpuvecDriver *driver, GstClockTime start,
    GstClockTime interval, guint count, gdouble *values);
