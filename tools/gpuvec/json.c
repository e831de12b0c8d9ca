#include "json.h"

#include <math.h>
#include <stdio.h>

struct GvJson {
  GString *text;
  GString *closers; /* a bracket for each open object or array */
  gboolean needs_comma;
};

static void
append_quoted (GString *text, const gchar *value)
{
  g_autofree gchar *valid = g_utf8_make_valid (value, -1);

  g_string_append_c (text, '"');
  for (const gchar *c = valid; *c; c++) {
    if (*c == '"' || *c == '\\')
      g_string_append_printf (text, "\\%c", *c);
    else if ((guchar) *c < ' ')
      g_string_append_printf (text, "\\u%04x", (guint) *c);
    else
      g_string_append_c (text, *c);
  }
  g_string_append_c (text, '"');
}

static GString *
start_value (GvJson *json, const gchar *key)
{
  if (json->needs_comma)
    g_string_append (json->text, ", ");
  json->needs_comma = TRUE;
  if (key) {
    append_quoted (json->text, key);
    g_string_append (json->text, ": ");
  }
  return json->text;
}

static void
begin (GvJson *json, const gchar *key, gchar opener, gchar closer)
{
  GString *text = start_value (json, key);

  g_string_append_c (text, opener);
  g_string_append_c (json->closers, closer);
  json->needs_comma = FALSE;
}

GvJson *
gv_json_new (void)
{
  GvJson *json = g_new0 (GvJson, 1);

  json->text = g_string_new (NULL);
  json->closers = g_string_new (NULL);
  gv_json_begin_object (json, NULL);
  return json;
}

void
gv_json_free (GvJson *json)
{
  g_string_free (json->text, TRUE);
  g_string_free (json->closers, TRUE);
  g_free (json);
}

void
gv_json_begin_object (GvJson *json, const gchar *key)
{
  begin (json, key, '{', '}');
}

void
gv_json_begin_array (GvJson *json, const gchar *key)
{
  begin (json, key, '[', ']');
}

void
gv_json_end (GvJson *json)
{
  gsize last = json->closers->len - 1;

  g_string_append_c (json->text, json->closers->str[last]);
  g_string_truncate (json->closers, last);
  json->needs_comma = TRUE;
}

void
gv_json_string (GvJson *json, const gchar *key, const gchar *value)
{
  GString *text = start_value (json, key);

  if (value)
    append_quoted (text, value);
  else
    g_string_append (text, "null");
}

void
gv_json_integer (GvJson *json, const gchar *key, guint64 value)
{
  g_string_append_printf (start_value (json, key), "%" G_GUINT64_FORMAT, value);
}

void
gv_json_real (GvJson *json, const gchar *key, gdouble value)
{
  gchar digits[G_ASCII_DTOSTR_BUF_SIZE];

  g_ascii_formatd (digits, sizeof digits, "%.6g", value);
  g_string_append (start_value (json, key), isfinite (value) ? digits : "null");
}

void
gv_json_boolean (GvJson *json, const gchar *key, gboolean value)
{
  g_string_append (start_value (json, key), value ? "true" : "false");
}

void
gv_json_print (GvJson *json)
{
  while (json->closers->len > 0)
    gv_json_end (json);
  /* Not g_print, which would convert to the locale's character set. */
  puts (json->text->str);
  fflush (stdout);
}
