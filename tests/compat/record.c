/* Prints small random chains with the reference's results, a JSON object to a
 * line, and a few for each step. At a release, save that as
 * VERSION/chains.jsonl: the reference and its random choices move on, and the
 * file does not. */
#include "reference/colour.h"
#include "reference/frames.h"
#include "reference/media.h"

#include <stdio.h>

#define SEED 20
#define CANDIDATES 1500
#define USUAL_ELEMENTS 12
#define LEAST_RESULTS 4
#define MOST_ELEMENTS 200
#define MOST_FILE_BYTES 1000
/* Of each step. Only a kernel's replay costs a compile. */
#define CASES_EACH 4
#define KERNEL_CASES 2

/* How often the record has each step and each format of input. */
typedef struct {
  guint steps[REF_N_OPS];
  GHashTable *formats;
} Tally;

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

  printf (",\"%s\":{\"type\":\"%s\",\"shape\":[%zu,%zu,%zu,%zu,%zu],", name,
      ref_types[stream->type].long_name, items, axes[3], axes[2], axes[1],
      axes[0]);
}

static void
print_frames (const RefCase *self)
{
  printf ("\"frames\":[");
  for (gsize i = 0; i < self->items; i++) {
    g_autofree guint8 *bytes = ref_frame_bytes (self, &self->video, i);
    g_autofree gchar *text = g_base64_encode (bytes, self->video.size);

    printf ("%s\"%s\"", i ? "," : "", text);
  }
}

static gsize
count_samples (const RefCase *self)
{
  return self->items * ref_shape_count (&self->input.shape);
}

static void
print_samples (const RefCase *self)
{
  printf ("\"values\":[");
  for (gsize i = 0; i < count_samples (self); i++) {
    printf ("%s", i ? "," : "");
    print_number (self->input.type, self->samples[i]);
  }
}

static void
print_case (const RefCase *self, RefValues *expected)
{
  const RefStream *output = &expected->stream;
  g_autofree gchar *caps = ref_input_caps (self);
  g_autofree gchar *output_caps = ref_output_caps (self, output);

  printf ("{");
  print_settings (self);
  print_stream ("input", &self->input, self->items);
  (self->input.media == REF_VIDEO ? print_frames : print_samples) (self);
  printf ("],\"caps\":\"%s\"}", caps ? caps : "");

  /* Pixels are recorded as R, G, B. */
  if (ref_output_video_format (self, output) != GST_VIDEO_FORMAT_UNKNOWN &&
      output->blue_first && output->shape.axes[0] == 3)
    ref_swap_red_and_blue (expected);
  print_stream ("output", output, expected->items);
  printf ("\"values\":[");
  for (gsize i = 0; i < ref_values_count (expected); i++) {
    printf ("%s", i ? "," : "");
    print_range (output->type, &expected->ranges[i]);
  }
  printf ("],\"caps\":\"%s\"}}\n", output_caps);
}

static gboolean
is_small (const RefCase *self)
{
  GHashTableIter files;
  gpointer contents;
  gsize bytes = 0;

  g_hash_table_iter_init (&files, self->files);
  while (g_hash_table_iter_next (&files, NULL, &contents))
    bytes += g_bytes_get_size (contents);
  return bytes <= MOST_FILE_BYTES && count_samples (self) <= MOST_ELEMENTS;
}

static gboolean
is_varied (const RefValues *values)
{
  gsize changes = 0;

  for (gsize i = 1; i < ref_values_count (values); i++)
    changes += values->ranges[i].low > values->ranges[i - 1].high ||
        values->ranges[i].high < values->ranges[i - 1].low;
  return changes + 1 >= MAX (LEAST_RESULTS, ref_values_count (values) / 4);
}

static RefOp
op_at (const RefCase *self, guint step)
{
  return g_array_index (self->steps, RefStep, step).op;
}

static const gchar *
format_of (const RefCase *self)
{
  return self->input.media == REF_VIDEO && !self->recipe.bayer_bits
      ? self->video.finfo->name
      : ref_types[self->input.type].name;
}

static gboolean
is_wanted (const RefCase *self, const Tally *tally)
{
  gboolean wanted = !g_hash_table_contains (tally->formats, format_of (self));

  for (guint i = 0; i < self->steps->len; i++) {
    const guint so_far = tally->steps[op_at (self, i)];

    if (op_at (self, i) == REF_KERNEL && so_far >= KERNEL_CASES)
      return FALSE;
    wanted |= so_far < CASES_EACH;
  }
  return wanted;
}

static void
consider (RefRecipe recipe, const RefDevice *device, Tally *tally)
{
  recipe.max_elements = USUAL_ELEMENTS;
  recipe.picky = FALSE;
  /* The replay has no flags on its buffers, and takes any output. */
  recipe.interlaced = FALSE;
  recipe.output = GST_VIDEO_FORMAT_UNKNOWN;

  g_autoptr (RefCase) one = ref_case_new (&recipe, device, ".");

  if (!is_small (one) || !is_wanted (one, tally))
    return;

  RefValues expected = ref_case_expect (one);

  if (ref_values_count (&expected) <= MOST_ELEMENTS && is_varied (&expected)) {
    print_case (one, &expected);
    g_hash_table_add (tally->formats, (gpointer) format_of (one));
    for (guint i = 0; i < one->steps->len; i++)
      tally->steps[op_at (one, i)]++;
  }
  g_free (expected.ranges);
}

int
main (void)
{
  RefRecipe (*const families[]) (guint32, guint, const RefDevice *) = {
      ref_recipe_covering, ref_recipe_for_pictures, ref_recipe_for_rows,
      ref_recipe_for_signals};
  const RefDevice strict = {0};
  g_autoptr (GHashTable) formats = g_hash_table_new (g_str_hash, g_str_equal);
  Tally tally = {.formats = formats};
  int status = 0;

  gst_init (NULL, NULL);
  for (gsize family = 0; family < G_N_ELEMENTS (families); family++) {
    for (guint i = 0; i < CANDIDATES; i++)
      consider (families[family](SEED, i, &strict), &strict, &tally);
  }
  for (RefOp op = 0; op < REF_N_OPS; op++) {
    const gboolean only_in_formulas = op >= REF_ATAN2 && op <= REF_NOT;

    if (tally.steps[op] == 0 && !only_in_formulas) {
      g_printerr ("no case has step %u of RefOp\n", op);
      status = 1;
    }
  }
  return status;
}
