/* Programs, kernels and launches. */
#include "shim.h"

#include <string.h>

#define REFUSE_DOUBLE \
  "#undef cl_khr_fp64\n#define double no_fp64\n#define double2 no_fp64\n" \
  "#define double4 no_fp64\n#define double8 no_fp64\n#line 1\n"

cl_program
clCreateProgramWithSource (cl_context context, cl_uint count,
    const char **strings, const size_t *lengths, cl_int *errcode_ret)
{
  const char *parts[] = {
      shim_poses_as ("no-fp64") ? REFUSE_DOUBLE : "", strings[0]};

  g_assert_true (count == 1 && !lengths);
  if (FAILS ())
    return shim_refuse (errcode_ret, INJECTED);
  if (shim_poses_as ("no-tiled-stages") && strstr (strings[0], "+ y_tiled_at"))
    parts[0] = "#error no tiles\n";
  COUNT (source_builds);
  return track_plain (
      REAL (clCreateProgramWithSource) (context, 2, parts, NULL, errcode_ret));
}

cl_program
clCreateProgramWithBinary (cl_context context, cl_uint num_devices,
    const cl_device_id *device_list, const size_t *lengths,
    const unsigned char **binaries, cl_int *binary_status, cl_int *errcode_ret)
{
  if (FAILS ())
    return shim_refuse (errcode_ret, INJECTED);
  return track_plain (REAL (clCreateProgramWithBinary) (context, num_devices,
      device_list, lengths, binaries, binary_status, errcode_ret));
}

cl_int
clBuildProgram (cl_program program, cl_uint num_devices,
    const cl_device_id *device_list, const char *options,
    void (*pfn_notify) (cl_program, void *), void *user_data)
{
  if (FAILS ())
    return INJECTED;
  return REAL (clBuildProgram) (
      program, num_devices, device_list, options, pfn_notify, user_data);
}

cl_int
clGetProgramInfo (cl_program program, cl_program_info param_name,
    size_t param_value_size, void *param_value, size_t *param_value_size_ret)
{
  if (FAILS ())
    return INJECTED;
  return REAL (clGetProgramInfo) (
      program, param_name, param_value_size, param_value, param_value_size_ret);
}

cl_int
clGetProgramBuildInfo (cl_program program, cl_device_id device,
    cl_program_build_info param_name, size_t param_value_size,
    void *param_value, size_t *param_value_size_ret)
{
  if (FAILS ())
    return INJECTED;
  return REAL (clGetProgramBuildInfo) (program, device, param_name,
      param_value_size, param_value, param_value_size_ret);
}

cl_kernel
clCreateKernel (
    cl_program program, const char *kernel_name, cl_int *errcode_ret)
{
  if (FAILS ())
    return shim_refuse (errcode_ret, INJECTED);
  return track_plain (
      REAL (clCreateKernel) (program, kernel_name, errcode_ret));
}

cl_int
clGetKernelWorkGroupInfo (cl_kernel kernel, cl_device_id device,
    cl_kernel_work_group_info param_name, size_t param_value_size,
    void *param_value, size_t *param_value_size_ret)
{
  if (FAILS ())
    return INJECTED;
  /* NVIDIA says 256 of any kernel, and launches larger groups all the same. */
  if (param_name == CL_KERNEL_WORK_GROUP_SIZE &&
      (shim_poses_as ("cramped") || shim_poses_as ("discrete"))) {
    *(size_t *) param_value =
        shim_poses_as ("cramped") ? GV_SHIM_CRAMPED_GROUP : 256;
    return CL_SUCCESS;
  }
  return REAL (clGetKernelWorkGroupInfo) (kernel, device, param_name,
      param_value_size, param_value, param_value_size_ret);
}

cl_int
clSetKernelArg (
    cl_kernel kernel, cl_uint arg_index, size_t arg_size, const void *arg_value)
{
  gconstpointer memory = NULL;

  if (FAILS ())
    return INJECTED;
  if (arg_size == sizeof memory)
    memcpy (&memory, arg_value, sizeof memory);
  track_argument (kernel, arg_index, memory);
  return REAL (clSetKernelArg) (kernel, arg_index, arg_size, arg_value);
}

cl_int
clEnqueueNDRangeKernel (cl_command_queue command_queue, cl_kernel kernel,
    cl_uint work_dim, const size_t *global_work_offset,
    const size_t *global_work_size, const size_t *local_work_size, ORDER)
{
  if (FAILS () || kill_has_banned ())
    return INJECTED;
  if (!local_work_size)
    COUNT (launches_without_group);
  else if (local_work_size[0] > GV_SHIM_CRAMPED_GROUP &&
      shim_poses_as ("cramped"))
    return CL_INVALID_WORK_GROUP_SIZE;
  if (!kill_spares (command_queue))
    return TRACK (
        REAL (clEnqueueMarkerWithWaitList) (command_queue, SAME_ORDER),
        .kernel = kernel);
  return TRACK (
      REAL (clEnqueueNDRangeKernel) (command_queue, kernel, work_dim,
          global_work_offset, global_work_size, local_work_size, SAME_ORDER),
      .kernel = kernel);
}
