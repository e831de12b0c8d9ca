#include "backends/common/library.h"

#include "backends/common/signals.h"

#include <gmodule.h>

static GModule *
open_first (const GvLibrary *library, GError **error)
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
