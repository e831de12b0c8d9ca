#include "backends/common/library.h"

#include "backends/common/signals.h"

#include <dlfcn.h>
#include <glib/gstdio.h>
#include <gmodule.h>
#include <link.h>

static GModule *
open_first (GvLibrary *library, GError **error)
{
  g_autofree gchar *cause = NULL;

  for (const gchar *const *file = library->files; *file; file++) {
    GModule *module;

    gv_signals_save ();
    module = g_module_open (*file, G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL);
    gv_signals_restore ();
    if (module) {
      /* Drivers leave threads and exit handlers behind. */
      g_module_make_resident (module);
      library->file = *file;
      return module;
    }
    if (!cause)
      cause = g_strdup (g_module_error ());
  }
  gv_fail (error, GV_ERROR_NO_DEVICE, "cannot load %s (%s); %s",
      library->files[0], cause, library->advice);
  return NULL;
}

static gboolean
fill_table (const GvLibrary *library, GModule *module, GError **error)
{
  for (guint i = 0; i < library->n_symbols; i++) {
    const GvSymbol *symbol = &library->symbols[i];
    gpointer *slot = G_STRUCT_MEMBER_P (library->table, symbol->offset);

    if (!g_module_symbol (module, symbol->name, slot) && !symbol->optional)
      return gv_fail (error, GV_ERROR_NO_DEVICE, "%s lacks %s; %s",
          g_module_name (module), symbol->name, library->advice);
  }
  return TRUE;
}

gboolean
gv_library_load (GvLibrary *library, GError **error)
{
  static GMutex lock;
  gboolean loaded;

  g_mutex_lock (&lock);
  if (!library->loaded) {
    GModule *module = open_first (library, error);

    if (module && fill_table (library, module, error))
      library->loaded = TRUE;
  }
  loaded = library->loaded;
  g_mutex_unlock (&lock);
  return loaded;
}

/* FALSE if @file is not loaded. */
static gboolean
append_build (const gchar *file, gchar *text, gsize room)
{
  gpointer handle = dlopen (file, RTLD_LAZY | RTLD_NOLOAD);
  const struct link_map *map;
  GStatBuf status;

  if (!handle)
    return FALSE;
  if (dlinfo (handle, RTLD_DI_LINKMAP, &map) == 0 &&
      g_stat (map->l_name, &status) == 0) {
    g_autofree gchar *build =
        g_strdup_printf (" %s:%" G_GINT64_FORMAT ":%" G_GINT64_FORMAT, file,
            (gint64) status.st_size, (gint64) status.st_mtime);

    g_strlcat (text, build, room);
  }
  dlclose (handle);
  return TRUE;
}

/* Where two versions are installed, only the driver knows which it uses. */
void
gv_library_append_build (GvLibrary *library, gchar *text, gsize room)
{
  gboolean is_loaded = FALSE;

  for (const gchar *const *file = library->files; *file; file++)
    is_loaded |= append_build (*file, text, room);
  if (!is_loaded && gv_library_load (library, NULL))
    append_build (library->file, text, room);
}

void
gv_append_igc_build (gchar *text, gsize room)
{
  static const gchar *const files[] = {"libigc.so.2", "libigc.so.1", NULL};
  static GvLibrary igc = {.files = files, .advice = ""};

  gv_library_append_build (&igc, text, room);
}
