/* Values that kernels read from memory: a table, a matrix, or what did not fit
 * among a kernel's arguments. Some may stand for a property pN. */
#pragma once

#include "engine/runtime/block.h"

typedef struct GvConstant GvConstant;

/* Empty, to be filled by the append functions. */
GvConstant *gv_constant_new (void);
/* @params is as in GvSource. Without it, @array is shared and not copied. */
GvConstant *gv_constant_new_array (GvArray *array, const guint8 *params);
void gv_constant_free (GvConstant *constant);

/* These return the offset in bytes, which is aligned for any access. @type is
 * i64, f32 or f64, or the array's own. */
gsize gv_constant_append_number (
    GvConstant *constant, const GvNumber *number, GvType type);
gsize gv_constant_append_array (GvConstant *constant, const GvArray *array,
    const guint8 *params, GvType type);

/* The values on the device, for a job with these @params. The constant owns the
 * block, and replaces it when a property that it holds has changed. */
GvBlock *gv_constant_block (GvConstant *constant, GvDevice *device,
    const gdouble *params, GError **error);

/* Writes @number to @to as a domain's type, u32 too, and returns the size. */
gsize gv_number_write (
    const GvNumber *number, GvType type, const gdouble *params, guint8 *to);

/* Entry @index of a table, as a number. */
GvNumber gv_table_entry (
    const GvArray *array, const guint8 *params, gsize index);
