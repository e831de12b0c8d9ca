/* The real loader, the pose, the faults and the counts. */
#include "shim.h"

#include <dlfcn.h>
#include <link.h>

typedef enum {
  HEALTHY,
  LOST,
  ABORTING,
  HUNG,
} Health;

static GMutex lock;
static guint calls_until_fault;
static const gchar *failed;
static Health health;
static GvShimCounts counts;

/* The next library of our name along the search path. */
static gpointer
open_real_loader (gpointer unused)
{
  gpointer program = dlopen (NULL, RTLD_LAZY);
  g_autofree Dl_serinfo *folders = NULL;
  Dl_serinfo size;

  dlinfo (program, RTLD_DI_SERINFOSIZE, &size);
  folders = g_malloc (size.dls_size);
  *folders = size;
  dlinfo (program, RTLD_DI_SERINFO, folders);
  for (guint i = 0; i < folders->dls_cnt; i++) {
    g_autofree gchar *path = g_build_filename (
        folders->dls_serpath[i].dls_name, "libOpenCL.so.1", NULL);
    gpointer library = dlopen (path, RTLD_LAZY | RTLD_LOCAL);

    if (library && !dlsym (library, "gv_shim_control"))
      return library;
  }
  g_error ("The shim finds no real libOpenCL.so.1");
  return NULL;
}

gpointer
shim_real_function (const gchar *name)
{
  static GOnce once = G_ONCE_INIT;

  return dlsym (g_once (&once, open_real_loader, NULL), name);
}

gboolean
shim_poses_as (const gchar *word)
{
  const gchar *pose = g_getenv ("GPUVEC_SHIM");
  g_auto (GStrv) words = g_strsplit (pose ? pose : "", ",", -1);

  return g_strv_contains ((const gchar *const *) words, word);
}

gboolean
shim_call_fails (const gchar *name)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  if (health != LOST && (calls_until_fault == 0 || --calls_until_fault > 0))
    return FALSE;
  failed = name;
  return TRUE;
}

gpointer
shim_refuse (cl_int *status, cl_int code)
{
  if (status)
    *status = code;
  return NULL;
}

static gboolean
health_is (Health wanted)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  return health == wanted;
}

gboolean
shim_is_lost (void)
{
  return health_is (LOST);
}

gboolean
shim_is_hung (void)
{
  return health_is (HUNG);
}

gboolean
shim_aborts_commands (void)
{
  return health_is (ABORTING);
}

void
shim_count (gsize offset)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  G_STRUCT_MEMBER (guint, &counts, offset)++;
}

static void
set_faults (Health new_health, guint nth)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  health = new_health;
  calls_until_fault = nth;
  failed = NULL;
}

static void
fail_call (guint nth)
{
  set_faults (HEALTHY, nth);
}

static void
lose_device (void)
{
  set_faults (LOST, 0);
}

static void
abort_commands (void)
{
  set_faults (ABORTING, 0);
}

static void
hang (void)
{
  set_faults (HUNG, 0);
}

static const gchar *
failed_call (void)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  return failed;
}

static GvShimCounts
read_counts (void)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  return counts;
}

__attribute__ ((visibility ("default"))) const GvShimControl gv_shim_control = {
    .fail_call = fail_call,
    .failed_call = failed_call,
    .live_objects = track_live_objects,
    .lose_device = lose_device,
    .abort_commands = abort_commands,
    .hang = hang,
    .kill_next_launch = kill_next_launch,
    .counts = read_counts,
    .live_imports = shim_live_imports,
};
