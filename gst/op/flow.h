/* What gpuvecop does with the buffers and events of its input. */
#pragma once

#include "op/op.h"

void gst_gpuvec_op_install_flow (GstBaseTransformClass *klass);
void gst_gpuvec_op_init_flow (GstGpuvecOp *self);
/* Forgets all data, while no stream runs. */
void gst_gpuvec_op_reset_flow (GstGpuvecOp *self);
