#include "backends/opencl/import.h"

#include "backends/common/duplicate.h"

static GvClHandOver
find_function (const GvSession *session, const gchar *name)
{
  GvClHandOver function;

  *(gpointer *) &function = gv_cl.GetExtensionFunctionAddressForPlatform (
      session->info.handles[GV_CL_PLATFORM], name);
  return function;
}

/* A failure in a work would end the device's use, so try with no buffer first:
 * Intel's OpenCL over Level Zero has the functions, but only as stubs. */
static void
find_hand_over (GvSession *session)
{
  const GvClHandOver acquire =
      find_function (session, "clEnqueueAcquireExternalMemObjectsKHR");
  const GvClHandOver release =
      find_function (session, "clEnqueueReleaseExternalMemObjectsKHR");

  session->has_imported = TRUE;
  if (acquire && release &&
      acquire (session->queues[GV_LANE_SETUP], 0, NULL, 0, NULL, NULL) !=
          CL_INVALID_OPERATION) {
    session->acquire = acquire;
    session->release = release;
  }
}

/* Not through gv_cl_check(): a refusal says nothing of the device's health. */
static void
explain_refusal (cl_int status, GError **error)
{
  if (status == CL_OUT_OF_HOST_MEMORY ||
      status == CL_MEM_OBJECT_ALLOCATION_FAILURE)
    gv_fail (error, GV_ERROR_MEMORY,
        "OpenCL could not import the dma-buf (error %d): out of memory",
        status);
  else if (status == CL_INVALID_BUFFER_SIZE)
    gv_fail (error, GV_ERROR_MEMORY,
        "OpenCL could not import the dma-buf: its size is more than the device "
        "allows");
  else
    gv_fail (error, GV_ERROR_DEVICE,
        "the OpenCL driver refused to import the dma-buf (error %d); this "
        "device may be unable to reach that memory",
        status);
}

static cl_mem
create_buffer (GvSession *session, gint fd, gsize size, GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = gv_duplicates_lock ();
  GvDuplicate duplicate;
  cl_int status = CL_SUCCESS;
  cl_mem buffer;

  if (!gv_duplicate_init (&duplicate, fd, error))
    return NULL;
  buffer = gv_cl.CreateBufferWithProperties (session->context,
      (const cl_mem_properties[]){GV_CL_DMA_BUF, duplicate.fd, 0},
      CL_MEM_READ_WRITE, size, NULL, &status);
  /* Else it is the driver's, which closes it some time after the release. */
  if (!buffer) {
    gv_duplicate_close (&duplicate);
    explain_refusal (status, error);
  }
  return buffer;
}

GvStorage *
gv_cl_import (GvSession *session, gint fd, gsize size, GError **error)
{
  cl_mem buffer = create_buffer (session, fd, size, error);
  GvClStorage *storage;

  if (!buffer)
    return NULL;
  if (!session->has_imported)
    find_hand_over (session);
  storage = g_new0 (GvClStorage, 1);
  storage->base.size = size;
  storage->base.sharing =
      session->acquire ? GV_SHARING_EXCLUSIVE : GV_SHARING_COHERENT;
  storage->buffer = buffer;
  storage->imported = TRUE;
  return &storage->base;
}

cl_int
gv_cl_hand_over (GvSession *session, GvClStorage *storage, gboolean to_device,
    const GvClOrder *order)
{
  const GvClHandOver function = to_device ? session->acquire : session->release;
  const cl_int status = function (order->queue, 1, &storage->buffer,
      order->n_waits, order->waits, order->done);

  if (status == CL_SUCCESS)
    storage->acquired = to_device;
  return status;
}
