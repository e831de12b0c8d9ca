#include "recorder.h"

#include <glib/gstdio.h>
#include <string.h>

static const GvBackend *driver;
static GvBackend backend;
static GvJson *record;
static GPtrArray *storages, *codes;

static GvStorage *
allocate (GvSession *session, gsize size, GvStorageUse use,
    gconstpointer contents, gsize contents_size, GError **error)
{
  RecordedStorage *self = g_new (RecordedStorage, 1);
  guint8 *bytes = g_malloc0 (size);

  *self = (RecordedStorage){{size, use == GV_USE_STREAM ? bytes : NULL},
      storages->len, bytes, contents ? contents_size : size};
  if (contents)
    memcpy (bytes, contents, contents_size);
  g_ptr_array_add (storages, self);
  return &self->storage;
}

/* It is yet to be saved. */
static void
keep (GvSession *session, GvStorage *storage)
{
}

static void
gather_dumps (const gchar *text)
{
  g_autofree gchar *folder = g_strdup_printf ("unit-%u", codes->len);
  g_autofree gchar *source = g_build_filename (folder, "source.cl", NULL);
  g_autoptr (GDir) here = g_dir_open (".", 0, NULL);
  const gchar *name;

  g_mkdir (folder, 0777);
  g_file_set_contents (source, text, -1, NULL);
  while (here && (name = g_dir_read_name (here))) {
    g_autofree gchar *path = g_build_filename (folder, name, NULL);

    if (g_str_has_prefix (name, "OCL_"))
      g_rename (name, path);
  }
}

static GvCode *
compile (GvSession *session, const GvUnit *unit, GBytes *binary,
    GBytes **new_binary, GError **error)
{
  GvCode *code = driver->compile (session, unit, NULL, new_binary, error);

  g_clear_pointer (new_binary, g_bytes_unref);
  if (code) {
    gather_dumps (unit->text);
    g_ptr_array_add (codes, code);
    g_dataset_set_data_full (code, "kernels",
        g_strdupv ((gchar **) unit->kernels), (GDestroyNotify) g_strfreev);
  }
  return code;
}

static void
note_argument (const GvArgument *argument)
{
  g_autofree gchar *value = g_base64_encode (argument->value, argument->size);

  gv_json_begin_object (record, NULL);
  if (argument->storage) {
    gv_json_integer (
        record, "buffer", ((RecordedStorage *) argument->storage)->number);
    gv_json_integer (record, "offset", argument->offset);
  } else {
    gv_json_string (record, "value", value);
  }
  gv_json_end (record);
}

static void
note_sizes (const gchar *key, const gsize *sizes, guint dims)
{
  gv_json_begin_array (record, key);
  for (guint i = 0; i < 3; i++)
    gv_json_integer (record, NULL, i < dims ? sizes[i] : 1);
  gv_json_end (record);
}

static gboolean
submit (GvSession *session, const GvWork *work, GError **error)
{
  for (guint i = 0; i < work->n_commands; i++) {
    const GvCommand *launch = &work->commands[i];
    guint unit;

    if (!g_ptr_array_find (codes, launch->code, &unit))
      return gv_fail (error, GV_ERROR_DEVICE, "copies are not modelled");

    gchar **kernels = g_dataset_get_data (launch->code, "kernels");
    gv_json_begin_object (record, NULL);
    gv_json_integer (record, "unit", unit);
    gv_json_string (record, "kernel", kernels[launch->kernel]);
    note_sizes ("global", launch->global, launch->dims);
    note_sizes ("local", launch->local, launch->dims);
    gv_json_begin_array (record, "arguments");
    for (guint k = 0; k < launch->n_arguments; k++)
      note_argument (&launch->arguments[k]);
    gv_json_end (record);
    gv_json_end (record);
  }
  return TRUE;
}

static gboolean
finish (GvSession *session, GvTicket wanted, GvTicket *finished, GError **error)
{
  *finished = wanted;
  return TRUE;
}

void
recorder_install (GvDeviceInfo *info, GvJson *json)
{
  driver = info->backend;
  backend = *driver;
  backend.alloc = allocate;
  backend.free = keep;
  backend.compile = compile;
  backend.submit = submit;
  backend.poll = finish;
  info->backend = &backend;
  record = json;
  storages = g_ptr_array_new ();
  codes = g_ptr_array_new ();
}

gboolean
recorder_save_buffers (GError **error)
{
  gv_json_begin_array (record, "buffers");
  for (guint i = 0; i < storages->len; i++) {
    const RecordedStorage *self = storages->pdata[i];
    g_autofree gchar *name = g_strdup_printf ("buffer-%u", i);

    gv_json_integer (record, NULL, self->used);
    if (!g_file_set_contents_full (name, (const gchar *) self->bytes,
            (gssize) self->storage.size, G_FILE_SET_CONTENTS_NONE, 0666, error))
      return FALSE;
  }
  gv_json_end (record);
  return TRUE;
}
