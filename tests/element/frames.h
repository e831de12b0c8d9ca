/* Planar and YUV frames, laid out and read through libgstvideo alone. Their
 * samples are noise that depends only on the place. */
#pragma once

#include <gst/video/video.h>

#include "support.h"

/* The chain whose output expect_colours () checks. */
#define TO_FLOATS "op=rgb,cast:f32"

typedef enum {
  PLANES_TIGHT, /* at the defaults, without a meta */
  PLANES_PADDED,
  PLANES_UPSIDE_DOWN, /* the last plane; by a negative stride */
  PLANES_APART, /* a memory for each */
  PLANES_CUT, /* the last one lies in two memories */
  N_PLANE_LAYOUTS,
} PlaneLayout;

/* Where a frame is in its picture, and what its numbers mean. */
typedef struct {
  gdouble kr, kb; /* 0 for RGB */
  gboolean is_full_range, has_fields;
  guint x, y;
} Meaning;

#define BT601 .kr = 0.299, .kb = 0.114
#define BT709 .kr = 0.2126, .kb = 0.0722
#define BT2020 .kr = 0.2627, .kb = 0.0593

GstVideoInfo video_info (const gchar *caps);

/* @allocator may be NULL. */
GstBuffer *noise_frame (
    const gchar *caps, PlaneLayout layout, GstAllocator *allocator);
/* With a crop meta. */
GstBuffer *noise_window (
    const gchar *caps, guint x, guint y, guint width, guint height);

/* @colours are R, G and B of a pixel of the noise, from 0 to 255. */
void noise_colours (const GstVideoInfo *info, Meaning meaning, guint x, guint y,
    gdouble colours[3]);
/* The next buffer is the noise of @caps, as TO_FLOATS makes it. */
void expect_colours (GstHarness *harness, const gchar *caps, Meaning meaning);
