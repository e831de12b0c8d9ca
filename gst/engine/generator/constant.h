/* Values that kernels read from memory: a table, a matrix, or what did not fit
 * among a kernel's arguments. Some may stand for a property pN. */
#pragma once

#include "engine/plan/plan.h"

typedef struct GvConstant GvConstant;

/* Empty, to be filled by the append functions. */
GvConstant *gv_constant_new (void);
/* @params is as in GvSlot. Without it, @array is shared and not copied. */
GvConstant *gv_constant_new_array (GvArray *array, const guint8 *params);
void gv_constant_free (GvConstant *constant);

/* These return the offset in bytes, which is aligned for any access. @type is
 * i64, f32 or f64, or the array's own. */
gsize gv_constant_append_number (
    GvConstant *constant, const GvNumber *number, GvType type);
gsize gv_constant_append_array (GvConstant *constant, const GvArray *array,
    const guint8 *params, GvType type);

/* Whether it holds a pN. */
gboolean gv_constant_varies (const GvConstant *constant);
/* Puts in the values of pN. Returns whether any byte has changed. */
gboolean gv_constant_update (GvConstant *constant, const gdouble *params);
gconstpointer gv_constant_bytes (const GvConstant *constant, gsize *size);

/* Writes @number to @to as a domain's type, u32 too, and returns the size. */
gsize gv_number_write (
    const GvNumber *number, GvType type, const gdouble *params, guint8 *to);
