/* What is refused before a device is looked for. */
#include "engine/spirv/entry.h"
#include "engine/spirv/grammar.h"
#include "engine/spirv/read.h"
#include "modules.h"

#define LOAD 61
#define I_ADD 128

static GvSpirv *
read_words (const GArray *words, GError **error)
{
  return gv_spirv_read (words->data, words->len * sizeof (guint32), error);
}

static void
expect_entry (const GArray *words, const gchar *name, const gchar *parameters,
    gsize group)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GvSpirv) spirv = read_words (words, &error);
  g_auto (GvSpirvEntry) entry = {0};

  fail_unless (spirv && gv_spirv_find_entry (spirv, name, &entry, &error), "%s",
      error ? error->message : "");

  g_autofree gchar *found = g_strjoinv (", ", entry.parameters);
  fail_unless_equals_string (found, parameters);
  fail_unless_equals_int (
      entry.group[0] * entry.group[1] * entry.group[2], group);
}

GST_START_TEST (test_what_ocloc_writes_is_read)
{
  g_autoptr (GArray) words = module_words (__i__ ? "debug" : "unusual");

  expect_entry (words, "parameters",
      "global uint *, float, constant short *, global (u)char *, global half "
      "*, global float4 *, local long *, int, global struct *, image, "
      "sampler_t",
      0);
}
GST_END_TEST

GST_START_TEST (test_the_other_byte_order_is_turned)
{
  g_autoptr (GArray) words = module_words ("kernels");
  g_autoptr (GArray) turned = g_array_copy (words);

  for (guint i = 0; i < words->len; i++)
    WORD (turned, i) = GUINT32_SWAP_LE_BE (WORD (words, i));
  expect_entry (turned, "turn",
      "global float *, float, global float *, global float *", 16);

  g_autoptr (GvSpirv) spirv = read_words (turned, NULL);
  gv_assert_bytes (
      g_bytes_ref (spirv->code), words->data, words->len * sizeof (guint32));
}
GST_END_TEST

GST_START_TEST (test_a_sign_counts_if_it_is_known)
{
  fail_unless (gv_spirv_parameter_takes ("global uint *", GV_TYPE_U32, TRUE));
  fail_if (gv_spirv_parameter_takes ("global uint *", GV_TYPE_I32, TRUE));
  fail_unless (gv_spirv_parameter_takes ("global (u)int *", GV_TYPE_U32, TRUE));
  fail_unless (gv_spirv_parameter_takes ("global (u)int *", GV_TYPE_I32, TRUE));
  fail_if (gv_spirv_parameter_takes ("global (u)int *", GV_TYPE_F32, TRUE));
  fail_if (gv_spirv_parameter_takes ("local float *", GV_TYPE_F32, TRUE));
  fail_if (gv_spirv_parameter_takes ("global float *", GV_TYPE_F32, FALSE));
}
GST_END_TEST

/* Intel's driver builds many of these without a word. */
GST_START_TEST (test_no_part_of_a_module_passes)
{
  g_autoptr (GArray) words = module_words ("kernels");

  for (gsize size = 0; size < words->len * sizeof (guint32); size += 2) {
    g_autoptr (GvSpirv) spirv = gv_spirv_read (words->data, size, NULL);
    g_auto (GvSpirvEntry) entry = {0};

    fail_if (spirv && gv_spirv_find_entry (spirv, "place", &entry, NULL),
        "%zu bytes pass", size);
  }
}
GST_END_TEST

/* Sets a word of the first instruction with @opcode, or for 0 of the header. */
static const struct {
  guint opcode, word;
  guint32 value;
  const gchar *message;
} damages[] = {
    {0, GV_SPV_VERSION_WORD, 0x10700, "SPIR-V 1.7"},
    {0, GV_SPV_VERSION_WORD, 0x10001, "header"},
    {0, GV_SPV_BOUND_WORD, 10, "bound"},
    {0, GV_SPV_BOUND_WORD, G_MAXUINT32, "header"},
    {GV_SPV_CAPABILITY, 0, GV_SPV_CAPABILITY, "no length"},
    {GV_SPV_CAPABILITY, 0, 0xffff0000 | GV_SPV_CAPABILITY, "past the end"},
    {GV_SPV_CAPABILITY, 0, 1 << 16 | GV_SPV_CAPABILITY, "too few"},
    {GV_SPV_CAPABILITY, 0, 3 << 16 | GV_SPV_CAPABILITY, "too many"},
    {GV_SPV_CAPABILITY, 0, 2 << 16 | 999, "not one that a kernel can have"},
    {GV_SPV_CAPABILITY, 0, 2 << 16 | GV_SPV_BRANCH, "out of place"},
    {GV_SPV_CAPABILITY, 1, 1, "Vulkan"},
    {GV_SPV_EXT_INST_IMPORT, 2, 0x4c534c47, "unknown instructions"},
    {GV_SPV_EXT_INST_IMPORT, 4, 0x41414141, "string without an end"},
    {GV_SPV_MEMORY_MODEL, 1, 0, "memory model"},
    {GV_SPV_ENTRY_POINT, 1, 5, "is no kernel"},
    {GV_SPV_ENTRY_POINT, 2, 1, "wrong kind"},
    {GV_SPV_TYPE_INT, 1, 1, "second time"},
    {GV_SPV_TYPE_INT, 2, 24, "width"},
    {GV_SPV_TYPE_VECTOR, 3, 5, "length"},
    {GV_SPV_FUNCTION, 1, 2, "function's type"},
    {GV_SPV_FUNCTION_PARAMETER, 1, 2, "function's type"},
    {LOAD, 3, 0, "bound"},
    {LOAD, 3, 1, "wrong kind"},
    {I_ADD, 3, 1, "wrong kind"},
};

