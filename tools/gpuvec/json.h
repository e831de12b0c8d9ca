/* Writes one JSON object on one line.
 *
 * A value takes a @key inside an object, and NULL inside an array. */
#pragma once

#include <glib.h>

typedef struct GvJson GvJson;

/* Starts inside the outermost object. */
GvJson *gv_json_new (void);
void gv_json_free (GvJson *json);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GvJson, gv_json_free)

void gv_json_begin_object (GvJson *json, const gchar *key);
void gv_json_begin_array (GvJson *json, const gchar *key);
/* Ends the innermost object or array. */
void gv_json_end (GvJson *json);

/* NULL is null. Bytes that are not UTF-8 are replaced. */
void gv_json_string (GvJson *json, const gchar *key, const gchar *value);
void gv_json_integer (GvJson *json, const gchar *key, guint64 value);
/* NaN and the infinities are null. */
void gv_json_real (GvJson *json, const gchar *key, gdouble value);
void gv_json_boolean (GvJson *json, const gchar *key, gboolean value);

/* Ends all that is open, and writes the line to standard output. */
void gv_json_print (GvJson *json);
