/* div and sqrt on a device that only estimates them. The kernels are compiled
 * with their estimates pushed off, and must give the host's bits. */
#include "gvtest.h"
#include "rig.h"

#include "engine/generator/sources.h"
#include "reference/draw.h"

/* OpenCL allows 2.5 ulp for a quotient and 3 for a root. Below a power of two
 * that is twice as many floats. The counts have no common factor, so that
 * work-items in a row meet every pair of pushes. */
#define QUOTIENT_PUSHES 11
#define ROOT_PUSHES 13

#define SAMPLES_PER_BUFFER 8192

static const gchar pushing[] =
    "static float push (float x, int count) {\n"
    "  const int by = (int) (get_global_id (0) % count) - count / 2;\n"
    "  return isnormal (x) ? as_float (as_int (x) + by) : x;\n"
    "}\n"
    "static float off_reciprocal (float x) {\n"
    "  return push (1.0f / x, " G_STRINGIFY (
        QUOTIENT_PUSHES) ");\n"
                         "}\n"
                         "static float off_sqrt (float x) {\n"
                         "  return push (sqrt (x), " G_STRINGIFY (
                             ROOT_PUSHES) ");\n"
                                          "}\n";

/* A kernel that only reads a table of quotients has none. */
static gboolean has_pushed;

/* Divides as an N100 does, by multiplying with a reciprocal. */
static gchar *
push_estimates (const gchar *text)
{
  g_autoptr (GRegex) divide =
      g_regex_new ("\\b(a|1\\.0f) / (\\w+)", 0, 0, NULL);
  g_autoptr (GRegex) root = g_regex_new ("\\bsqrt \\(", 0, 0, NULL);
  g_autofree gchar *divided = g_regex_replace (
      divide, text, -1, 0, "\\1 * off_reciprocal (\\2)", 0, NULL);
  g_autofree gchar *both =
      g_regex_replace (root, divided, -1, 0, "off_sqrt (", 0, NULL);

  has_pushed |= strstr (both, "off_") != NULL;
  return g_strconcat (pushing, both, NULL);
}

typedef struct {
  gfloat a, b;
} Sample;

typedef struct {
  const gchar *call; /* of a and b */
  guint pushes;
  gfloat (*expect) (gfloat a, gfloat b);
} Function;

static gfloat
host_divide (gfloat a, gfloat b)
{
  return a / b;
}

static gfloat
host_sqrt (gfloat a, gfloat b)
{
  return sqrtf (a);
}

static const Function quotient = {
    "rounded_divide (a, b)", QUOTIENT_PUSHES, host_divide};
static const Function root = {
    "rounded_sqrt (a)", (QUOTIENT_PUSHES * ROOT_PUSHES), host_sqrt};

static GArray *samples;
static GRand *dice;

static void
set_up (void)
{
  samples = g_array_new (FALSE, FALSE, sizeof (Sample));
  dice = g_rand_new_with_seed (gv_test_setting ("GPUVEC_TEST_SEED", 1));
}

static void
tear_down (void)
{
  g_array_unref (samples);
  g_rand_free (dice);
}

static void
add (gfloat a, gfloat b)
{
  const Sample sample = {a, b};

  g_array_append_val (samples, sample);
}

static gboolean
is_same (gfloat a, gfloat b)
{
  return isnan (a) ? isnan (b) : a == b && !signbit (a) == !signbit (b);
}

/* Runs @function on each sample with each push. Returns the first wrong result,
 * or NULL. */
