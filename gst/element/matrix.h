/* The `matrix` property. */
#pragma once

#include <gst/gst.h>

#include "engine/array.h"

/* An array of arrays, whose entries parse as doubles but may be of any type. */
GParamSpec *gst_gpuvec_matrix_param_spec (
    const gchar *name, const gchar *blurb, GParamFlags flags);

/* Sets *@matrix to an array of rank 2, or to NULL if @value is empty. */
gboolean gst_gpuvec_matrix_from_value (
    const GValue *value, GvArray **matrix, GError **error);
