#include "opencl.h"

#include <string.h>

#define MAX_LISTED 16

typedef struct {
  cl_mem buffer;
  gpointer address;
} Mapping;

void
gv_raw_note (GvRaw *self, cl_int status)
{
  if (self->status == CL_SUCCESS)
    self->status = status;
}

gboolean
gv_raw_succeeded (const GvRaw *self, GError **error)
{
  return self->status == CL_SUCCESS ||
      gv_fail (error, GV_ERROR_DEVICE, "OpenCL error %d", self->status);
}

static cl_device_id
find_device (const GvDeviceInfo *info)
{
  cl_platform_id platforms[MAX_LISTED];
  cl_uint n_platforms = 0;

  clGetPlatformIDs (MAX_LISTED, platforms, &n_platforms);
  for (cl_uint p = 0; p < MIN (n_platforms, MAX_LISTED); p++) {
    cl_device_id devices[MAX_LISTED];
    cl_uint n_devices = 0;

    clGetDeviceIDs (
        platforms[p], CL_DEVICE_TYPE_ALL, MAX_LISTED, devices, &n_devices);
    for (cl_uint d = 0; d < MIN (n_devices, MAX_LISTED); d++) {
      gchar name[256] = "";

      clGetDeviceInfo (devices[d], CL_DEVICE_NAME, sizeof name, name, NULL);
      if (g_str_equal (g_strstrip (name), info->name))
        return devices[d];
    }
  }
  return NULL;
}

/* One for the life of the process, since CLBlast keeps its kernels by context.
 * A worker has one track. */
static cl_context
shared_context (GvRaw *self)
{
  static cl_context context;

  if (!context)
    context =
        clCreateContext (NULL, 1, &self->device, NULL, NULL, &self->status);
  return context;
}

static void
clear (GvContender *contender)
{
  GvRaw *self = (GvRaw *) contender;

  for (guint i = 0; i < self->mappings->len; i++) {
    Mapping mapping = g_array_index (self->mappings, Mapping, i);

    clEnqueueUnmapMemObject (
        self->queues[0], mapping.buffer, mapping.address, 0, NULL, NULL);
  }
  for (guint i = 0; i < G_N_ELEMENTS (self->queues) && self->queues[i]; i++) {
    clFinish (self->queues[i]);
    clReleaseCommandQueue (self->queues[i]);
  }
  for (guint i = 0; i < self->buffers->len; i++)
    clReleaseMemObject (self->buffers->pdata[i]);
  if (self->kernel)
    clReleaseKernel (self->kernel);
  g_clear_pointer (&self->data, gv_array_unref);
  g_ptr_array_unref (self->buffers);
  g_array_unref (self->mappings);
}

GvRaw *
gv_raw_new (gsize size, const GvTrack *track, const GvWorkload *workload,
    GError **error)
{
  const GvDeviceInfo *info = gv_device_info (track->device);
  cl_device_id device = find_device (info);

  if (!device) {
    gv_fail (error, GV_ERROR_NO_DEVICE, "OpenCL has no %s", info->name);
    return NULL;
  }

  GvRaw *self = g_malloc0 (size);

  self->contender.clear = clear;
  self->workload = workload;
  self->device = device;
  self->buffers = g_ptr_array_new ();
  self->mappings = g_array_new (FALSE, FALSE, sizeof (Mapping));
  self->context = shared_context (self);
  for (guint i = 0; i < G_N_ELEMENTS (self->queues) && !self->status; i++)
    self->queues[i] =
        clCreateCommandQueue (self->context, device, 0, &self->status);
  return (GvRaw *) gv_raw_finish (self, error);
}

GvContender *
gv_raw_finish (GvRaw *self, GError **error)
{
  if (gv_raw_succeeded (self, error))
    return &self->contender;
  gv_contender_free (&self->contender);
  return NULL;
}

static cl_mem
new_buffer (GvRaw *self, cl_mem_flags flags, gsize size)
{
  cl_int status;
  cl_mem buffer = clCreateBuffer (self->context, flags, size, NULL, &status);

  gv_raw_note (self, status);
  if (buffer)
    g_ptr_array_add (self->buffers, buffer);
  return buffer;
}

cl_mem
gv_raw_buffer (GvRaw *self, gsize size, gconstpointer contents)
{
  cl_mem buffer = new_buffer (self, CL_MEM_READ_WRITE, size);

  if (buffer && contents)
    gv_raw_note (self,
        clEnqueueWriteBuffer (self->queues[0], buffer, CL_TRUE, 0, size,
            contents, 0, NULL, NULL));
  return buffer;
}

gpointer
gv_raw_pinned (GvRaw *self, gsize size, gconstpointer contents)
{
  Mapping mapping = {new_buffer (self, CL_MEM_ALLOC_HOST_PTR, size)};
  cl_int status;

  if (!mapping.buffer)
    return NULL;
  mapping.address = clEnqueueMapBuffer (self->queues[0], mapping.buffer,
      CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, size, 0, NULL, NULL, &status);
  gv_raw_note (self, status);
  if (mapping.address)
    g_array_append_val (self->mappings, mapping);
  if (mapping.address && contents)
    memcpy (mapping.address, contents, size);
  return mapping.address;
}

gpointer
gv_raw_read_output (GvRaw *self, gsize size)
{
  gpointer bytes = g_malloc0 (size);

  gv_raw_note (self,
      clEnqueueReadBuffer (self->queues[0], self->output, CL_TRUE, 0, size,
          bytes, 0, NULL, NULL));
  return bytes;
}
