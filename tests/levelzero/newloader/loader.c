/* A Level Zero loader of version 1.10 or later, in front of the real one. As
 * there, the first zeInit decides what zeDriverGet lists, while each
 * zeInitDrivers gives what it is asked for, if the driver is new enough. */
#include "../standin/standin.h"
#include "backends/levelzero/api.h"

#include <dlfcn.h>

#define EXPORT __attribute__ ((visibility ("default")))
#define REAL(name) ((__typeof__ (name) *) real_function (#name))

static gpointer real_loader;
static ze_init_flags_t first_flags;

__attribute__ ((constructor)) static void
open_real_loader (void)
{
  real_loader = dlopen (REAL_LOADER, RTLD_LAZY | RTLD_LOCAL);
}

static gpointer
real_function (const gchar *name)
{
  return dlsym (real_loader, name);
}

static gboolean
driver_is_old (void)
{
  const Standin *standin = dlsym (
      dlopen (g_getenv ("ZE_ENABLE_ALT_DRIVERS"), RTLD_LAZY), STANDIN_SYMBOL);

  return (standin->flags & STANDIN_OLD) != 0;
}

EXPORT ze_result_t
zeInit (ze_init_flags_t flags)
{
  if (!first_flags)
    first_flags = flags;
  return first_flags & ZE_INIT_FLAG_GPU_ONLY ? REAL (zeInit) (first_flags)
                                             : ZE_RESULT_ERROR_UNINITIALIZED;
}

/* Spelt out, since the headers here may be older than the function. */
typedef struct {
  guint32 stype;
  gconstpointer next;
  guint32 flags;
} DriverTypes;

EXPORT ze_result_t init_drivers (guint32 *count, ze_driver_handle_t *drivers,
    const DriverTypes *types) __asm__("zeInitDrivers");

ze_result_t
init_drivers (
    guint32 *count, ze_driver_handle_t *drivers, const DriverTypes *types)
{
  g_assert_true (types->stype == 0x20021 && !types->next && types->flags == 1);
  if (driver_is_old ())
    return ZE_RESULT_ERROR_UNINITIALIZED;

  const ze_result_t result = REAL (zeInit) (ZE_INIT_FLAG_GPU_ONLY);
  return result == ZE_RESULT_SUCCESS ? REAL (zeDriverGet) (count, drivers)
                                     : result;
}

/* The rest are the real loader's. */
#define FORWARD(name) \
  __attribute__ ((used)) static __typeof__ (name) *find_##name (void) \
  { \
    return REAL (name); \
  } \
  EXPORT __typeof__ (name) (name) __attribute__ ((ifunc ("find_" #name)));

GV_ZE_DRIVER_FUNCTIONS (FORWARD)
