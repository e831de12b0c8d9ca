/* Every conversion and every pair of types, straight on the back end, against
 * the reference. A step's operand comes as a second stream. */
#include "guarded.h"

#include "engine/language/parser.h"
#include "engine/plan/place.h"
#include "engine/planner.h"
#include "reference/draw.h"
#include "reference/evaluate.h"

/* More than a tile, with a tail for every loop. */
#define COUNT 1733

typedef struct {
  RefType type;
  gsize count;
  RefNumber *values;
} Samples;

static GRand *dice;

static Samples
samples_new (RefType type, gsize count)
{
  Samples samples = {type, count, g_new (RefNumber, count)};

  for (gsize i = 0; i < count; i++)
    samples.values[i] = ref_draw_sample (dice, type, REF_EDGE_VALUES);
  return samples;
}

static guint8 *
samples_to_bytes (const Samples *samples)
{
  const gsize size = ref_types[samples->type].size;
  guint8 *bytes = g_malloc_n (samples->count, size);

  for (gsize i = 0; i < samples->count; i++)
    ref_store (samples->type, samples->values[i], bytes + i * size);
  return bytes;
}

/* The samples are one audio frame, since audio may turn any type into f32. */
static GvLayout
layout_of (const Samples *samples)
{
  GvLayout layout = gv_layout_vectors (
      gv_type_from_name (ref_types[samples->type].name), samples->count);

  layout.media = GV_MEDIA_AUDIO;
  return layout;
}

static guint8 *
run (const gchar *op, const Samples *x, const Samples *y, gboolean wrap)
{
  const GvBackend *cpu = &gv_backend_cpu;
  g_autoptr (GError) error = NULL;
  g_autoptr (GvChain) chain =
      gv_chain_parse (&(GvChainSpec){op, .mixing = y != NULL}, &error);
  g_assert_no_error (error);

  GvPlanSpec spec = {{layout_of (x)}, .fuse = TRUE, .wrap = wrap};
  if (y)
    spec.inputs[1] = layout_of (y);
  g_autoptr (GvPlan) fused = gv_plan_chain (chain, &spec, &error);
  g_assert_no_error (error);

  g_autoptr (GvPlan) plan = gv_plan_place (fused, (GvPlacing){TRUE});
  g_autoptr (GArray) devices = g_array_new (FALSE, TRUE, sizeof (GvDeviceInfo));
  g_assert_true (cpu->enumerate (devices, NULL));
  GvSession *session = cpu->open (&g_array_index (devices, GvDeviceInfo, 0),
      GV_MEMORY_AUTO, GV_SUBMIT_AUTO, NULL);
  GvCode *code = cpu->prepare (session, plan, NULL);
  g_autofree guint8 *first = samples_to_bytes (x);
  g_autofree guint8 *second = y ? samples_to_bytes (y) : NULL;
  guint8 *out = plan->allows_in_place && g_rand_boolean (dice)
      ? first
      : g_malloc (gv_layout_item_size (&plan->output));
  const GvJob job = {1,
      {{.data = first}, {.data = second}, [GV_SLOT_OUTPUT] = {.data = out}},
      {NAN}};

  cpu->run (session, code, &job, 0);
  cpu->release (session, code);
  cpu->close (session);
  return out == first ? g_steal_pointer (&first) : out;
}

static void
check (const gchar *op, const RefStep *steps, guint n_steps, const Samples *x,
    const Samples *y, gboolean wrap)
{
  RefStream stream = {REF_AUDIO, ref_shape (1, &x->count)};

  ref_stream_set_type (&stream, x->type);

  const RefValues expected = ref_evaluate (
      &stream, x->values, 1, steps, n_steps, wrap, &(RefDevice){0});
  const RefType type = expected.stream.type;
  g_autofree RefRange *ranges = expected.ranges;
  g_autofree guint8 *out = run (op, x, y, wrap);

  for (gsize i = 0; i < x->count; i++) {
    const RefNumber got = ref_load (type, out + i * ref_types[type].size);

    if (!ref_range_contains (&ranges[i], got)) {
      g_error ("%s%s of %s %La and %s %La gave %La, not %La to %La", op,
          wrap ? " (wrapping)" : "", ref_types[x->type].name, x->values[i],
          y ? ref_types[y->type].name : "no", y ? y->values[i] : 0, got,
          ranges[i].low, ranges[i].high);
    }
  }
}

