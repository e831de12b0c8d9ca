/* Plays one fixed noise through an element, and records what comes out. */
#pragma once

#include "support.h"

#include <gst/controller/controller.h>

#define TAPE_RATE 48000
#define TAPE_AUDIO(format, channels) \
  "audio/x-raw,layout=interleaved,rate=48000,format=" #format \
  ",channel-mask=(bitmask)0,channels=" #channels
#define TAPE_STEREO TAPE_AUDIO (F32LE, 2)

typedef struct {
  GstHarness *harness;
  GstObject *element;
  GArray *result; /* of gdouble */
  guint64 position; /* of the next sample */
  GstClockTime start; /* the timestamp of sample 0; NONE stamps no buffer */
  gsize cut; /* the most samples in a buffer */
} Tape;

/* @element is as for gv_test_parse (). A gpuvecmix gets only sink_0. */
Tape *tape_new (const gchar *caps, gsize cut, const gchar *element, ...)
    G_GNUC_PRINTF (3, 4);
/* The element must not have complained. */
void tape_free (Tape *tape);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Tape, tape_free)

/* Sets "name=value name=value". */
void tape_set (Tape *tape, const gchar *properties);
/* Lets @source drive @property. The element owns the result. */
GstControlBinding *tape_bind (
    Tape *tape, const gchar *property, GstControlSource *source);
void tape_play_to (Tape *tape, guint64 end);

/* What goes in as floats. Integers have it times a quarter of their scale. */
gdouble tape_input (guint64 sample, guint channel);
/* Of mono through `mul`. */
gdouble tape_gain (const Tape *tape, guint64 sample);

static inline gdouble
tape_at (const Tape *tape, gsize index)
{
  return g_array_index (tape->result, gdouble, index);
}

/* The results agree from @first_sample on. */
#define expect_same_sound(...) expect_same_sound_at (G_STRLOC, __VA_ARGS__)
void expect_same_sound_at (const gchar *place, const Tape *tape,
    const Tape *expected, guint64 first_sample, gdouble tolerance);

/* Through @count pairs of a time in milliseconds and a value. */
GstControlSource *curve_new (
    GstInterpolationMode mode, const gdouble (*points)[2], guint count);
#define CURVE(mode, ...) \
  curve_new (GST_INTERPOLATION_MODE_##mode, (const gdouble[][2]){__VA_ARGS__}, \
      G_N_ELEMENTS (((const gdouble[][2]){__VA_ARGS__})))

/* A .npy file of f32 noise. A side of 0 is left out. */
void write_noise (const gchar *name, gint outer, gint middle, gint inner);

void add_control_tests (Suite *suite);
void add_ramp_tests (Suite *suite);
