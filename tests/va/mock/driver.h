/* What the mock's files share. */
#pragma once

#include "../tiles.h"
#include "mock.h"

#include <va/va_backend.h>

#define MAX_SIDE 4096
#define N_PLANES 2

typedef struct {
  const gchar *name;
  guint64 modifier;
  GmmTiling tiling;
  guint8 scramble; /* an XOR that stands for what only the driver can read */
  gboolean compressed;
} Layout;

typedef struct {
  const Layout *layout, *says;
  gboolean split, holds_nv21, says_nv21, overrun, no_export;
} SurfaceOptions;

typedef struct {
  SurfaceOptions decoder, encoder, narrow;
  guint min_width, black, gray;
  gboolean no_copy, report;
} Options;

/* Prints why, if it fails. */
gboolean options_parse (Options *options, const gchar *text);

/* As in Intel's driver, an ID is an index, and soon names another object. */
typedef enum {
  CONFIGS,
  CONTEXTS,
  SURFACES,
  BUFFERS,
  IMAGES,
  N_TABLES,
} Table;

/* One lock for all displays and the counts, held to the end of the scope. */
extern GMutex mock_lock;
extern MockCounts mock_counts;
#define LOCKED \
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = \
      g_mutex_locker_new (&mock_lock)

const Options *options_of (VADriverContextP va);
VAGenericID object_add (
    VADriverContextP va, Table table, gpointer object, GDestroyNotify destroy);
gpointer object_find (VADriverContextP va, Table table, VAGenericID id);
gboolean object_remove (VADriverContextP va, Table table, VAGenericID id);

typedef struct {
  VAProfile profile;
  VAEntrypoint entrypoint;
} Config;

typedef struct {
  VABufferType type;
  gsize size;
  guint8 *data;
} Buffer;

VABufferID buffer_add (VADriverContextP va, VABufferType type, gsize size);

/* NV12 in rows, with even sides. */
typedef struct {
  guint8 *planes[N_PLANES];
  guint stride, width, height;
} Picture;

static inline Picture
tight_picture (guint8 *nv12, guint width, guint height)
{
  return (Picture){{nv12, nv12 + (gsize) width * height}, width, width, height};
}

typedef struct {
  int fd;
  gsize size;
  guint8 *data;
  guint8 *as_decoded; /* a copy, or NULL */
} Object;

typedef struct {
  SurfaceOptions options;
  gboolean for_decoder;
  guint width, height, pitch;
  guint n_objects;
  Object objects[N_PLANES];
  struct {
    guint object, offset;
  } planes[N_PLANES];
} Surface;

/* @picture is the surface's top left corner. */
void surface_read (const Surface *surface, const Picture *picture);
void surface_write (Surface *surface, const Picture *picture);
/* The first remembers the bytes, and the second counts it if they changed. */
void surface_mark_decoded (Surface *surface);
void surface_check_decoded (Surface *surface);

/* Each file fills in its functions. */
void add_config_functions (struct VADriverVTable *table);
void add_surface_functions (struct VADriverVTable *table);
void add_export_function (struct VADriverVTable *table);
void add_buffer_functions (struct VADriverVTable *table);
void add_image_functions (struct VADriverVTable *table);
void add_copy_functions (struct VADriverVTable *table);
void add_codec_functions (struct VADriverVTable *table);

static inline guint
round_up (guint value, guint step)
{
  return (value + step - 1) / step * step;
}
