/* Finds the rows of a video frame in a buffer, by its metas or the defaults. */
#pragma once

#include <gst/video/video.h>

#include "stream/job.h"

/* Whether @crop says where in a larger picture a frame of @layout lies. One of
 * another size is about that frame, and is for a later element. */
gboolean gst_gpuvec_crop_places_frame (
    const GstVideoCropMeta *crop, const GvLayout *layout);

/* Whether @buffer, of @size bytes, is one frame. That may have bytes to spare,
 * but not for a whole other frame, and none if frames @may_be_cut anywhere. */
gboolean gst_gpuvec_frame_is_alone (
    const GvLayout *layout, GstBuffer *buffer, gsize size, gboolean may_be_cut);

/* Sets the planes of @slice as a frame without metas has them. */
void gst_gpuvec_frame_set_defaults (
    const GvLayout *layout, GstGpuvecSlice *slice);

/* The same for the one frame in @slice's buffer, which has @size bytes. Fails
 * unless every row lies inside. @name is the input's, for the message. */
gboolean gst_gpuvec_frame_locate (const GvLayout *layout, const gchar *name,
    gsize size, GstGpuvecSlice *slice, GError **error);
