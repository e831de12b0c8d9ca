/* Shorthand for the tests of gpuvecop. Values are written as text, with their
 * type first: "f32 1 2.5 nan". */
#pragma once

#include "gvtest.h"
#include "reference/case.h"

#define VECTORS(type, length) \
  "application/x-vectors,type=" #type ",length=" #length
#define AUDIO(format, channels) \
  "audio/x-raw,layout=interleaved,rate=8000,format=" #format \
  ",channels=" #channels
#define VIDEO(format, width, height) \
  "video/x-raw,framerate=25/1,format=" #format ",width=" #width \
  ",height=" #height
#define TENSOR(type, dimensions) \
  "other/tensors,format=static,num_tensors=1,framerate=25/1,types=" #type \
  ",dimensions=(string)" dimensions

#define MASK(bits) ",channel-mask=(bitmask)" #bits

/* A test case that runs in the suite's folder, so file names need no path. */
TCase *add_case (Suite *suite, const gchar *name);

GstBuffer *buffer_of (const gchar *values);
/* A .npy file of the shape that follows, outermost axis first, ended by 0. */
void write_npy (const gchar *name, const gchar *values, ...);

void push (GstHarness *harness, const gchar *values);
void push_buffer (GstHarness *harness, GstBuffer *buffer);
void end_stream (GstHarness *harness);
void flush (GstHarness *harness, GstFormat format);
/* The last event of @type that has arrived, or NULL. Drops all others. */
GstEvent *take_event (GstHarness *harness, GstEventType type);

#define expect(harness, values) \
  expect_bytes_at (G_STRLOC, gv_test_pull (harness), values)
#define expect_bytes(bytes, values) expect_bytes_at (G_STRLOC, bytes, values)
void expect_bytes_at (const gchar *place, GBytes *bytes, const gchar *values);

/* One buffer in, and what comes out. */
typedef struct {
  const gchar *caps, *properties, *input, *output;
  const gchar *output_caps; /* NULL to take any */
} Example;

#define check_examples(examples) \
  for (gsize i = 0; i < G_N_ELEMENTS (examples); i++) \
  check_example (&(examples)[i])
void check_example (const Example *example);

/* The error that a pipeline gives for a buffer of zeros, or NULL. */
gchar *error_for (const gchar *caps, const gchar *properties);

/* Elements that fail, and words that their error must have. */
typedef struct {
  const gchar *caps, *properties, *words[4];
} Refusal;

#define check_refusals(refusals) \
  for (gsize i = 0; i < G_N_ELEMENTS (refusals); i++) \
  check_refusal (&(refusals)[i])
void check_refusal (const Refusal *refusal);

#define expect_message(element, type, ...) \
  G_STMT_START \
  { \
    g_autofree gchar *posted = gv_test_message (element, type); \
    gv_assert_mentions (posted, __VA_ARGS__); \
  } \
  G_STMT_END

/* Each file's tests. */
void add_advice_tests (Suite *suite);
void add_bounds_tests (Suite *suite);
void add_buffer_tests (Suite *suite);
void add_caps_tests (Suite *suite);
void add_chain_tests (Suite *suite);
void add_crop_tests (Suite *suite);
void add_encoding_tests (Suite *suite);
void add_error_tests (Suite *suite);
void add_fault_tests (Suite *suite);
void add_formula_tests (Suite *suite);
void add_geometry_tests (Suite *suite);
void add_kernel_tests (Suite *suite);
void add_live_tests (Suite *suite);
void add_memory_tests (Suite *suite);
void add_message_tests (Suite *suite);
void add_number_tests (Suite *suite);
void add_origin_tests (Suite *suite);
void add_picture_tests (Suite *suite);
void add_plane_tests (Suite *suite);
void add_property_tests (Suite *suite);
void add_reference_tests (Suite *suite);
void add_refusal_tests (Suite *suite);
void add_shape_tests (Suite *suite);
void add_signal_tests (Suite *suite);
void add_table_tests (Suite *suite);
void add_unit_tests (Suite *suite);
void add_untyped_tests (Suite *suite);
