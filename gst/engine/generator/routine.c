#include "engine/generator/routine.h"

#include "engine/generator/sources.h"
#include "engine/plan/teams.h"

#include <string.h>

/* What a kernel takes after the routine's parameters. */
#define OWN_ARGUMENTS 8
/* A small matrix and a few steps. More would only take registers. */
#define MAX_VALUE_ARGUMENTS 80

/* Each slot may need a block, an offset and a stride. */
static gsize
count_reserved_arguments (const GvRoutine *routine)
{
  const GvPlan *plan = routine->plan;
  gsize count = OWN_ARGUMENTS + 2;

  for (guint slot = 0; slot < plan->slots->len; slot++) {
    if (gv_plan_slot (plan, slot)->kind != GV_SLOT_CONSTANT &&
        gv_plan_kernel_reads (plan, routine->stage, slot))
      count += 3;
  }
  return count + (routine->surfaces.of[GV_SLOT_OUTPUT] ? 3 * GV_MAX_PLANES : 0);
}

GvRoutine *
gv_routine_new (const GvPlan *plan, const GvStage *stage,
    const GvDeviceInfo *info, const GvSurfaces *surfaces)
{
  GvRoutine *routine = g_new0 (GvRoutine, 1);
  const gsize room = info->limits.max_argument_bytes / 8;

  routine->plan = plan;
  routine->stage = stage;
  routine->members = gv_plan_list_kernel (plan, stage, &routine->n_members);
  routine->info = *info;
  routine->surfaces = *surfaces;
  routine->text = g_string_new (NULL);
  routine->constants =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gv_constant_free);
  routine->bindings = g_array_new (FALSE, FALSE, sizeof (GvBinding));
  routine->parameters = g_string_new (NULL);
  routine->arguments = g_string_new (NULL);
  routine->functions = g_string_new (NULL);
  routine->staged.members = g_string_new (NULL);
  routine->staged.copies = g_string_new (NULL);
  routine->strings = g_string_chunk_new (4096);
  routine->names = g_hash_table_new (g_str_hash, g_str_equal);

  const gsize reserved = count_reserved_arguments (routine);
  if (room > reserved)
    routine->spare_arguments = MIN (room - reserved, MAX_VALUE_ARGUMENTS);
  return routine;
}

void
gv_routine_free (GvRoutine *routine)
{
  g_string_free (routine->text, TRUE);
  g_ptr_array_unref (routine->constants);
  g_array_unref (routine->bindings);
  g_string_free (routine->parameters, TRUE);
  g_string_free (routine->arguments, TRUE);
  g_string_free (routine->functions, TRUE);
  g_string_free (routine->staged.members, TRUE);
  g_string_free (routine->staged.copies, TRUE);
  g_string_chunk_free (routine->strings);
  g_hash_table_unref (routine->names);
  g_free (routine);
}

guint
gv_routine_tiling (const GvRoutine *routine, gsize vectors)
{
  guint index = routine->product.n_tilings - 1;

  while (index > 0 && routine->product.tilings[index].min_vectors > vectors)
    index--;
  return index;
}

gboolean
gv_routine_is_for_intel_gpu (const GvRoutine *routine)
{
  return routine->info.type == GV_DEVICE_GPU &&
      routine->info.vendor_id == GV_VENDOR_INTEL;
}

const gchar *
gv_routine_format (GvRoutine *routine, const gchar *format, ...)
{
  g_autofree gchar *text = NULL;
  va_list arguments;

  va_start (arguments, format);
  text = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  return g_string_chunk_insert (routine->strings, text);
}

const gchar *
gv_routine_recall (GvRoutine *routine, const gchar *what, guint index)
{
  return g_hash_table_lookup (
      routine->names, gv_routine_format (routine, "%s %u", what, index));
}

const gchar *
gv_routine_remember (
    GvRoutine *routine, const gchar *what, guint index, const gchar *expression)
{
  g_hash_table_insert (routine->names,
      (gpointer) gv_routine_format (routine, "%s %u", what, index),
      (gpointer) expression);
  return expression;
}

static const gchar *
add_parameter (GvRoutine *routine, const gchar *type, const gchar *stem,
    guint number, GvBinding binding)
{
  const gchar *name = gv_routine_format (routine, "%s%u", stem, number);
  const gchar *comma = routine->bindings->len ? "," : "";

  g_string_append_printf (
      routine->parameters, "%s \\\n  %s %s", comma, type, name);
  g_string_append_printf (routine->arguments, "%s %s", comma, name);
  g_array_append_val (routine->bindings, binding);
  return name;
}

const gchar *
gv_routine_constant (GvRoutine *routine, GvConstant *constant)
{
  g_ptr_array_add (routine->constants, constant);
  return add_parameter (routine, "global const uchar *ONLY",
      constant == routine->overflow ? "overflow" : "table",
      constant == routine->overflow ? 0 : routine->constants->len,
      (GvBinding){GV_BIND_CONSTANT, routine->constants->len - 1});
}

static GvConstant *
overflow (GvRoutine *routine)
{
  if (!routine->overflow) {
    routine->overflow = gv_constant_new ();
    gv_routine_constant (routine, routine->overflow);
  }
  return routine->overflow;
}

