/* Intel's media driver shares the video engines' load between processes through
 * System V objects with fixed keys, and leaves them behind. Here they never
 * reach the kernel, which takes no privilege and survives a crash. */
#include "node.h"

#include <errno.h>
#include <string.h>
#include <sys/sem.h>
#include <sys/shm.h>

#define MAX_SEGMENTS 16

static struct {
  key_t key;
  void *memory;
} segments[MAX_SEGMENTS];
G_LOCK_DEFINE_STATIC (segments);

INTERPOSED int
shmget (key_t key, size_t size, int shmflg)
{
  int id = 0;

  G_LOCK (segments);
  while (id < MAX_SEGMENTS && segments[id].memory &&
      (key == IPC_PRIVATE || segments[id].key != key))
    id++;
  if (id < MAX_SEGMENTS && !segments[id].memory) {
    segments[id].key = key;
    segments[id].memory = g_malloc0 (size);
  }
  G_UNLOCK (segments);

  if (id < MAX_SEGMENTS)
    return id;
  errno = ENOSPC;
  return -1;
}

INTERPOSED void *
shmat (int shmid, const void *shmaddr, int shmflg)
{
  if (shmid >= 0 && shmid < MAX_SEGMENTS && segments[shmid].memory)
    return segments[shmid].memory;
  errno = EINVAL;
  return (void *) -1;
}

INTERPOSED int
shmdt (const void *shmaddr)
{
  return 0;
}

INTERPOSED int
shmctl (int shmid, int cmd, struct shmid_ds *buf)
{
  if (cmd == IPC_STAT)
    memset (buf, 0, sizeof *buf);
  return 0;
}

/* The semaphores only keep other processes out of the segments. */

INTERPOSED int
semget (key_t key, int nsems, int semflg)
{
  return 0;
}

INTERPOSED int
semop (int semid, struct sembuf *sops, size_t nsops)
{
  return 0;
}

INTERPOSED int
semctl (int semid, int semnum, int cmd, ...)
{
  return 0;
}
