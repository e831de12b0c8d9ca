/* The reference's element types. Every value of every type is a RefNumber. */
#pragma once

#include <float.h>
#include <glib.h>
#include <math.h>

typedef long double RefNumber;
G_STATIC_ASSERT (LDBL_MANT_DIG >= 64);

typedef enum {
  REF_I8,
  REF_U8,
  REF_I16,
  REF_U16,
  REF_I32,
  REF_U32,
  REF_I64,
  REF_F16,
  REF_F32,
  REF_F64,
  REF_N_TYPES,
} RefType;

typedef struct {
  const gchar *name, *long_name;
  const gchar *opencl, *numpy;
  const gchar *audio; /* the raw audio format, or NULL */
  gsize size;
  RefNumber min, max; /* finite */
  gint digits; /* of a float's significand; 0 for integers */
  gint least_exponent; /* the smallest float above 0 is 2 to this power */
} RefTypeInfo;

extern const RefTypeInfo ref_types[REF_N_TYPES];

static inline gboolean
ref_is_float (RefType type)
{
  return type >= REF_F16;
}

static inline gboolean
ref_is_unsigned (RefType type)
{
  return ref_types[type].min == 0;
}

/* What `unit` divides by, where samples use @bits of an integer @type. */
gdouble ref_full_scale (RefType type, guint bits);

/* The largest relative error of one rounding to the float @type. */
RefNumber ref_rounding (RefType type);
/* The distance between floats of @type near the finite @value. */
RefNumber ref_ulp (RefType type, RefNumber value);
/* To nearest even. Integer types saturate, and NaN gives them 0. */
RefNumber ref_round (RefType type, RefNumber value);
/* Keeps as many low bits of the integer @value as @type has. */
RefNumber ref_wrap (RefType type, RefNumber value);

/* Little-endian, at any alignment. @type must hold @value exactly. */
RefNumber ref_load (RefType type, const guint8 *bytes);
void ref_store (RefType type, RefNumber value, guint8 *bytes);
