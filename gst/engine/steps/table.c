#include "engine/steps/table.h"

extern const GvStepInfo gv_arithmetic_steps[];
extern const GvStepInfo gv_lookup_steps[];
extern const GvStepInfo gv_formula_steps[];
extern const GvStepInfo gv_product_steps[];
extern const GvStepInfo gv_reduce_steps[];
extern const GvStepInfo gv_rescale_steps[];
extern const GvStepInfo gv_ema_steps[];
extern const GvStepInfo gv_rfft_steps[];
extern const GvStepInfo gv_delay_steps[];
extern const GvStepInfo gv_fir_steps[];
extern const GvStepInfo gv_frame_steps[];
extern const GvStepInfo gv_shape_steps[];
extern const GvStepInfo gv_stack_steps[];
extern const GvStepInfo gv_video_steps[];
extern const GvStepInfo gv_unit_steps[];
extern const GvStepInfo gv_colour_steps[];
extern const GvStepInfo gv_demosaic_steps[];
extern const GvStepInfo gv_resize_steps[];
extern const GvStepInfo gv_geometry_steps[];
extern const GvStepInfo gv_remap_steps[];
extern const GvStepInfo gv_filter_steps[];
extern const GvStepInfo gv_kernel_steps[];

static const GvStepInfo *const families[] = {gv_arithmetic_steps,
    gv_lookup_steps, gv_formula_steps, gv_product_steps, gv_reduce_steps,
    gv_rescale_steps, gv_ema_steps, gv_delay_steps, gv_fir_steps,
    gv_frame_steps, gv_rfft_steps, gv_shape_steps, gv_stack_steps,
    gv_video_steps, gv_unit_steps, gv_colour_steps, gv_demosaic_steps,
    gv_resize_steps, gv_geometry_steps, gv_remap_steps, gv_filter_steps,
    gv_kernel_steps};

GPtrArray *
gv_steps_list (gboolean for_formulas)
{
  GPtrArray *list = g_ptr_array_new ();

  for (guint i = 0; i < G_N_ELEMENTS (families); i++) {
    for (const GvStepInfo *info = families[i]; info->name; info++) {
      if (for_formulas ? info->flags & GV_STEP_FUNCTION
                       : !(info->flags & GV_STEP_ONLY_IN_FORMULAS))
        g_ptr_array_add (list, (gpointer) info);
    }
  }
  return list;
}

const GvStepInfo *
gv_steps_find (const gchar *name)
{
  for (guint i = 0; i < G_N_ELEMENTS (families); i++) {
    for (const GvStepInfo *info = families[i]; info->name; info++) {
      if (g_str_equal (info->name, name))
        return info;
    }
  }
  g_return_val_if_reached (NULL);
}

static void
append_parameters (GString *text, const GvParameter *parameter)
{
  static const gchar *const values[] = {[GV_TAKES_VALUE] = "OPERAND",
      [GV_TAKES_NUMBER] = "X",
      [GV_TAKES_WHOLE] = "N",
      [GV_TAKES_SIDES] = "X[xY[xZ]]",
      [GV_TAKES_TYPE] = "TYPE"};

  for (; parameter && parameter->name; parameter++) {
    g_autofree gchar *choices = parameter->choices
        ? g_strjoinv ("|", (gchar **) parameter->choices)
        : NULL;
    const gchar *name = choices ? choices : parameter->name;

    if (parameter->presence == GV_KEY) {
      g_string_append_printf (text, "[:%s=%s]", parameter->name,
          choices ? choices : values[parameter->syntax]);
    } else if (parameter->presence == GV_REQUIRED) {
      g_string_append_printf (text, ":%s", name);
    } else {
      g_string_append_printf (text, "[:%s%s]", name,
          parameter->presence == GV_REPEATED ? "..." : "");
    }
  }
}

gchar *
gv_step_info_usage (const GvStepInfo *info)
{
  GString *text = g_string_new (info->name);

  append_parameters (text, info->parameters);
  return g_string_free (text, FALSE);
}

gchar *
gv_steps_summary (void)
{
  g_autoptr (GPtrArray) steps = gv_steps_list (FALSE);
  GString *text = g_string_new (NULL);

  while (steps->len > 0) {
    const GvParameter *parameters =
        ((const GvStepInfo *) steps->pdata[0])->parameters;
    guint count = 0;

    g_string_append (text, text->len ? "; " : "");
    for (guint i = 0; i < steps->len;) {
      const GvStepInfo *info = steps->pdata[i];

      if (info->parameters != parameters) {
        i++;
        continue;
      }
      g_string_append_printf (text, "%s%s", count++ ? " " : "", info->name);
      g_ptr_array_remove_index (steps, i);
    }
    g_string_append (text, count > 1 && parameters ? " " : "");
    append_parameters (text, parameters);
  }
  return g_string_free (text, FALSE);
}
