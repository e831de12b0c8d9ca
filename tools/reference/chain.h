/* A chain as the reference sees it: steps with their operands' values, and what
 * each step does to the stream's type and shape. */
#pragma once

#include "formula.h"
#include "taps.h"

/* The arguments of colour steps, geometry steps and filters, as written. */
typedef struct {
  RefColorimetry colorimetry;
  gboolean linear_chroma;
  const gchar *pattern;

  gsize width, height, short_side;
  RefFilter filter;
  gboolean top_left; /* of a letterbox */
  gboolean vertical; /* of a flip */
  guint degrees;

  gsize taps;
  gdouble sigma;
} RefPictureArguments;

typedef struct {
  gsize length, hop;
  enum {
    REF_NO_WINDOW,
    REF_HANN,
    REF_HAMMING,
  } window;
  gboolean reflects;
} RefFrameArguments;

typedef enum {
  REF_COMPLEX,
  REF_POWER,
  REF_MAGNITUDE,
} RefSpectrumForm;

typedef struct {
  RefOp op;
  /* Also a step's file, a LO, crop's X, pad, ema's A, and the delays. */
  RefOperand operand;
  RefOperand second; /* a HI, sgemv's y, or crop's Y */
  RefNumber alpha, beta;
  RefType type; /* of a cast */
  RefFormulas *formulas;
  RefShape shape; /* of a reshape */
  /* Of transpose and planar: the input's axis that each of the result's is. */
  RefShape order;
  guint axis; /* of a slice, from the innermost */
  gsize from, to;
  RefPictureArguments picture;
  guint axes; /* the set that makes a row */
  gsize best; /* the K of topk and argtopk */
  gboolean gives_difference; /* of ema */
  RefFrameArguments frame;
  RefSpectrumForm form;
} RefStep;

RefStream ref_stream_after (const RefStream *stream, const RefStep *step);
gsize ref_items_after (gsize items, const RefStep *step);
/* What leaves if @stream is the last step's. Sets *@factor, unless that is
 * NULL, to what undoes a `unit`, or to 1. */
RefStream ref_stream_leaving (const RefStream *stream, gdouble *factor);

/* Whether @step is a step on pictures that computes, which is always in f32. */
gboolean ref_step_weighs_pixels (const RefStep *step);
/* Whether @step is arithmetic or padding that turns integers into floats. */
gboolean ref_step_needs_floats (const RefStep *step);
