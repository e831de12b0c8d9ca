/* The kinds of workload. */
#pragma once

#include "workload.h"

/* Sets the fields that differ by kind; @folder is set already. */
gboolean gv_workload_define (GvWorkload *self, const gchar *kind,
    const gsize sizes[GV_WORKLOAD_SIZES], GError **error);

/* A kind has a function that defines it, and one that computes it value by
 * value. */
#define GV_DECLARE_KIND(name) \
  gboolean gv_define_##name ( \
      GvWorkload *self, GvType type, const gsize *sizes, GError **error); \
  gdouble gv_expect_##name ( \
      const GvWorkload *self, gsize index, gdouble *tolerance)

/* Draws the inputs, floats from -1 to 1, and takes the output to be like them.
 * @shape ends with 0. */
gboolean gv_kind_add_inputs (
    GvWorkload *self, GvType type, const gsize *shape, GError **error);
/* The same with caps. Video is RGB for u8, and else GRAY16. */
gboolean gv_kind_add_vectors (
    GvWorkload *self, GvType type, gsize count, gsize length, GError **error);
gboolean gv_kind_add_video (
    GvWorkload *self, GvType type, const gsize *sizes, GError **error);
gboolean gv_kind_add_audio (GvWorkload *self, GvType type, guint rate,
    gsize frames, gsize channels, GError **error);
/* Draws the next operand, from @low up to @high. */
gboolean gv_kind_add_operand (GvWorkload *self, GvType type, const gsize *shape,
    gdouble low, gdouble high, GError **error);

/* How far a sum of products may be off, as a share of their magnitudes' sum. */
gdouble gv_kind_product_error (gsize terms);
