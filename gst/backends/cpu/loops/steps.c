/* The element-wise steps, as expressions of the value a and the operand b. */
#include "backends/cpu/loops/functions.h"

/* clang-format off */
/* U is unsigned and no narrower than T or int, so that sums wrap. */
#define INTEGER_STEPS(BINARY, UNARY, T, U) \
  BINARY (ADD, T, (U) a + (U) b) \
  BINARY (SUB, T, (U) a - (U) b) \
  BINARY (MUL, T, (U) a * (U) b) \
  BINARY (MIN, T, b < a ? b : a) \
  BINARY (MAX, T, b > a ? b : a) \
  UNARY (NEG, T, 0 - (U) a) \
  UNARY (ABS, T, a < 0 ? 0 - (U) a : (U) a)

/* f is the suffix of the C library's functions. */
#define FLOAT_STEPS(BINARY, UNARY, T, f) \
  BINARY (ADD, T, a + b) \
  BINARY (SUB, T, a - b) \
  BINARY (MUL, T, a * b) \
  BINARY (DIV, T, a / b) \
  BINARY (MIN, T, ((b < a) | (a != a)) ? b : a) \
  BINARY (MAX, T, ((b > a) | (a != a)) ? b : a) \
  BINARY (POW, T, pow##f (a, b)) \
  UNARY (NEG, T, -a) \
  UNARY (ABS, T, fabs##f (a)) \
  UNARY (SQRT, T, sqrt##f (a)) \
  UNARY (EXP, T, exp_##T (a)) \
  UNARY (LOG, T, log_##T (a)) \
  UNARY (TANH, T, tanh_##T (a)) \
  UNARY (SIGMOID, T, 1 / (1 + exp_##T (-a)))

#define ALL_STEPS(BINARY, UNARY) \
  INTEGER_STEPS (BINARY, UNARY, I16, uint32_t) \
  INTEGER_STEPS (BINARY, UNARY, I32, uint32_t) \
  INTEGER_STEPS (BINARY, UNARY, I64, uint64_t) \
  FLOAT_STEPS (BINARY, UNARY, F32, f) \
  FLOAT_STEPS (BINARY, UNARY, F64, )

/* Without UNALIGNED: GCC 14 for Arm crashes on passing that to a function. */
typedef int16_t PlainI16;
typedef int32_t PlainI32;
typedef int64_t PlainI64;
typedef float PlainF32;
typedef double PlainF64;

#define LOOP(name, T, before, each, expression) \
  static void name (void *const *at, gsize n) \
  { \
    T *out = at[0]; /* NOLINT(bugprone-macro-parentheses): a type */ \
    const T *in = at[1]; \
    before; \
\
    EACH (i, n) { \
      const Plain##T a = in[i]; \
      each; \
      out[i] = (T) (expression); \
    } \
  }

#define UNARY_LOOP(step, T, expression) \
  LOOP (number_##step##_##T, T, , , expression)
#define BINARY_LOOPS(step, T, expression) \
  LOOP (number_##step##_##T, T, const Plain##T b = *(const T *) at[2], , \
      expression) \
  LOOP (array_##step##_##T, T, const T *operand = at[2], \
      const Plain##T b = operand[i], expression)

ALL_STEPS (BINARY_LOOPS, UNARY_LOOP)
LOOP (weigh, F32, const float b = *(const F32 *) at[2], ,
    b == 0 ? -0.0F : a * b)

#define UNARY_ROW(step, T, expression) \
  .with_number[GV_STEP_##step][GV_TYPE_##T] = number_##step##_##T,
#define BINARY_ROWS(step, T, expression) \
  UNARY_ROW (step, T, expression) \
  .with_array[GV_STEP_##step][GV_TYPE_##T] = array_##step##_##T,

const GvStepLoops EXPORTED (gv_step_loops) = {
    ALL_STEPS (BINARY_ROWS, UNARY_ROW)
    .weigh = weigh,
};
/* clang-format on */
