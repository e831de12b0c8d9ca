/* One job on frames that a test pushes: gpuvecop for one input, gpuvecmix for
 * two. Every test has the same chains and size, since each new kernel takes
 * long to compile under emulation. */
#pragma once

#include "gvtest.h"

#include <gst/video/video.h>

#define RIG_WIDTH 320
#define RIG_HEIGHT 180
#define RIG_OP "gpuvecop name=op op=rgb,planar"
#define RIG_MIX "gpuvecmix name=op op=rgb,sub:sink_1,planar"

typedef struct {
  GstElement *pipeline, *element, *sink;
  GstElement *sources[2];
  guint inputs;
  GstClockTime time; /* of the next frame */
  gint outputs; /* atomic: all that the element has pushed */
} Rig;

/* It is playing. @operand_format is NULL for gpuvecop. */
Rig *rig_new (
    const gchar *props, const gchar *format, const gchar *operand_format);
/* The same on the CPU back end, which maps its inputs. */
Rig *rig_new_reference (const gchar *format, const gchar *operand_format);
void rig_free (Rig *rig);

/* The size of part @index of a frame that lies in @parts files: in one, or in
 * one for each plane. */
gsize rig_part_size (const gchar *format, guint parts, guint index);
/* Such a frame, as dma-bufs. It does not close @fds. */
GstBuffer *rig_frame (const gchar *format, guint parts, const int *fds);
/* Fills @data with noise that is new each time. */
void rig_paint (guint8 *data, gsize size);

/* Pushes a buffer with the memory of each of @frames, one for each input. */
void rig_push (Rig *rig, GstBuffer *const *frames);
GBytes *rig_pull (Rig *rig);
GBytes *rig_run (Rig *rig, GstBuffer *const *frames);

/* The element has read @frames in place, and neither copied nor complained. */
void assert_imported (GstElement *pipeline, guint frames);
GBytes *sample_bytes (GstSample *sample);
