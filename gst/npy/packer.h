/* Turns a stream's buffers into the values of a .npy file: tight, in C order,
 * and for video as R, G, B and any alpha. */
#pragma once

#include <gst/gst.h>

#include "engine/layout.h"

/* What it takes. */
GstCaps *gst_gpuvec_packer_caps (void);

typedef struct {
  GvLayout stream;
  gboolean is_big_endian;
  /* As the file has it. One value has the rank 0. */
  GvLayout item;
} GstGpuvecPacker;

gboolean gst_gpuvec_packer_configure (
    GstGpuvecPacker *packer, const GstCaps *caps, GError **error);

/* A buffer without times or metas. Only video must come in whole items.
 * @in_bytes says that the segment is, so a frame has no bytes to spare. */
GstBuffer *gst_gpuvec_packer_pack (GstGpuvecPacker *packer, GstBuffer *buffer,
    gboolean in_bytes, GError **error);
