/* Inputs that another device still writes or reads, with real fences. */
#include "polls.h"
#include "rig.h"
#include "vgem.h"

/* More than one, so that a wait which gives up early shows. */
#define POLLS_OF_A_WAIT 4

/* The fence is on the last dma-buf of the last input. */
typedef struct {
  const gchar *name;
  guint inputs;
  guint fds; /* of the last input; the other has one */
} Shape;

static const Shape shapes[] = {
    {"one fd", 1, 1},
    {"the chroma's fd", 1, 2},
    {"an operand", 2, 2},
};

typedef struct {
  const Shape *shape;
  Rig *rig, *reference;
  GstBuffer *frames[2];
  VgemBuffer buffers[3], *fenced;
  guint n_buffers;
} Scene;

static void
paint (const VgemBuffer *buffer)
{
  rig_paint (buffer->data, buffer->size);
}

static GstBuffer *
add_frame (Scene *scene, guint parts)
{
  int fds[2];

  for (guint i = 0; i < parts; i++) {
    scene->fenced = &scene->buffers[scene->n_buffers++];
    vgem_buffer_init (scene->fenced, rig_part_size ("NV12", parts, i));
    paint (scene->fenced);
    fds[i] = scene->fenced->fd;
  }
  return rig_frame ("NV12", parts, fds);
}

static void
scene_init (Scene *scene, const Shape *shape)
{
  const gchar *operand_format = shape->inputs == 2 ? "NV12" : NULL;

  *scene = (Scene){.shape = shape, .fenced = scene->buffers};
  scene->rig = rig_new ("zero-copy=require", "NV12", operand_format);
  scene->reference = rig_new_reference ("NV12", operand_format);
  for (guint i = 0; i < shape->inputs; i++)
    scene->frames[i] =
        add_frame (scene, i + 1 == shape->inputs ? shape->fds : 1);
}

static void
scene_clear (Scene *scene)
{
  rig_free (scene->rig);
  rig_free (scene->reference);
  for (guint i = 0; i < scene->shape->inputs; i++)
    gst_buffer_unref (scene->frames[i]);
  for (guint i = 0; i < scene->n_buffers; i++)
    vgem_buffer_clear (&scene->buffers[i]);
}

/* The right result of the pixels as they are now. It waits for a writer. */
static GBytes *
expect (Scene *scene)
{
  return rig_run (scene->reference, scene->frames);
}

static gboolean
next_result_is (Scene *scene, GBytes *expected)
{
  g_autoptr (GBytes) result = rig_pull (scene->rig);

  return g_bytes_equal (result, expected);
}

/* The first such frame is compared with its mapping, which waits for a writer
 * by itself. After it, only the element's own wait is left. */
static void
pass_a_frame (Scene *scene)
{
  g_autoptr (GBytes) expected = NULL;

  paint (scene->fenced);
  expected = expect (scene);
  rig_push (scene->rig, scene->frames);
  fail_unless (next_result_is (scene, expected), "%s: a wrong result",
      scene->shape->name);
}

/* Returns once the element waits for the fence, or has a result without. */
static guint32
push_unwritten_frame (Scene *scene)
{
  guint32 fence = vgem_attach_fence (scene->fenced, VGEM_WRITER);
  gint outputs = g_atomic_int_get (&scene->rig->outputs);
  guint polls = polls_in_vain ();

  rig_push (scene->rig, scene->frames);
  while (polls_in_vain () < polls + POLLS_OF_A_WAIT &&
      g_atomic_int_get (&scene->rig->outputs) == outputs) {
    expect_no_complaint (scene->rig->pipeline);
    g_usleep (5 * G_TIME_SPAN_MILLISECOND);
  }
  return fence;
}

static void
push_late_frame (Scene *scene)
{
  guint32 fence = push_unwritten_frame (scene);

  paint (scene->fenced);
  vgem_signal_fence (fence);
}

static void
late_writer_is_waited_for (Scene *scene)
{
  pass_a_frame (scene);
  /* Each use of a buffer has a fence of its own. */
  for (guint i = 0; i < 2; i++) {
    g_autoptr (GBytes) expected = NULL;

    push_late_frame (scene);
    expected = expect (scene);
    fail_unless (next_result_is (scene, expected),
        "%s: the result is not of the late pixels", scene->shape->name);
  }
  assert_imported (scene->rig->pipeline, 3 * scene->shape->inputs);
}

/* The control: nothing else in the test above would wait for the writer. */
static void
without_the_wait_old_pixels_are_read (Scene *scene)
{
  g_autoptr (GBytes) old = NULL;

  polls_lie ();
  pass_a_frame (scene);
  old = expect (scene);
  push_late_frame (scene);
  fail_unless (next_result_is (scene, old),
      "%s: the result is not of the old pixels", scene->shape->name);
}

