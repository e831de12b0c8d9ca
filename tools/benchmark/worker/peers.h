/* The peers that run inside the worker. Each is a GvContenderNew. */
#pragma once

#include "blas.h"
#include "measure/race.h"

#define GV_DECLARE_PEER(name) \
  GvContender *name ( \
      const GvTrack *track, const GvWorkload *workload, GError **error)

/* In levels, for a peer that takes chroma or an edge from other pixels than the
 * product does. The noise and the slopes of measure/pictures.c bound it. */
#define GV_PEER_SITING_SLACK 24.0

/* GStreamer's stock elements. */
GV_DECLARE_PEER (gv_audiomixmatrix_new);
GV_DECLARE_PEER (gv_audioconvert_new);
GV_DECLARE_PEER (gv_volume_new);
GV_DECLARE_PEER (gv_audiomixer_new);
GV_DECLARE_PEER (gv_audiofirfilter_new);
/* With gpuvecop after it, for the planes of floats. */
GV_DECLARE_PEER (gv_videoconvertscale_new);
GV_DECLARE_PEER (gv_videoconvert_new);
GV_DECLARE_PEER (gv_bayer2rgb_new);

GV_DECLARE_PEER (gv_openblas_new);
/* Holds it to one thread. */
gboolean gv_openblas_load (GvSgemm *sgemm, GError **error);

/* These have C loops, and are only on x86-64. */

gboolean gv_plain_c_is_supported (GError **error);
/* For some workloads it calls libmvec. */
GV_DECLARE_PEER (gv_plain_c_new);
GV_DECLARE_PEER (gv_libyuv_new);
GV_DECLARE_PEER (gv_fftw_new);

/* The rest call OpenCL directly, on the track's device. */

GV_DECLARE_PEER (gv_clblast_new);
/* A copy on the device that reads and writes as many bytes as the workload. */
GV_DECLARE_PEER (gv_raw_copy_new);
/* An upload for each input and a download, pinned, both directions at once. */
GV_DECLARE_PEER (gv_raw_bus_new);
/* addinc as a write, a launch and a read: from ordinary or pinned memory. */
GV_DECLARE_PEER (gv_raw_plain_new);
GV_DECLARE_PEER (gv_raw_pinned_new);

/* Looks in a library that is loaded for good; fails with GV_ERROR_NO_DEVICE. */
gboolean gv_peer_symbol (
    const gchar *library, const gchar *name, gpointer function, GError **error);
