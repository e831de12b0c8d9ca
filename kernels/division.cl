/* Correctly rounded f32 division and square root, for devices that only
 * estimate them. Both tolerate several times the error that OpenCL allows.
 *
 * A step of Newton's method lands so close to the true result that it lies
 * between a step that is made a little too short and one a little too long.
 * These round to one float, or to two neighbours, which fma () tells apart. */

#define SHORT_STEP (1.0f - 0x1p-16f)
#define LONG_STEP (1.0f + 0x1p-16f)

/* Between these, nothing in round_quotient () underflows or overflows. */
#define LEAST_OPERAND 0x1p-48f
#define MOST_OPERAND 0x1p48f

#define FRACTION_BITS 0x007fffffu
#define BITS_OF_ONE 0x3f800000u
#define BITS_OF_INFINITY 0x7f800000u

/* @a may be 0. No quotient of floats is half way between two normal ones. */
INLINE float
round_quotient (float a, float b)
{
  const float reciprocal = 1.0f / b;
  const float estimate = a * reciprocal;
  const float step = fma (-estimate, b, a) * reciprocal;
  const float near = fma (step, SHORT_STEP, estimate);
  const float far = fma (step, LONG_STEP, estimate);

  return fabs (fma (-near, b, a)) < fabs (fma (-far, b, a)) ? near : far;
}

/* Scales a finite @x above 0 to between 1 and 2. *@exponent is biased. */
INLINE float
significand_of (float x, int *exponent)
{
  const uint shift = max (clz (as_uint (x)), 8u) - 8;
  const uint bits = as_uint (x) << shift;

  *exponent = (int) (bits >> 23) - (int) shift;
  return as_float ((bits & FRACTION_BITS) | BITS_OF_ONE);
}

/* For operands that are not negative, but otherwise anything. */
INLINE float
round_any_quotient (float a, float b)
{
  if (!(a > 0.0f && b > 0.0f && a < INFINITY && b < INFINITY))
    return a > b ? INFINITY : a < b ? 0.0f : NAN;

  int a_exponent, b_exponent;

  a = significand_of (a, &a_exponent);
  b = significand_of (b, &b_exponent);

  const float quotient = round_quotient (a, b);
  const float rest = fma (-quotient, b, a);
  const int exponent =
      (int) (as_uint (quotient) >> 23) + a_exponent - b_exponent;
  /* A subnormal is rounded again. Two more bits keep it from a false tie. */
  const uint digits = ((as_uint (quotient) & FRACTION_BITS) | 1u << 23) * 4 +
      (rest > 0.0f) - (rest < 0.0f);
  const uint dropped = clamp (3 - exponent, 2, 31);
  const uint kept =
      (digits + (1u << (dropped - 1)) - 1 + (digits >> dropped & 1)) >> dropped;
  /* The leading digit carries into the exponent. */
  const uint bits = kept + ((uint) clamp (exponent - 1, 0, 254) << 23);

  return as_float (min (bits, BITS_OF_INFINITY));
}

INLINE float
rounded_divide (float a, float b)
{
  const uint sign = (as_uint (a) ^ as_uint (b)) & 0x80000000u;
  float size;

  a = fabs (a);
  b = fabs (b);
  if ((a > LEAST_OPERAND || a == 0.0f) && b > LEAST_OPERAND &&
      fmax (a, b) < MOST_OPERAND)
    size = round_quotient (a, b);
  else
    size = round_any_quotient (a, b);
  return as_float (as_uint (size) | sign);
}

INLINE float
rounded_sqrt (float x)
{
  /* Its residuals would underflow. */
  const bool tiny = x < 0x1p-64f;
  const float square = x * (tiny ? 0x1p100f : 1.0f);
  const float estimate = sqrt (square);
  const float step = fma (-estimate, estimate, square) * (1.0f / estimate);
  const float near = fma (step, SHORT_STEP / 2, estimate);
  const float far = fma (step, LONG_STEP / 2, estimate);
  /* A float above two neighbours' product is above their mean's square too. */
  const float root =
      fma (-near, far, square) > 0.0f ? fmax (near, far) : fmin (near, far);

  /* It is NaN for 0 and infinity too, where every device is right. */
  return root == root ? root * (tiny ? 0x1p-50f : 1.0f) : estimate;
}
