/* The `apply` property: which of a buffer's tensors the chain runs on. */
#pragma once

#include "tensors/tensor.h"

#define GST_GPUVEC_APPLY_ALL "all"

/* All zeros choose every tensor. */
typedef struct {
  guint least_count; /* that has all those which are named */
  guint8 bits[GST_GPUVEC_MAX_TENSORS / 8];
} GstGpuvecChoice;

/* @text may be NULL. */
gboolean gst_gpuvec_choice_parse (
    const gchar *text, GstGpuvecChoice *choice, GError **error);

static inline gboolean
gst_gpuvec_choice_has (const GstGpuvecChoice *choice, guint index)
{
  return !choice->least_count || (choice->bits[index / 8] >> index % 8) & 1;
}

/* Fails if it names a tensor beyond @count. */
gboolean gst_gpuvec_choice_check (
    const GstGpuvecChoice *choice, guint count, GError **error);
