/* SPIR-V's binary form, as far as kernels use it. An instruction is a pointer
 * to its first word. */
#pragma once

#include "engine/spirv/spirv.h"

enum {
  GV_SPV_MAGIC_WORD,
  GV_SPV_VERSION_WORD,
  GV_SPV_BOUND_WORD = 3,
  GV_SPV_SCHEMA_WORD,
  GV_SPV_HEADER_WORDS,
};

typedef enum {
  GV_SPV_STRING = 7,
  GV_SPV_EXT_INST_IMPORT = 11,
  GV_SPV_EXT_INST = 12,
  GV_SPV_MEMORY_MODEL = 14,
  GV_SPV_ENTRY_POINT = 15,
  GV_SPV_EXECUTION_MODE = 16,
  GV_SPV_CAPABILITY = 17,
  GV_SPV_TYPE_VOID = 19,
  GV_SPV_TYPE_INT = 21,
  GV_SPV_TYPE_FLOAT = 22,
  GV_SPV_TYPE_VECTOR = 23,
  GV_SPV_TYPE_IMAGE = 25,
  GV_SPV_TYPE_SAMPLER = 26,
  GV_SPV_TYPE_STRUCT = 30,
  GV_SPV_TYPE_POINTER = 32,
  GV_SPV_TYPE_FUNCTION = 33,
  GV_SPV_TYPE_PIPE = 38,
  GV_SPV_FUNCTION = 54,
  GV_SPV_FUNCTION_PARAMETER = 55,
  GV_SPV_FUNCTION_END = 56,
  GV_SPV_FUNCTION_CALL = 57,
  GV_SPV_DECORATE = 71,
  GV_SPV_LABEL = 248,
  GV_SPV_BRANCH = 249,
  GV_SPV_SWITCH = 251,
  GV_SPV_UNREACHABLE = 255,
  GV_SPV_TYPE_PIPE_STORAGE = 322,
  GV_SPV_TYPE_NAMED_BARRIER = 327,
  GV_SPV_FIRST_OF_EXTENSIONS = 4096,
} GvSpvOpcode;

#define GV_SPV_MODE_LOCAL_SIZE 17

/* Where an instruction may stand. */
typedef enum {
  GV_SPV_OUTSIDE = 1 << 0,
  GV_SPV_IN_HEAD = 1 << 1, /* of a function, before its first block */
  GV_SPV_IN_BLOCK = 1 << 2,
  GV_SPV_AFTER_BLOCK = 1 << 3,
} GvSpvPlaces;

/* @operands has a letter for each. Those after a * repeat, or are absent.
 *
 *   T  the result's type    t  a type      x  a value of the result's type
 *   R  the result           v  a value     p  a value that is a pointer
 *   n  a literal word       l  a label     f  a function
 *   s  a literal string     i  any id */
typedef struct {
  guint16 first, last; /* opcodes */
  GvSpvPlaces places;
  const gchar *operands;
} GvSpvForm;

/* NULL for an extension's opcode, and for one that no kernel has. */
const GvSpvForm *gv_spv_form (guint opcode);

static inline guint
gv_spv_opcode (const guint32 *instruction)
{
  return instruction[0] & 0xffff;
}

static inline guint
gv_spv_length (const guint32 *instruction)
{
  return instruction[0] >> 16;
}

/* The one after @instruction, the first after NULL, and NULL after the last. */
const guint32 *gv_spv_next (const GvSpirv *spirv, const guint32 *instruction);

/* The instruction that defines @id, or NULL. */
static inline const guint32 *
gv_spv_definition (const GvSpirv *spirv, guint32 id)
{
  return g_hash_table_lookup (spirv->definitions, GUINT_TO_POINTER (id));
}

/* A string's first letter is its word's lowest byte. */
G_STATIC_ASSERT (G_BYTE_ORDER == G_LITTLE_ENDIAN);

static inline const gchar *
gv_spv_string (const guint32 *instruction, guint word)
{
  return (const gchar *) &instruction[word];
}
