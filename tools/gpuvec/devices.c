/* gpuvec devices: what there is, and why a back end has nothing. */
#include "commands.h"
#include "engine/runtime/selection.h"
#include "json.h"

#include <stdlib.h>

static const GvDeviceInfo *
device_at (const GvInventory *inventory, guint index)
{
  return &g_array_index (inventory->devices, GvDeviceInfo, index);
}

static gboolean
has_memory_mode (const GvDeviceInfo *info, guint mode)
{
  return mode != GV_MEMORY_AUTO && (info->memory_modes & (1u << mode));
}

static const gchar *
yes_or_no (gboolean value)
{
  return value ? "yes" : "no";
}

static void
print_size (const gchar *before, guint64 size, const gchar *after)
{
  g_autofree gchar *text = g_format_size_full (size, G_FORMAT_SIZE_IEC_UNITS);

  g_print ("%s%s%s", before, text, after);
}

/* NULL if it loads none. */
static gchar *
spirv_version (const GvDeviceInfo *info)
{
  return info->spirv_version ? g_strdup_printf (GV_SPIRV_VERSION_FORMAT,
                                   GV_SPIRV_VERSION_ARGS (info->spirv_version))
                             : NULL;
}

static void
print_kernels (const GvDeviceInfo *info)
{
  g_autofree gchar *version = spirv_version (info);

  g_print ("    kernels   %s%s%s\n",
      info->runs_only_spirv ? "only " : "OpenCL C, ",
      version ? "SPIR-V up to " : "no SPIR-V", version ? version : "");
}

static void
print_device (const GvDeviceInfo *info, guint index)
{
  const GvLimits *limits = &info->limits;

  g_print ("  device %u: %s (%s)\n", index, info->name,
      gv_device_type_name (info->type));
  if (info->problem[0])
    g_print ("    %s  %s\n", info->runs_only_spirv ? "limited " : "unusable",
        info->problem);
  if (info->vendor[0])
    g_print ("    vendor    %s\n", info->vendor);
  g_print ("    driver    %s\n", info->driver);

  g_print ("    memory    %s", info->unified ? "unified" : "separate");
  print_size (", ", limits->global_memory, "");
  print_size (", at most ", limits->max_allocation, " in one piece\n");
  if (info->backend->compile) {
    g_print ("    modes    ");
    for (guint mode = 0; mode < GV_N_MEMORY_MODES; mode++) {
      if (has_memory_mode (info, mode))
        g_print (" %s%s", gv_memory_names[mode],
            mode == info->default_memory ? " (default)" : "");
    }
    g_print ("\n    compute   %u units, SIMD width %u, groups up to %zu",
        limits->compute_units, limits->simd_width, limits->max_group_size);
    print_size (", ", limits->local_memory, " of local memory\n");
    print_kernels (info);
  }
  g_print ("    numbers   f64 %s, div and sqrt rounded by %s, subnormals %s\n",
      yes_or_no (limits->fp64),
      limits->exact_divide ? "the device" : "a correction",
      yes_or_no (limits->subnormals));
  if (info->import_problem)
    g_print ("    dma-bufs  copied: %s\n", info->import_problem);
  else
    g_print ("    dma-bufs  can be imported\n");
}

static void
print_text (const GvInventory *inventory)
{
  for (guint id = GV_BACKEND_AUTO + 1; id < GV_N_BACKENDS; id++) {
    g_print ("%s\n", gv_backend_names[id]);
    if (inventory->problems[id])
      g_print ("  unavailable: %s\n", inventory->problems[id]);
    for (guint i = 0; i < inventory->devices->len; i++) {
      const GvDeviceInfo *info = device_at (inventory, i);

      if (g_str_equal (info->backend->name, gv_backend_names[id]))
        print_device (info, i);
    }
  }
}

static void
add_limits (GvJson *json, const GvLimits *limits)
{
  gv_json_begin_object (json, "limits");
  gv_json_integer (json, "compute_units", limits->compute_units);
  gv_json_integer (json, "simd_width", limits->simd_width);
  gv_json_integer (json, "max_group_size", limits->max_group_size);
  gv_json_integer (json, "local_memory", limits->local_memory);
  gv_json_integer (json, "max_allocation", limits->max_allocation);
  gv_json_integer (json, "global_memory", limits->global_memory);
  gv_json_boolean (json, "fp64", limits->fp64);
  gv_json_boolean (json, "exact_divide", limits->exact_divide);
  gv_json_boolean (json, "subnormals", limits->subnormals);
  gv_json_end (json);
}

static void
add_device (GvJson *json, const GvDeviceInfo *info, guint index)
{
  g_autofree gchar *version = spirv_version (info);

  gv_json_begin_object (json, NULL);
  gv_json_integer (json, "index", index);
  gv_json_string (json, "backend", info->backend->name);
  gv_json_string (json, "name", info->name);
  gv_json_string (json, "vendor", info->vendor);
  gv_json_string (json, "driver", info->driver);
  gv_json_string (json, "type", gv_device_type_name (info->type));
  gv_json_string (json, "problem", info->problem[0] ? info->problem : NULL);
  gv_json_string (json, "import_problem", info->import_problem);
  gv_json_string (json, "spirv_version", version);
  gv_json_boolean (json, "runs_only_spirv", info->runs_only_spirv);
  gv_json_boolean (json, "unified", info->unified);
  gv_json_begin_array (json, "memory_modes");
  for (guint mode = 0; mode < GV_N_MEMORY_MODES; mode++) {
    if (has_memory_mode (info, mode))
      gv_json_string (json, NULL, gv_memory_names[mode]);
  }
  gv_json_end (json);
  gv_json_string (
      json, "default_memory", gv_memory_names[info->default_memory]);
  add_limits (json, &info->limits);
  gv_json_end (json);
}

static void
print_json (const GvInventory *inventory)
{
  g_autoptr (GvJson) json = gv_json_new ();

  gv_json_begin_array (json, "backends");
  for (guint id = GV_BACKEND_AUTO + 1; id < GV_N_BACKENDS; id++) {
    gv_json_begin_object (json, NULL);
    gv_json_string (json, "name", gv_backend_names[id]);
    gv_json_string (json, "problem", inventory->problems[id]);
    gv_json_end (json);
  }
  gv_json_end (json);

  gv_json_begin_array (json, "devices");
  for (guint i = 0; i < inventory->devices->len; i++)
    add_device (json, device_at (inventory, i), i);
  gv_json_print (json);
}

int
gpuvec_devices (int argc, char **argv)
{
  gboolean as_json = FALSE;
  const GOptionEntry entries[] = {
      {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print JSON", NULL},
      {NULL},
  };

  if (!gpuvec_parse_options (argc, argv,
          "Lists back ends and devices. The device property takes a device's "
          "number.",
          entries))
    return GPUVEC_EXIT_USAGE;

  g_autoptr (GvInventory) inventory = gv_inventory_new ();

  if (as_json)
    print_json (inventory);
  else
    print_text (inventory);
  return EXIT_SUCCESS;
}
