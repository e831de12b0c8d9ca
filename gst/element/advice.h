/* Warnings about pipelines that run as the manual says, but hardly as their
 * author meant. For the streaming thread, without the setup lock. */
#pragma once

#include "element/runner.h"

/* Looks at a program that has just come into force. */
void gst_gpuvec_advise (GstGpuvecRunner *runner);
