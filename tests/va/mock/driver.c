/* A display's start and end, and its objects. */
#include "driver.h"

typedef struct {
  gpointer object;
  GDestroyNotify destroy;
} Entry;

typedef struct {
  Options options;
  GArray *tables[N_TABLES];
} Driver;

GMutex mock_lock;
MockCounts mock_counts;
static gboolean wants_report;

void
mock_get_counts (MockCounts *counts)
{
  LOCKED;

  *counts = mock_counts;
}

__attribute__ ((destructor)) static void
report (void)
{
  MockCounts counts;

  mock_get_counts (&counts);
  if (wants_report && counts.decoded + counts.encoded + counts.exports > 0)
    g_printerr ("mock VA: decoded=%u encoded=%u decoder-copies=%u "
                "encoder-copies=%u exports=%u overwritten=%u\n",
        counts.decoded, counts.encoded, counts.decoder_copies,
        counts.encoder_copies, counts.exports, counts.overwritten);
}

const Options *
options_of (VADriverContextP va)
{
  return &((Driver *) va->pDriverData)->options;
}

static GArray *
entries_of (VADriverContextP va, Table table)
{
  return ((Driver *) va->pDriverData)->tables[table];
}

VAGenericID
object_add (
    VADriverContextP va, Table table, gpointer object, GDestroyNotify destroy)
{
  GArray *entries = entries_of (va, table);
  VAGenericID id = 0;

  while (object_find (va, table, id))
    id++;
  if (id == entries->len)
    g_array_set_size (entries, id + 1);
  g_array_index (entries, Entry, id) = (Entry){object, destroy};
  return id;
}

gpointer
object_find (VADriverContextP va, Table table, VAGenericID id)
{
  GArray *entries = entries_of (va, table);

  return id < entries->len ? g_array_index (entries, Entry, id).object : NULL;
}

gboolean
object_remove (VADriverContextP va, Table table, VAGenericID id)
{
  Entry *entry;

  if (!object_find (va, table, id))
    return FALSE;
  entry = &g_array_index (entries_of (va, table), Entry, id);
  entry->destroy (g_steal_pointer (&entry->object));
  return TRUE;
}

static VAStatus
terminate (VADriverContextP va)
{
  LOCKED;
  Driver *driver = va->pDriverData;

  for (Table table = 0; table < N_TABLES; table++) {
    for (guint id = 0; id < driver->tables[table]->len; id++)
      object_remove (va, table, id);
    g_array_unref (driver->tables[table]);
  }
  g_clear_pointer (&va->pDriverData, g_free);
  return VA_STATUS_SUCCESS;
}

static VAStatus
unimplemented (void)
{
  return VA_STATUS_ERROR_UNIMPLEMENTED;
}

/* libva refuses a driver that lacks one of these. */
static void
add_unimplemented_functions (struct VADriverVTable *table)
{
  void *function = unimplemented;

  table->vaCreateSurfaces = function;
  table->vaBufferSetNumElements = function;
  table->vaDeriveImage = function;
  table->vaSetImagePalette = function;
  table->vaQuerySubpictureFormats = function;
  table->vaCreateSubpicture = function;
  table->vaDestroySubpicture = function;
  table->vaSetSubpictureImage = function;
  table->vaSetSubpictureChromakey = function;
  table->vaSetSubpictureGlobalAlpha = function;
  table->vaAssociateSubpicture = function;
  table->vaDeassociateSubpicture = function;
  table->vaQueryDisplayAttributes = function;
  table->vaSetDisplayAttributes = function;
}

/* NOLINTNEXTLINE(bugprone-reserved-identifier): libva's name */
__attribute__ ((visibility ("default"))) VAStatus __vaDriverInit_1_0 (
    VADriverContextP va);

VAStatus
__vaDriverInit_1_0 (VADriverContextP va)
{
  LOCKED;
  Options options;
  Driver *driver;

  if (!options_parse (&options, g_getenv ("GPUVEC_MOCK_VA")))
    return VA_STATUS_ERROR_INVALID_PARAMETER;
  driver = va->pDriverData = g_new (Driver, 1);
  driver->options = options;
  wants_report |= options.report;
  for (Table table = 0; table < N_TABLES; table++)
    driver->tables[table] = g_array_new (FALSE, TRUE, sizeof (Entry));

  va->version_major = VA_MAJOR_VERSION;
  va->version_minor = VA_MINOR_VERSION;
  va->max_profiles = va->max_entrypoints = 3;
  va->max_attributes = VAConfigAttribTypeMax;
  va->max_image_formats = va->max_subpic_formats = 1;
  va->max_display_attributes = 1;
  /* The va plugin chooses its ways by the first three words. */
  va->str_vendor = "Intel iHD driver as gpuvecop's tests mock it";

  va->vtable->vaTerminate = terminate;
  add_unimplemented_functions (va->vtable);
  add_config_functions (va->vtable);
  add_surface_functions (va->vtable);
  add_export_function (va->vtable);
  add_buffer_functions (va->vtable);
  add_image_functions (va->vtable);
  add_copy_functions (va->vtable);
  add_codec_functions (va->vtable);
  return VA_STATUS_SUCCESS;
}
