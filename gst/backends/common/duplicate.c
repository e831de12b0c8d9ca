#include "backends/common/duplicate.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* From the lowest free number to a duplicate. A process that has less room than
 * the narrowest needs its last descriptors for other things. */
#define WIDEST_GAP 512
#define NARROWEST_GAP 8

GMutexLocker *
gv_duplicates_lock (void)
{
  static GMutex lock;

  return g_mutex_locker_new (&lock);
}

/* -1 if RLIMIT_NOFILE leaves no room. */
static gint
duplicate_high (gint fd)
{
  const gint lowest = fcntl (fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  gint high = -1;

  if (lowest < 0)
    return -1;
  for (gint gap = WIDEST_GAP; high < 0 && gap >= NARROWEST_GAP; gap /= 2)
    high = fcntl (fd, F_DUPFD_CLOEXEC, lowest + gap);
  close (lowest);
  return high;
}

gboolean
gv_duplicate_init (GvDuplicate *self, gint fd, GError **error)
{
  struct stat status;

  self->fd = -1;
  if (fstat (fd, &status) != 0)
    return gv_fail (error, GV_ERROR_DEVICE,
        "the dma-buf's descriptor cannot be used: %s", g_strerror (errno));
  *self = (GvDuplicate){duplicate_high (fd), status.st_dev, status.st_ino};
  return self->fd >= 0 ||
      gv_fail (error, GV_ERROR_DEVICE,
          "the process has too many open files to import a dma-buf; raise "
          "`ulimit -n`");
}

void
gv_duplicate_check (GvDuplicate *self)
{
  struct stat status;

  if (self->fd >= 0 &&
      (fstat (self->fd, &status) != 0 || status.st_dev != self->device ||
          status.st_ino != self->inode))
    self->fd = -1;
}

void
gv_duplicate_close (GvDuplicate *self)
{
  gv_duplicate_check (self);
  if (self->fd >= 0)
    close (self->fd);
  self->fd = -1;
}
