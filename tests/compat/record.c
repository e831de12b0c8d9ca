/* Prints small random chains with the reference's results, a JSON object to a
 * line. At a release, save that as VERSION/chains.jsonl: the reference and its
 * random choices move on, and the file does not. */
#include "reference/media.h"

#include <stdio.h>

#define SEED 10
#define CASES (5 * REF_COVERING_CASES)
#define MAX_ELEMENTS 12

static void
print_number (RefType type, RefNumber value)
{
  if (isnan (value))
    printf ("\"nan\"");
  else if (isinf (value))
    printf (value < 0 ? "\"-inf\"" : "\"inf\"");
  else if (ref_is_float (type))
    printf ("%.*Le", type == REF_F64 ? 16 : 8, value);
  else
    printf ("%.0Lf", value);
}

/* One number, or the lowest, the highest and whether NaN is right too. */
static void
print_range (RefType type, const RefRange *range)
{
  if (range->low > range->high) {
    print_number (type, NAN);
  } else if (range->low == range->high && !range->nan &&
      signbit (range->low) == signbit (range->high)) {
    print_number (type, range->low);
  } else {
    printf ("[");
    print_number (type, range->low);
    printf (",");
    print_number (type, range->high);
    printf (",%s]", range->nan ? "true" : "false");
  }
}

static void
print_settings (const RefCase *self)
{
  const gchar *comma = "";
  gpointer path, contents;
  GHashTableIter files;

  printf ("\"properties\":{");
  for (gint i = 0; i < gst_structure_n_fields (self->properties); i++) {
    const gchar *name = gst_structure_nth_field_name (self->properties, i);

    printf ("%s\"%s\":\"%s\"", i ? "," : "", name,
        gst_structure_get_string (self->properties, name));
  }
  printf ("},\"files\":{");
  g_hash_table_iter_init (&files, self->files);
  for (; g_hash_table_iter_next (&files, &path, &contents); comma = ",") {
    g_autofree gchar *text = g_base64_encode (
        g_bytes_get_data (contents, NULL), g_bytes_get_size (contents));

    printf ("%s\"%s\":\"%s\"", comma, (const gchar *) path, text);
  }
  printf ("}");
}

static void
print_stream (const gchar *name, const RefStream *stream, gsize items)
{
  const gsize *axes = stream->shape.axes;

  printf (",\"%s\":{\"type\":\"%s\",\"shape\":[%zu,%zu,%zu,%zu,%zu],"
          "\"values\":[",
      name, ref_types[stream->type].long_name, items, axes[3], axes[2], axes[1],
      axes[0]);
}

static void
print_case (const RefCase *self)
{
  g_autofree gchar *caps = ref_input_caps (self);
  const RefValues expected = ref_case_expect (self);
  g_autofree gchar *output_caps = ref_output_caps (self, &expected.stream);

  printf ("{");
  print_settings (self);
  print_stream ("input", &self->input, self->items);
  for (gsize i = 0; i < self->items * ref_shape_count (&self->input.shape);
       i++) {
    printf ("%s", i ? "," : "");
    print_number (self->input.type, self->samples[i]);
  }
  printf ("],\"caps\":\"%s\"}", caps ? caps : "");
  print_stream ("output", &expected.stream, self->items);
  for (gsize i = 0; i < self->items * ref_shape_count (&expected.stream.shape);
       i++) {
    printf ("%s", i ? "," : "");
    print_range (expected.stream.type, &expected.ranges[i]);
  }
  printf ("],\"caps\":\"%s\"}}\n", output_caps);
  g_free (expected.ranges);
}

int
main (void)
{
  const RefDevice strict = {0};

  gst_init (NULL, NULL);
  for (guint i = 0; i < CASES; i++) {
    RefRecipe recipe = ref_recipe_covering (SEED, i, &strict);

    recipe.max_elements = MAX_ELEMENTS;
    if (recipe.media != REF_VIDEO)
      recipe.rows = 1 + i % 10;

    g_autoptr (RefCase) one = ref_case_new (&recipe, &strict, ".");
    print_case (one);
  }
  return 0;
}