static void
check_cast (const Samples *x, RefType type, gboolean wrap)
{
  g_autofree gchar *op = g_strconcat ("cast:", ref_types[type].name, NULL);

  check (op, &(RefStep){REF_CAST, .type = type}, 1, x, NULL, wrap);
}

static void
test_casts (void)
{
  for (RefType from = 0; from < REF_N_TYPES; from++) {
    const Samples x = samples_new (from, COUNT);

    for (RefType to = 0; to < REF_N_TYPES; to++) {
      check_cast (&x, to, FALSE);
      check_cast (&x, to, TRUE);
    }
    g_free (x.values);
  }
}

/* Every f16, the ties above it, and the floats next to those. */
static void
test_halves (void)
{
  const gsize halves = 1 << 16;
  Samples x = {REF_F16, halves, g_new (RefNumber, 3 * halves)};
  g_autofree RefNumber *ties = g_new (RefNumber, halves);

  for (gsize i = 0; i < halves; i++) {
    const RefNumber half = ref_load (REF_F16, (guint8[]){i, i >> 8});

    x.values[i] = half;
    ties[i] = isfinite (half)
        ? half + copysignl (ref_ulp (REF_F16, half) / 2, half)
        : 0;
  }
  check_cast (&x, REF_F64, FALSE);

  x.count = 3 * halves;
  for (x.type = REF_F32; x.type <= REF_F64; x.type++) {
    for (gsize i = 0; i < x.count; i++) {
      const RefNumber tie = ties[i / 3];

      x.values[i] = tie + ((gint) (i % 3) - 1) * ref_ulp (x.type, tie);
    }
    check_cast (&x, REF_F16, FALSE);
  }
  g_free (x.values);
}

static void
test_stream_operands (void)
{
  static const RefOp ops[] = {
      REF_ADD, REF_SUB, REF_MUL, REF_MIN, REF_MAX, REF_DIV};

  for (guint pair = 0; pair < REF_N_TYPES * REF_N_TYPES; pair++) {
    const Samples x = samples_new (pair / REF_N_TYPES, COUNT);
    const Samples y = samples_new (pair % REF_N_TYPES, COUNT);

    for (gsize i = 0; i < G_N_ELEMENTS (ops); i++) {
      g_autofree gchar *op =
          g_strconcat (ref_op_names[ops[i]], ":sink_1", NULL);
      const RefStep step = {
          ops[i], {ref_shape (1, &y.count), !ref_is_float (y.type), y.values}};

      check (op, &step, 1, &x, &y, ref_draw_chance (dice, 3));
    }
    g_free (x.values);
    g_free (y.values);
  }
}

/* Operands on both sides of each limit at which the working type changes. */
static void
test_integer_ranges (void)
{
  static const RefOp ops[] = {REF_ADD, REF_ADD, REF_SUB, REF_MUL, REF_MIN,
      REF_MAX, REF_NEG, REF_ABS, REF_CAST};
  static const guint bits[] = {0, 1, 7, 8, 14, 15, 16, 23, 30, 31, 32, 62};

  for (guint round = 0; round < 3000; round++) {
    const Samples x = samples_new (ref_draw_below (dice, REF_F16), 150);
    const guint n_steps = 1 + ref_draw_below (dice, 3);
    g_autoptr (GString) op = g_string_new (NULL);
    RefNumber numbers[3];
    RefStep steps[3];

    for (guint i = 0; i < n_steps; i++) {
      const gint64 number = (((gint64) 1 << REF_PICK (dice, bits)) +
                                g_rand_int_range (dice, -1, 2)) *
          (g_rand_boolean (dice) ? 1 : -1);

      numbers[i] = number;
      steps[i] = (RefStep){REF_PICK (dice, ops)};
      g_string_append_printf (
          op, "%s%s", i ? "," : "", ref_op_names[steps[i].op]);
      if (steps[i].op == REF_CAST) {
        steps[i].type = ref_draw_below (dice, REF_F16);
        g_string_append_printf (op, ":%s", ref_types[steps[i].type].name);
      } else if (steps[i].op <= REF_MAX) {
        steps[i].operand = (RefOperand){ref_shape (0, NULL), TRUE, &numbers[i]};
        g_string_append_printf (op, ":%" G_GINT64_FORMAT, number);
      }
    }
    check (op->str, steps, n_steps, &x, NULL, round % 2 == 1);
    g_free (x.values);
  }
}

