/* What the peer of npyparse's @sinkpad says about the file. */
#pragma once

#include "npy/cutter.h"

/* Puts the file's name before a message of the cutter's; or its @number in a
 * row, counted from 1, since concat always gives the first one's name. */
GError *gst_gpuvec_npy_blame_file (
    GstPad *sinkpad, guint number, const GError *cause);

gboolean gst_gpuvec_npy_can_seek (GstPad *sinkpad);

/* The file's size, if it can be read at random, which makes that reliable. */
gboolean gst_gpuvec_npy_query_size (GstPad *sinkpad, guint64 *size);

/* Checks the header and size of a local file, which cannot block. Passes any
 * other source. In pull mode. */
gboolean gst_gpuvec_npy_check_local_file (GstPad *sinkpad, GError **error);
