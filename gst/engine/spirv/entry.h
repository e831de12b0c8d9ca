/* What a module says about one of its kernels. */
#pragma once

#include "engine/spirv/spirv.h"
#include "engine/types.h"

typedef struct {
  /* Their types in OpenCL C, without const: "float", "global uchar *". An
   * integer whose sign the module does not tell is like "(u)char". */
  GStrv parameters;
  gsize group[3]; /* that it requires, or zeros */
} GvSpirvEntry;

/* The error lists the kernels that there are. */
gboolean gv_spirv_find_entry (const GvSpirv *spirv, const gchar *name,
    GvSpirvEntry *entry, GError **error);
void gv_spirv_entry_clear (GvSpirvEntry *entry);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GvSpirvEntry, gv_spirv_entry_clear)

/* Whether @parameter takes a value of @type, or global memory with those. */
gboolean gv_spirv_parameter_takes (
    const gchar *parameter, GvType type, gboolean in_memory);
