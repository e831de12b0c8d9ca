#include "ops.h"

const gchar *const ref_op_names[REF_N_OPS] = {"add", "sub", "mul", "min", "max",
    "inc", "addinc", "neg", "abs", "clamp", "floor", "ceil", "trunc", "round",
    "square", "floordiv", "mod", "truncdiv", "gt", "ge", "lt", "le", "eq", "ne",
    "div", "pow", "sqrt", "exp", "log", "log2", "log10", "sin", "cos", "tanh",
    "sigmoid", "cast", "sgemv", "lut", "expr", "reshape", "slice", "tensor",
    "planar", "flatten", "transpose", "video", "kernel", "unit", "rgb", "bgr",
    "luma", "demosaic", "resize", "letterbox", "crop", "flip", "rotate",
    "remap", "blur", "conv", "atan2", "where", "&&", "||", "!", "sum", "mean",
    "rms", "norm", "std", "amin", "amax", "argmin", "argmax", "topk", "argtopk",
    "softmax", "normalize", "standardize", "autorange", "ema", "delay", "fir",
    "frame", "rfft"};

guint
ref_op_count_arguments (RefOp op)
{
  if (op == REF_CLAMP || op == REF_WHERE)
    return 3;
  if (op <= REF_MAX || op == REF_ADDINC ||
      (op >= REF_FLOORDIV && op <= REF_POW) || op == REF_LUT ||
      op == REF_ATAN2 || op == REF_AND || op == REF_OR)
    return 2;
  return 1;
}
