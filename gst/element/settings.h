/* What the elements' properties are, and a plain set of their values. */
#pragma once

#include <gst/gst.h>

#include "engine/language/chain.h"
#include "engine/runtime/selection.h"
#include "stream/framer.h"
#include "stream/import/importer.h"
#include "tensors/choice.h"

enum {
  /* These take effect at the next buffer. */
  GST_GPUVEC_PROP_OP = 1,
  GST_GPUVEC_PROP_OPERAND,
  GST_GPUVEC_PROP_MATRIX,
  GST_GPUVEC_PROP_P0,
  GST_GPUVEC_PROP_POST_MESSAGES = GST_GPUVEC_PROP_P0 + GV_N_PARAMS,
  GST_GPUVEC_PROP_RAMP,
  GST_GPUVEC_PROP_N_THREADS,
  /* These are fixed while a stream runs. */
  GST_GPUVEC_PROP_TYPE,
  GST_GPUVEC_PROP_LENGTH,
  GST_GPUVEC_PROP_PARTIAL,
  GST_GPUVEC_PROP_OVERFLOW,
  GST_GPUVEC_PROP_FUSE,
  GST_GPUVEC_PROP_MAX_IN_FLIGHT,
  GST_GPUVEC_PROP_ZERO_COPY,
  GST_GPUVEC_PROP_PAIRING,
  GST_GPUVEC_PROP_APPLY,
  /* So are these, which choose the device. */
  GST_GPUVEC_PROP_BACKEND,
  GST_GPUVEC_PROP_DEVICE,
  GST_GPUVEC_PROP_MEMORY,
  GST_GPUVEC_PROP_SUBMIT,
  /* These are read-only. */
  GST_GPUVEC_PROP_DEVICE_NAME,
  GST_GPUVEC_PROP_STATS,
};

typedef struct {
  GvType type;
  gsize length;
  GstGpuvecPartial partial;
  gboolean wrap;
  gboolean fuse;
  guint max_in_flight;
  GstGpuvecZeroCopy zero_copy;
  gboolean frames_by_position;
  GstGpuvecChoice apply; /* once the loader has parsed it */
} GstGpuvecOptions;

/* What is read for each buffer, and needs no new plan. */
typedef struct {
  gdouble params[GV_N_PARAMS];
  gboolean post_messages;
  gdouble ramp; /* in milliseconds */
  guint n_threads;

  /* Whether there are control bindings that have had their turn to set pN, and
   * if so, what those were before. */
  gboolean is_synced;
  gdouble unsynced[GV_N_PARAMS];
} GstGpuvecControls;

typedef struct {
  gchar *op, *operand, *apply;
  GValue matrix;
  GHashTable *arrays; /* GBytes by name, or NULL; replaced, never changed */
  GstGpuvecControls controls;
  GstGpuvecOptions options;
  GvBackendId backend;
  gchar *device;
  GvMemoryMode memory;
  GvSubmitMode submit;
} GstGpuvecSettings;

void gst_gpuvec_settings_install (GObjectClass *klass, gboolean mixing);

void gst_gpuvec_settings_init (GstGpuvecSettings *settings);
void gst_gpuvec_settings_copy (
    GstGpuvecSettings *to, const GstGpuvecSettings *from);
void gst_gpuvec_settings_clear (GstGpuvecSettings *settings);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GstGpuvecSettings, gst_gpuvec_settings_clear)

void gst_gpuvec_settings_set (
    GstGpuvecSettings *settings, guint id, const GValue *value);
/* NULL @bytes take the name away. */
void gst_gpuvec_settings_set_array (
    GstGpuvecSettings *settings, const gchar *name, GBytes *bytes);
void gst_gpuvec_settings_get (
    const GstGpuvecSettings *settings, guint id, GValue *value);
