/* A case's video: its formats, and where a frame's samples lie. */
#pragma once

#include "case.h"

/* Sets the input's type, components and coding from the recipe. */
void ref_draw_video_format (RefCase *self);
/* Completes that, once the frame has a size. */
void ref_settle_video_format (RefCase *self);
gchar *ref_video_caps (const RefCase *self);

/* The input's default layout; or with @padded, random offsets and strides. */
GstVideoInfo ref_draw_frame_layout (RefCase *self, gboolean padded);
/* The @layout->size bytes of the input's frame @index. */
guint8 *ref_frame_bytes (
    const RefCase *self, const GstVideoInfo *layout, gsize index);
/* From the start of the component's plane. */
gsize ref_sample_offset (const GstVideoInfo *layout, RefPlace place);
gboolean ref_layout_has_place (const GstVideoInfo *layout, RefPlace place);

gboolean ref_has_fourth_byte (const GstVideoFormatInfo *format);
gsize ref_fourth_byte_offset (const GstVideoFormatInfo *format);
/* What the input has there, counting its pixels through all frames. */
guint8 ref_fourth_byte_of (gsize pixel);

RefColorimetry ref_colorimetry_of (const GstVideoInfo *info);
RefColorimetry ref_draw_colorimetry (GRand *rand);
/* Appends a field of caps, unless that leaves it open. */
void ref_append_colorimetry (GString *caps, RefColorimetry colorimetry);
