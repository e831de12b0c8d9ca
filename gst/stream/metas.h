/* Carries metas over to another buffer. */
#pragma once

#include <gst/gst.h>

/* Gives @to a copy of @from's @meta, if that can be copied. */
static inline void
gst_gpuvec_meta_copy (GstMeta *meta, GstBuffer *from, GstBuffer *to)
{
  GstMetaTransformCopy whole = {FALSE, 0, -1};

  if (meta->info->transform_func)
    meta->info->transform_func (
        to, meta, from, g_quark_from_static_string ("gst-copy"), &whole);
}
