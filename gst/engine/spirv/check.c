/* The first pass checks each instruction by itself, and notes what it defines.
 * The second checks what it refers to. Compilers break some of SPIR-V's rules,
 * such as that on the order of blocks, and drivers cope. So those are left. */
#include "engine/spirv/check.h"

#include <string.h>

#include "engine/spirv/grammar.h"

#define CAPABILITY_SHADER 1
#define CAPABILITY_KERNEL 6
#define CAPABILITY_FLOAT64 10
#define CAPABILITY_ANY_VECTORS 5619
#define CAPABILITY_ANY_INTEGERS 5844
#define ADDRESSING_PHYSICAL_32 1
#define ADDRESSING_PHYSICAL_64 2
#define MEMORY_MODEL_OPENCL 2
#define EXECUTION_MODEL_KERNEL 6
#define DECORATION_LINKAGE 41

#define OPENCL_FUNCTIONS "OpenCL.std"

typedef struct {
  GvSpirv *spirv;
  const guint32 *header, *end;
  GError **error;

  const guint32 *at;
  GvSpvPlaces place;
  gboolean has_kernel_capability, has_memory_model;
  gboolean has_any_sizes; /* of integers or vectors, as Intel allows */

  const guint32 *function; /* the last one that began */
  guint n_parameters; /* of it, so far */
} Checker;

static gboolean
damaged (const Checker *self, const gchar *fault)
{
  return gv_fail (self->error, GV_ERROR_FILE,
      "the instruction at byte %zu (opcode %u) %s, so the module is cut short "
      "or damaged; compile it again",
      (gsize) (self->at - self->header) * sizeof *self->at,
      gv_spv_opcode (self->at), fault);
}

static gboolean
refuse_shader (const Checker *self)
{
  return gv_fail (self->error, GV_ERROR_FILE,
      "it is a shader for Vulkan or OpenGL; write the kernel in OpenCL C, and "
      "compile it with `ocloc compile -file FILE.cl -spv_only`");
}

/* Nothing is known of these, so what they define may be anything. */
static gboolean
is_extension (const guint32 *instruction)
{
  return gv_spv_opcode (instruction) >= GV_SPV_FIRST_OF_EXTENSIONS;
}

static gboolean
is_type (const guint32 *instruction)
{
  const guint opcode = gv_spv_opcode (instruction);

  return (opcode >= GV_SPV_TYPE_VOID && opcode <= GV_SPV_TYPE_PIPE) ||
      opcode == GV_SPV_TYPE_PIPE_STORAGE || opcode == GV_SPV_TYPE_NAMED_BARRIER;
}

static gboolean
is_value (const guint32 *instruction)
{
  return !is_extension (instruction) &&
      gv_spv_form (gv_spv_opcode (instruction))->operands[0] == 'T';
}

/* What defines @id, if that has @opcode. */
static const guint32 *
find (const Checker *self, guint32 id, GvSpvOpcode opcode)
{
  const guint32 *found = gv_spv_definition (self->spirv, id);

  return found && gv_spv_opcode (found) == opcode ? found : NULL;
}

static gboolean
define (Checker *self, guint32 id)
{
  const guint32 *earlier = gv_spv_definition (self->spirv, id);

  if (earlier && !is_extension (earlier))
    return FALSE;
  g_hash_table_insert (
      self->spirv->definitions, GUINT_TO_POINTER (id), (gpointer) self->at);
  return TRUE;
}

/* Calls @visit for each id of the instruction, with its letter. */
static gboolean
walk_operands (Checker *self, const gchar *letters,
    gboolean (*visit) (Checker *self, gchar letter, guint32 id))
{
  const gchar *repeated = strchr (letters, '*');
  const guint length = gv_spv_length (self->at);

  for (guint word = 1; word < length; word++, letters++) {
    if (repeated && (letters == repeated || !*letters))
      letters = repeated + 1;
    if (!*letters)
      return damaged (self, "has too many operands");
    if (*letters == 's') {
      const gsize room = (length - word) * sizeof *self->at;
      const gsize size = strnlen (gv_spv_string (self->at, word), room);

      if (size == room)
        return damaged (self, "has a string without an end");
      word += size / sizeof *self->at;
    } else if (*letters != 'n' && !visit (self, *letters, self->at[word])) {
      return FALSE;
    }
  }
  return !*letters || letters == repeated ||
      damaged (self, "has too few operands");
}

/* The first pass. */

static gboolean
note_id (Checker *self, gchar letter, guint32 id)
{
  if (id == 0 || id >= self->header[GV_SPV_BOUND_WORD])
    return damaged (self, "has an id outside the header's bound");
  return letter != 'R' || define (self, id) ||
      damaged (self, "defines an id for the second time");
}