static gchar *
find_wrong (const Function *function)
{
  g_autofree gchar *text = g_strdup_printf (
      "%s%s"
      "kernel void run (global const float *in, global float *out) {\n"
      "  const size_t i = get_global_id (0);\n"
      "  const float a = in[i / %u * 2], b = in[i / %u * 2 + 1];\n"
      "  out[i] = %s;\n"
      "}\n",
      gv_numbers_cl, gv_division_cl, function->pushes, function->pushes,
      function->call);
  g_autofree gchar *pushed = push_estimates (text);

  fail_unless (has_pushed);

  GstHarness *harness =
      gv_test_harness ("application/x-vectors,type=f32,length=2",
          "gpuvecop op=kernel:@%s:run:length=%u",
          gv_test_file ("run.cl", pushed, -1), function->pushes);
  gchar *wrong = NULL;

  for (gsize done = 0; !wrong && done < samples->len;
       done += SAMPLES_PER_BUFFER) {
    const Sample *in = &g_array_index (samples, Sample, done);
    const gsize count = MIN (samples->len - done, SAMPLES_PER_BUFFER);
    g_autoptr (GBytes) bytes = NULL;
    const gfloat *out;
    gsize size;

    gv_test_push (harness, in, count * sizeof *in);
    bytes = gv_test_pull (harness);
    out = g_bytes_get_data (bytes, &size);
    ck_assert_uint_eq (size, count * function->pushes * sizeof *out);
    for (gsize i = 0; !wrong && i < size / sizeof *out; i++) {
      const Sample x = in[i / function->pushes];
      const gfloat right = function->expect (x.a, x.b);

      if (!is_same (out[i], right)) {
        wrong = g_strdup_printf ("%s of %a and %a is %a, not %a",
            function->call, x.a, x.b, out[i], right);
      }
    }
  }
  gst_harness_teardown (harness);
  return wrong;
}

static void
assert_right (const Function *function)
{
  g_autofree gchar *wrong = find_wrong (function);

  ck_assert_msg (!wrong, "%s", wrong);
}

GST_START_TEST (test_every_sample_of_16_bits)
{
  static const gfloat divisors[] = {
      255, 65535, 3, 7, 1023, 32767, 127.5F, 0.229F, -0.1F, 0x1.fffffep0F};

  for (guint x = 0; x <= G_MAXUINT16; x++)
    add ((gfloat) x, divisors[0]);
  assert_right (&root);
  for (guint i = 1; i < G_N_ELEMENTS (divisors); i++) {
    for (guint x = 0; x <= G_MAXUINT16; x++)
      add ((gfloat) x, divisors[i]);
  }
  assert_right (&quotient);
}
GST_END_TEST

/* The first, second and last float of each binade, and what is no number. */
GST_START_TEST (test_edges)
{
  g_autoptr (GArray) edges = g_array_new (FALSE, FALSE, sizeof (gfloat));
  const gfloat *edge;

  g_array_append_vals (edges, (const gfloat[]){NAN, -0.0F, -INFINITY}, 3);
  for (gint exponent = -149; exponent <= 128; exponent++) {
    const gfloat power = (gfloat) ldexp (1, exponent);
    const gfloat near[] = {
        nextafterf (power, 0), power, nextafterf (power, INFINITY), -power};

    g_array_append_vals (edges, near, G_N_ELEMENTS (near));
  }
  edge = &g_array_index (edges, gfloat, 0);

  for (guint i = 0; i < edges->len; i++)
    add (edge[i], 0);
  assert_right (&root);
  for (guint i = 0; i < edges->len * edges->len; i++)
    add (edge[i / edges->len], edge[i % edges->len]);
  assert_right (&quotient);
}
GST_END_TEST

static gfloat
draw_float (void)
{
  const union {
    guint32 bits;
    gfloat value;
  } any = {g_rand_int (dice)};

  return ref_draw_chance (dice, 4)
      ? (gfloat) ref_draw_sample (dice, REF_F32, REF_EDGE_VALUES)
      : any.value;
}

GST_START_TEST (test_random_floats)
{
  for (guint i = 0; i < 300000; i++) {
    const gfloat a = draw_float ();

    add (a, draw_float ());
    if (i == 20000)
      assert_right (&root);
  }
  assert_right (&quotient);
}
GST_END_TEST

/* Takes a significand of 24 bits to any binade, or to one near 1. */
static gfloat
scale (guint64 significand)
{
  return ldexpf ((gfloat) significand,
      ref_draw_chance (dice, 2) ? g_rand_int_range (dice, -149, 105)
                                : g_rand_int_range (dice, -80, 32));
}

/* A tie is an odd number of 25 bits. No quotient comes closer to one than where
 * the tie times the divisor is next to a multiple of 2^24. */
