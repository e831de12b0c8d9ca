#include "engine/generator/user.h"

#include "engine/generator/signature.h"

#include <string.h>

#define LINE_DIRECTIVE "#line 1 \"kernel\"\n"

gboolean
gv_user_grid (
    const GvRoutine *routine, gsize items, GvCommand *launch, GError **error)
{
  const GvUserKernel *kernel = routine->stage->kernel;
  const gsize most = routine->info.limits.max_group_size;
  const gsize x = kernel->local[0], y = x ? MAX (kernel->local[1], 1) : 0;

  *launch = (GvCommand){.dims = kernel->dims,
      .global = {kernel->width, kernel->height, 1},
      .local = {x, y, x ? 1 : 0}};
  if (kernel->dims == 1) {
    launch->global[0] =
        items * gv_plan_slot (routine->plan, routine->stage->result)->count;
    launch->global[1] = 1;
  }
  if (x == 0)
    return TRUE;

  if (x > most || y > most / x) {
    return gv_fail (error, GV_ERROR_STREAM,
        "kernel %s: local=%zux%zu is more than the %zu work-items that a group "
        "can have on %s; choose a smaller one",
        kernel->name, x, y, most, routine->info.name);
  }
  if (launch->global[0] % x != 0 || launch->global[1] % y != 0) {
    return gv_fail (error, GV_ERROR_STREAM,
        "kernel %s: local=%zux%zu does not divide the grid of %zux%zu "
        "work-items; choose a divisor%s, or leave local out",
        kernel->name, x, y, launch->global[0], launch->global[1],
        kernel->dims == 1 ? " of the output vector's length" : "");
  }
  return TRUE;
}

/* The kernel takes bare pointers, which point at the start of a block. */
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
  gv_routine_align (routine, index, GV_AT_START);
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

void
gv_user_explain (const GvRoutine *routine, GError **error)
{
  /* NVIDIA and Oclgrind ignore #line, and give the whole text these names. */
  g_autoptr (GRegex) place =
      g_regex_new ("(?:<kernel>|input\\.cl):(\\d+):", 0, 0, NULL);
  const gchar *start = strstr (routine->text->str, LINE_DIRECTIVE);
  g_autofree gchar *message = NULL;
  gint first_line = 2;

  if (!error || !*error)
    return;
  for (const gchar *letter = routine->text->str; letter < start; letter++)
    first_line += *letter == '\n';
  message = (*error)->message;
  (*error)->message = g_regex_replace_eval (
      place, message, -1, 0, 0, renumber, &first_line, NULL);
  gv_signature_explain (routine->plan, routine->stage, error);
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