/* Shifts and limits of about the type's own size, which end in that type. */
static void
test_narrow_chains (void)
{
  static const RefOp ops[] = {REF_ADD, REF_SUB, REF_MIN, REF_MAX, REF_CAST};

  for (guint round = 0; round < 1200; round++) {
    const Samples x = samples_new (ref_draw_below (dice, REF_I64), 70);
    const gdouble span = exp2 (8 * (gdouble) ref_types[x.type].size);
    const guint n_steps = 2 + ref_draw_below (dice, 5);
    g_autoptr (GString) op = g_string_new (NULL);
    RefNumber numbers[6];
    RefStep steps[6];

    for (guint i = 0; i < n_steps; i++) {
      const gboolean is_last = i + 1 == n_steps;
      const gint64 number =
          (gint64) (span * pow (g_rand_double_range (dice, -1.1, 1.1), 3));

      numbers[i] = number;
      steps[i] = (RefStep){is_last ? REF_CAST : REF_PICK (dice, ops),
          .type = is_last ? x.type : ref_draw_below (dice, REF_F16)};
      g_string_append_printf (
          op, "%s%s:", i ? "," : "", ref_op_names[steps[i].op]);
      if (steps[i].op == REF_CAST) {
        g_string_append (op, ref_types[steps[i].type].name);
      } else {
        steps[i].operand = (RefOperand){ref_shape (0, NULL), TRUE, &numbers[i]};
        g_string_append_printf (op, "%" G_GINT64_FORMAT, number);
      }
    }
    check (op->str, steps, n_steps, &x, NULL, round % 4 == 0);
    g_free (x.values);
  }
}

/* More steps than one fused loop holds, some with a NaN for a bound. */
static void
test_long_chain (void)
{
  static const RefOp ops[] = {
      REF_ADD, REF_SUB, REF_MUL, REF_DIV, REF_MIN, REF_MAX};
  RefNumber numbers[] = {1.25, NAN};
  g_autoptr (GString) op = g_string_new (NULL);
  RefStep steps[60];
  const Samples x = samples_new (REF_I16, COUNT);

  for (guint i = 0; i < G_N_ELEMENTS (steps); i++) {
    const RefOp step = REF_PICK (dice, ops);
    const gboolean is_bound = step == REF_MIN || step == REF_MAX;

    steps[i] =
        (RefStep){step, {ref_shape (0, NULL), FALSE, &numbers[is_bound]}};
    g_string_append_printf (op, "%s%s:%s", i ? "," : "", ref_op_names[step],
        is_bound ? "p0" : "1.25");
    check (op->str, steps, i + 1, &x, NULL, FALSE);
  }
  g_free (x.values);
}

/* Edge values, and then floats spread evenly over all bit patterns. */
static void
test_functions (void)
{
  const guint32 step = g_getenv ("GPUVEC_TEST_LONG") ? 1021 : 65521;
  const Samples x = samples_new (REF_F32, COUNT + G_MAXUINT32 / step);

  for (gsize i = COUNT; i < x.count; i++) {
    const guint32 bits = GUINT32_TO_LE ((i - COUNT) * step);

    x.values[i] = ref_load (REF_F32, (const guint8 *) &bits);
  }
  for (RefOp op = REF_SQRT; op <= REF_SIGMOID; op++)
    check (ref_op_names[op], &(RefStep){op}, 1, &x, NULL, FALSE);
  g_free (x.values);
}