GST_START_TEST (test_quotients_next_to_ties)
{
  while (samples->len < 200000) {
    const guint64 b = g_rand_int_range (dice, 1 << 23, 1 << 24) | 1;
    const gint64 miss = g_rand_boolean (dice) ? 1 : -1;
    guint64 inverse = b, tie, a;

    for (guint i = 0; i < 4; i++)
      inverse *= 2 - b * inverse;
    tie = inverse * miss % (1 << 24) + (1 << 24);
    a = (tie * b - miss) >> 24;
    if (a < 1 << 24 || a % 2 == 0) {
      const gfloat dividend = scale (a);

      add (dividend, scale (b));
    }
  }

  /* Between subnormals there are true ties, and rounding twice finds more. */
  for (guint i = 0; i < 50000; i++) {
    const gdouble tie =
        ldexp ((g_rand_int (dice) >> g_rand_int_range (dice, 8, 32)) | 1, -150);
    const gfloat b = (gfloat) g_rand_int_range (dice, 1, i % 2 ? 9 : 1 << 24) *
        ldexpf (1, g_rand_int_range (dice, 1, 104));
    const gfloat a = (gfloat) (tie * b);

    add (a, b);
    add (nextafterf (a, 0), b);
    add (nextafterf (a, INFINITY), b);
  }
  assert_right (&quotient);
}
GST_END_TEST

/* Every tie whose square is within a 2^-13th of an ulp of a float. */
GST_START_TEST (test_roots_next_to_ties)
{
  for (guint64 tie = (1 << 24) + 1; tie < 1 << 25; tie += 2) {
    const gfloat square = (gfloat) (tie * tie);

    if (fabs ((gdouble) square - (gdouble) (tie * tie)) < 0x1p12) {
      add (square, 0);
      add (ldexpf (square, 2 * g_rand_int_range (dice, -87, 40)), 0);
    }
  }
  ck_assert_uint_gt (samples->len, 1000);
  assert_right (&root);
}
GST_END_TEST

GST_START_TEST (test_pushes_show_without_the_correction)
{
  g_autofree gchar *wrong_quotient = NULL, *wrong_root = NULL;

  add (4, 2);
  wrong_quotient =
      find_wrong (&(Function){"a / b", QUOTIENT_PUSHES, host_divide});
  wrong_root = find_wrong (&(Function){"sqrt (a)", ROOT_PUSHES, host_sqrt});
  ck_assert (wrong_quotient && wrong_root);
}
GST_END_TEST

static const GvBackend *real_backend;

static GvCode *
compile_pushed (GvSession *session, const GvUnit *unit, GBytes *binary,
    GBytes **new_binary, GError **error)
{
  g_autofree gchar *text = push_estimates (unit->text);
  GvUnit pushed = *unit;

  pushed.text = text;
  return real_backend->compile (session, &pushed, binary, new_binary, error);
}

GST_START_TEST (test_steps_on_a_device_that_estimates)
{
  static const struct {
    Stream stream;
    const gchar *op;
  } chains[] = {
      {VECTORS (U8, 1), "cast:f32,div:255"},
      {VECTORS (F32, 1), "abs,sqrt,div:sink_1"},
      {VECTORS (F32, 16), "sgemv:{f32 12,16 4},div:3"},
  };
  GvDeviceInfo info;
  GvBackend backend;

  gv_test_use_empty_cache ();
  info = rig_bed_device ();
  real_backend = info.backend;
  backend = *real_backend;
  backend.compile = compile_pushed;
  info.backend = &backend;
  rig_disguise (&info, PROFILE_INTEGRATED);
  info.limits.exact_divide = FALSE;

  g_autoptr (GvDevice) device = rig_open_device (&info);
  g_autoptr (GvCounters) counters = gv_counters_new ();
  g_autoptr (GvPlan) plan =
      rig_plan (&chains[__i__].stream, chains[__i__].op, FALSE);
  g_autoptr (GvProgram) program = rig_program (device, plan, counters);

  rig_compare (device, program, 4099, 0);
  fail_unless (has_pushed);
}
GST_END_TEST

static Suite *
division_suite (void)
{
  Suite *suite = suite_create ("division");
  TCase *tests = gv_test_case (suite, "division");

  tcase_add_checked_fixture (tests, set_up, tear_down);
  tcase_add_test (tests, test_every_sample_of_16_bits);
  tcase_add_test (tests, test_edges);
  tcase_add_test (tests, test_random_floats);
  tcase_add_test (tests, test_quotients_next_to_ties);
  tcase_add_test (tests, test_roots_next_to_ties);
  tcase_add_test (tests, test_pushes_show_without_the_correction);
  tcase_add_loop_test (tests, test_steps_on_a_device_that_estimates, 0, 3);
  return suite;
}

GV_TEST_MAIN (division)
