/* What npyparse and npyenc need of the elements after their @srcpad. */
#pragma once

#include <gst/gst.h>

/* Fails unless the header can be written again at the end. A sink that does not
 * say whether it can seek counts as @if_unanswered. */
gboolean gst_gpuvec_npy_check_sinks (
    GstPad *srcpad, gboolean if_unanswered, GError **error);

/* Fails if the next element refuses the @caps that npyparse has sent. */
gboolean gst_gpuvec_npy_check_taken (
    GstPad *srcpad, GstCaps *caps, GError **error);
