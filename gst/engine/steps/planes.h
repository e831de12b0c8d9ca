/* Reads the components of planar and YUV video, and writes those of YUV. */
#pragma once

#include "engine/plan/build.h"

/* A stage of the step that puts the first @count components of the builder's
 * input on the luma grid. Returns its slot. */
guint gv_planes_unpack (GvBuilder *builder, guint count, gboolean interpolates);

/* An implied stage, left open, that stores the value as the plan's 4:2:0
 * output.
 */
void gv_planes_pack (GvBuilder *builder);
