/* The kinds of storage, and the transfers of each:
 *
 *   mode     device    kernels see          the host sees
 *   buffer   unified   a buffer over host memory, while it is not mapped
 *            Arm       a buffer that the driver allocates, likewise
 *   buffer   discrete  a buffer             a pinned buffer, always mapped
 *   shared   unified   shared USM           the same
 *   host     any       host USM             the same
 *   device   any       device USM           host USM */
#include "backends/opencl/storage.h"

#include <stdlib.h>
#include <string.h>

#include "backends/opencl/drain.h"
#include "backends/opencl/import.h"

/* Intel's older GPUs use host memory in place only from a page boundary. */
#define PAGE_ALIGNMENT 4096
#define FILL_CHUNK ((gsize) 16 << 20)

#define ALLOCATE "allocate memory"

static GvClOrder
on_setup_lane (GvSession *session)
{
  return (GvClOrder){session->queues[GV_LANE_SETUP]};
}

static cl_int
map (GvClStorage *storage, const GvClOrder *order)
{
  cl_int status;
  guint8 *host = gv_cl.EnqueueMapBuffer (order->queue, storage->host_buffer,
      CL_FALSE, CL_MAP_READ | CL_MAP_WRITE, 0, storage->base.size,
      order->n_waits, order->waits, order->done, &status);

  if (status != CL_SUCCESS)
    return status;
  /* Only a buffer over host memory is bound to map to one place. */
  if (storage->base.host && host != storage->base.host) {
    gv_cl.EnqueueUnmapMemObject (
        order->queue, storage->host_buffer, host, 0, NULL, NULL);
    if (order->done)
      g_clear_pointer (order->done, gv_cl.ReleaseEvent);
    return CL_MAP_FAILURE;
  }
  storage->mapped = TRUE;
  storage->base.host = host;
  return CL_SUCCESS;
}

static cl_int
unmap (GvClStorage *storage, const GvClOrder *order)
{
  cl_int status =
      gv_cl.EnqueueUnmapMemObject (order->queue, storage->host_buffer,
          storage->base.host, order->n_waits, order->waits, order->done);

  if (status == CL_SUCCESS)
    storage->mapped = FALSE;
  return status;
}

static cl_int
copy_usm (GvSession *session, gpointer to, gconstpointer from, gsize size,
    const GvClOrder *order)
{
  return session->usm.EnqueueMemcpyINTEL (order->queue, CL_FALSE, to, from,
      size, order->n_waits, order->waits, order->done);
}

static cl_int
write_range (GvSession *session, const GvRange *range, gconstpointer from,
    const GvClOrder *order)
{
  const GvClStorage *storage = (GvClStorage *) range->storage;

  if (storage->pointer)
    return copy_usm (
        session, storage->pointer + range->offset, from, range->size, order);
  return gv_cl.EnqueueWriteBuffer (order->queue, storage->buffer, CL_FALSE,
      range->offset, range->size, from, order->n_waits, order->waits,
      order->done);
}

/* Keeps @order for a transfer that has nothing to move. */
static cl_int
mark (const GvClOrder *order)
{
  return gv_cl.EnqueueMarkerWithWaitList (
      order->queue, order->n_waits, order->waits, order->done);
}

static cl_int
transfer_import (GvSession *session, GvClStorage *storage, gboolean to_device,
    const GvClOrder *order)
{
  if (storage->base.sharing == GV_SHARING_EXCLUSIVE &&
      storage->acquired != to_device)
    return gv_cl_hand_over (session, storage, to_device, order);
  return mark (order);
}

cl_int
gv_cl_upload (GvSession *session, const GvRange *range, const GvClOrder *order)
{
  GvClStorage *storage = (GvClStorage *) range->storage;

  if (storage->imported)
    return transfer_import (session, storage, TRUE, order);
  if (storage->base.sharing == GV_SHARING_EXCLUSIVE && storage->mapped)
    return unmap (storage, order);
  if (storage->base.sharing != GV_SHARING_MIRRORED || range->size == 0)
    return mark (order);
  return write_range (
      session, range, storage->base.host + range->offset, order);
}

