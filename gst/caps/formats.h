/* The formats that streams can have, and how caps spell them. */
#pragma once

#include <gst/gst.h>

#include "engine/language/chain.h"

#define GST_GPUVEC_UNTYPED "application/octet-stream"
#define GST_GPUVEC_BAYER "video/x-bayer"

typedef struct {
  GvLayout layout; /* with sides of 1, but for a pixel's components */
  const gchar *name; /* the value of its media's type field */
  const gchar *alias; /* another that input may have, or NULL */
  gboolean is_output; /* as well as input */
} GstGpuvecFormat;

/* A set of formats: a bit for each GvPixels. All but video count as packed,
 * except U8 audio. */
typedef guint GstGpuvecKinds;

#define GST_GPUVEC_PACKED_KINDS (1u << GV_PIXELS_PACKED)
#define GST_GPUVEC_U8_AUDIO_KIND (2u << GV_PIXELS_YUV)
#define GST_GPUVEC_ALL_KINDS (2 * GST_GPUVEC_U8_AUDIO_KIND - 1)

/* Those that @chain can have on a pad of @direction. It need not be loaded. */
GstGpuvecKinds gst_gpuvec_kinds_of (
    const GvChain *chain, GstPadDirection direction);

static inline gboolean
gst_gpuvec_format_is_among (const GstGpuvecFormat *format, GstGpuvecKinds kinds)
{
  if (format->layout.samples == GV_SAMPLES_U8)
    return (kinds & GST_GPUVEC_U8_AUDIO_KIND) != 0;
  return (kinds >> format->layout.encoding.pixels) & 1;
}

/* Whether audio in @own leaves in @format if downstream needs that. */
gboolean gst_gpuvec_format_can_replace (
    const GstGpuvecFormat *format, const GstGpuvecFormat *own);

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

/* Lets @field also be the static string @choice, after what it may be so far.
 */
void gst_gpuvec_structure_add_choice (
    GstStructure *structure, const gchar *field, const gchar *choice);

/* Takes @structure, and joins it to one that differs only in the type field.
 * Converters choose a format from the first structure alone. */
void gst_gpuvec_caps_add (
    GstCaps *caps, GstStructure *structure, GvMedia media);

GstCaps *gst_gpuvec_template_caps (GstPadDirection direction);
/* The part of that which is of @kinds. */
GstCaps *gst_gpuvec_caps_of_kinds (
    GstPadDirection direction, GstGpuvecKinds kinds);
