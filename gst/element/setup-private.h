/* What answers.c needs of the set-up. */
#pragma once

#include "caps/routes.h"
#include "element/loader.h"
#include "element/setup.h"

struct GstGpuvecSetup {
  GstElement *element;
  gboolean mixing;
  GstGpuvecProperties *properties;
  GstGpuvecReporter *reporter;
  GstGpuvecRunner *runner;

  /* Guards the rest. Once there is a plan, only the streaming thread changes
   * what is in force, so that thread reads it without the lock. */
  GRecMutex lock;
  gboolean started;
  GstGpuvecLoader *loader;
  GstGpuvecRouteMemo routes[2]; /* of @chain, from either pad */

  /* In force. */
  GvChain *chain;
  guint serial; /* of the properties that @chain was made from */
  GstGpuvecOptions options;
  GstGpuvecAllocator *allocator;
  GstGpuvecInputCaps inputs;
  GvLayout untyped; /* of input 0, once fixed */
  GvPlan *plan;
  GstCaps *offer;
  GstGpuvecLanes *lanes;
  GArray
      *recalled; /* tensors that @inputs and @offer do not list yet, or NULL */
};

/* Under the lock. As gst_gpuvec_fit (), with the options in force. */
GvPlan *gst_gpuvec_setup_fit (const GstGpuvecSetup *self, const GvChain *chain,
    const GstGpuvecInputCaps *inputs, GstCaps *accepted, GstCaps **offer,
    GError **error);
