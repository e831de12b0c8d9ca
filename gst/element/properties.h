/* The GObject side of the shared properties. Any thread. */
#pragma once

#include "element/runner.h"

void gst_gpuvec_properties_set (
    GstGpuvecRunner *runner, guint id, const GValue *value, GParamSpec *spec);
void gst_gpuvec_properties_get (
    GstGpuvecRunner *runner, guint id, GValue *value);
