/* A gpuvecmix between appsrc elements and an appsink. */
#pragma once

#include "gvtest.h"

#define RIG_VIDEO(format, width, height) \
  "video/x-raw,framerate=1/1,format=" #format ",width=" #width \
  ",height=" #height
#define RIG_TENSOR(type, dimensions) \
  "other/tensors,format=static,num_tensors=1,framerate=1/1,types=" #type \
  ",dimensions=(string)" dimensions
#define RIG_VECTORS(type, length) \
  "application/x-vectors,type=" #type ",length=" #length
#define RIG_AUDIO(format, channels) \
  "audio/x-raw,layout=interleaved,rate=1000,format=" #format \
  ",channels=" #channels

#define RIG_SINK "appsink name=out sync=false wait-on-eos=false"

#define RIG_MONO \
  "audio/x-raw,format=S16LE,layout=interleaved,channels=1,rate=1000"
#define RIG_GRAY "video/x-raw,format=GRAY8,width=4,height=1,framerate=0/1"
#define RIG_UNTIMED GST_CLOCK_TIME_NONE

/* An input for each of @caps, which ends with NULL; "" is untyped. The mixer is
 * named "m", the inputs "in0", "in1" and so on, and the appsink "out". */
GstElement *rig_new (const gchar *props, const gchar *const *caps);
#define RIG(props, ...) \
  rig_new (props, (const gchar *const[]){__VA_ARGS__, NULL})

void rig_push_buffer (GstElement *rig, guint input, GstBuffer *buffer);
void rig_push (GstElement *rig, guint input, GstClockTime pts,
    gconstpointer data, gsize size);
/* A frame of RIG_GRAY with every pixel @value. */
void rig_push_frame (
    GstElement *rig, guint input, GstClockTime pts, guint8 value);
void rig_end (GstElement *rig, guint input);

/* These end all inputs and play. */
GBytes *rig_output (GstElement *rig);
gchar *rig_error (GstElement *rig);
/* The error for a buffer of zeros on each input. Stops the rig. */
gchar *rig_refusal (GstElement *rig);

/* The mixer's pad @name has all the fields of @caps, with those values. */
void rig_assert_caps (GstElement *rig, const gchar *name, const gchar *caps);

/* The first pixel of each frame of RIG_GRAY. Unrefs @frames. */
GBytes *rig_first_pixels (GBytes *frames);
/* The next buffer's bytes, from a rig that is playing. */
GBytes *rig_pull (GstElement *rig);

/* A file of the i32 values @first, @first + @step, ... */
const gchar *rig_ramp_file (
    const gchar *name, guint count, gint first, gint step);
/* Compares with such values, and unrefs @bytes. */
void rig_assert_ramp (GBytes *bytes, guint count, gint first, gint step);
