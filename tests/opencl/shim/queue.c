/* Markers, flushes and waits. A wait that fails has still waited, since on a
 * device that is really lost nothing runs any more. */
#include "shim.h"

cl_int
clEnqueueMarkerWithWaitList (cl_command_queue command_queue, ORDER)
{
  if (FAILS ())
    return INJECTED;
  return TRACK (REAL (clEnqueueMarkerWithWaitList) (command_queue, SAME_ORDER),
      .transfer = FALSE);
}

cl_int
clFlush (cl_command_queue command_queue)
{
  if (FAILS ())
    return INJECTED;
  track_flush (command_queue);
  return REAL (clFlush) (command_queue);
}

static void
refuse_to_hang (void)
{
  if (shim_is_hung ())
    g_critical ("OpenCL shim: a wait without a deadline on a hung device");
}

cl_int
clFinish (cl_command_queue command_queue)
{
  refuse_to_hang ();
  REAL (clFinish) (command_queue);
  track_flush (command_queue);
  track_wait (command_queue);
  return FAILS () ? INJECTED : CL_SUCCESS;
}

static cl_int
state_of (cl_event event)
{
  cl_int state = CL_INVALID_EVENT;

  REAL (clGetEventInfo)
  (event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
  return kill_state_of (event, state);
}

cl_int
clWaitForEvents (cl_uint num_events, const cl_event *event_list)
{
  for (cl_uint i = 0; i < num_events; i++) {
    if (state_of (event_list[i]) > CL_COMPLETE)
      g_critical ("OpenCL shim: a wait without a deadline");
    track_wait (event_list[i]);
  }
  if (FAILS ())
    return INJECTED;
  return REAL (clWaitForEvents) (num_events, event_list);
}

cl_int
clGetEventInfo (cl_event event, cl_event_info param_name,
    size_t param_value_size, void *param_value, size_t *param_value_size_ret)
{
  cl_int state = shim_is_hung () ? CL_RUNNING : state_of (event);

  g_assert_true (param_name == CL_EVENT_COMMAND_EXECUTION_STATUS &&
      param_value_size == sizeof state);
  track_poll (event);
  /* Only the last poll counts as a call, so that the numbering is steady. */
  if (state == CL_COMPLETE && FAILS ())
    return INJECTED;
  *(cl_int *) param_value = shim_aborts_commands () ? INJECTED : state;
  return CL_SUCCESS;
}