/* Each edge of the base with each of the exponent, and powers of every size. */
static void
test_powers (void)
{
  static const gfloat edges[] = {0, 0x1p-149F, 0.5F, 1, 0x1.000002p0F, 2, 2.5F,
      3, 149, 0x1p23F - 0.5F, 0x1p24F - 1, 0x1p24F, 3e38F, INFINITY, NAN};
  const gsize side = 2 * G_N_ELEMENTS (edges);
  const Samples x = samples_new (REF_F32, (gsize) 4 * COUNT);
  const Samples y = samples_new (REF_F32, x.count);

  for (gsize i = 0; i < side * side; i++) {
    x.values[i] = edges[i / side / 2] * (i / side % 2 ? -1.0F : 1);
    y.values[i] = edges[i % side / 2] * (i % 2 ? -1.0F : 1);
  }
  for (gsize i = COUNT; i < x.count; i++) {
    const gfloat base =
        (gfloat) exp2 (g_rand_double_range (dice, -1, 1) * (i % 2 ? 1 : 127));

    x.values[i] = base;
    y.values[i] =
        (gfloat) (g_rand_double_range (dice, -152, 130) / log2 (base));
  }
  check ("pow:sink_1",
      &(RefStep){REF_POW, {ref_shape (1, &y.count), FALSE, y.values}}, 1, &x,
      &y, FALSE);
  g_free (x.values);
  g_free (y.values);
}

/* The bound would allow these to be off, but floor () would show it. */
static void
test_exact_powers (void)
{
  static const gchar *const ops[] = {
      "pow:1", "pow:3", "square,pow:0.5", "square,pow:1.5"};
  const Samples x = samples_new (REF_F32, 256);

  for (gsize i = 0; i < x.count; i++)
    x.values[i] = i;
  for (gsize k = 0; k < G_N_ELEMENTS (ops); k++) {
    g_autofree guint8 *out = run (ops[k], &x, NULL, FALSE);

    for (gsize i = 0; i < x.count; i++)
      g_assert_cmpfloat (
          ref_load (REF_F32, out + 4 * i), ==, k % 2 ? i * i * i : i);
  }
  g_free (x.values);
}

static void
test_unknown_tier (void)
{
  g_autoptr (GArray) devices = g_array_new (FALSE, TRUE, sizeof (GvDeviceInfo));
  g_autoptr (GError) error = NULL;

  g_setenv ("GPUVECOP_CPU", "avx3", TRUE);
  g_assert_false (gv_backend_cpu.enumerate (devices, &error));
  g_assert_error (error, GV_ERROR, GV_ERROR_NO_DEVICE);
  g_assert_true (
      g_pattern_match_simple ("*GPUVECOP_CPU*avx3*", error->message));
  g_unsetenv ("GPUVECOP_CPU");
  guarded_install ();
}

int
main (int argc, char **argv)
{
  const gchar *seed = g_getenv ("GPUVEC_TEST_SEED");

  g_test_init (&argc, &argv, NULL);
  if (!guarded_install ())
    return GUARDED_SKIP;
  dice = g_rand_new_with_seed (seed ? g_ascii_strtoull (seed, NULL, 10) : 1);
  g_test_add_func ("/casts", test_casts);
  g_test_add_func ("/halves", test_halves);
  g_test_add_func ("/stream-operands", test_stream_operands);
  g_test_add_func ("/integer-ranges", test_integer_ranges);
  g_test_add_func ("/narrow-chains", test_narrow_chains);
  g_test_add_func ("/long-chain", test_long_chain);
  g_test_add_func ("/functions", test_functions);
  g_test_add_func ("/powers", test_powers);
  g_test_add_func ("/exact-powers", test_exact_powers);
  g_test_add_func ("/unknown-tier", test_unknown_tier);
  return g_test_run ();
}
