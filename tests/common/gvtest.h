/* Helpers for gst-check suites. They fail the test instead of returning errors.
 *
 * The elements are linked in, so a test program needs no file but itself. The
 * environment configures it:
 *
 *   GPUVEC_TEST_PROPS   the bed: properties for every element, such as
 *                       "backend=opencl memory=shared". A test's own win.
 *   GPUVEC_TEST_SEED    varies the random tests
 *   GPUVEC_TEST_LONG=1  runs more of them
 *   GST_CHECKS          the names of the tests to run
 *
 * Each test is a child process. Drivers do not survive a fork, so never open a
 * device while building the suite. */
#pragma once

#include <gst/app/app.h>
#include <gst/check/check.h>

/* Defines main (), which runs the Suite that NAME_suite () returns. */
#define GV_TEST_MAIN(name) \
  int main (int argc, char **argv) \
  { \
    return gv_test_main (argc, argv, name##_suite, __FILE__); \
  }
int gv_test_main (
    int argc, char **argv, Suite *(*make_suite) (void), const gchar *file);

/* Adds a test case with a timeout that allows for driver compiles. */
TCase *gv_test_case (Suite *suite, const gchar *name);

/* The bed. */

const gchar *gv_test_props (void);
gboolean gv_test_on_cpu (void); /* the native back end */
gboolean gv_test_on_oclgrind (void); /* which needs small inputs */
gboolean gv_test_long (void);
guint gv_test_setting (const gchar *variable, guint fallback);
/* Of a test driver, which stays loaded. */
gpointer gv_test_symbol (const gchar *file, const gchar *name);
/* How many of the process's file descriptors have @name in their file's. */
guint gv_test_count_fds (const gchar *name);

/* Paths in a folder that is removed when the suite ends. The strings last as
 * long as the process. A @size of -1 takes @data as a string. */
const gchar *gv_test_path (const gchar *name);
const gchar *gv_test_file (const gchar *name, gconstpointer data, gssize size);
/* Gives this test a program cache of its own, and returns the folder that it
 * will be. Call it before a device opens. PoCL keeps the shared one. */
const gchar *gv_test_use_empty_cache (void);

/* Elements and pipelines. */

/* Parses a gst-launch line, of one element or many, and gives each gpuvecop and
 * gpuvecmix the bed's properties. The result has a bus and is not floating. */
GstElement *gv_test_parse (const gchar *format, ...) G_GNUC_PRINTF (1, 2);
/* Borrowed from @pipeline. */
GstElement *gv_test_child (GstElement *pipeline, const gchar *name);
/* Plays until EOS, and returns NULL; or until an error, and returns its text.
 * The state stays, and warnings and infos stay on the bus. */
gchar *gv_test_play (GstElement *pipeline);
void gv_test_play_to_eos (GstElement *pipeline);
/* Sets NULL and unrefs. */
void gv_test_stop (GstElement *pipeline);
/* The bytes of all buffers that wait in an appsink. */
GBytes *gv_test_appsink_bytes (GstElement *appsink);

/* Takes the oldest error, warning or info of @types that the element or
 * pipeline has posted, and returns its text; NULL if there is none. */
gchar *gv_test_message (GstElement *element, GstMessageType types);
/* There is no such error or warning. */
void expect_no_complaint (GstElement *element);
/* A counter from the `stats` property. */
guint64 gv_test_stat (GstElement *element, const gchar *name);

/* Harnesses. */

/* A playing harness around one element, given as for gv_test_parse (). With
 * NULL @caps it sends no caps and a segment in bytes, as filesrc does. */
GstHarness *gv_test_harness (const gchar *caps, const gchar *format, ...)
    G_GNUC_PRINTF (2, 3);
/* Pushes a copy, which must be accepted. */
void gv_test_push (GstHarness *harness, gconstpointer data, gsize size);
/* The bytes of all buffers that have arrived. */
GBytes *gv_test_pull (GstHarness *harness);

/* Assertions. */

/* An array and its size, as two arguments: GV_VALUES (gfloat, 1, 2, 3). */
#define GV_VALUES(type, ...) \
  (const type[]){__VA_ARGS__}, sizeof ((const type[]){__VA_ARGS__})

/* Compares bit for bit, and unrefs @bytes. Then come data and size. */
#define gv_assert_bytes(bytes, ...) \
  gv_assert_bytes_at (G_STRLOC, bytes, __VA_ARGS__)
#define gv_assert_pull(harness, ...) \
  gv_assert_bytes (gv_test_pull (harness), __VA_ARGS__)
/* @text is not NULL and has each of the strings that follow. */
#define gv_assert_mentions(text, ...) \
  gv_assert_mentions_at ( \
      G_STRLOC, text, (const gchar *const[]){__VA_ARGS__, NULL})
/* The harness's output caps have all the fields of @caps, with those values. */
#define gv_assert_caps(harness, caps) \
  gv_assert_caps_at (G_STRLOC, harness, caps)

void gv_assert_bytes_at (
    const gchar *place, GBytes *bytes, gconstpointer expected, gsize size);
void gv_assert_mentions_at (
    const gchar *place, const gchar *text, const gchar *const *words);
void gv_assert_caps_at (
    const gchar *place, GstHarness *harness, const gchar *caps);
