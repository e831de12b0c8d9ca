/* Bad input gives an error on the bus that names its cause. */
#include "support.h"

#include <sys/resource.h>
#include <unistd.h>

#define MIB (1024L * 1024)

GST_START_TEST (test_mistyped_names)
{
  static const Refusal refusals[] = {
      {NULL, "op=inc,inc,sgmev", {"sgmev", "sgemv", "3"}},
      {NULL, "op=inc,clmap:0:1", {"clmap", "clamp", "2"}},
      {NULL, "op=sgemv:alhpa=2 matrix=\"<<1>>\"", {"alhpa", "alpha"}},
      {NULL, "op=cast:flaot32", {"flaot32", "32"}},
  };

  check_refusals (refusals);
}
GST_END_TEST

GST_START_TEST (test_only_near_misses_get_a_hint)
{
  static const gchar *const hints[][2] = {{"op=mlu:2", "mul"},
      {"op=subtract:1", "sub"}, {"op=tan", "tanh"}, {"op=sgemm", "sgemv"},
      {"op=sigmiod", "sigmoid"}, {"op=median"}, {"op=minus:1"}, {"op=absdiff"},
      {"op=sub:1,dither"}, {"op=inc,mix"}, {"op=cast:complex"},
      {"op=sgemv:gamma=2"}};

  for (gsize i = 0; i < G_N_ELEMENTS (hints); i++) {
    g_autofree gchar *error = error_for (NULL, hints[i][0]);
    g_autofree gchar *hint =
        g_strdup_printf ("did you mean `%s", hints[i][1] ? hints[i][1] : "");

    gv_assert_mentions (error, "unknown", "There are");
    fail_unless (!strstr (error, hint) == !hints[i][1], "%s", error);
  }
}
GST_END_TEST

GST_START_TEST (test_malformed_chains)
{
  static const Refusal refusals[] = {
      {NULL, "op=\" \"", {"op"}},
      {NULL, "op=inc,,inc", {"2"}},
      {NULL, "op=inc:1", {"inc"}},
      {NULL, "op=add:", {"add"}},
      {NULL, "op=add:1x", {"1x"}},
      {NULL, "op=add:p8", {"p8"}},
      {NULL, "op=add:9223372036854775808", {"9223372036854775808"}},
      {NULL, "op=add operand=ten", {"operand", "ten"}},
      {NULL, "op=mul", {"mul", "operand"}},
      {NULL, "op=clamp:1", {"clamp"}},
      {NULL, "op=clamp:@one.csv:2", {"clamp"}},
      {NULL, "op=cast", {"cast"}},
      {NULL, "op=add:sink_1", {"sink_1", "gpuvecmix"}},
      {NULL, "op=sgemv", {"sgemv", "matrix"}},
      {NULL, "op=sgemv:@one.csv:beta=2", {"beta", "y"}},
  };

  gv_test_file ("one.csv", "1\n", -1);
  check_refusals (refusals);
}
GST_END_TEST

GST_START_TEST (test_chains_that_do_not_suit_the_stream)
{
  static const Refusal refusals[] = {
      {NULL, "op=mul:0.5", {"type"}},
      {NULL, "op=inc,sgemv:@two.csv", {"type"}},
      {NULL, "op=sgemv:@raw.f32", {"raw.f32", "length"}},
      {NULL, "op=sgemv:@raw.f32 length=2", {"raw.f32", "3", "2"}},
      {NULL, "type=i32 op=mul:0.5", {"mul", "cast"}},
      {NULL, "type=u8 op=cast:i64,sqrt", {"sqrt", "cast"}},
      {TENSOR (uint32, "120"), "op=div:2", {"div", "cast"}},
      {NULL, "op=add:1:2:3 length=2", {"add", "3", "2"}},
      {NULL, "op=add:1:2,mul:1:2:3", {"mul", "3", "2"}},
      {NULL, "op=sgemv:@two.csv:y=@raw.f32", {"raw.f32", "3"}},
      {AUDIO (F32LE, 1), "op=sgemv:@two.csv", {"sgemv", "2", "1"}},
      {AUDIO (F32LE, 1), "op=add:@two.csv", {"two.csv"}},
      {AUDIO (F32LE, 1), "op=planar", {"planar"}},
      {VIDEO (RGB, 4, 4), "op=sub:@square.csv", {"square.csv", "2", "4"}},
      {VECTORS (f32, 2), "op=sub:@square.csv", {"square.csv"}},
  };

  gv_test_file ("two.csv", "1,2\n", -1);
  gv_test_file ("square.csv", "1,2\n3,4\n", -1);
  gv_test_file ("raw.f32", GV_VALUES (gfloat, 1, 2, 3));
  check_refusals (refusals);
}
GST_END_TEST

