#include "engine/generator/user.h"

#include "engine/generator/signature.h"
#include "engine/plan/print.h"

#include <string.h>

#define LINE_DIRECTIVE "#line 1 \"kernel\"\n"

static gboolean
check_group (const GvRoutine *routine, const GvCommand *launch, GError **error)
{
  const GvUserKernel *kernel = routine->stage->kernel;
  const gsize most = routine->info.limits.max_group_size;
  const gsize *local = kernel->local;
  const gboolean fits = (guint64) local[0] * local[1] <= most / local[2];
  gboolean divides = TRUE;

  for (guint i = 0; i < G_N_ELEMENTS (launch->local); i++)
    divides &= launch->global[i] % local[i] == 0;
  if (fits && divides)
    return TRUE;

  const gchar *what = kernel->requires_local ? "its required local=" : "local=";
  g_autofree gchar *group = gv_sides_to_string (local);
  g_autofree gchar *grid = gv_sides_to_string (launch->global);

  if (!fits)
    return gv_fail (error, GV_ERROR_STREAM,
        "kernel %s: %s%s is more than the %zu work-items that a group can have "
        "on %s; choose a smaller one",
        kernel->name, what, group, most, routine->info.name);
  return gv_fail (error, GV_ERROR_STREAM,
      "kernel %s: %s%s does not divide the grid of %s; %s", kernel->name, what,
      group, launch->global[0] ? grid : "one dimension",
      kernel->requires_local ? "give a grid= that it divides"
          : kernel->grid[0]
          ? "choose a divisor of each side, or leave local out"
          : "choose a divisor of the output vector's length, or leave local "
            "out");
}

gboolean
gv_user_grid (
    const GvRoutine *routine, gsize items, GvCommand *launch, GError **error)
{
  const GvUserKernel *kernel = routine->stage->kernel;
  const gsize count = gv_plan_result (routine->plan, routine->stage)->count;

  *launch = (GvCommand){.dims = kernel->dims, .global = {items * count, 1, 1}};
  if (kernel->grid[0])
    memcpy (launch->global, kernel->grid, sizeof launch->global);
  memcpy (launch->local, kernel->local, sizeof launch->local);
  return !kernel->local[0] || check_group (routine, launch, error);
}

static void
bind_slot (GvRoutine *routine, guint index)
{
  const GvSlot *slot = gv_plan_slot (routine->plan, index);
  GvBinding binding = {
      GV_BIND_BLOCK, index, .is_written = index == routine->stage->result};

  if (slot->is_number) {
    binding = (GvBinding){GV_BIND_NUMBER,
        .number = gv_array_entry (slot->values, slot->params, 0),
        .type = slot->type};
  } else if (slot->kind == GV_SLOT_CONSTANT) {
    binding = (GvBinding){GV_BIND_CONSTANT, routine->constants->len};
    g_ptr_array_add (
        routine->constants, gv_constant_new_array (slot->values, NULL));
  }
  g_array_append_val (routine->bindings, binding);
}

static gboolean
renumber (const GMatchInfo *match, GString *message, gpointer first_line)
{
  g_autofree gchar *line = g_match_info_fetch (match, 1);

  g_string_append_printf (message, "kernel:%" G_GINT64_FORMAT ":",
      g_ascii_strtoll (line, NULL, 10) - *(const gint *) first_line + 1);
  return FALSE;
}

static void
renumber_lines (const GvRoutine *routine, GError *error)
{
  /* NVIDIA and Oclgrind ignore #line, and give the whole text these names. */
  g_autoptr (GRegex) place =
      g_regex_new ("(?:<kernel>|input\\.cl):(\\d+):", 0, 0, NULL);
  const gchar *start = strstr (routine->text->str, LINE_DIRECTIVE);
  g_autofree gchar *message = NULL;
  gint first_line = 2;

  for (const gchar *letter = routine->text->str; letter < start; letter++)
    first_line += *letter == '\n';
  message = error->message;
  error->message = g_regex_replace_eval (
      place, message, -1, 0, 0, renumber, &first_line, NULL);
}

void
gv_user_explain (const GvRoutine *routine, GError **error)
{
  const GvUserKernel *kernel = routine->stage->kernel;

  if (kernel->spirv) {
    g_prefix_error (error, "kernel %s in %s: ", kernel->name, kernel->path);
  } else if (error && *error) {
    renumber_lines (routine, *error);
    gv_signature_explain (routine->plan, routine->stage, error);
  }
}

/* The text is only for people. */
static gboolean
describe_spirv (GvRoutine *routine, GError **error)
{
  const GvUserKernel *kernel = routine->stage->kernel;

  g_string_append_printf (routine->text,
      "/* %s is loaded from SPIR-V " GV_SPIRV_VERSION_FORMAT
      "%s, and needs no compiler from OpenCL C. */\n",
      kernel->name, GV_SPIRV_VERSION_ARGS (kernel->spirv->version),
      kernel->spirv->needs_fp64 ? " with fp64" : "");
  return gv_signature_check (routine->plan, routine->stage, error);
}

gboolean
gv_user_write (GvRoutine *routine, GError **error)
{
  static const gchar byte_order_mark[] = "\xef\xbb\xbf";
  const GvUserKernel *kernel = routine->stage->kernel;
  const gchar *source = kernel->text;
  GvCommand command;

  /* A frame's grid is known now. For vectors, only the group's size is. */
  if (!gv_user_grid (routine,
          gv_plan_is_framed (routine->plan, routine->stage->section) ? 1 : 0,
          &command, error))
    return FALSE;

  routine->kernels[0] = kernel->name;
  for (guint i = 0; i < routine->stage->sources->len; i++)
    bind_slot (routine, gv_stage_source (routine->stage, i));
  bind_slot (routine, routine->stage->result);
  if (kernel->spirv)
    return describe_spirv (routine, error);

  if (routine->plan->needs_fp64) {
    g_string_append (
        routine->text, "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n");
  }
  gv_routine_define (routine, "LENGTH", kernel->length);
  if (kernel->width) {
    gv_routine_define (routine, "WIDTH", kernel->width);
    gv_routine_define (routine, "HEIGHT", kernel->height);
  }
  if (g_str_has_prefix (source, byte_order_mark))
    source += strlen (byte_order_mark);
  g_string_append_printf (routine->text, LINE_DIRECTIVE "%s\n\n", source);
  gv_signature_write (routine->plan, routine->stage, routine->text);
  return TRUE;
}
