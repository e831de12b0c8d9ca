/* Writes a sweep's passes by following a value through a stage. */
#pragma once

#include "backends/cpu/sweep.h"

/* A number that is set from the property p<@param> before a run. */
typedef struct {
  gpointer address;
  GvType type; /* f32 or f64 */
  guint param;
} GvParamUse;

typedef struct {
  const GvLoops *loops;
  GvArena *arena;
  GArray *param_uses; /* of GvParamUse */
  gboolean wrap;
  GvSweep *sweep;
} GvBuilder;

typedef struct {
  gint64 min, max;
} GvBounds;

/* One tile of a stream or operand, at some point of a sweep. */
typedef struct {
  GvType type; /* any that holds it exactly, which need not be its domain */
  GvBounds bounds; /* if it is an integer */
  guint width; /* elements in a unit */
  guint n_planes; /* 1 if interleaved, else @width */
  GvPlace planes[GV_MAX_PLANES];
  gboolean is_number; /* each plane is one element, which stands for all */
} GvValue;

static inline GvBounds
gv_type_bounds (GvType type)
{
  return (GvBounds){gv_types[type].min, gv_types[type].max};
}

static inline gboolean
gv_bounds_fit (GvBounds bounds, GvType type)
{
  return bounds.min >= gv_types[type].min && bounds.max <= gv_types[type].max;
}

/* Interleaved, and with any value of its type. */
GvValue gv_value_at (GvPlace place, GvType type, guint width);

/* Replaces each plane by what @loop makes of it. @operand may be NULL. */
void gv_value_apply (GvBuilder *builder, GvValue *value, GvLoop loop,
    GvEffect effect, const GvValue *operand);

/* Converts as a cast does. */
void gv_value_convert (GvBuilder *builder, GvValue *value, GvType type);
/* Keeps the low bits of an integer. */
void gv_value_wrap (GvBuilder *builder, GvValue *value, GvType type);

/* Splits or merges; @n_planes is 1 or the width. */
void gv_value_arrange (GvBuilder *builder, GvValue *value, guint n_planes);
