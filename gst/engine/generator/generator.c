#include "engine/generator/generator.h"

#include "engine/generator/map.h"
#include "engine/generator/product.h"
#include "engine/generator/user.h"

GvRoutine *
gv_generate_routine (const GvPlan *plan, const GvStage *stage,
    const GvDeviceInfo *info, GError **error)
{
  static gboolean (*const writers[]) (GvRoutine *, GError **) = {
      [GV_STAGE_LOOP] = gv_map_write,
      [GV_STAGE_PRODUCT] = gv_product_write,
      [GV_STAGE_KERNEL] = gv_user_write,
  };
  g_autoptr (GvRoutine) routine = gv_routine_new (plan, stage, info);

  return writers[stage->kind](routine, error) ? g_steal_pointer (&routine)
                                              : NULL;
}

gchar *
gv_generate_source (const GvPlan *plan, const GvDeviceInfo *info)
{
  GString *source = g_string_new (NULL);

  for (guint i = 0; i < plan->stages->len; i++) {
    g_autoptr (GError) error = NULL;
    g_autoptr (GvRoutine) routine =
        gv_generate_routine (plan, gv_plan_stage (plan, i), info, &error);

    g_string_append_printf (
        source, "%s/* Stage %u */\n\n", i ? "\n" : "", i + 1);
    if (routine)
      g_string_append (source, routine->text->str);
    else
      g_string_append_printf (source, "#error %s\n", error->message);
  }
  return g_string_free (source, FALSE);
}
