/* The weights of resampling and blurring along one axis. */
#pragma once

#include <glib.h>

typedef enum {
  REF_ANY_FILTER, /* only in a recipe */
  REF_LINEAR,
  REF_NEAREST,
  REF_AREA,
  REF_PIL_LINEAR,
  REF_PIL_CUBIC,
  REF_N_FILTERS,
} RefFilter;

/* The sources of one position, from @first on. */
typedef struct {
  gssize first;
  gsize count;
  gdouble *weights; /* the caller frees them */
} RefTaps;

/* Of position @at, where an axis of @in positions becomes one of @out. */
RefTaps ref_resampling_taps (RefFilter filter, gsize in, gsize out, gsize at);
/* They may start or end outside the frame. @sigma may be 0. */
RefTaps ref_gaussian_taps (gsize count, gdouble sigma, gsize at);