static gboolean
move_on (Checker *self, const GvSpvForm *form)
{
  const guint opcode = gv_spv_opcode (self->at);

  if (!(form->places & self->place))
    return damaged (self, "is out of place");
  if (opcode == GV_SPV_FUNCTION)
    self->place = GV_SPV_IN_HEAD;
  else if (opcode == GV_SPV_FUNCTION_END)
    self->place = GV_SPV_OUTSIDE;
  else if (opcode == GV_SPV_LABEL)
    self->place = GV_SPV_IN_BLOCK;
  else if (opcode >= GV_SPV_BRANCH && opcode <= GV_SPV_UNREACHABLE)
    self->place = GV_SPV_AFTER_BLOCK;
  return TRUE;
}

static gboolean
read_memory_model (Checker *self)
{
  if (self->at[1] == ADDRESSING_PHYSICAL_32)
    return gv_fail (self->error, GV_ERROR_FILE,
        "it has pointers of 32 bits; compile it for 64, without -32");
  self->has_memory_model = TRUE;
  return (self->at[1] == ADDRESSING_PHYSICAL_64 &&
             self->at[2] == MEMORY_MODEL_OPENCL) ||
      damaged (self, "names no memory model of OpenCL");
}

static gboolean
is_known_set (const gchar *name)
{
  return g_str_equal (name, OPENCL_FUNCTIONS) ||
      g_str_equal (name, "OpenCL.DebugInfo.100") ||
      g_str_equal (name, "SPIRV.debug") ||
      g_str_has_prefix (name, "NonSemantic.");
}

static gboolean
is_among (guint32 number, guint32 bits)
{
  return number < 32 && bits >> number & 1;
}

static gboolean
check_literals (Checker *self)
{
  static const guint32 sizes = 1 << 1 | 1 << 2 | 1 << 4 | 1 << 8;
  static const guint32 lanes = 1 << 2 | 1 << 3 | 1 << 4 | 1 << 8 | 1 << 16;
  const guint32 *at = self->at;

  switch (gv_spv_opcode (at)) {
    case GV_SPV_CAPABILITY:
      self->has_kernel_capability |= at[1] == CAPABILITY_KERNEL;
      self->has_any_sizes |=
          at[1] == CAPABILITY_ANY_VECTORS || at[1] == CAPABILITY_ANY_INTEGERS;
      self->spirv->needs_fp64 |= at[1] == CAPABILITY_FLOAT64;
      return at[1] != CAPABILITY_SHADER || refuse_shader (self);
    case GV_SPV_ENTRY_POINT:
      return at[1] == EXECUTION_MODEL_KERNEL || damaged (self, "is no kernel");
    case GV_SPV_MEMORY_MODEL:
      return read_memory_model (self);
    case GV_SPV_EXT_INST_IMPORT:
      return is_known_set (gv_spv_string (at, 2)) ||
          damaged (self, "imports unknown instructions");
    case GV_SPV_EXECUTION_MODE:
      return at[2] != GV_SPV_MODE_LOCAL_SIZE ||
          (gv_spv_length (at) == 6 && at[3] && at[4] && at[5]) ||
          damaged (self, "requires an empty work-group");
    case GV_SPV_TYPE_INT:
    case GV_SPV_TYPE_FLOAT:
      return self->has_any_sizes ||
          (at[2] % 8 == 0 && is_among (at[2] / 8, sizes)) ||
          damaged (self, "has a width that OpenCL lacks");
    case GV_SPV_TYPE_VECTOR:
      return self->has_any_sizes || is_among (at[3], lanes) ||
          damaged (self, "has a length that OpenCL lacks");
    default:
      return TRUE;
  }
}

static gboolean
read_instruction (Checker *self)
{
  const guint length = gv_spv_length (self->at);
  const GvSpvForm *form = gv_spv_form (gv_spv_opcode (self->at));

  if (length == 0)
    return damaged (self, "has no length");
  if (length > (gsize) (self->end - self->at))
    return damaged (self, "runs past the end");
  if (is_extension (self->at)) {
    /* If it has a result, that is one of these. */
    for (guint word = 1; word < MIN (length, 3); word++)
      define (self, self->at[word]);
    return TRUE;
  }
  if (!form)
    return damaged (self, "is not one that a kernel can have");
  return walk_operands (self, form->operands, note_id) &&
      move_on (self, form) && check_literals (self);
}

/* The second pass. */

static gboolean
suits (const Checker *self, gchar letter, const guint32 *found)
{
  switch (letter) {
    case 'T':
    case 't':
      /* Only through a pointer may a type hold itself. */
      return is_type (found) &&
          (found < self->at ||
              (gv_spv_opcode (found) == GV_SPV_TYPE_POINTER) !=
                  (gv_spv_opcode (self->at) == GV_SPV_TYPE_POINTER));
    case 'v':
      return is_value (found);
    case 'x':
      return is_value (found) && found[1] == self->at[1];
    case 'p':
      return is_value (found) &&
          (find (self, found[1], GV_SPV_TYPE_POINTER) ||
              !gv_spv_definition (self->spirv, found[1]) ||
              is_extension (gv_spv_definition (self->spirv, found[1])));
    case 'l':
      return gv_spv_opcode (found) == GV_SPV_LABEL && found > self->function;
    case 'f':
      return gv_spv_opcode (found) == GV_SPV_FUNCTION;
    default:
      return TRUE;
  }
}

