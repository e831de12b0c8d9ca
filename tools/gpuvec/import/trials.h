/* Frames from the hardware decoder, once imported and once copied: for check,
 * which compares the results, and for bench, which also times them. */
#pragma once

#include "engine/backend.h"
#include "json.h"

typedef struct {
  const gchar *only; /* a part of the names of those to run, or NULL */
  gboolean small, large; /* the sizes to run */
  guint timed; /* frames to time after those that are only compared */
  void (*print) (const gchar *format, ...) G_GNUC_PRINTF (1, 2);
  GvJson *json; /* inside the device's object */
} GvImportTrials;

/* Whether any has @only in its name. */
gboolean gv_import_trials_match (const GvImportTrials *self);

/* Runs them on the device that has the number @index, and adds "zero_copy" to
 * the JSON. Returns FALSE if one was wrong. One that is refused or cannot run
 * says why, and is not wrong. */
gboolean gv_import_trials_run (
    const GvImportTrials *self, const GvDeviceInfo *info, guint index);
