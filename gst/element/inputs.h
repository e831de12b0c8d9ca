/* An element's inputs by slot: gpuvecop's one pad is slot 0. Any thread. */
#pragma once

#include <gst/gst.h>

/* A new reference, or NULL if there is no such pad. */
GstPad *gst_gpuvec_input_pad (GstElement *element, guint slot);
