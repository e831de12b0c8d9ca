/* Every conversion between two types, through the element, on the values where
 * conversions go wrong. The reference says what is right. */
#include "gvtest.h"

#include "reference/numbers.h"

/* More than any vector loop or run leaves to its tail. */
#define LONGEST_TAIL 257

typedef struct {
  RefType from, to;
  gboolean wrap;
} Conversion;

/* Samples are the bytes of values of the type @from. */

static void
add_sample (GByteArray *samples, RefType type, RefNumber value)
{
  const gsize size = ref_types[type].size;
  guint8 bytes[8];

  ref_store (type, ref_round (type, value), bytes);
  for (gsize i = 0; i < samples->len; i += size) {
    if (memcmp (samples->data + i, bytes, size) == 0)
      return;
  }
  g_byte_array_append (samples, bytes, size);
}

/* What is nearest to @point in @type and both its neighbours, in both signs. */
static void
add_around (GByteArray *samples, RefType type, RefNumber point)
{
  const RefNumber nearest =
      ref_is_float (type) ? ref_round (type, fabsl (point)) : rintl (point);
  RefNumber near[] = {nearest - 1, nearest, nearest + 1};

  if (ref_is_float (type) && isfinite (nearest)) {
    near[0] = nearest - ref_ulp (type, nextafterl (nearest, 0));
    near[2] = nearest + ref_ulp (type, nearest);
  }
  for (guint i = 0; i < G_N_ELEMENTS (near); i++) {
    add_sample (samples, type, near[i]);
    add_sample (samples, type, -near[i]);
  }
}

/* The ties after @point in @grid, with an even and an odd value below them. */
static void
add_ties (GByteArray *samples, RefType type, RefType grid, RefNumber point)
{
  const RefNumber step = ref_is_float (grid) ? ref_ulp (grid, point) : 1;

  add_around (samples, type, point);
  add_around (samples, type, point + step / 2);
  add_around (samples, type, point + step * 3 / 2);
}

static GByteArray *
edge_samples (RefType from, RefType to)
{
  /* Where floats lose their fractions and their odd integers, and the like. */
  static const gint powers[] = {0, 11, 22, 23, 24, 30, 31, 32, 52, 53, 62};
  const RefTypeInfo *source = &ref_types[from], *target = &ref_types[to];
  GByteArray *samples = g_byte_array_new ();

  add_around (samples, from, source->max);
  add_around (samples, from, INFINITY);
  add_ties (samples, from, to, 0);
  add_ties (samples, from, to, target->max);
  for (guint i = 0; i < G_N_ELEMENTS (powers); i++)
    add_ties (samples, from, to, ldexpl (1, powers[i]));
  if (ref_is_float (to)) {
    add_around (samples, from,
        ldexpl (1, target->least_exponent + target->digits - 1) -
            ldexpl (1, target->least_exponent - 1));
  } else {
    add_ties (samples, from, to, target->max - 1);
    add_around (samples, from, target->max - target->min + 1);
  }

  /* Also NaNs that would be infinite without their last bit. */
  for (gint sign = -1; ref_is_float (from) && sign <= 1; sign += 2) {
    guint8 bytes[8];

    add_sample (samples, from, copysignl (NAN, sign));
    ref_store (from, sign * (RefNumber) INFINITY, bytes);
    bytes[0] |= 1;
    g_byte_array_append (samples, bytes, source->size);
  }
  return samples;
}

/* Repeats samples, so that none is only in a tail. */
static void
pad_samples (GByteArray *samples, RefType type)
{
  for (gsize i = 0; i < LONGEST_TAIL * ref_types[type].size; i++) {
    const guint8 byte = samples->data[i];

    g_byte_array_append (samples, &byte, 1);
  }
}

static void
assert_converted (GstHarness *harness, const Conversion *conversion,
    const GByteArray *samples, const gchar *how)
{
  const RefTypeInfo *source = &ref_types[conversion->from];
  const RefTypeInfo *target = &ref_types[conversion->to];
  const gsize count = samples->len / source->size;
  g_autoptr (GBytes) bytes = gv_test_pull (harness);
  const guint8 *results = g_bytes_get_data (bytes, NULL);

  ck_assert_uint_eq (g_bytes_get_size (bytes), count * target->size);
  for (gsize i = 0; i < count; i++) {
    const RefNumber x =
        ref_load (conversion->from, samples->data + i * source->size);
    const RefNumber got = ref_load (conversion->to, results + i * target->size);
    const RefNumber right = conversion->wrap &&
            !ref_is_float (conversion->from) && !ref_is_float (conversion->to)
        ? ref_wrap (conversion->to, x)
        : ref_round (conversion->to, x);

    /* Oclgrind itself converts an integer to a float by way of a double. */
    if (gv_test_on_oclgrind () && conversion->to == REF_F32 &&
        ref_round (REF_F32, ref_round (REF_F64, x)) != right && !isnan (x))
      continue;
    if (isnan (right) ? !isnan (got)
                      : got != right || !signbit (got) != !signbit (right)) {
      ck_abort_msg ("%s %.21Lg as %s, %s%s, is %.21Lg and not %.21Lg",
          source->name, x, target->name, conversion->wrap ? "wrapping, " : "",
          how, got, right);
    }
  }
}

