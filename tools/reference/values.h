/* The values of a stream between two steps, and f32 arithmetic on them. */
#pragma once

#include "ops.h"
#include "ranges.h"

typedef struct {
  RefStream stream;
  gsize items;
  RefRange *ranges; /* the items, tightly packed */
} RefValues;

/* Where an element lies in (..., H, W, C). All outer axes count as frames. */
typedef struct {
  gsize frame;
  gssize y, x;
  gsize component;
} RefPlace;

gsize ref_values_count (const RefValues *values);
RefPlace ref_values_place (const RefValues *values, gsize index);
RefRange ref_values_at (const RefValues *values, RefPlace place);
/* Reflects @position about the first and the last of @size, until it is inside.
 */
gssize ref_mirror (gssize position, gsize size);
/* A place outside the frame is mirrored about the edge pixel. */
RefRange ref_values_mirrored_at (const RefValues *values, RefPlace place);

/* Like @values, but with other pixels, which are yet to be filled in. */
RefValues ref_values_with_pixels (
    const RefValues *values, gsize components, gsize width, gsize height);
void ref_values_replace (RefValues *values, RefValues other);
void ref_values_convert (
    RefValues *values, RefType type, gboolean wrap, const RefDevice *device);

/* Each is one operation in f32, whose zero may have either sign. Constants are
 * rounded to f32 first. */
RefRange ref_plus (RefRange a, RefRange b, const RefDevice *device);
RefRange ref_times (RefRange a, gdouble constant, const RefDevice *device);
RefRange ref_with_constant (
    RefOp op, RefRange a, gdouble constant, const RefDevice *device);
