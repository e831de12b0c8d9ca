#include "elements.h"

#include "gstgpuvecop.h"
#include "mix/gstgpuvecmix.h"
#include "npy/autoplug.h"
#include "npy/gstnpyenc.h"
#include "npy/gstnpyparse.h"
#include "stream/debug.h"
#include "stream/geometry.h"

gboolean
gst_gpuvec_register (GstPlugin *plugin)
{
  gst_gpuvec_debug_init ();
  gst_gpuvec_geometry_register ();
  return gst_element_register (
             plugin, "gpuvecop", GST_RANK_NONE, gst_gpuvec_op_get_type ()) &&
      gst_element_register (
          plugin, "gpuvecmix", GST_RANK_NONE, gst_gpuvec_mix_get_type ()) &&
      gst_element_register (plugin, "npyparse", GST_RANK_PRIMARY,
          gst_gpuvec_npy_parse_get_type ()) &&
      gst_element_register (
          plugin, "npyenc", GST_RANK_NONE, gst_gpuvec_npy_enc_get_type ()) &&
      gst_gpuvec_npy_register_typefinder (plugin);
}
