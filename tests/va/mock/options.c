/* GPUVEC_MOCK_VA, which mock.h describes. */
#include "driver.h"

#include <drm_fourcc.h>
#include <string.h>

static const Layout layouts[] = {
    {"y", I915_FORMAT_MOD_Y_TILED, GMM_TILE_Y},
    {"4", I915_FORMAT_MOD_4_TILED, GMM_TILE_4},
    {"x", I915_FORMAT_MOD_X_TILED, GMM_TILE_X},
    {"linear", DRM_FORMAT_MOD_LINEAR, GMM_LINEAR},
    {"compressed", I915_FORMAT_MOD_Y_TILED_GEN12_MC_CCS, GMM_TILE_Y, 0x5a,
        TRUE},
    /* Its low byte is that of Y tiles. */
    {"unknown", fourcc_mod_code (INTEL, 0x7702), GMM_TILE_Y, 0xa5},
};

static gboolean
skip_prefix (const gchar **word, const gchar *prefix)
{
  if (!g_str_has_prefix (*word, prefix))
    return FALSE;
  *word += strlen (prefix);
  return TRUE;
}

static gboolean
parse_layout (const Layout **layout, const gchar *name)
{
  for (guint i = 0; i < G_N_ELEMENTS (layouts); i++) {
    if (g_str_equal (name, layouts[i].name)) {
      *layout = &layouts[i];
      return TRUE;
    }
  }
  return FALSE;
}

static gboolean
parse_count (guint *count, const gchar *text)
{
  guint64 value;

  if (!g_ascii_string_to_unsigned (text, 10, 0, G_MAXINT, &value, NULL))
    return FALSE;
  *count = value;
  return TRUE;
}

static gboolean
parse_surface_option (SurfaceOptions *options, const gchar *word)
{
  if (skip_prefix (&word, "layout="))
    return parse_layout (&options->layout, word);
  if (skip_prefix (&word, "says="))
    return parse_layout (&options->says, word);

  if (g_str_equal (word, "split"))
    options->split = TRUE;
  else if (g_str_equal (word, "fourcc=nv21"))
    options->holds_nv21 = options->says_nv21 = TRUE;
  else if (g_str_equal (word, "holds=nv21"))
    options->holds_nv21 = TRUE;
  else if (g_str_equal (word, "overrun"))
    options->overrun = TRUE;
  else if (g_str_equal (word, "no-export"))
    options->no_export = TRUE;
  else
    return FALSE;
  return TRUE;
}

static gboolean
parse_option (Options *options, const gchar *word)
{
  if (g_str_equal (word, "report"))
    return options->report = TRUE;
  if (g_str_equal (word, "no-copy"))
    return options->no_copy = TRUE;
  if (skip_prefix (&word, "min-width="))
    return parse_count (&options->min_width, word);
  if (skip_prefix (&word, "black="))
    return parse_count (&options->black, word);
  if (skip_prefix (&word, "gray="))
    return parse_count (&options->gray, word);
  if (skip_prefix (&word, "decoder-"))
    return parse_surface_option (&options->decoder, word);
  if (skip_prefix (&word, "encoder-"))
    return parse_surface_option (&options->encoder, word);
  return parse_surface_option (&options->decoder, word) &&
      parse_surface_option (&options->encoder, word);
}

gboolean
options_parse (Options *options, const gchar *text)
{
  g_auto (GStrv) words = g_strsplit (text ? text : "", ",", 0);

  *options = (Options){{layouts}, {layouts}, {layouts}};
  for (gchar **word = words; *word; word++) {
    if (**word && !parse_option (options, *word)) {
      g_printerr ("GPUVEC_MOCK_VA has no option \"%s\"\n", *word);
      return FALSE;
    }
  }
  return TRUE;
}