GST_START_TEST (test_bad_files)
{
  static const Refusal refusals[] = {
      {NULL, "op=add:@absent.npy", {"absent.npy", "No such file"}},
      {NULL, "op=add:@corrupt.npy", {"corrupt.npy"}},
      {NULL, "op=add:@odd.i32", {"odd.i32"}},
      {NULL, "op=sgemv:@ragged.csv", {"ragged.csv", "3"}},
      {NULL, "op=sgemv:@word.csv", {"word.csv", "2", "3"}},
  };

  gv_test_file ("corrupt.npy", "NUMPY, honestly", -1);
  gv_test_file ("odd.i32", "12345", -1);
  gv_test_file ("ragged.csv", "1,2\n1,2\n1\n", -1);
  gv_test_file ("word.csv", "1,1,1\n1,1,x\n", -1);
  check_refusals (refusals);
}
GST_END_TEST

static gchar *
repeat_step (guint count)
{
  GString *properties = g_string_new ("op=inc");

  for (guint i = 1; i < count; i++)
    g_string_append (properties, ",inc");
  return g_string_free (properties, FALSE);
}

GST_START_TEST (test_chain_limits)
{
  g_autofree gchar *longest = repeat_step (256);
  g_autofree gchar *too_many = repeat_step (257);
  g_autofree gchar *widest = g_strdup_printf ("op=\"%65536s\"", "inc");
  g_autofree gchar *too_wide = g_strdup_printf ("op=\"%65537s\"", "inc");

  check_example (&(Example){NULL, longest, "i32 1", "i32 257"});
  check_refusal (&(Refusal){NULL, too_many, {"256"}});
  check_example (&(Example){NULL, widest, "i32 1", "i32 2"});
  check_refusal (&(Refusal){NULL, too_wide, {"64 KiB"}});
}
GST_END_TEST

static void
write_sparse_file (const gchar *name, off_t size)
{
  fail_unless_equals_int (truncate (gv_test_file (name, "", 0), size), 0);
}

static glong
peak_memory (void)
{
  struct rusage usage;

  getrusage (RUSAGE_SELF, &usage);
  return usage.ru_maxrss * 1024;
}

GST_START_TEST (test_huge_input_is_refused_without_allocating)
{
  static const Refusal refusals[] = {
      {NULL, "op=add:@huge.csv", {"huge.csv", "256", "MiB"}},
      {NULL, "op=add:@huge.i64", {"huge.i64"}},
      {VECTORS (f32, 268435457), "op=inc", {"268435457"}},
      {TENSOR (uint8, "65536:65536:65536:65536"), "op=inc", {"2^30"}},
      {VIDEO (GRAY8, 32768, 32768), "op=flatten", {"flatten"}},
  };
  glong before = peak_memory ();

  write_sparse_file ("huge.csv", 256 * MIB + 1);
  write_sparse_file ("huge.i64", MIB * MIB);
  check_refusals (refusals);
  fail_unless (peak_memory () - before < 100 * MIB, "It took %ld MiB",
      (peak_memory () - before) / MIB);
}
GST_END_TEST

void
add_error_tests (Suite *suite)
{
  TCase *tests = add_case (suite, "errors");

  tcase_add_test (tests, test_mistyped_names);
  tcase_add_test (tests, test_only_near_misses_get_a_hint);
  tcase_add_test (tests, test_malformed_chains);
  tcase_add_test (tests, test_chains_that_do_not_suit_the_stream);
  tcase_add_test (tests, test_bad_files);
  tcase_add_test (tests, test_chain_limits);
  tcase_add_test (tests, test_huge_input_is_refused_without_allocating);
}
