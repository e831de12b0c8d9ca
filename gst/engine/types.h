/* Element types, and numbers as they are written in a chain. */
#pragma once

#include <glib.h>

#define GV_MAX_RANK 16
#define GV_MAX_INPUTS 8
#define GV_N_PARAMS 8
/* What comes with each job: pN, and then for each input 1 if its frame has two
 * fields, else 0. */
#define GV_PARAM_HAS_FIELDS(input) (GV_N_PARAMS + (input))
/* A plan's stages fall into sections, since `frame` changes the items' rate. */
#define GV_MAX_SECTIONS 4
/* And last, for each, 1 if its states hold the item before the job's first. */
#define GV_PARAM_HAS_PAST(section) (GV_N_PARAMS + GV_MAX_INPUTS + (section))
#define GV_N_JOB_PARAMS GV_PARAM_HAS_PAST (GV_MAX_SECTIONS)
#define GV_MAX_VECTOR_LENGTH ((gsize) 1 << 28)
/* No job has more elements in any stream, so kernels may index in 32 bits. */
#define GV_MAX_JOB_ELEMENTS ((gsize) 1 << 30)

typedef enum {
  GV_TYPE_NONE,
  GV_TYPE_I8,
  GV_TYPE_U8,
  GV_TYPE_I16,
  GV_TYPE_U16,
  GV_TYPE_I32,
  GV_TYPE_U32,
  GV_TYPE_I64,
  GV_TYPE_F16,
  GV_TYPE_F32,
  GV_TYPE_F64,
  GV_N_TYPES,
} GvType;

typedef struct {
  const gchar *name; /* "u8" */
  const gchar *long_name; /* "uint8" */
  const gchar *opencl_name; /* "uchar" */
  gsize size;
  GvType domain; /* what it is computed in: i64, f32 or f64 */
  gint64 min, max; /* of integer types */
} GvTypeInfo;

extern const GvTypeInfo gv_types[GV_N_TYPES];

static inline gboolean
gv_type_is_integer (GvType type)
{
  return gv_types[type].domain == GV_TYPE_I64;
}

typedef struct {
  gint64 min, max;
} GvBounds;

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

static inline GvBounds
gv_bounds_join (GvBounds a, GvBounds b)
{
  return (GvBounds){MIN (a.min, b.min), MAX (a.max, b.max)};
}

/* Takes either name in any letter case; GV_TYPE_NONE if it is neither. */
GvType gv_type_from_name (const gchar *name);

gfloat gv_half_to_float (guint16 bits);

typedef enum {
  GV_NUMBER_INTEGER, /* both @integer and @real hold it */
  GV_NUMBER_REAL,
  GV_NUMBER_PARAM, /* comes with each job */
} GvNumberKind;

typedef struct {
  GvNumberKind kind;
  guint param;
  gint64 integer;
  gdouble real;
} GvNumber;

static inline GvNumber
gv_number_from_integer (gint64 value)
{
  return (GvNumber){.integer = value, .real = (gdouble) value};
}

static inline gdouble
gv_number_real (const GvNumber *number, const gdouble *params)
{
  return number->kind == GV_NUMBER_PARAM ? params[number->param] : number->real;
}
