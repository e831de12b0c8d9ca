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

void
gv_library_append_build (GvLibrary *library, gchar *text, gsize room)
{
  const struct link_map *map;
  GStatBuf status;

  if (!gv_library_load (library, NULL))
    return;

  gpointer handle = dlopen (library->file, RTLD_LAZY | RTLD_NOLOAD);
  if (!handle)
    return;
  if (dlinfo (handle, RTLD_DI_LINKMAP, &map) == 0 &&
      g_stat (map->l_name, &status) == 0) {
    g_autofree gchar *build =
        g_strdup_printf (" %s:%" G_GINT64_FORMAT ":%" G_GINT64_FORMAT,
            library->file, (gint64) status.st_size, (gint64) status.st_mtime);

    g_strlcat (text, build, room);
  }
  dlclose (handle);
}

void
gv_append_igc_build (gchar *text, gsize room)
{
  static const gchar *const files[] = {"libigc.so.2", "libigc.so.1", NULL};
  static GvLibrary newest = {.files = files, .advice = ""};
  static GvLibrary legacy = {.files = files + 1, .advice = ""};
  /* Both may be installed, and an older driver has loaded its own by now. */
  gpointer in_use = dlopen (files[1], RTLD_LAZY | RTLD_NOLOAD);

  gv_library_append_build (in_use ? &legacy : &newest, text, room);
  if (in_use)
    dlclose (in_use);
}