cl_int
gv_cl_download (
    GvSession *session, const GvRange *range, const GvClOrder *order)
{
  GvClStorage *storage = (GvClStorage *) range->storage;
  guint8 *host;

  if (storage->imported)
    return transfer_import (session, storage, FALSE, order);
  if (storage->base.sharing == GV_SHARING_EXCLUSIVE && !storage->mapped)
    return map (storage, order);
  if (storage->base.sharing != GV_SHARING_MIRRORED || range->size == 0)
    return mark (order);
  host = storage->base.host + range->offset;
  if (storage->pointer)
    return copy_usm (
        session, host, storage->pointer + range->offset, range->size, order);
  return gv_cl.EnqueueReadBuffer (order->queue, storage->buffer, CL_FALSE,
      range->offset, range->size, host, order->n_waits, order->waits,
      order->done);
}

cl_int
gv_cl_copy (GvSession *session, const GvRange *from, const GvRange *to,
    const GvClOrder *order)
{
  const GvClStorage *source = (GvClStorage *) from->storage;
  const GvClStorage *target = (GvClStorage *) to->storage;

  if (from->size == 0)
    return mark (order);
  if (source->pointer)
    return copy_usm (session, target->pointer + to->offset,
        source->pointer + from->offset, from->size, order);
  return gv_cl.EnqueueCopyBuffer (order->queue, source->buffer, target->buffer,
      from->offset, to->offset, from->size, order->n_waits, order->waits,
      order->done);
}

static cl_int
create_buffer (GvSession *session, GvClStorage *storage, cl_mem_flags flags,
    gpointer host, cl_mem *buffer)
{
  cl_int status;

  *buffer = gv_cl.CreateBuffer (session->context, CL_MEM_READ_WRITE | flags,
      storage->base.size, host, &status);
  return status;
}

static void CL_CALLBACK
free_host_memory (cl_mem buffer, void *memory)
{
  free (memory);
}

static cl_int
create_over_host_memory (GvSession *session, GvClStorage *storage)
{
  gpointer memory;
  cl_int status;

  if (posix_memalign (&memory, PAGE_ALIGNMENT, storage->base.size) != 0)
    return CL_OUT_OF_HOST_MEMORY;
  status = create_buffer (
      session, storage, CL_MEM_USE_HOST_PTR, memory, &storage->buffer);
  /* The driver may hold the buffer for longer than we do. */
  if (status == CL_SUCCESS)
    status = gv_cl.SetMemObjectDestructorCallback (
        storage->buffer, free_host_memory, memory);
  if (status != CL_SUCCESS) {
    g_clear_pointer (&storage->buffer, gv_cl.ReleaseMemObject);
    free (memory);
    return status;
  }
  storage->host_buffer = storage->buffer;
  storage->base.host = memory;
  return CL_SUCCESS;
}

static cl_int
create_exclusive (GvSession *session, GvClStorage *storage)
{
  cl_int status;

  /* Mali copies the caller's memory at each map and unmap, but not its own. */
  if (!g_str_equal (session->info.vendor, "ARM"))
    return create_over_host_memory (session, storage);
  status = create_buffer (
      session, storage, CL_MEM_ALLOC_HOST_PTR, NULL, &storage->buffer);
  storage->host_buffer = storage->buffer;
  return status;
}

static gboolean
create_buffers (
    GvSession *session, GvClStorage *storage, GvStorageUse use, GError **error)
{
  GvClOrder order = on_setup_lane (session);
  cl_int status;

  if (storage->base.sharing == GV_SHARING_EXCLUSIVE)
    status = create_exclusive (session, storage);
  else
    status = create_buffer (session, storage, 0, NULL, &storage->buffer);
  if (use == GV_USE_DEVICE)
    return gv_cl_check (status, ALLOCATE, error);

  if (status == CL_SUCCESS && !storage->host_buffer)
    status = create_buffer (
        session, storage, CL_MEM_ALLOC_HOST_PTR, NULL, &storage->host_buffer);
  if (status == CL_SUCCESS)
    status = map (storage, &order);
  return gv_cl_check (status, ALLOCATE, error) &&
      gv_cl_finish_setup (session, error);
}

