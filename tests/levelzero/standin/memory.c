/* Allocations, as mappings of their own so that the processor checks them. */
#include "driver.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Huge as an integer or a float, and NaN as a half. */
#define POISON 0x7f
#define ALIGNMENT 64
/* How many freed mappings stay reserved, so that touching one faults. */
#define QUARANTINE 256

typedef struct {
  guint8 *start;
  gsize size;
} Mapping;

typedef struct {
  Memory base;
  Mapping mapping;
  gsize charge; /* against the memory limit */
  gboolean broken;
} Allocation;

static GTree *by_address;
static guint64 allocated;

static gint
compare_addresses (gconstpointer a, gconstpointer b)
{
  return ((gsize) a > (gsize) b) - ((gsize) a < (gsize) b);
}

static gint
compare_range (gconstpointer start, gconstpointer address)
{
  const Memory *memory = g_tree_lookup (by_address, start);

  if ((gsize) address < (gsize) start)
    return -1;
  return (gsize) address - (gsize) start >= memory->size;
}

static Memory *
find_memory (const Context *context, gconstpointer address)
{
  Memory *memory =
      by_address ? g_tree_search (by_address, compare_range, address) : NULL;

  REQUIRE (memory, "use after free: %p is in no allocation", address);
  REQUIRE (memory->base.context == context, "%p is another context's", address);
  return memory;
}

Memory *
memory_at (const Context *context, gconstpointer address, gsize size)
{
  Memory *memory = find_memory (context, address);

  REQUIRE (!((Allocation *) memory)->broken,
      "%p is an import that broke when another was freed", address);
  REQUIRE (size <= memory->size - ((const guint8 *) address - memory->address),
      "%zu bytes at %p run past the allocation", size, address);
  return memory;
}

static guint8 *
map_inaccessible (guint8 *where, gsize size)
{
  gpointer start = mmap (where, size, PROT_NONE,
      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (where ? MAP_FIXED : 0), -1,
      0);

  REQUIRE (start != MAP_FAILED, "cannot map %zu bytes", size);
  return start;
}

static void
memory_clear (Object *object)
{
  static Mapping freed[QUARANTINE];
  static guint next;
  Allocation *allocation = (Allocation *) object;
  Mapping *oldest = &freed[next++ % QUARANTINE];

  if (oldest->start)
    munmap (oldest->start, oldest->size);
  *oldest = allocation->mapping;
  map_inaccessible (oldest->start, oldest->size);
  g_tree_remove (by_address, allocation->base.address);
  allocated -= allocation->charge;
  g_clear_pointer (&allocation->base.import, import_free);
}

static void
memory_lose (Object *object)
{
  const Mapping *mapping = &((Allocation *) object)->mapping;

  if (standin.flags & STANDIN_REVOKE)
    mprotect (mapping->start, mapping->size, PROT_NONE);
}

void
memory_break (Memory *memory)
{
  Allocation *allocation = (Allocation *) memory;

  REQUIRE (memory->base.uses == 0, "an import broke while it was in use");
  allocation->broken = TRUE;
}

static const Kind memory_kind = {
    "allocation", sizeof (Allocation), memory_clear, memory_lose};

static gsize
whole_pages (gsize size)
{
  gsize page = (gsize) getpagesize ();

  return (size + page - 1) / page * page;
}

/* The layout is a guard page, the contents, a guard page, and for device memory
 * the inaccessible range that stands for the contents. */
static Mapping
reserve (gsize size, gboolean on_device)
{
  gsize length = 2 * whole_pages (1) + (on_device ? 2 : 1) * whole_pages (size);

  return (Mapping){map_inaccessible (NULL, length), length};
}

