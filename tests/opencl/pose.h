/* The tests' handle on the shim. */
#pragma once

#include "gvtest.h"
#include "shim/control.h"

#include <gmodule.h>

/* @pose is a value for GPUVEC_SHIM. */
static inline const GvShimControl *
pose_as (const gchar *pose)
{
  GModule *module = g_module_open ("libOpenCL.so.1", G_MODULE_BIND_LOCAL);
  gpointer control = NULL;

  g_setenv ("GPUVEC_SHIM", pose, TRUE);
  fail_unless (module && g_module_symbol (module, "gv_shim_control", &control),
      "The shim is not first on the library path");
  return control;
}
