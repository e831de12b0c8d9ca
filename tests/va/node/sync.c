/* Intel's driver learns that work is done from what the GPU writes, so here it
 * would call each decoded surface busy for ever, and none could be mapped. */
#include "node.h"

#include <dlfcn.h>
#include <va/va_backend.h>

typedef VAStatus (*Sync) (VADriverContextP driver, VASurfaceID surface);

/* A process has one driver. */
static Sync drivers_sync;

static VAStatus
sync_surface (VADriverContextP driver, VASurfaceID surface)
{
  VAStatus status =
      ((Sync) g_atomic_pointer_get (&drivers_sync)) (driver, surface);

  return status == VA_STATUS_ERROR_HW_BUSY ? VA_STATUS_SUCCESS : status;
}

/* It changes the driver's table, since callers may find vaSyncSurface by
 * dlsym (). RTLD_NEXT would miss a libva that a plugin brought. */
INTERPOSED VAStatus
vaInitialize (VADisplay dpy, int *major_version, int *minor_version)
{
  void *libva = dlopen ("libva.so.2", RTLD_LAZY | RTLD_NOLOAD);
  VAStatus (*initialize) (VADisplay, int *, int *) =
      dlsym (libva, "vaInitialize");
  VAStatus status = initialize (dpy, major_version, minor_version);

  if (status == VA_STATUS_SUCCESS) {
    struct VADriverVTable *table =
        ((VADisplayContextP) dpy)->pDriverContext->vtable;

    g_atomic_pointer_set (&drivers_sync, table->vaSyncSurface);
    table->vaSyncSurface = sync_surface;
  }
  dlclose (libva);
  return status;
}
