/* The weights of filters. They are made on the host, so that every device has
 * the same. */
#pragma once

#include "engine/array.h"

typedef enum {
  GV_FILTER_LINEAR,
  GV_FILTER_NEAREST,
  GV_FILTER_AREA,
  GV_FILTER_PIL_LINEAR,
  GV_FILTER_PIL_CUBIC,
} GvFilter;

/* Both are (taps, pixels of the result). A pixel with fewer taps than others
 * repeats its last with no weight, so that it reads no NaN that is not its own.
 */
typedef struct {
  GvArray *positions; /* u16 */
  GvArray *weights; /* f32 */
  /* A long sum would drift, so it is made of this many, which take the taps in
   * turn. It divides their count. */
  gsize n_parts;
} GvTaps;

/* From @in pixels to @out. Fails if memory is short. */
gboolean gv_weights_resample (
    GvFilter filter, gsize in, gsize out, GvTaps *taps, GError **error);

/* OpenCV's @count weights; with a @sigma of 0, for its default. */
void gv_weights_gaussian (gsize count, gdouble sigma, gdouble *weights);
