/* What the file behind a stream of bytes says about them: by its name, and by
 * how it starts. */
#pragma once

#include <gst/gst.h>

#include "engine/error.h"
#include "engine/types.h"

/* The type that the suffix of upstream's URI names, or GV_TYPE_NONE. */
GvType gst_gpuvec_origin_type (GstPad *sinkpad);

/* Whether the bytes come from a URI, whose reader cuts them where it likes. */
gboolean gst_gpuvec_origin_is_stored (GstPad *sinkpad);

/* Whether the peer reads a local file, and so will never send caps. */
gboolean gst_gpuvec_origin_is_plain_file (GstPad *sinkpad);

/* For input without caps. appsrc goes on without those that are not fixed. */
gboolean gst_gpuvec_origin_check_no_caps_lost (GstPad *sinkpad, GError **error);

/* Looks for a file's header in the @first buffer of a stream. Fails if it is a
 * .npy file or a flexible tensor. Otherwise *@doubt says why untyped bytes are
 * hardly raw numbers, or is NULL; the caller frees it. */
gboolean gst_gpuvec_origin_check (GstPad *sinkpad, GstBuffer *first,
    gboolean is_untyped, gchar **doubt, GError **error);
