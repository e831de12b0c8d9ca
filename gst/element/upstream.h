/* What lies before a sink pad, through elements that have one input. */
#pragma once

#include <gst/gst.h>

/* The caps of the nearest stream that has some, or NULL. */
GstCaps *gst_gpuvec_upstream_caps (GstPad *sinkpad);

/* GStreamer refuses a link to a pad of decodebin or a demuxer without showing
 * its caps to anybody. If such an element ends up with no link, and @element
 * still waits for one, this offers it those caps, so that it can say why. */
void gst_gpuvec_upstream_watch_links (GstElement *element);
