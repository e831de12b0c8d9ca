/* kernel: the user's own OpenCL C. */
#include "engine/steps/operands.h"

#define LARGEST_GROUP 65536

enum {
  SOURCE,
  NAME,
  OPERANDS,
  TYPE,
  LENGTH,
  DIMS,
  LOCAL
};

static const GvParameter parameters[] = {
    [SOURCE] = {"@FILE", GV_TAKES_SOURCE},
    [NAME] = {"NAME", GV_TAKES_NAME},
    [OPERANDS] = {"OPERAND", GV_TAKES_VALUE, GV_REPEATED},
    [TYPE] = {"type", GV_TAKES_TYPE, GV_KEY},
    [LENGTH] = {"length", GV_TAKES_WHOLE, GV_KEY, 1, GV_MAX_VECTOR_LENGTH},
    [DIMS] = {"dims", GV_TAKES_WHOLE, GV_KEY, 1, 2},
    [LOCAL] = {"local", GV_TAKES_SIDES, GV_KEY, 1, LARGEST_GROUP},
    {NULL},
};

static gboolean
check_kernel (const GvStep *step, GError **error)
{
  const GArray *sides = gv_step_operand (step, LOCAL)->numbers;

  if (sides && sides->len > gv_step_whole (step, DIMS, 1))
    return gv_fail (error, GV_ERROR_SETTINGS,
        "local=NxM needs dims=2; add that, or write local=N");
  return TRUE;
}

static gboolean
shape_kernel (const GvStep *step, GvForecast *forecast, GError **error)
{
  const GvType type = gv_step_operand (step, TYPE)->type;
  const gint64 length = gv_step_whole (step, LENGTH, 0);

  if (type != GV_TYPE_NONE)
    gv_forecast_set_type (forecast, type);
  if (length)
    gv_forecast_set_length (forecast, (gsize) length);
  forecast->infers = forecast->suits_integers = FALSE;
  return TRUE;
}

/* A number is a float. A file or stream has its own type, but never f64. */
static guint
bind_operand (GvBuilder *builder, const GvOperand *operand)
{
  if (operand->kind == GV_OPERAND_NUMBERS)
    return gv_operand_bind_constant (builder, operand, GV_TYPE_F32);
  if (gv_operand_flows (operand)) {
    const guint slot =
        gv_operand_bind_stream (builder, operand, &builder->before);

    return gv_build_slot_type (builder, slot) == GV_TYPE_F64
        ? gv_build_convert (builder, slot, GV_TYPE_F32)
        : slot;
  }

  GvArray *array = operand->array;
  return gv_build_typed_constant (builder,
      gv_array_convert (array,
          array->type == GV_TYPE_F64 ? GV_TYPE_F32 : array->type,
          gv_build_error (builder)));
}

static GvUserKernel *
describe_kernel (const GvStep *step, const GvLayout *value)
{
  const GvOperand *local = gv_step_operand (step, LOCAL);
  GvUserKernel *kernel = g_atomic_rc_box_new0 (GvUserKernel);

  kernel->path = g_strdup (gv_step_operand (step, SOURCE)->path);
  kernel->text = g_strdup (gv_step_operand (step, SOURCE)->text);
  kernel->name = g_strdup (gv_step_operand (step, NAME)->text);
  kernel->length = gv_layout_length (value);
  kernel->dims = (guint) gv_step_whole (step, DIMS, 1);
  for (guint i = 0; local->numbers && i < G_N_ELEMENTS (kernel->local); i++) {
    kernel->local[i] = i < local->numbers->len
        ? (gsize) gv_operand_number (local, i).integer
        : 1;
  }
  if (gv_layout_is_framed (value) &&
      gv_layout_elements (value) ==
          gv_layout_side (value, 2) * gv_layout_side (value, 1) *
              kernel->length) {
    kernel->width = gv_layout_side (value, 1);
    kernel->height = gv_layout_side (value, 2);
  }
  return kernel;
}

static void
write_kernel (const GvStep *step, GvBuilder *builder)
{
  g_autoptr (GArray) sources = g_array_new (FALSE, FALSE, sizeof (guint));
  guint slot = gv_build_convert (builder, builder->value, builder->before.type);

  g_array_append_val (sources, slot);
  for (guint i = 0; i < step->operands->len; i++) {
    const GvOperand *operand = step->operands->pdata[i];

    if (operand->parameter == OPERANDS) {
      slot = bind_operand (builder, operand);
      g_array_append_val (sources, slot);
    }
  }

  gv_build_open (builder, GV_STAGE_KERNEL, (GvGrid){1, {1}});

  GvStage *stage = builder->stage;
  g_array_append_vals (stage->sources, sources->data, sources->len);
  stage->kernel = describe_kernel (step, &builder->before);
  builder->value = stage->result = gv_build_scratch (
      builder, builder->after.type, gv_layout_elements (&builder->after));
  gv_build_close (builder);
  if (stage->kernel->dims == 2 && !stage->kernel->width) {
    gv_build_fail (builder,
        "dims=2 needs a video frame or an (H, W, C) tensor; leave it out");
  }
}

const GvStepInfo gv_kernel_steps[] = {
    {"kernel", parameters, GV_STEP_NEEDS_KERNELS, shape_kernel, write_kernel,
        .check = check_kernel},
    {NULL},
};
