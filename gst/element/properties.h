/* The values of the properties that both elements have, and a serial number
 * that counts the changes to all but the controls. Any thread. It takes the
 * element's object lock, which the caller must not hold. */
#pragma once

#include "element/settings.h"
#include "element/stats.h"

typedef struct GstGpuvecProperties GstGpuvecProperties;

/* Both are borrowed. */
GstGpuvecProperties *gst_gpuvec_properties_new (
    GstElement *element, GstGpuvecStats *stats);
void gst_gpuvec_properties_free (GstGpuvecProperties *self);

void gst_gpuvec_properties_set (
    GstGpuvecProperties *self, guint id, const GValue *value, GParamSpec *spec);
void gst_gpuvec_properties_get (
    GstGpuvecProperties *self, guint id, GValue *value);

/* Adds the signal `set-array`, whose @handler calls the function after it. */
void gst_gpuvec_properties_install_set_array (GObjectClass *klass,
    void (*handler) (GObject *element, const gchar *name, GBytes *bytes));
void gst_gpuvec_properties_set_array (
    GstGpuvecProperties *self, const gchar *name, GBytes *bytes);

/* While a stream runs, a change of device or options only gets a warning. */
void gst_gpuvec_properties_set_streaming (
    GstGpuvecProperties *self, gboolean streaming);
gboolean gst_gpuvec_properties_is_streaming (GstGpuvecProperties *self);

/* Whether one that chooses the device was set since the last call. */
gboolean gst_gpuvec_properties_take_device_change (GstGpuvecProperties *self);

/* Whether none is bound, or was set since they were sampled with a segment. It
 * takes no lock. */
gboolean gst_gpuvec_properties_are_at_rest (GstGpuvecProperties *self);

/* These three give the serial number. */
guint gst_gpuvec_properties_serial (GstGpuvecProperties *self);
/* The caller clears @settings. */
guint gst_gpuvec_properties_copy (
    GstGpuvecProperties *self, GstGpuvecSettings *settings);
/* Reads them, after moving controlled pN to @pts if @segment is not NULL. */
guint gst_gpuvec_properties_sample (GstGpuvecProperties *self,
    const GstSegment *segment, GstClockTime pts, GstGpuvecControls *controls);
