#include "engine/steps/step.h"

#include "engine/steps/state.h"
#include "engine/steps/yuv.h"

static void
free_operand (gpointer data)
{
  GvOperand *operand = data;

  g_clear_pointer (&operand->numbers, g_array_unref);
  g_clear_pointer (&operand->array, gv_array_unref);
  g_clear_pointer (&operand->spirv, gv_spirv_unref);
  g_free (operand->path);
  g_free (operand->text);
  g_free (operand);
}

GvStep *
gv_step_new (void)
{
  GvStep *step = g_new0 (GvStep, 1);

  step->operands = g_ptr_array_new_with_free_func (free_operand);
  step->nodes = g_array_new (FALSE, FALSE, sizeof (GvNode));
  return step;
}

void
gv_step_free (GvStep *step)
{
  g_ptr_array_unref (step->operands);
  g_array_unref (step->nodes);
  g_free (step->text);
  g_free (step);
}

GvOperand *
gv_step_add_operand (GvStep *step, guint parameter)
{
  GvOperand *operand = g_new0 (GvOperand, 1);

  operand->parameter = parameter;
  g_ptr_array_add (step->operands, operand);
  return operand;
}

const GvOperand *
gv_step_operand (const GvStep *step, guint parameter)
{
  static const GvOperand none;

  for (guint i = 0; i < step->operands->len; i++) {
    const GvOperand *operand = step->operands->pdata[i];

    if (operand->parameter == parameter)
      return operand;
  }
  return &none;
}

gint64
gv_step_whole (const GvStep *step, guint parameter, gint64 otherwise)
{
  const GvOperand *operand = gv_step_operand (step, parameter);

  return operand->numbers ? gv_operand_number (operand, 0).integer : otherwise;
}

guint
gv_step_info_n_args (const GvStepInfo *info)
{
  guint count = 1;

  while (info->parameters && info->parameters[count - 1].name)
    count++;
  return count;
}

static gboolean
reads_prev (const GvStep *step)
{
  for (guint i = 0; i < step->operands->len; i++) {
    if (((const GvOperand *) step->operands->pdata[i])->kind == GV_OPERAND_PREV)
      return TRUE;
  }
  return FALSE;
}

void
gv_step_write (const GvStep *step, GvBuilder *builder)
{
  GvForecast forecast = {builder->after};

  for (guint input = 0; input < GV_MAX_INPUTS; input++)
    forecast.n_inputs += builder->plan->inputs[input].type != GV_TYPE_NONE;

  if (builder->error)
    return;
  if (!(step->info->flags & GV_STEP_MOVES_PIXELS))
    gv_yuv_finish (builder);
  forecast.value_type = gv_build_slot_type (builder, builder->value);
  if (builder->error || !step->info->shape (step, &forecast, &builder->error) ||
      !gv_layout_check_size (&forecast.layout, &builder->error))
    return;

  builder->before = builder->after;
  builder->after = forecast.layout;
  builder->step_text = step->text;
  builder->part = 0;
  if (reads_prev (step))
    gv_state_write_prev (builder);
  if (step->info->write)
    step->info->write (step, builder);
}

gsize
gv_count_known_elements (const GvLayout *layout)
{
  gsize count = 1;

  for (guint axis = 0; axis < layout->rank; axis++) {
    if (!gv_side_is_known (layout->shape[axis]) ||
        !g_size_checked_mul (&count, count, layout->shape[axis]))
      return GV_SIDE_UNKNOWN;
  }
  return gv_side_is_known (count) ? count : GV_SIDE_UNKNOWN;
}

gboolean
gv_forecast_guess (GvForecast *forecast)
{
  const gboolean guess = (forecast->guesses & 1) != 0;

  forecast->guesses >>= 1;
  forecast->n_guesses++;
  return guess;
}

gboolean
gv_forecast_has_length (GvForecast *forecast, gsize length)
{
  const gsize own = gv_layout_length (&forecast->layout);

  return gv_side_is_known (own) ? own == length : gv_forecast_guess (forecast);
}

void
gv_forecast_imply_length (GvForecast *forecast, gsize length)
{
  if (forecast->infers)
    forecast->input_length = length;
  forecast->infers = FALSE;
}

void
gv_forecast_imply_element (GvForecast *forecast, gint64 element)
{
  const gsize length = element < 0 ? -(gsize) element : (gsize) element + 1;

  if (forecast->infers)
    forecast->least_input_length = MAX (forecast->least_input_length, length);
}

void
gv_forecast_set_length (GvForecast *forecast, gsize length)
{
  forecast->layout.shape[forecast->layout.rank - 1] = length;
  forecast->infers = FALSE;
  forecast->remixes = TRUE;
}

void
gv_forecast_make_tensor (GvForecast *forecast)
{
  forecast->layout.media = GV_MEDIA_TENSOR;
  forecast->layout.pixel_length = 0;
  forecast->layout.encoding = (GvEncoding){0};
  forecast->was_tensor = TRUE;
}

void
gv_forecast_set_type (GvForecast *forecast, GvType type)
{
  forecast->layout.type = type;
  forecast->layout.bits = 0;
  forecast->layout.is_cast = TRUE;
  forecast->layout.is_unit = FALSE;
}

void
gv_forecast_forget_pattern (GvForecast *forecast)
{
  forecast->layout.encoding.pattern[0] = '\0';
}
