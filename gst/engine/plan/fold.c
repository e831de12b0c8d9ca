#include "engine/plan/fold.h"

#include "engine/plan/index.h"

/* Spans keep a work-item's run of float additions short, and an i32 sum of
 * 16-bit terms exact. They also make enough parts to fill a device. */
#define SPAN_TERMS 8192
#define SPAN_ROWS 128
/* The next fold has at most a 16th of the terms to rank. */
#define TERMS_PER_RANK 16
/* A work-item has registers for so many terms, and so many running results. */
#define MAX_GRAIN 24
#define MAX_WIDTH 12

/* @base, doubled while that divides @whole and is at most @most. */
static gsize
widen (gsize base, gsize whole, gsize most)
{
  while (whole % (2 * base) == 0 && 2 * base <= most)
    base *= 2;
  return base;
}

void
gv_fold_cut (GvFold *fold, GvType type, gsize lanes)
{
  if (fold->inner > GV_MAX_LANES) {
    fold->grain = widen (lanes, fold->inner, MIN (4 * lanes, MAX_WIDTH));
    fold->span = SPAN_ROWS;
  } else {
    const gsize base = MAX (lanes, fold->inner);
    const gsize pixels = gv_type_is_integer (type) ? 8 : 4;

    fold->grain = widen (
        base, fold->length * fold->inner, MIN (pixels * base, MAX_GRAIN));
    fold->span = MAX (SPAN_TERMS, TERMS_PER_RANK * fold->n_ranks) /
        fold->grain * fold->grain / fold->inner;
  }
  fold->n_spans = MAX (fold->length / fold->span, 1);
  if (fold->n_spans == 1)
    fold->span = fold->length;
}
