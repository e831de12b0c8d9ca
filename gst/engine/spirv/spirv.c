#include "engine/spirv/spirv.h"

GvSpirv *
gv_spirv_ref (GvSpirv *spirv)
{
  return g_atomic_rc_box_acquire (spirv);
}

static void
clear_spirv (gpointer data)
{
  GvSpirv *spirv = data;

  g_bytes_unref (spirv->code);
  g_hash_table_unref (spirv->definitions);
}

void
gv_spirv_unref (GvSpirv *spirv)
{
  g_atomic_rc_box_release_full (spirv, clear_spirv);
}
