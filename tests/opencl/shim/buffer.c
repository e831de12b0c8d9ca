/* Buffers and their transfers. */
#include "shim.h"

#define IN_PLACE_ALIGNMENT 64
/* Half of PoCL's alignment, so that a moved address shows. */
#define MOVE 64

static cl_mem_flags
flags_of (cl_mem buffer)
{
  cl_mem_flags flags = 0;

  REAL (clGetMemObjectInfo) (buffer, CL_MEM_FLAGS, sizeof flags, &flags, NULL);
  return flags;
}

cl_mem
clCreateBuffer (cl_context context, cl_mem_flags flags, size_t size,
    void *host_ptr, cl_int *errcode_ret)
{
  if (FAILS ())
    return shim_refuse (errcode_ret, CL_MEM_OBJECT_ALLOCATION_FAILURE);
  if (shim_poses_as ("small") && size > GV_SHIM_SMALL_ALLOCATION)
    return shim_refuse (errcode_ret, CL_INVALID_BUFFER_SIZE);
  if (flags & CL_MEM_USE_HOST_PTR &&
      ((guintptr) host_ptr | size) % IN_PLACE_ALIGNMENT != 0)
    g_critical ("OpenCL shim: Intel's driver would copy this buffer");
  return track_memory (context,
      REAL (clCreateBuffer) (context, flags, size, host_ptr, errcode_ret),
      size);
}

cl_int
clSetMemObjectDestructorCallback (
    cl_mem memobj, void (*pfn_notify) (cl_mem, void *), void *user_data)
{
  if (FAILS ())
    return INJECTED;
  return REAL (clSetMemObjectDestructorCallback) (
      memobj, pfn_notify, user_data);
}

void *
clEnqueueMapBuffer (cl_command_queue command_queue, cl_mem buffer,
    cl_bool blocking_map, cl_map_flags map_flags, size_t offset, size_t size,
    ORDER, cl_int *errcode_ret)
{
  void *host;

  g_assert_false (blocking_map);
  if (FAILS ())
    return shim_refuse (errcode_ret, CL_MAP_FAILURE);
  host = REAL (clEnqueueMapBuffer) (command_queue, buffer, blocking_map,
      map_flags, offset, size, SAME_ORDER, errcode_ret);
  if (TRACK (*errcode_ret, .touched = {buffer}) == CL_SUCCESS)
    track_mapped (buffer, TRUE);
  if (flags_of (buffer) & CL_MEM_ALLOC_HOST_PTR)
    track_pinned (buffer, host);
  else if (shim_poses_as ("mali"))
    COUNT (copying_maps);
  /* Only the first map of a buffer has no event. */
  return event && shim_poses_as ("moving-maps") ? (guint8 *) host + MOVE : host;
}

cl_int
clEnqueueUnmapMemObject (
    cl_command_queue command_queue, cl_mem memobj, void *mapped_ptr, ORDER)
{
  if (shim_poses_as ("moving-maps"))
    mapped_ptr = (guint8 *) mapped_ptr - ((guintptr) mapped_ptr & MOVE);
  /* A lost device has no mappings left to keep its buffers alive. */
  if (shim_is_lost ()) {
    (void) REAL (clEnqueueUnmapMemObject) (
        command_queue, memobj, mapped_ptr, 0, NULL, NULL);
  }
  if (FAILS ())
    return INJECTED;
  track_mapped (memobj, FALSE);
  track_pinned (memobj, NULL);
  return TRACK (REAL (clEnqueueUnmapMemObject) (
                    command_queue, memobj, mapped_ptr, SAME_ORDER),
      .touched = {memobj});
}

cl_int
clEnqueueWriteBuffer (cl_command_queue command_queue, cl_mem buffer,
    cl_bool blocking_write, size_t offset, size_t size, const void *ptr, ORDER)
{
  g_assert_false (blocking_write);
  if (FAILS ())
    return INJECTED;
  return TRACK (REAL (clEnqueueWriteBuffer) (command_queue, buffer,
                    blocking_write, offset, size, ptr, SAME_ORDER),
      .touched = {buffer, ptr}, .transfer = TRUE);
}

cl_int
clEnqueueReadBuffer (cl_command_queue command_queue, cl_mem buffer,
    cl_bool blocking_read, size_t offset, size_t size, void *ptr, ORDER)
{
  g_assert_false (blocking_read);
  if (FAILS ())
    return INJECTED;
  return TRACK (REAL (clEnqueueReadBuffer) (command_queue, buffer,
                    blocking_read, offset, size, ptr, SAME_ORDER),
      .touched = {buffer, ptr}, .transfer = TRUE);
}

cl_int
clEnqueueCopyBuffer (cl_command_queue command_queue, cl_mem src_buffer,
    cl_mem dst_buffer, size_t src_offset, size_t dst_offset, size_t size, ORDER)
{
  if (FAILS () || kill_has_banned ())
    return INJECTED;
  return TRACK (REAL (clEnqueueCopyBuffer) (command_queue, src_buffer,
                    dst_buffer, src_offset, dst_offset, size, SAME_ORDER),
      .touched = {src_buffer, dst_buffer});
}