GST_START_TEST (test_damage_is_named)
{
  for (guint i = 0; i < G_N_ELEMENTS (damages); i++) {
    g_autoptr (GArray) words = module_words ("kernels");
    g_autoptr (GError) error = NULL;
    guint at = damages[i].opcode ? GV_SPV_HEADER_WORDS : 0;

    while (at && gv_spv_opcode (&WORD (words, at)) != damages[i].opcode) {
      at += gv_spv_length (&WORD (words, at));
      fail_unless (at < words->len, "no opcode %u", damages[i].opcode);
    }
    WORD (words, at + damages[i].word) = damages[i].value;
    fail_if (read_words (words, &error), "damage %u passes", i);
    gv_assert_mentions (error->message, damages[i].message);
  }
}
GST_END_TEST

GST_START_TEST (test_other_files_are_named)
{
  static const struct {
    const gchar *contents, *message;
  } files[] = {
      {"", "empty"},
      {"\177ELF\2\1\1", "native binary"},
      {"BC\xc0\xde", "LLVM bitcode"},
      {"; SPIR-V\n; Version: 1.4\n", "disassembled"},
      {"kernel void f () {}", "end its name in .cl"},
  };

  for (guint i = 0; i < G_N_ELEMENTS (files); i++) {
    gv_test_file ("my.spv", files[i].contents, -1);
    check_refusal (&(Refusal){VECTORS (f32, 1), "op=kernel:@my.spv:f",
        {"my.spv", files[i].message, "ocloc"}});
  }
  save_module (module_words ("small"));
  check_refusal (&(Refusal){
      VECTORS (f32, 1), "op=kernel:@my.spv:number", {"my.spv", "32 bits"}});
}
GST_END_TEST

GST_START_TEST (test_steps_are_refused)
{
  static const Refusal refusals[] = {
      {VECTORS (f32, 1), "op=kernel:@my.spv:absent",
          {"no kernel named absent", "place, turn, number, narrow"}},
      {VECTORS (f32, 1), "op=kernel:@my.spv:turn:grid=8x8:local=8x2",
          {"requires groups of 4x4"}},
      {VECTORS (f32, 1), "op=kernel:@my.spv:number:grid=2x2:dims=2",
          {"grid= and dims="}},
      {VECTORS (f32, 1), "op=kernel:@my.spv:number:grid=2x2:local=1x1x1",
          {"3 sides", "grid="}},
      {VECTORS (f32, 1), "op=kernel:@my.spv:number:local=2x2", {"dims=2"}},
      {VECTORS (f32, 1), "op=kernel:@my.spv:number:grid=2x0", {"grid", "0"}},
      {VECTORS (f32, 1), "op=kernel:@my.spv:number:grid=1x2x3x4", {"grid"}},
      {VECTORS (f32, 1), "op=kernel:@my.spv:number:grid=2048x1024x1024",
          {"limit", "2147483647"}},
      {VECTORS (f32, 1), "op=kernel:@my.spv:number", {"runs no `kernel` step"}},
  };

  save_module (module_words ("kernels"));
  check_refusals (refusals);
}
GST_END_TEST

static Suite *
reading_suite (void)
{
  Suite *suite = suite_create ("reading");
  TCase *tests = add_case (suite, "spirv");

  tcase_add_loop_test (tests, test_what_ocloc_writes_is_read, 0, 2);
  tcase_add_test (tests, test_the_other_byte_order_is_turned);
  tcase_add_test (tests, test_a_sign_counts_if_it_is_known);
  tcase_add_test (tests, test_no_part_of_a_module_passes);
  tcase_add_test (tests, test_damage_is_named);
  tcase_add_test (tests, test_other_files_are_named);
  tcase_add_test (tests, test_steps_are_refused);
  return suite;
}

GV_TEST_MAIN (reading)
