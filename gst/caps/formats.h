/* The formats that streams can have, and how caps spell them. */
#pragma once

#include <gst/gst.h>

#include "engine/layout.h"

#define GST_GPUVEC_UNTYPED "application/octet-stream"

typedef struct {
  GvLayout layout; /* with sides of 1, but for a pixel's components */
  const gchar *name; /* the value of its media's type field */
  const gchar *alias; /* another that input may have, or NULL */
} GstGpuvecFormat;

/* All of them, in the order of preference. */
const GstGpuvecFormat *gst_gpuvec_formats (guint *count);

/* RGBA and RGBx lie alike, so @preferred, if not NULL, wins where it fits. */
const GstGpuvecFormat *gst_gpuvec_format_of (
    const GvLayout *layout, const GstGpuvecFormat *preferred);
/* The one that a structure names, or NULL. */
const GstGpuvecFormat *gst_gpuvec_format_in (const GstStructure *structure);

const gchar *gst_gpuvec_type_field (GvMedia media);
/* The field that holds the vector's length, or NULL if the media has none. */
const gchar *gst_gpuvec_length_field (GvMedia media);

/* Any stream in @format, on a pad of @direction. */
GstStructure *gst_gpuvec_format_structure (
    const GstGpuvecFormat *format, GstPadDirection direction);

/* Takes @structure, and joins it to one that differs only in the type field.
 * Converters choose a format from the first structure alone. */
void gst_gpuvec_caps_add (
    GstCaps *caps, GstStructure *structure, GvMedia media);

GstCaps *gst_gpuvec_template_caps (GstPadDirection direction);
