/* Debug categories, and messages on the bus. */
#pragma once

#include <gst/gst.h>

GST_DEBUG_CATEGORY_EXTERN (gst_gpuvec_debug);
GST_DEBUG_CATEGORY_EXTERN (gst_gpuvec_debug_device);
GST_DEBUG_CATEGORY_EXTERN (gst_gpuvec_debug_plan);
GST_DEBUG_CATEGORY_EXTERN (gst_gpuvec_debug_memory);
#define GST_CAT_DEFAULT gst_gpuvec_debug

/* Also routes the engine's log to the categories. */
void gst_gpuvec_debug_init (void);

/* Posts an engine error as an error or a warning. The whole text is in the
 * message itself, since applications seldom show the debug part. */
void gst_gpuvec_post (
    GstElement *element, GstMessageType type, const GError *error);
void gst_gpuvec_warn (GstElement *element, const gchar *format, ...)
    G_GNUC_PRINTF (2, 3);
