/* A statement for each op. Op N is the variable `vN`, and a product's result is
 * `sum`.
 *
 * 32-bit integers are several times faster on a GPU. The text may depend only
 * on types, so those say where a fast body tries them, and the ops' bounds say
 * whether a program may use that body. */
#pragma once

#include "engine/generator/body.h"

/* In order, from 0. */
void gv_ops_write (GvBody *body, guint index);
/* For f16 it is a float that the store rounds. */
const gchar *gv_ops_stored_value (GvBody *body, const GvOp *store);

/* Of all the stage's ops on the routine's device, counting an addition as 1. */
guint gv_ops_cost (const GvRoutine *routine);
