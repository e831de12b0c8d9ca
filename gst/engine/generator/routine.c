#include "engine/generator/routine.h"

#include "engine/generator/sources.h"

#include <string.h>

/* Every port's block, offset and stride, and a kernel's own arguments. */
#define RESERVED_ARGUMENTS (3 * (GV_MAX_INPUTS + 2) + 8)
/* A small matrix and a few steps. More would only take registers. */
#define MAX_VALUE_ARGUMENTS 80

typedef enum {
  BIND_NUMBER,
  BIND_CONSTANT,
  BIND_BLOCK,
  BIND_OFFSET,
  BIND_STRIDE,
} BindingKind;

typedef struct {
  BindingKind kind;
  guint slot;
  GvConstant *constant;
  GvNumber number;
  GvType type;
} Binding;

GvRoutine *
gv_routine_new (const GvPlan *plan, const GvStage *stage,
    const GvDeviceInfo *info, GError **error)
{
  g_autoptr (GvRoutine) routine = g_new0 (GvRoutine, 1);
  const gsize room = info->limits.max_argument_bytes / 8;
  gboolean written;

  routine->plan = plan;
  routine->stage = stage;
  routine->info = info;
  routine->text = g_string_new (NULL);
  routine->constants =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gv_constant_free);
  routine->bindings = g_array_new (FALSE, FALSE, sizeof (Binding));
  routine->parameters = g_string_new (NULL);
  routine->arguments = g_string_new (NULL);
  routine->functions = g_string_new (NULL);
  routine->strings = g_string_chunk_new (4096);
  routine->operands = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  if (room > RESERVED_ARGUMENTS)
    routine->spare_arguments =
        MIN (room - RESERVED_ARGUMENTS, MAX_VALUE_ARGUMENTS);

  if (stage->kernel)
    written = gv_user_write (routine, error);
  else if (stage->product && !gv_product_is_small (stage->product))
    written = gv_product_write (routine, error);
  else
    written = gv_map_write (routine, error);
  return written ? g_steal_pointer (&routine) : NULL;
}

void
gv_routine_free (GvRoutine *routine)
{
  g_string_free (routine->text, TRUE);
  g_ptr_array_unref (routine->constants);
  g_clear_pointer (&routine->scratch, gv_block_free);
  g_array_unref (routine->bindings);
  g_string_free (routine->parameters, TRUE);
  g_string_free (routine->arguments, TRUE);
  g_string_free (routine->functions, TRUE);
  g_string_chunk_free (routine->strings);
  g_hash_table_unref (routine->operands);
  g_free (routine);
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

static const gchar *
add_parameter (GvRoutine *routine, const gchar *type, const gchar *stem,
    guint number, Binding binding)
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
      (Binding){BIND_CONSTANT, .constant = constant});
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
      (Binding){BIND_NUMBER, .number = *number, .type = type});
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
gv_routine_port (GvRoutine *routine, const GvPort *port)
{
  const guint slot = port->slot;
  const gboolean written = slot == routine->stage->output.slot;
  const gchar *address = routine->slots[slot];

  if (address)
    return address;

  /* The names leave out the slot, so that like stages have the same text. */
  address = add_parameter (routine,
      written ? "global uchar *ONLY" : "global const uchar *ONLY",
      written ? "output" : "input", routine->bindings->len,
      (Binding){BIND_BLOCK, slot});
  if (!written) {
    address = gv_routine_format (routine, "%s + %s", address,
        add_parameter (routine, "long", "offset", routine->bindings->len,
            (Binding){BIND_OFFSET, slot}));
  }
  if (gv_port_is_video (port)) {
    const gchar *stride = written
        ? gv_routine_format (
              routine, "%zu", gv_layout_default_stride (&port->layout))
        : add_parameter (routine, "uint", "stride", routine->bindings->len,
              (Binding){BIND_STRIDE, slot});

    address =
        gv_routine_format (routine, "%s + (size_t) row * %s", address, stride);
  }
  return routine->slots[slot] = address;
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

  gv_routine_define (routine, "HAS_FMA", routine->info->type != GV_DEVICE_CPU);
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

gboolean
gv_routine_bind (GvRoutine *routine, GvBatch *batch, GError **error)
{
  for (guint i = 0; i < routine->bindings->len; i++) {
    const Binding *binding = &g_array_index (routine->bindings, Binding, i);
    const GvView *view = gv_batch_view (batch, binding->slot);
    const GvNumber offset = gv_number_from_integer ((gint64) view->offset);
    GvBlock *block;

    switch (binding->kind) {
      case BIND_NUMBER:
        gv_batch_add_number (batch, &binding->number, binding->type);
        break;
      case BIND_CONSTANT:
        block = gv_constant_block (binding->constant, gv_batch_device (batch),
            gv_batch_job (batch)->params, error);
        if (!block)
          return FALSE;
        gv_batch_add_block (batch, block, FALSE);
        break;
      case BIND_BLOCK:
        gv_batch_add_block (
            batch, view->block, binding->slot == routine->stage->output.slot);
        break;
      case BIND_OFFSET:
        gv_batch_add_number (batch, &offset, GV_TYPE_I64);
        break;
      case BIND_STRIDE:
        gv_batch_add_count (batch, view->stride);
        break;
    }
  }
  return TRUE;
}

gboolean
gv_routine_view_is_aligned (
    const GvRoutine *routine, const GvBatch *batch, guint slot)
{
  const GvView *view = gv_batch_view (batch, slot);
  const gboolean has_rows = slot < GV_MAX_INPUTS &&
      routine->plan->inputs[slot].media == GV_MEDIA_VIDEO;

  return routine->alignment[slot] == 0 ||
      (view->offset | (has_rows ? view->stride : 0)) %
          routine->alignment[slot] ==
      0;
}
