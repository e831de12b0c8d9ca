/* What the driver says that it can do. */
#include "driver.h"

#include <string.h>
#include <va/va_drmcommon.h>

static const VAProfile profiles[] = {
    VAProfileH264ConstrainedBaseline, VAProfileH264Main, VAProfileH264High};
static const VAEntrypoint entrypoints[] = {
    VAEntrypointVLD, VAEntrypointEncSlice, VAEntrypointEncSliceLP};

static VAStatus
check_profile (VAProfile profile)
{
  for (guint i = 0; i < G_N_ELEMENTS (profiles); i++)
    if (profile == profiles[i])
      return VA_STATUS_SUCCESS;
  return VA_STATUS_ERROR_UNSUPPORTED_PROFILE;
}

static VAStatus
check_pair (VAProfile profile, VAEntrypoint entrypoint)
{
  for (guint i = 0; i < G_N_ELEMENTS (entrypoints); i++)
    if (entrypoint == entrypoints[i])
      return check_profile (profile);
  return VA_STATUS_ERROR_UNSUPPORTED_ENTRYPOINT;
}

static VAStatus
query_profiles (VADriverContextP va, VAProfile *list, int *count)
{
  memcpy (list, profiles, sizeof profiles);
  *count = G_N_ELEMENTS (profiles);
  return VA_STATUS_SUCCESS;
}

static VAStatus
query_entrypoints (
    VADriverContextP va, VAProfile profile, VAEntrypoint *list, int *count)
{
  VAStatus status = check_profile (profile);

  memcpy (list, entrypoints, sizeof entrypoints);
  *count = status == VA_STATUS_SUCCESS ? G_N_ELEMENTS (entrypoints) : 0;
  return status;
}

static guint32
attribute_value (VAConfigAttribType type)
{
  switch (type) {
    case VAConfigAttribRTFormat:
      return VA_RT_FORMAT_YUV420;
    case VAConfigAttribRateControl:
      return VA_RC_CQP | VA_RC_CBR;
    case VAConfigAttribEncMaxRefFrames:
    case VAConfigAttribEncMaxSlices:
      return 1;
    case VAConfigAttribEncPackedHeaders:
      return VA_ENC_PACKED_HEADER_NONE;
    default:
      return VA_ATTRIB_NOT_SUPPORTED;
  }
}

static VAStatus
get_attributes (VADriverContextP va, VAProfile profile, VAEntrypoint entrypoint,
    VAConfigAttrib *list, int count)
{
  for (int i = 0; i < count; i++)
    list[i].value = attribute_value (list[i].type);
  return check_pair (profile, entrypoint);
}

static VAStatus
create_config (VADriverContextP va, VAProfile profile, VAEntrypoint entrypoint,
    VAConfigAttrib *list, int count, VAConfigID *id)
{
  LOCKED;
  Config config = {profile, entrypoint};
  VAStatus status = check_pair (profile, entrypoint);

  if (status == VA_STATUS_SUCCESS)
    *id = object_add (va, CONFIGS, g_memdup2 (&config, sizeof config), g_free);
  return status;
}

static VAStatus
destroy_config (VADriverContextP va, VAConfigID id)
{
  LOCKED;

  return object_remove (va, CONFIGS, id) ? VA_STATUS_SUCCESS
                                         : VA_STATUS_ERROR_INVALID_CONFIG;
}

static VAStatus
query_config (VADriverContextP va, VAConfigID id, VAProfile *profile,
    VAEntrypoint *entrypoint, VAConfigAttrib *list, int *count)
{
  LOCKED;
  const Config *config = object_find (va, CONFIGS, id);

  if (!config)
    return VA_STATUS_ERROR_INVALID_CONFIG;
  *profile = config->profile;
  *entrypoint = config->entrypoint;
  list[0] = (VAConfigAttrib){VAConfigAttribRTFormat, VA_RT_FORMAT_YUV420};
  *count = 1;
  return VA_STATUS_SUCCESS;
}

static VAStatus
query_surface_attributes (
    VADriverContextP va, VAConfigID id, VASurfaceAttrib *list, unsigned *count)
{
  static const struct {
    VASurfaceAttribType type;
    gint32 value;
  } known[] = {
      {VASurfaceAttribPixelFormat, VA_FOURCC_NV12},
      {VASurfaceAttribMaxWidth, MAX_SIDE},
      {VASurfaceAttribMaxHeight, MAX_SIDE},
      {VASurfaceAttribMemoryType,
          VA_SURFACE_ATTRIB_MEM_TYPE_VA |
              VA_SURFACE_ATTRIB_MEM_TYPE_DRM_PRIME_2},
  };
  gboolean fits = !list || *count >= G_N_ELEMENTS (known);

  *count = G_N_ELEMENTS (known);
  for (guint i = 0; list && fits && i < *count; i++)
    list[i] = (VASurfaceAttrib){known[i].type, VA_SURFACE_ATTRIB_GETTABLE,
        {VAGenericValueTypeInteger, {.i = known[i].value}}};
  return fits ? VA_STATUS_SUCCESS : VA_STATUS_ERROR_MAX_NUM_EXCEEDED;
}

void
add_config_functions (struct VADriverVTable *table)
{
  table->vaQueryConfigProfiles = query_profiles;
  table->vaQueryConfigEntrypoints = query_entrypoints;
  table->vaGetConfigAttributes = get_attributes;
  table->vaCreateConfig = create_config;
  table->vaDestroyConfig = destroy_config;
  table->vaQueryConfigAttributes = query_config;
  table->vaQuerySurfaceAttributes = query_surface_attributes;
}
