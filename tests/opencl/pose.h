/* The tests' handle on the shim. */
#pragma once

#include "gvtest.h"
#include "shim/control.h"

/* @pose is a value for GPUVEC_SHIM. */
static inline const GvShimControl *
pose_as (const gchar *pose)
{
  g_setenv ("GPUVEC_SHIM", pose, TRUE);
  return gv_test_symbol ("libOpenCL.so.1", "gv_shim_control");
}
