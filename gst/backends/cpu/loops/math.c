/* A loop for each primitive and type, from math.def. */
#include "backends/cpu/loops/power.h"
#include "backends/cpu/loops/sines.h"

#include <tgmath.h>

/* The C library's would not vectorise. */
#undef exp
#undef log
#undef log2
#undef log10
#undef tanh
#undef fmin
#undef fmax
#define BY_TYPE(name, x) _Generic((x), float : name##_F32, default : (name)) (x)
#define exp(x) BY_TYPE (exp, x)
#define log(x) BY_TYPE (log, x)
#define log2(x) BY_TYPE (log2, x)
#define log10(x) BY_TYPE (log10, x)
#define tanh(x) BY_TYPE (tanh, x)
#define fmin(a, b) ((((b) < (a)) | ((a) != (a))) ? (b) : (a))
#define fmax(a, b) ((((b) > (a)) | ((a) != (a))) ? (b) : (a))

#define min MIN
#define max MAX
#define divide(a, b) ((a) / (b))
#define root sqrt
#define multiply_add(a, b, c) ((a) * (b) + (c))

#define IS_SINE(math) ((math) == GV_MATH_SIN || (math) == GV_MATH_COS)

/* Without UNALIGNED: GCC 14 for Arm crashes on passing that to a function. */
typedef int16_t PlainI16;
typedef int32_t PlainI32;
typedef int64_t PlainI64;
typedef float PlainF32;
typedef double PlainF64;

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): types and statements */
#define LOOP(variant, id, Type, n_args, has_array) \
  static void variant##_##id##_##Type (void *const *at, gsize n) \
  { \
    Type *out = at[0]; \
    const Type *a = at[1], *b = at[MIN (n_args, 2)]; \
    const Type *c = at[(n_args) == 3 ? 3 : 1]; \
    const Plain##Type number = *b; \
\
    if (GV_MATH_##id == GV_MATH_POW && GV_TYPE_##Type == GV_TYPE_F32) \
      raise_all (at, n, has_array); \
    else if (IS_SINE (GV_MATH_##id) && GV_TYPE_##Type == GV_TYPE_F32) \
      sine_all (at, n, GV_MATH_##id == GV_MATH_COS); \
    else \
      EACH (i, n) \
        out[i] = id##_##Type (a[i], (has_array) ? b[i] : number, c[i]); \
  }

/* U is no narrower than int, so that it is not promoted to a signed type. */
#define LOOPS(id, Type, Unsigned, n_args, body) \
  INLINE Plain##Type id##_##Type (Plain##Type a, Plain##Type b, Plain##Type c) \
  { \
    typedef Plain##Type T G_GNUC_UNUSED; \
    typedef Unsigned U G_GNUC_UNUSED; \
    body; \
  } \
  LOOP (number, id, Type, n_args, FALSE) \
  IF_OPERANDS_##n_args (LOOP (array, id, Type, n_args, TRUE))
/* NOLINTEND(bugprone-macro-parentheses) */

#define IF_OPERANDS_1(...)
#define IF_OPERANDS_2(...) __VA_ARGS__
#define IF_OPERANDS_3(...) __VA_ARGS__

#define MATH(id, name, n_args, cost, range, real) \
  LOOPS (id, F32, uint32_t, n_args, real) \
  LOOPS (id, F64, uint64_t, n_args, real)
#define EXACT_MATH(id, name, n_args, cost, range, real, integer) \
  MATH (id, name, n_args, cost, range, real) \
  INTEGER_MATH (id, name, n_args, cost, range, integer)
#define INTEGER_MATH(id, name, n_args, cost, range, integer) \
  LOOPS (id, I16, uint32_t, n_args, integer) \
  LOOPS (id, I32, uint32_t, n_args, integer) \
  LOOPS (id, I64, uint64_t, n_args, integer)
#include "engine/plan/math.def"

#define ROWS(id, Type, n_args) \
  .with_number[GV_MATH_##id][GV_TYPE_##Type] = number_##id##_##Type, \
  IF_OPERANDS_##n_args ( \
      .with_array[GV_MATH_##id][GV_TYPE_##Type] = array_##id##_##Type,)
#define MATH(id, name, n_args, ...) ROWS (id, F32, n_args) ROWS (id, F64, n_args)
#define EXACT_MATH(id, name, n_args, ...) \
  MATH (id, name, n_args, __VA_ARGS__) \
  INTEGER_MATH (id, name, n_args, __VA_ARGS__)
#define INTEGER_MATH(id, name, n_args, ...) \
  ROWS (id, I16, n_args) ROWS (id, I32, n_args) ROWS (id, I64, n_args)

const GvMathLoops EXPORTED (gv_math_loops) = {
#include "engine/plan/math.def"
};
/* clang-format on */