static GstHarness *
start (const Conversion *conversion, RefType input, gsize length,
    const gchar *before, const gchar *after)
{
  g_autofree gchar *caps =
      g_strdup_printf ("application/x-vectors,type=%s,length=%zu",
          ref_types[input].name, length);

  return gv_test_harness (caps, "gpuvecop op=%scast:%s%s overflow=%s", before,
      ref_types[conversion->to].name, after,
      conversion->wrap ? "wrap" : "saturate");
}

static void
check (const Conversion *conversion, const gchar *before, const gchar *after)
{
  const gsize size = ref_types[conversion->from].size;
  g_autoptr (GByteArray) samples =
      edge_samples (conversion->from, conversion->to);
  GstHarness *harness = start (conversion, conversion->from, 1, before, after);

  /* A simulator takes too long for each launch. */
  if (!gv_test_on_oclgrind ()) {
    for (gsize i = 0; i < samples->len; i += size)
      gv_test_push (harness, samples->data + i, size);
    assert_converted (harness, conversion, samples, "alone");
  }
  pad_samples (samples, conversion->from);
  gv_test_push (harness, samples->data, samples->len);
  assert_converted (harness, conversion, samples, "among many");
  gst_harness_teardown (harness);
}

/* PoCL compiles slowly. It gets each source and each target, but not every
 * pair: kernels load into a few types, and convert from those. */
static gboolean
takes_every_pair (void)
{
  return gv_test_long () ||
      g_strcmp0 (g_getenv ("GPUVEC_TEST_DRIVER"), "pocl") != 0;
}

GST_START_TEST (test_casts)
{
  static const RefType chosen[] = {[REF_I8] = REF_U16,
      [REF_U8] = REF_I8,
      [REF_I16] = REF_U32,
      [REF_U16] = REF_I16,
      [REF_I32] = REF_U8,
      [REF_U32] = REF_I32,
      [REF_I64] = REF_F32,
      [REF_F16] = REF_I16};
  const RefType from = __i__;

  for (RefType to = 0; to < REF_N_TYPES; to++) {
    if (takes_every_pair () || from >= REF_F32 || to == chosen[from]) {
      check (&(Conversion){from, to, FALSE}, "", "");
      check (&(Conversion){from, to, TRUE}, "", "");
    }
  }
}
GST_END_TEST

/* There the CPU has other loops, and a kernel keeps the value in a variable. */
GST_START_TEST (test_casts_between_steps)
{
  const RefType from = __i__;

  for (RefType to = 0; to < REF_N_TYPES; to++) {
    const gboolean chosen = from >= REF_F32 && (to == REF_F16 || to == REF_I16);

    if (chosen || gv_test_on_cpu () || gv_test_long ()) {
      check (&(Conversion){from, to, FALSE}, "mul:1,", ",mul:1");
      check (&(Conversion){from, to, TRUE}, "mul:1,", ",mul:1");
    }
  }
}
GST_END_TEST

/* Makes the samples as sums of u8 and a table. Where all such sums fit 32 bits,
 * back ends compute in those. */
static void
check_sums (const Conversion *conversion)
{
  const gsize size = ref_types[conversion->from].size;
  g_autoptr (GByteArray) samples =
      edge_samples (conversion->from, conversion->to);
  g_autoptr (GString) table = g_string_new (NULL);
  g_autofree gchar *add = NULL;
  /* Both kinds of sums get one length, and so one kernel. */
  guint8 input[3 * LONGEST_TAIL];
  GstHarness *harness;

  pad_samples (samples, conversion->from);
  ck_assert_uint_le (samples->len, sizeof input * size);
  while (samples->len < sizeof input * size)
    pad_samples (samples, conversion->from);
  g_byte_array_set_size (samples, sizeof input * size);

  for (gsize i = 0; i < sizeof input; i++) {
    const gint64 sum =
        (gint64) ref_load (conversion->from, samples->data + i * size);

    input[i] = sum > 0 ? G_MAXUINT8 : 0;
    g_string_append_printf (table, ":%" G_GINT64_FORMAT, sum - input[i]);
  }
  add = g_strdup_printf ("add%s,", table->str);
  harness = start (conversion, REF_U8, sizeof input, add, "");
  gv_test_push (harness, input, sizeof input);
  assert_converted (harness, conversion, samples, "as a sum");
  gst_harness_teardown (harness);
}

GST_START_TEST (test_casts_of_narrow_and_wide_sums)
{
  for (gboolean wrap = FALSE; wrap <= TRUE; wrap++) {
    check_sums (&(Conversion){REF_I32, __i__, wrap});
    check_sums (&(Conversion){REF_I64, __i__, wrap});
  }
}
GST_END_TEST

static Suite *
conversions_suite (void)
{
  Suite *suite = suite_create ("conversions");
  TCase *tests = gv_test_case (suite, "conversions");

  tcase_add_loop_test (tests, test_casts, 0, REF_N_TYPES);
  tcase_add_loop_test (tests, test_casts_between_steps, 0, REF_N_TYPES);
  tcase_add_loop_test (
      tests, test_casts_of_narrow_and_wide_sums, 0, REF_N_TYPES);
  return suite;
}

GV_TEST_MAIN (conversions)
