/* Plays a clip through a row of elements, and records what comes out.
 *
 * It all happens in the caller's thread, and nothing maps a frame between the
 * elements: a queue or a mapping would give the hardware time to finish, or
 * flush its caches, and so hide what a comparison is to find. */
#pragma once

#include "clip.h"

typedef struct {
  gchar *error; /* the first, or NULL */
  gboolean filter_failed; /* the error came from gpuvecop */
  GString *warnings; /* all of gpuvecop's */
  GArray *digests; /* of guint64, one for each buffer that came out */
  guint surfaces; /* how many the decoder's frames came in */
  guint64 imported, exported; /* gpuvecop's counters */
  gdouble seconds, cpu_seconds; /* for each timed frame */
} GvReplay;

/* Plays @clip once, with every byte in the digests. Then @timed more frames
 * follow, of which a digest reads a word in each page.
 *
 * @row is in the syntax of gst-launch, and starts with a decoder. A gpuvecop in
 * it is named "filter". Without one, only the last frame of each part is read.
 */
GvReplay *gv_replay_new (const GvClip *clip, const gchar *row, guint timed);
void gv_replay_free (GvReplay *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GvReplay, gv_replay_free)
