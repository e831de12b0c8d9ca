/* A SPIR-V module with OpenCL kernels, whose form has been checked. */
#pragma once

#include "engine/error.h"

/* As a module's header has it. */
#define GV_SPIRV_VERSION(major, minor) ((guint) (major) << 16 | (minor) << 8)
#define GV_SPIRV_VERSION_FORMAT "%u.%u"
#define GV_SPIRV_VERSION_ARGS(version) (version) >> 16, (version) >> 8 & 0xff
/* Intel's drivers load what their own compiler writes, though they state less.
 */
#define GV_SPIRV_OF_INTEL GV_SPIRV_VERSION (1, 4)

/* Reference counted, and never changed. */
typedef struct {
  GBytes *code; /* in the host's byte order */
  guint version;
  gboolean needs_fp64; /* for any of its kernels: a driver builds them all */
  GHashTable *definitions; /* private: the instruction for each id */
} GvSpirv;

GvSpirv *gv_spirv_ref (GvSpirv *spirv);
void gv_spirv_unref (GvSpirv *spirv);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GvSpirv, gv_spirv_unref)
