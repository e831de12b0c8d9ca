/* A back end that compiles with Intel's driver, and runs nothing. It notes
 * what it was asked to launch instead. */
#pragma once

#include "engine/backend.h"
#include "json.h"

typedef struct {
  GvStorage storage;
  guint number; /* its bytes are saved as buffer-NUMBER */
  guint8 *bytes;
  gsize used; /* blocks are larger than their contents */
} RecordedStorage;

/* Takes the place of @info's back end. The compiler must dump into the working
 * directory, where each unit's dumps are moved to the folder unit-NUMBER. */
void recorder_install (GvDeviceInfo *info, GvJson *json);
/* Lists the buffers, and saves each. */
gboolean recorder_save_buffers (GError **error);
