/* Both sides of the limits at which a back end changes its method. */
#include "gvtest.h"

#define VECTORS(type, length) \
  "application/x-vectors,type=" #type ",length=" #length

/* Every i8, in both places of a vector of two. */
#define PAIRED_SAMPLES 512
#define TABLE_LENGTH 1024

static const gchar *const integer_steps[] = {
    "add", "sub", "mul", "min", "max", "neg", "abs"};
#define FIRST_WITHOUT_OPERAND 5

static gint64
apply (guint step, gint64 x, gint64 b)
{
  const gint64 results[] = {
      x + b, x - b, x * b, MIN (x, b), MAX (x, b), -x, ABS (x)};

  return results[step];
}

/* Moves the step's results to each end of 32 bits, and one further. */
static void
check_ends (GstHarness *harness, guint step, gint shift, const gint *operands)
{
  g_autofree gchar *operand = step < FIRST_WITHOUT_OPERAND
      ? g_strdup_printf (":%d:%d", operands[0], operands[1])
      : g_strdup ("");
  gint8 input[PAIRED_SAMPLES];
  gint64 results[PAIRED_SAMPLES], least = G_MAXINT64, most = G_MININT64;

  for (gint i = 0; i < PAIRED_SAMPLES; i++) {
    input[i] = (gint8) (i / 2 + G_MININT8);
    results[i] = apply (step, input[i] + shift, operands[i % 2]);
    least = MIN (least, results[i]);
    most = MAX (most, results[i]);
  }

  const gint64 offsets[] = {G_MAXINT32 - most, G_MAXINT32 - most + 1,
      G_MININT32 - least, G_MININT32 - least - 1};

  for (guint i = 0; i < G_N_ELEMENTS (offsets); i++) {
    g_autofree gchar *op =
        g_strdup_printf ("add:%d,%s%s,add:%" G_GINT64_FORMAT ",cast:i64", shift,
            integer_steps[step], operand, offsets[i]);
    gint64 right[PAIRED_SAMPLES];

    for (guint j = 0; j < PAIRED_SAMPLES; j++)
      right[j] = results[j] + offsets[i];
    g_object_set (harness->element, "op", op, NULL);
    gv_test_push (harness, input, sizeof input);
    gv_assert_bytes_at (op, gv_test_pull (harness), right, sizeof right);
  }
}

GST_START_TEST (test_results_at_the_ends_of_32_bits)
{
  static const gint operands[][2] = {{-3, 50}, {-300, 5}, {2, 300}};
  GstHarness *harness =
      gv_test_harness (VECTORS (i8, 2), "gpuvecop op=cast:i64");

  for (gint shift = -100; shift <= 100; shift += 200) {
    for (guint i = 0; i < G_N_ELEMENTS (operands); i++)
      check_ends (harness, __i__, shift, operands[i]);
  }
  gst_harness_teardown (harness);
}
GST_END_TEST

/* A large table of integers is stored in fewer bits if its values allow. */
GST_START_TEST (test_tables_that_span_16_or_32_bits)
{
  static const guint32 zeros[TABLE_LENGTH];
  const guint bits = __i__ < 2 ? 16 : 32;
  const gint64 span = ((gint64) 1 << bits) - __i__ % 2;
  gint64 table[TABLE_LENGTH];
  GstHarness *harness;

  for (gint i = 0; i < TABLE_LENGTH; i++)
    table[i] = span * i / (TABLE_LENGTH - 1) - 1000;
  harness =
      gv_test_harness (bits == 16 ? VECTORS (u16, 1024) : VECTORS (u32, 1024),
          "gpuvecop op=add:@%s,cast:i64",
          gv_test_file ("table.i64", table, sizeof table));
  gv_test_push (harness, zeros, TABLE_LENGTH * bits / 8);
  gv_assert_pull (harness, table, sizeof table);
  gst_harness_teardown (harness);
}
GST_END_TEST

/* A barrier can name only so many blocks of memory, and each table is one. */
GST_START_TEST (test_many_tables_keep_steps_in_order)
{
  g_autoptr (GString) op = g_string_new (NULL);
  const gint64 input[9] = {0};
  gint64 right[9] = {0};
  GstHarness *harness;

  for (guint step = 0; step < 80; step++) {
    g_string_append (op, step ? ",add" : "add");
    for (guint i = 0; i < G_N_ELEMENTS (right); i++) {
      g_string_append_printf (op, ":%u", step * step + i);
      right[i] += step * step + i;
    }
  }
  harness =
      gv_test_harness (VECTORS (i64, 9), "gpuvecop fuse=false op=%s", op->str);
  gv_test_push (harness, input, sizeof input);
  gv_assert_pull (harness, right, sizeof right);
  gst_harness_teardown (harness);
}
GST_END_TEST

static Suite *
thresholds_suite (void)
{
  Suite *suite = suite_create ("thresholds");
  TCase *tests = gv_test_case (suite, "thresholds");

  tcase_add_loop_test (tests, test_results_at_the_ends_of_32_bits, 0,
      G_N_ELEMENTS (integer_steps));
  tcase_add_loop_test (tests, test_tables_that_span_16_or_32_bits, 0, 4);
  tcase_add_test (tests, test_many_tables_keep_steps_in_order);
  return suite;
}

GV_TEST_MAIN (thresholds)
