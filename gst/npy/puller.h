/* Drives a sink pad in pull mode as a source of bytes would in push mode: it
 * hands over buffers and events, under the pad's stream lock. So an
 * element has one way to take its input. After an error no EOS follows. */
#pragma once

#include <gst/gst.h>

typedef struct {
  GstPad *pad;
  GstPadChainFunction chain;
  GstPadEventFunction event;
  /* How many bytes to read next, given the pad's parent. */
  guint (*choose_size) (GstObject *parent);

  /* Under the stream lock. */
  GstSegment segment;
  guint32 seqnum;
  gboolean has_started, has_segment;
} GstGpuvecPuller;

/* A pad's activate function, which prefers pull mode. */
gboolean gst_gpuvec_puller_choose_mode (GstPad *pad, GstObject *parent);

/* For the pad's activate-mode function, in pull mode. */
gboolean gst_gpuvec_puller_set_active (GstGpuvecPuller *self, gboolean active);

/* Takes @seek, which is in bytes. Any thread but the pad's. */
gboolean gst_gpuvec_puller_seek (GstGpuvecPuller *self, GstEvent *seek);
