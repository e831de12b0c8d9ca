#include "elements.h"

#define PACKAGE "gpuvecop"

GST_PLUGIN_DEFINE (GST_VERSION_MAJOR, GST_VERSION_MINOR, gpuvecop,
    "Arithmetic on streams, on a GPU or the CPU", gst_gpuvec_register,
    GV_VERSION, "MIT/X11", PACKAGE, "Unknown package origin")
