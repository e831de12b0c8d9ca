#include "fence.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define GUARD_BYTE 0xa5
#define GUARD_SIZE ((gsize) 8192)
#define N_OFFSETS ((gsize) 67)

static gsize
page_size (void)
{
  return (gsize) sysconf (_SC_PAGESIZE);
}

Fence
fence_new (gsize size)
{
  const gsize page = page_size ();
  Fence fence = {.room = (size / page + 2) * page};
  guint8 *all = mmap (NULL, fence.room + 2 * page, PROT_NONE,
      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

  g_assert_true (all != MAP_FAILED);
  fence.pages = all + page;
  g_assert_no_errno (
      mprotect (fence.pages, fence.room, PROT_READ | PROT_WRITE));
  return fence;
}

void
fence_free (const Fence *fence)
{
  munmap (fence->pages - page_size (), fence->room + 2 * page_size ());
}

static gsize
guard_before (const Fence *fence)
{
  return MIN (GUARD_SIZE, (gsize) (fence->data - fence->pages));
}

static gsize
guard_after (const Fence *fence)
{
  return MIN (GUARD_SIZE,
      fence->room - fence->size - (gsize) (fence->data - fence->pages));
}

void
fence_place (Fence *fence, gsize size, gsize alignment, guint turn)
{
  g_assert_cmpuint (size + N_OFFSETS, <=, fence->room);

  const gsize offset = turn % 5 < 2 ? fence->room - size
      : turn % 5 == 2               ? 0
                                    : turn % N_OFFSETS;
  fence->data = fence->pages + offset / alignment * alignment;
  fence->size = size;
  memset (fence->data - guard_before (fence), GUARD_BYTE,
      guard_before (fence) + size + guard_after (fence));
}

static gboolean
is_guard (const guint8 *bytes, gsize size)
{
  return size == 0 ||
      (*bytes == GUARD_BYTE && memcmp (bytes, bytes + 1, size - 1) == 0);
}

gboolean
fence_is_intact (const Fence *fence)
{
  return is_guard (fence->data - guard_before (fence), guard_before (fence)) &&
      is_guard (fence->data + fence->size, guard_after (fence));
}