static gboolean
check_id (Checker *self, gchar letter, guint32 id)
{
  const guint32 *found = gv_spv_definition (self->spirv, id);

  if (!found)
    return damaged (self, "refers to an id that nothing defines");
  return (is_extension (found) && letter != 'f') ||
      suits (self, letter, found) ||
      damaged (self, "has an operand of the wrong kind");
}

/* vloadn, and those of vload_half and vstore_half with a length or rounding. */
static gboolean
ends_in_literal (guint32 function)
{
  return function == 171 || function == 174 || function == 176 ||
      function == 178 || function == 179 || function == 181;
}

/* Some depend on an earlier operand. */
static const gchar *
exact_operands (const Checker *self)
{
  const guint32 *at = self->at, *found;

  switch (gv_spv_opcode (at)) {
    case GV_SPV_EXT_INST:
      found = find (self, at[3], GV_SPV_EXT_INST_IMPORT);
      if (found && g_str_equal (gv_spv_string (found, 2), OPENCL_FUNCTIONS))
        return ends_in_literal (at[4]) ? "TRinvv*n" : "TRinv*v";
      break;
    case GV_SPV_DECORATE:
      if (at[2] == DECORATION_LINKAGE)
        return "insn";
      break;
    case GV_SPV_SWITCH:
      found = gv_spv_definition (self->spirv, at[1]);
      if (found && is_value (found) &&
          (found = find (self, found[1], GV_SPV_TYPE_INT)))
        return found[2] == 64 ? "vl*nnl" : "vl*nl";
      break;
    default:
      break;
  }
  return gv_spv_form (gv_spv_opcode (at))->operands;
}

/* A function's type has its result's at word 2, and then its parameters'. */
static const guint32 *
type_of_function (const Checker *self, const guint32 *function)
{
  return find (self, function[4], GV_SPV_TYPE_FUNCTION);
}

static gboolean
agrees_with_function (Checker *self)
{
  const guint32 *at = self->at, *type;

  switch (gv_spv_opcode (at)) {
    case GV_SPV_FUNCTION:
      self->function = at;
      self->n_parameters = 0;
      type = type_of_function (self, at);
      return type && type[2] == at[1];
    case GV_SPV_FUNCTION_PARAMETER:
      type = type_of_function (self, self->function);
      return 3 + self->n_parameters < gv_spv_length (type) &&
          type[3 + self->n_parameters++] == at[1];
    case GV_SPV_FUNCTION_END:
      type = type_of_function (self, self->function);
      return 3 + self->n_parameters == gv_spv_length (type);
    case GV_SPV_FUNCTION_CALL:
      type = type_of_function (self, gv_spv_definition (self->spirv, at[3]));
      return type && gv_spv_length (at) - 4 == gv_spv_length (type) - 3;
    default:
      return TRUE;
  }
}

static gboolean
check_references (Checker *self)
{
  if (is_extension (self->at))
    return TRUE;
  if (gv_spv_opcode (self->at) == GV_SPV_EXT_INST &&
      !find (self, self->at[3], GV_SPV_EXT_INST_IMPORT))
    return damaged (self, "is of no set of instructions");
  return walk_operands (self, exact_operands (self), check_id) &&
      (agrees_with_function (self) ||
          damaged (self, "disagrees with its function's type"));
}

static gboolean
check_each (Checker *self, gboolean (*check) (Checker *self))
{
  for (self->at = NULL; (self->at = gv_spv_next (self->spirv, self->at));) {
    if (!check (self))
      return FALSE;
  }
  return TRUE;
}

gboolean
gv_spirv_check (GvSpirv *spirv, GError **error)
{
  gsize size;
  const guint32 *words = g_bytes_get_data (spirv->code, &size);
  Checker self = {spirv, words, words + size / sizeof *words, error,
      .place = GV_SPV_OUTSIDE};

  if (!check_each (&self, read_instruction))
    return FALSE;
  if (self.place != GV_SPV_OUTSIDE)
    return gv_fail (error, GV_ERROR_FILE,
        "it ends inside a function, so it is cut short; compile it again");
  if (!self.has_kernel_capability || !self.has_memory_model)
    return gv_fail (error, GV_ERROR_FILE,
        "it does not say that it holds OpenCL kernels, so it is cut short or "
        "damaged; compile it again");
  return check_each (&self, check_references);
}
