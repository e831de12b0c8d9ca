/* Peers are loaded when they run, so a worker built with none of them measures
 * them wherever they are installed. */
#include "peers.h"

#include <gmodule.h>

gboolean
gv_peer_symbol (
    const gchar *library, const gchar *name, gpointer function, GError **error)
{
  GModule *module = g_module_open (library, G_MODULE_BIND_LOCAL);

  if (!module || !g_module_symbol (module, name, function))
    return gv_fail (error, GV_ERROR_NO_DEVICE, "%s", g_module_error ());
  return TRUE;
}