static Allocation *
allocation_new (ze_context_handle_t context, Mapping mapping, guint8 *bytes,
    gsize size, gboolean on_device)
{
  Allocation *allocation =
      object_new (&memory_kind, object_get (&context_kind, context));
  Memory *memory = &allocation->base;

  allocation->mapping = mapping;
  memory->size = size;
  memory->bytes = bytes;
  memory->address =
      bytes + (on_device ? whole_pages (size) + whole_pages (1) : 0);
  if (!by_address)
    by_address = g_tree_new (compare_addresses);
  g_tree_insert (by_address, memory->address, memory);
  return allocation;
}

static ze_result_t
allocate (ze_context_handle_t context, gsize size, gsize alignment,
    gboolean on_device, gpointer *address)
{
  gsize pages = whole_pages (size);
  Allocation *allocation;
  Mapping mapping;
  guint8 *contents;

  REQUIRE (alignment == ALIGNMENT, "an alignment of %zu", alignment);
  if (size == 0 || size > MAX_ALLOCATION)
    return ZE_RESULT_ERROR_UNSUPPORTED_SIZE;
  if (standin.memory_limit && allocated + size > standin.memory_limit)
    return ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY;

  mapping = reserve (size, on_device);
  contents = mapping.start + whole_pages (1);
  mprotect (contents, pages, PROT_READ | PROT_WRITE);
  memset (contents, POISON, pages);
  allocation = allocation_new (context, mapping,
      contents + (pages - size) / ALIGNMENT * ALIGNMENT, size, on_device);
  allocation->charge = size;
  allocated += size;
  *address = allocation->base.address;
  return ZE_RESULT_SUCCESS;
}

Memory *
memory_over_file (ze_context_handle_t handle, gint fd, gsize size)
{
  const Mapping mapping = reserve (size, TRUE);
  guint8 *contents = mapping.start + whole_pages (1);
  const gint flags = MAP_SHARED | MAP_FIXED;

  /* A GPU does not ask whether the file may be written. */
  if (mmap (contents, size, PROT_READ | PROT_WRITE, flags, fd, 0) ==
          MAP_FAILED &&
      mmap (contents, size, PROT_READ, flags, fd, 0) == MAP_FAILED) {
    munmap (mapping.start, mapping.size);
    return NULL;
  }
  return &allocation_new (handle, mapping, contents, size, TRUE)->base;
}

static ze_result_t
alloc_shared (ze_context_handle_t context,
    const ze_device_mem_alloc_desc_t *device_desc,
    const ze_host_mem_alloc_desc_t *host_desc, gsize size, gsize alignment,
    ze_device_handle_t device, gpointer *address)
{
  ENTER ();
  REQUIRE (device_is_integrated (device),
      "shared memory on a discrete GPU needs the driver's SIGSEGV handler");
  return allocate (context, size, alignment, FALSE, address);
}

static ze_result_t
alloc_host (ze_context_handle_t context, const ze_host_mem_alloc_desc_t *desc,
    gsize size, gsize alignment, gpointer *address)
{
  ENTER ();
  return allocate (context, size, alignment, FALSE, address);
}

static ze_result_t
alloc_device (ze_context_handle_t context,
    const ze_device_mem_alloc_desc_t *desc, gsize size, gsize alignment,
    ze_device_handle_t device, gpointer *address)
{
  ENTER ();
  if (desc->pNext)
    return import_memory (context, device, desc->pNext, size, address);
  return allocate (context, size, alignment, TRUE, address);
}

static ze_result_t
mem_free (ze_context_handle_t context, gpointer address)
{
  G_GNUC_UNUSED g_autoptr (GRecMutexLocker) locker =
      g_rec_mutex_locker_new (&driver_lock);
  Memory *memory = find_memory (object_get (&context_kind, context), address);

  REQUIRE (address == memory->address, "%p is inside an allocation", address);
  return object_destroy (&memory_kind, memory->base.handle, __func__);
}

TABLE (Mem, mem, .pfnAllocShared = alloc_shared, .pfnAllocHost = alloc_host,
    .pfnAllocDevice = alloc_device, .pfnFree = mem_free);
