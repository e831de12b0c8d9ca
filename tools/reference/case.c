#include "case.h"

#include "builder.h"
#include "media.h"
#include "operands.h"

#define MAX_DESCRIBED 600
#define MAX_ATTEMPTS 12
#define LEAST_ELEMENTS 60

static void
clear_step (gpointer data)
{
  RefStep *step = data;

  g_free (step->operand.values);
  g_free (step->second.values);
  g_clear_pointer (&step->formulas, ref_formulas_free);
}

static RefCase *
draw_case (
    const RefRecipe *recipe, const RefDevice *device, const gchar *folder)
{
  RefCase *self = g_new0 (RefCase, 1);

  self->recipe = *recipe;
  self->device = *device;
  self->rand = g_rand_new_with_seed (recipe->seed);
  self->folder = g_strdup (folder);
  self->video_caps = g_string_new (NULL);
  self->steps = g_array_new (FALSE, FALSE, sizeof (RefStep));
  g_array_set_clear_func (self->steps, clear_step);
  self->properties = gst_structure_new_empty ("properties");
  self->files = g_hash_table_new_full (
      g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_bytes_unref);

  ref_draw_input (self);
  ref_draw_chain (self);

  self->wrap = ref_draw_chance (self->rand, 3);
  if (self->wrap)
    ref_set_property (self, "overflow", "wrap");
  if (recipe->unfused)
    ref_set_property (self, "fuse", "false");
  if (ref_draw_chance (self->rand, 4))
    ref_set_property (self, "max-in-flight", "1");
  if (recipe->media == REF_UNTYPED) {
    g_autofree gchar *length =
        g_strdup_printf ("%zu", self->input.shape.axes[0]);

    ref_set_property (self, "length", length);
  }
  /* backend=auto learns of f64 from `type`. */
  if (recipe->media == REF_UNTYPED || self->input.type == REF_F64)
    ref_set_property (self, "type", ref_types[self->input.type].name);
  return self;
}

/* Whether many results are certain to differ from the vector before. */
static gboolean
is_telling (const RefCase *self)
{
  RefValues values = ref_case_expect (self);
  g_autofree RefRange *ranges = values.ranges;
  gsize count = values.items * ref_shape_count (&values.stream.shape);
  gsize length = values.stream.shape.axes[0], changes = 0;
  gsize back = count >= 2 * length ? length : 1;

  for (gsize i = back; i < count; i++)
    changes += ref_range_has_numbers (&ranges[i]) &&
        (ranges[i].low > ranges[i - back].high ||
            ranges[i].high < ranges[i - back].low);
  return count >= LEAST_ELEMENTS && changes > count / 5;
}

RefCase *
ref_case_new (
    const RefRecipe *recipe, const RefDevice *device, const gchar *folder)
{
  RefCase *self = draw_case (recipe, device, folder);
  RefRecipe other = *recipe;

  for (guint i = 1; recipe->picky && i < MAX_ATTEMPTS && !is_telling (self);
       i++) {
    ref_case_free (self);
    other.seed++;
    self = draw_case (&other, device, folder);
  }
  return self;
}

void
ref_case_free (RefCase *self)
{
  g_rand_free (self->rand);
  g_free (self->folder);
  g_free (self->samples);
  g_string_free (self->video_caps, TRUE);
  g_array_unref (self->steps);
  gst_structure_free (self->properties);
  g_hash_table_unref (self->files);
  g_free (self);
}

gchar *
ref_case_describe (const RefCase *self)
{
  g_autofree gchar *caps = ref_input_caps (self);
  g_autofree gchar *downstream = ref_downstream_caps (self);
  GString *text = g_string_new (NULL);

  g_string_printf (
      text, "%zu items of %s,", self->items, caps ? caps : "bytes");
  for (gint i = gst_structure_n_fields (self->properties); i-- > 0;) {
    const gchar *name = gst_structure_nth_field_name (self->properties, i);

    g_string_append_printf (text, " %s=\"%.*s\"", name, MAX_DESCRIBED,
        gst_structure_get_string (self->properties, name));
  }
  if (downstream)
    g_string_append_printf (text, ", to %s", downstream);
  return g_string_free (text, FALSE);
}

RefValues
ref_case_expect (const RefCase *self)
{
  return ref_evaluate (&self->input, self->samples, self->items,
      (const RefStep *) self->steps->data, self->steps->len, self->wrap,
      &self->device);
}
