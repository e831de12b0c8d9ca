/* What NNStreamer puts into a buffer beside the values. Both lie as the host's
 * compiler has them. */
#pragma once

#include "tensors/tensor.h"

#define GST_GPUVEC_HEADER_MAGIC 0xfeedccedu
/* The low 12 bits count revisions that lie alike. */
#define GST_GPUVEC_HEADER_VERSION 0xde001000u

enum {
  GST_GPUVEC_HEADER_STATIC,
  GST_GPUVEC_HEADER_FLEXIBLE,
  GST_GPUVEC_HEADER_SPARSE,
};

/* Before the values of each flexible tensor. */
typedef struct {
  guint32 magic, version, type;
  guint32 sides[GV_MAX_RANK];
  guint32 format, media;
  guint32 unused[11];
} GstGpuvecTensorHeader;

#define GST_GPUVEC_HEADER_SIZE ((gsize) 128)
G_STATIC_ASSERT (sizeof (GstGpuvecTensorHeader) == GST_GPUVEC_HEADER_SIZE);

/* A buffer has at most this many, and the last takes all further tensors. */
#define GST_GPUVEC_MAX_MEMORIES 16
#define GST_GPUVEC_LAST_MEMORY (GST_GPUVEC_MAX_MEMORIES - 1)
#define GST_GPUVEC_TABLE_MAGIC 0xf00dc0deu

/* That memory then starts with this table. Its first tensor has no entry. */
typedef struct {
  guint32 magic, version, n_entries;
  guint64 first_size;
  struct {
    gpointer name;
    guint32 type;
    guint32 sides[GV_MAX_RANK];
  } entries[GST_GPUVEC_MAX_TENSORS - GST_GPUVEC_MAX_MEMORIES];
} GstGpuvecTensorTable;
