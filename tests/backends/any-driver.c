#include "rig.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#define FEW_FILES 48
#define N_THREADS 3
#define N_ROUNDS 300

void
gv_rig_check_bad_descriptors (GvRig *rig)
{
  g_autoptr (GError) error = NULL;
  const gint fd = gv_rig_dma_buf ();
  g_autofree gchar *path = g_strdup_printf ("/proc/self/fd/%d", fd);
  const gint unmappable = open (path, O_WRONLY | O_CLOEXEC);

  gv_rig_assert_refused (rig, unmappable, "refused to import");
  close (unmappable);
  close (fd);
  fail_if (rig->backend->import (rig->session, fd, GV_RIG_SIZE, &error));
  gv_assert_mentions (error->message, g_strerror (EBADF));
}

void
gv_rig_check_without_standard_input (GvRig *rig)
{
  const gint fd = gv_rig_dma_buf ();
  GvStorage *import;

  close (STDIN_FILENO);
  import = gv_rig_import (rig, fd);
  fail_unless_equals_int (dup (fd), STDIN_FILENO);
  gv_rig_assert_in_place (rig, import, fd);
  gv_rig_free (rig, import);

  import = gv_rig_import (rig, STDIN_FILENO);
  gv_rig_assert_in_place (rig, import, STDIN_FILENO);
  gv_rig_free (rig, import);
  close (fd);
  gv_rig_assert_no_duplicates (STDIN_FILENO);
}

void
gv_rig_check_low_file_limit (GvRig *rig)
{
  const gint fd = gv_rig_dma_buf ();
  gint fillers[FEW_FILES] = {0}, n_fillers = 0;
  struct rlimit limit;

  getrlimit (RLIMIT_NOFILE, &limit);
  fail_if (
      setrlimit (RLIMIT_NOFILE, &(struct rlimit){FEW_FILES, limit.rlim_max}));
  gv_rig_free (rig, gv_rig_import (rig, fd));
  gv_rig_assert_no_duplicates (fd);

  while ((fillers[n_fillers] = dup (STDERR_FILENO)) >= 0)
    n_fillers++;
  g_assert_true (n_fillers > 0);
  close (fillers[--n_fillers]);
  gv_rig_assert_refused (rig, fd, "ulimit -n");
  while (n_fillers > 0)
    close (fillers[--n_fillers]);
  setrlimit (RLIMIT_NOFILE, &limit);
  close (fd);
}

typedef struct {
  GvRig rig;
  gint fd;
  gint *running;
} Importer;

static gpointer
import_often (gpointer data)
{
  Importer *importer = data;

  for (guint i = 0; i < N_ROUNDS; i++) {
    GvStorage *import = gv_rig_import (&importer->rig, importer->fd);

    g_thread_yield ();
    gv_rig_free (&importer->rig, import);
  }
  g_atomic_int_add (importer->running, -1);
  return NULL;
}

void
gv_rig_check_threads (GvDeviceInfo device, gint fd, gboolean shared)
{
  Importer importers[N_THREADS];
  GThread *threads[N_THREADS];
  gint running = N_THREADS;

  for (guint i = 0; i < N_THREADS; i++)
    importers[i] = (Importer){gv_rig_open (device, GV_MEMORY_AUTO),
        shared || i == 0 ? dup (fd) : gv_rig_dma_buf (), &running};
  for (guint i = 0; i < N_THREADS; i++)
    threads[i] = g_thread_new (NULL, import_often, &importers[i]);
  /* As a decoder's surface is exported for each frame. */
  while (g_atomic_int_get (&running) > 0) {
    const gint exported = dup (fd);

    g_thread_yield ();
    g_assert_cmpint (close (exported), ==, 0);
  }
  for (guint i = 0; i < N_THREADS; i++) {
    g_thread_join (threads[i]);
    gv_rig_close (&importers[i].rig);
    if (!shared && i > 0)
      gv_rig_assert_no_duplicates (importers[i].fd);
    fail_if (close (importers[i].fd));
  }
  gv_rig_assert_no_duplicates (fd);
}
