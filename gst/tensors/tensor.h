/* What NNStreamer says of one tensor, in caps or in a header. Like the reader,
 * it uses GLib only. */
#pragma once

#include "engine/layout.h"

#define GST_GPUVEC_MAX_TENSORS 256
/* Caps spell at least as many sides. */
#define GST_GPUVEC_USUAL_TENSOR_RANK 4
/* NNStreamer numbers its types from 0. */
#define GST_GPUVEC_N_TENSOR_TYPES 11

typedef struct {
  guint32 type;
  guint32 sides[GV_MAX_RANK]; /* innermost first; 0 where unused */
  gsize offset; /* of its values in a buffer, once that has been read */
} GstGpuvecTensor;

/* An empty array of them. */
GArray *gst_gpuvec_tensors_new (void);

static inline GstGpuvecTensor *
gst_gpuvec_tensor_at (const GArray *tensors, guint index)
{
  return &g_array_index (tensors, GstGpuvecTensor, index);
}

/* "uint8" */
const gchar *gst_gpuvec_tensor_type_name (guint32 type);
gboolean gst_gpuvec_tensor_type_from_name (const gchar *name, guint32 *type);

GstGpuvecTensor gst_gpuvec_tensor_of (const GvLayout *layout);
/* Without leading 1s. The type of uint64 is GV_TYPE_NONE. */
GvLayout gst_gpuvec_tensor_layout (const GstGpuvecTensor *tensor);

/* The sides in use, with trailing 1s. */
guint gst_gpuvec_tensor_rank (const GstGpuvecTensor *tensor);
/* Adds 1s until it has @rank sides, or all that it can have. */
void gst_gpuvec_tensor_extend (GstGpuvecTensor *tensor, guint rank);

/* The bytes of its values; G_MAXSIZE if they are more. */
gsize gst_gpuvec_tensor_size (const GstGpuvecTensor *tensor);

/* In number, types and shapes. Trailing 1s do not count. */
gboolean gst_gpuvec_tensors_equal (const GArray *a, const GArray *b);

/* Its sides as caps spell them: "3:640:480". @text may be NULL. */
gboolean gst_gpuvec_tensor_parse_dimensions (
    GstGpuvecTensor *tensor, const gchar *text);
gchar *gst_gpuvec_tensor_dimensions (const GstGpuvecTensor *tensor);
