/* Posts one element's errors and warnings, each only once. Any thread. It takes
 * the element's object lock, which the caller must not hold. */
#pragma once

#include "stream/allocator.h"

typedef struct GstGpuvecReporter GstGpuvecReporter;

/* @element is borrowed. */
GstGpuvecReporter *gst_gpuvec_reporter_new (GstElement *element);
void gst_gpuvec_reporter_free (GstGpuvecReporter *self);

/* Forgets all that has been posted or kept. */
void gst_gpuvec_reporter_restart (GstGpuvecReporter *self);

/* Once this device has failed, the elements that share it post one error
 * between them. Keeps a reference; @allocator may be NULL. */
void gst_gpuvec_reporter_set_device (
    GstGpuvecReporter *self, GstGpuvecAllocator *allocator);

/* Posts @error unless one has been posted or it only means a flush. */
GstFlowReturn gst_gpuvec_reporter_fail (
    GstGpuvecReporter *self, const GError *error);
/* Whether an error is on the bus, so that EOS is withheld. Takes no lock. */
gboolean gst_gpuvec_reporter_has_failed (const GstGpuvecReporter *self);
/* After a flush, the stream gets another try. Takes no lock. */
void gst_gpuvec_reporter_forget_failure (GstGpuvecReporter *self);

/* Posts a warning, unless one with its first line came since the start. */
void gst_gpuvec_reporter_warn_once (GstGpuvecReporter *self, GvError code,
    const gchar *format, ...) G_GNUC_PRINTF (3, 4);

/* Warns once that input is turned down, and keeps the latest reason. */
void gst_gpuvec_reporter_refuse (
    GstGpuvecReporter *self, const gchar *format, ...) G_GNUC_PRINTF (2, 3);
gboolean gst_gpuvec_reporter_has_refused (GstGpuvecReporter *self);
/* Makes that reason an error, if there is one. */
void gst_gpuvec_reporter_fail_if_refused (GstGpuvecReporter *self);
