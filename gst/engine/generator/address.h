/* Expressions for what a body's point reads and writes. Steps and sides are
 * text; numbers, offsets and strides are arguments. */
#pragma once

#include "engine/generator/body.h"

/* The value of a LOAD or COORD. A number has its domain's type. */
const gchar *gv_address_read (GvBody *body, const GvOp *op);
void gv_address_write (GvBody *body, const GvOp *store, const gchar *value);
/* Whether @op accesses registers or local memory: terms, or a slot that is
 * local to the routine. */
gboolean gv_address_is_near (const GvRoutine *routine, const GvOp *op);