/* As when a decoder reads a pushed frame again, as a reference. */
static void
reader_is_not_waited_for (Scene *scene)
{
  guint32 fence;

  pass_a_frame (scene);
  fence = vgem_attach_fence (scene->fenced, VGEM_READER);
  pass_a_frame (scene);
  vgem_signal_fence (fence);
  assert_imported (scene->rig->pipeline, 2 * scene->shape->inputs);
}

static void
flush (GstElement *pipeline)
{
  fail_unless (gst_element_seek_simple (
      pipeline, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, 0));
}

static void
restart (GstElement *pipeline)
{
  fail_unless (gst_element_set_state (pipeline, GST_STATE_NULL));
  fail_unless (gst_element_set_state (pipeline, GST_STATE_PLAYING));
}

/* Such a frame leaves the next to be checked. It gets the slow start of a
 * stream out of the way, in which a fence might expire. */
static void
pass_a_uniform_frame (Scene *scene)
{
  for (guint i = 0; i < scene->n_buffers; i++)
    memset (scene->buffers[i].data, 128, scene->buffers[i].size);
  g_bytes_unref (rig_run (scene->rig, scene->frames));
  for (guint i = 0; i < scene->n_buffers; i++)
    paint (&scene->buffers[i]);
}

/* First on a frame that is to be checked, since nothing could end a wait in its
 * mapping, and then on a later one. */
static void
assert_wait_is_ended (Scene *scene, void (*interrupt) (GstElement *pipeline))
{
  pass_a_uniform_frame (scene);
  for (gint passed = 1; passed <= 2; passed++) {
    guint32 fence = push_unwritten_frame (scene);

    interrupt (scene->rig->pipeline);
    vgem_signal_fence (fence);

    scene->rig->time = 0;
    pass_a_frame (scene);
    fail_unless_equals_int (
        g_atomic_int_get (&scene->rig->outputs), passed + 1);
    expect_no_complaint (scene->rig->pipeline);
  }
}

static void
flush_ends_the_wait (Scene *scene)
{
  assert_wait_is_ended (scene, flush);
}

static void
stop_ends_the_wait (Scene *scene)
{
  assert_wait_is_ended (scene, restart);
}

static void
stuck_writer_is_an_error (Scene *scene)
{
  g_autofree gchar *usual = g_strdup (g_getenv ("GPUVECOP_TIMEOUT_MS"));
  g_autofree gchar *error = NULL;
  guint32 fence;

  pass_a_frame (scene);
  g_setenv ("GPUVECOP_TIMEOUT_MS", "200", TRUE);
  fence = vgem_attach_fence (scene->fenced, VGEM_WRITER);
  rig_push (scene->rig, scene->frames);
  while (!(error = gv_test_message (scene->rig->pipeline, GST_MESSAGE_ERROR))) {
    fail_unless_equals_int (g_atomic_int_get (&scene->rig->outputs), 1);
    g_usleep (5 * G_TIME_SPAN_MILLISECOND);
  }
  vgem_signal_fence (fence);
  gv_assert_mentions (error, "GPUVECOP_TIMEOUT_MS");

  fail_unless (gst_element_set_state (scene->rig->pipeline, GST_STATE_NULL));
  fail_unless_equals_int (scene->rig->outputs, 1);
  g_setenv ("GPUVECOP_TIMEOUT_MS", usual ? usual : "", TRUE);
}

/* One process has all the shapes, since opening a driver is slow here. */
#define ON_EACH_SHAPE(function) \
  GST_START_TEST (test_##function) \
  { \
    for (guint i = 0; i < G_N_ELEMENTS (shapes); i++) { \
      Scene scene; \
\
      scene_init (&scene, &shapes[i]); \
      function (&scene); \
      scene_clear (&scene); \
    } \
  } \
  GST_END_TEST

ON_EACH_SHAPE (late_writer_is_waited_for);
ON_EACH_SHAPE (without_the_wait_old_pixels_are_read);
ON_EACH_SHAPE (reader_is_not_waited_for);
ON_EACH_SHAPE (flush_ends_the_wait);
ON_EACH_SHAPE (stop_ends_the_wait);
ON_EACH_SHAPE (stuck_writer_is_an_error);

static Suite *
fences_suite (void)
{
  Suite *suite = suite_create ("fences");
  TCase *test_case = gv_test_case (suite, "fences");

  tcase_add_test (test_case, test_late_writer_is_waited_for);
  tcase_add_test (test_case, test_without_the_wait_old_pixels_are_read);
  tcase_add_test (test_case, test_reader_is_not_waited_for);
  tcase_add_test (test_case, test_flush_ends_the_wait);
  tcase_add_test (test_case, test_stop_ends_the_wait);
  tcase_add_test (test_case, test_stuck_writer_is_an_error);
  return suite;
}

GV_TEST_MAIN (fences)
