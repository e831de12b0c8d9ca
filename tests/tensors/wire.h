/* Buffers as NNStreamer makes them, written without the elements' code. Values
 * are text, as in support.h. */
#pragma once

#include "support.h"

#define FLEXIBLE "other/tensors,format=flexible,framerate=25/1"
#define SEVERAL(count, types, dimensions) \
  "other/tensors,format=static,framerate=25/1,num_tensors=" #count \
  ",types=(string)\"" types "\",dimensions=(string)\"" dimensions "\""

#define HEADER_SIZE 128
/* Its words. */
enum {
  WORD_MAGIC,
  WORD_VERSION,
  WORD_TYPE,
  WORD_SIDES,
  WORD_FORMAT = WORD_SIDES + 16,
  WORD_MEDIA
};

/* The table before the 16th of more tensors, with 64-bit pointers. */
#define TABLE_SIZE 19224
#define ENTRY_AT(index) (24 + 80 * (index))

/* "u8 1 2", or with dimensions for a header, "2:1 u8 1 2". */
GstMemory *tensor_of (const gchar *text);

/* A memory for each such text between bars, and a table if there are over 16.
 */
GstBuffer *bundle_of (const gchar *texts);
/* The same bytes in one memory. Takes @buffer. */
GstBuffer *flattened (GstBuffer *buffer);

void set_word (GstBuffer *buffer, gsize offset, guint32 word);

/* As gv_test_harness(), around a row of elements. */
GstHarness *harness_around (const gchar *caps, const gchar *format, ...)
    G_GNUC_PRINTF (2, 3);

#define push_bundle(harness, texts) push_buffer (harness, bundle_of (texts))

/* The next buffer has the memories of bundle_of(), byte for byte. */
#define expect_bundle(harness, texts) \
  expect_bundle_at (G_STRLOC, gst_harness_try_pull (harness), texts)
void expect_bundle_at (const gchar *place, GstBuffer *got, const gchar *texts);

/* The element refuses @buffer, with an error that has the words that follow. */
#define expect_refused(harness, buffer, ...) \
  G_STMT_START \
  { \
    fail_unless_equals_int ( \
        gst_harness_push (harness, buffer), GST_FLOW_ERROR); \
    expect_message ((harness)->element, GST_MESSAGE_ERROR, __VA_ARGS__); \
    fail_unless_equals_int (gst_harness_buffers_in_queue (harness), 0); \
  } \
  G_STMT_END

void add_flexible_tests (Suite *suite);
void add_neighbour_tests (Suite *suite);
void add_several_tests (Suite *suite);