static gboolean
create_usm (
    GvSession *session, GvClStorage *storage, GvStorageUse use, GError **error)
{
  const GvClUsm *usm = &session->usm;
  GvMemoryMode mode = use == GV_USE_STREAM ? session->memory : GV_MEMORY_DEVICE;
  gsize size = storage->base.size;
  cl_int status = CL_SUCCESS;

  if (mode == GV_MEMORY_SHARED)
    storage->base.host = usm->SharedMemAllocINTEL (
        session->context, session->device, NULL, size, GV_ALIGNMENT, &status);
  else if (use == GV_USE_STREAM)
    storage->base.host = usm->HostMemAllocINTEL (
        session->context, NULL, size, GV_ALIGNMENT, &status);

  if (mode != GV_MEMORY_DEVICE)
    storage->pointer = storage->base.host;
  else if (status == CL_SUCCESS)
    storage->pointer = usm->DeviceMemAllocINTEL (
        session->context, session->device, NULL, size, GV_ALIGNMENT, &status);

  /* That is how USM reports a shortage. */
  if (status == CL_OUT_OF_RESOURCES ||
      (status == CL_SUCCESS && !storage->pointer))
    status = CL_MEM_OBJECT_ALLOCATION_FAILURE;
  return gv_cl_check (status, ALLOCATE, error);
}

/* Goes through a copy, which a device that hangs may keep. */
static gboolean
fill (GvSession *session, GvStorage *storage, const guint8 *contents,
    gsize size, GError **error)
{
  GvClOrder order = on_setup_lane (session);
  guint8 *chunk = g_try_malloc (MIN (size, FILL_CHUNK));
  gboolean ok = TRUE;

  if (!chunk)
    return gv_cl_check (CL_OUT_OF_HOST_MEMORY, ALLOCATE, error);
  for (gsize offset = 0; ok && offset < size; offset += FILL_CHUNK) {
    GvRange range = {storage, offset, MIN (size - offset, FILL_CHUNK)};

    memcpy (chunk, contents + offset, range.size);
    ok = gv_cl_check (write_range (session, &range, chunk, &order),
             "put an operand on the device", error) &&
        gv_cl_finish_setup (session, error);
  }
  if (!session->hung)
    g_free (chunk);
  return ok;
}

GvStorage *
gv_cl_alloc (GvSession *session, gsize size, GvStorageUse use,
    gconstpointer contents, gsize contents_size, GError **error)
{
  GvClStorage *storage = g_new0 (GvClStorage, 1);
  gboolean ok;

  storage->base.size = size;
  storage->base.sharing =
      use == GV_USE_STREAM ? session->sharing : GV_SHARING_COHERENT;
  if (session->memory == GV_MEMORY_BUFFER)
    ok = create_buffers (session, storage, use, error);
  else
    ok = create_usm (session, storage, use, error);
  if (ok && use == GV_USE_DEVICE && contents_size > 0)
    ok = fill (session, &storage->base, contents, contents_size, error);
  if (!ok) {
    gv_cl_free (session, &storage->base);
    return NULL;
  }
  return &storage->base;
}

static void
free_buffers (GvSession *session, GvClStorage *storage)
{
  if (storage->mapped) {
    GvClOrder order = on_setup_lane (session);

    /* PoCL never frees a buffer that is mapped, so this gets a second try. */
    if (unmap (storage, &order) != CL_SUCCESS)
      unmap (storage, &order);
    gv_cl.Flush (order.queue);
  }
  if (storage->host_buffer != storage->buffer)
    g_clear_pointer (&storage->host_buffer, gv_cl.ReleaseMemObject);
  g_clear_pointer (&storage->buffer, gv_cl.ReleaseMemObject);
}

static void
free_usm (GvSession *session, GvClStorage *storage)
{
  if (storage->pointer)
    session->usm.MemFreeINTEL (session->context, storage->pointer);
  if (storage->base.host && storage->base.host != storage->pointer)
    session->usm.MemFreeINTEL (session->context, storage->base.host);
}

static gboolean
may_be_in_use (const GvSession *session, const GvClStorage *storage)
{
  for (GvLane lane = 0; lane < GV_N_WORK_LANES; lane++) {
    if (storage->last_use[lane] > session->finished)
      return TRUE;
  }
  return session->hung;
}

void
gv_cl_free (GvSession *session, GvStorage *base)
{
  GvClStorage *storage = (GvClStorage *) base;

  if (may_be_in_use (session, storage)) {
    session->late_storage = g_slist_prepend (session->late_storage, storage);
    return;
  }
  if (session->memory == GV_MEMORY_BUFFER || storage->imported)
    free_buffers (session, storage);
  else
    free_usm (session, storage);
  g_free (storage);
}