const gchar *
gv_routine_number (GvRoutine *routine, const GvNumber *number, GvType type)
{
  if (routine->spare_arguments == 0) {
    return gv_routine_format (routine, "load_%s (overflow0 + %zu, 0)",
        gv_types[type].name,
        gv_constant_append_number (overflow (routine), number, type));
  }
  routine->spare_arguments--;
  return add_parameter (routine, gv_types[type].opencl_name, "number",
      routine->bindings->len,
      (GvBinding){GV_BIND_NUMBER, .number = *number, .type = type});
}

const gchar *
gv_routine_array (
    GvRoutine *routine, GvArray *array, const guint8 *params, GvType type)
{
  GvConstant *constant;

  if (routine->spare_arguments == 0) {
    return gv_routine_format (routine, "overflow0 + %zu",
        gv_constant_append_array (overflow (routine), array, params, type));
  }
  routine->spare_arguments--;
  if (type == array->type) {
    constant = gv_constant_new_array (array, params);
  } else {
    constant = gv_constant_new ();
    gv_constant_append_array (constant, array, params, type);
  }
  return gv_routine_constant (routine, constant);
}

const gchar *
gv_routine_slot (GvRoutine *routine, guint slot)
{
  const gboolean written = slot == gv_stage_written_slot (routine->stage);
  const gchar *address = gv_routine_recall (routine, "slot", slot);

  if (address)
    return address;

  /* The names leave out the slot, so that like stages have the same text. */
  address = add_parameter (routine,
      written ? "global uchar *ONLY" : "global const uchar *ONLY",
      written ? "output" : "input", routine->bindings->len,
      (GvBinding){GV_BIND_BLOCK, slot, .is_written = written});
  if (!written || gv_plan_slot (routine->plan, slot)->slides) {
    address = gv_routine_format (routine, "%s + %s", address,
        add_parameter (routine, "long", "offset", routine->bindings->len,
            (GvBinding){GV_BIND_OFFSET, slot}));
  }
  return gv_routine_remember (routine, "slot", slot, address);
}

const gchar *
gv_routine_stride (GvRoutine *routine, guint slot)
{
  const gchar *stride = gv_routine_recall (routine, "stride", slot);

  if (stride)
    return stride;
  return gv_routine_remember (routine, "stride", slot,
      add_parameter (routine, "uint", "stride", routine->bindings->len,
          (GvBinding){GV_BIND_STRIDE, slot}));
}

/* A work-group's share starts at a multiple of its size. */
const gchar *
gv_routine_local (GvRoutine *routine, guint slot, const gchar *index)
{
  return gv_routine_format (routine, "shared->%s[(uint) %s %% %su]",
      gv_routine_recall (routine, "local", slot), index,
      gv_routine_recall (routine, "local count", slot));
}

static const gchar *
add_plane_parameter (GvRoutine *routine, const gchar *type, const gchar *stem,
    GvBindingKind kind, guint plane)
{
  const gchar *name = gv_routine_recall (routine, stem, plane);

  return name ? name
              : gv_routine_remember (routine, stem, plane,
                    add_parameter (routine, type, stem, plane,
                        (GvBinding){kind, plane, .is_written = TRUE,
                            .is_output_plane = TRUE}));
}

const gchar *
gv_routine_output_plane (GvRoutine *routine, guint plane, const gchar **stride)
{
  const gchar *block = add_plane_parameter (
      routine, "global uchar *ONLY", "plane", GV_BIND_BLOCK, plane);
  const gchar *offset =
      add_plane_parameter (routine, "long", "start", GV_BIND_OFFSET, plane);

  *stride =
      add_plane_parameter (routine, "uint", "pitch", GV_BIND_STRIDE, plane);
  return gv_routine_format (routine, "%s + %s", block, offset);
}

/* All other memory starts at the start of a block. */
void
gv_routine_align (GvRoutine *routine, guint slot, gsize alignment)
{
  if (slot < routine->plan->n_stream_slots && slot != GV_SLOT_OUTPUT)
    routine->alignment[slot] = MAX (routine->alignment[slot], alignment);
  else if (gv_plan_slot (routine->plan, slot)->slides)
    routine->state_alignment = MAX (routine->state_alignment, alignment);
}

void
gv_routine_add_function (GvRoutine *routine, const gchar *definition)
{
  if (!strstr (routine->functions->str, definition))
    g_string_append (routine->functions, definition);
}

void
gv_routine_define (GvRoutine *routine, const gchar *name, gsize value)
{
  g_string_append_printf (routine->text, "#define %s %zu\n", name, value);
}

void
gv_routine_write_head (GvRoutine *routine, gboolean with_words)
{
  GString *text = routine->text;

  gv_routine_define (routine, "HAS_FMA", routine->info.type != GV_DEVICE_CPU);
  gv_routine_define (
      routine, "IS_INTEL_GPU", gv_routine_is_for_intel_gpu (routine));
  g_string_append_printf (text, "\n%s\n", gv_numbers_cl);
  if (with_words)
    g_string_append_printf (text, "%s\n", gv_words_cl);
  if (routine->plan->needs_fp64)
    g_string_append_printf (text, "%s\n", gv_fp64_cl);
  g_string_append_printf (text,
      "%s\n#define PARAMETERS_WITH(ONLY)%s\n#define ARGUMENTS%s\n",
      routine->functions->str, routine->parameters->str,
      routine->arguments->str);
}
