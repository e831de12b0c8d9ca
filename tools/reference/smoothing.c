#include "smoothing.h"

#include "arithmetic.h"

/* The state is on both sides of s + A * (x - s), so operations on sets would
 * let a doubt grow with each item. In truth it fades. */
static RefRange
narrow (RefRange next, RefRange state, RefRange x, RefNumber share,
    RefType type, const RefDevice *device)
{
  RefNumber error = 4 *
      (ref_rounding (type) * (ref_range_size (&state) + ref_range_size (&x)) +
          ref_underflow (type, device));
  RefRange bounds =
      ref_range_between (type, state.low + share * (x.low - state.low) - error,
          state.high + share * (x.high - state.high) + error);

  if (next.nan || !isfinite (ref_range_size (&next)))
    return next;
  if (next.low < bounds.low)
    next.low = bounds.low;
  if (next.high > bounds.high)
    next.high = bounds.high;
  return next;
}

void
ref_smooth (RefValues *values, const RefStep *step, const RefDevice *device)
{
  RefType type = values->stream.working;
  RefNumber share = ref_read_as (type, step->operand.values[0]);
  gsize item = ref_shape_count (&values->stream.shape);

  for (gsize element = 0; element < item; element++) {
    RefRange state = values->ranges[element];

    for (gsize i = element; i < ref_values_count (values); i += item) {
      RefRange x = values->ranges[i];
      RefRange difference = ref_range_combine (REF_SUB, type, x, state, device);
      RefRange change = ref_range_combine (
          REF_MUL, type, ref_range_of (share), difference, device);
      RefRange next = ref_range_combine (REF_ADD, type, state, change, device);

      state = ref_range_is_certain (&next)
          ? next
          : narrow (next, state, x, share, type, device);
      values->ranges[i] = step->gives_difference ? difference : state;
    }
  }
}
