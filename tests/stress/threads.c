/* Several threads do all they may to a running pipeline. */
#include "ramp.h"

#define N_MEDDLERS 4
#define N_PIPELINES 16
#define N_RACES 200

typedef struct {
  Ramp *ramp;
  GRand *random;
  GThread *thread;
} Actor;

static guint32
seed_for (guint number)
{
  return gv_test_setting ("GPUVEC_TEST_SEED", 1) * 1000 + number;
}

static void
start_actor (Actor *actor, Ramp *ramp, guint number, GThreadFunc function)
{
  actor->ramp = ramp;
  actor->random = g_rand_new_with_seed (seed_for (number));
  actor->thread = g_thread_new ("actor", function, actor);
}

static void
join_actor (Actor *actor)
{
  g_thread_join (actor->thread);
  g_rand_free (actor->random);
}

static guint
roll (Actor *actor, gint sides)
{
  return g_rand_int_range (actor->random, 0, sides);
}

static void
change_state (Actor *actor)
{
  static const GstState states[] = {GST_STATE_NULL, GST_STATE_READY,
      GST_STATE_PAUSED, GST_STATE_PAUSED, GST_STATE_PAUSED};
  GstElement *pipeline = ramp_pipeline (actor->ramp);

  gst_element_set_state (pipeline, states[roll (actor, G_N_ELEMENTS (states))]);
  g_usleep (roll (actor, 1000));
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
}

static void
read_properties (Actor *actor)
{
  g_autoptr (GstElement) op =
      gst_bin_get_by_name (GST_BIN (ramp_pipeline (actor->ramp)), "op");
  g_autoptr (GstPad) pad = gst_element_get_static_pad (op, "src");
  g_autoptr (GstCaps) caps = gst_pad_query_caps (pad, NULL);
  g_autoptr (GstStructure) stats = NULL;
  g_autofree gchar *name = NULL;
  g_autofree gchar *chain = NULL;

  g_object_get (op, "stats", &stats, "device-name", &name, "op", &chain, NULL);
  g_assert_true (caps && stats && chain);
}

static gpointer
meddle (gpointer data)
{
  Actor *actor = data;

  for (guint i = 0; i < (gv_test_long () ? 2000 : 60); i++) {
    guint choice = roll (actor, 16);

    if (choice < 1)
      change_state (actor);
    else if (choice < 4)
      ramp_seek (actor->ramp, roll (actor, 1000));
    else if (choice < 8)
      ramp_set_chain (actor->ramp, roll (actor, RAMP_N_CHAINS));
    else if (choice < 11)
      ramp_switch_format (actor->ramp, (gboolean) roll (actor, 2));
    else if (choice < 14)
      ramp_switch_gain (actor->ramp, (gboolean) roll (actor, 2));
    else
      read_properties (actor);

    /* Or a slow device would never get as far as a buffer. */
    if (roll (actor, 4) == 0)
      ramp_play (actor->ramp, 1);
    g_usleep (roll (actor, 1000));
  }
  return NULL;
}

GST_START_TEST (random_changes_give_only_right_buffers)
{
  Ramp *ramp = ramp_new (__i__, -1, seed_for (0));
  Actor actors[N_MEDDLERS];

  ramp_play (ramp, 1);
  for (guint i = 0; i < N_MEDDLERS; i++)
    start_actor (&actors[i], ramp, i, meddle);
  for (guint i = 0; i < N_MEDDLERS; i++)
    join_actor (&actors[i]);
  ramp_play (ramp, 20);
  ramp_free (ramp);
}
GST_END_TEST;

static gpointer
flush_soon (gpointer data)
{
  Actor *actor = data;

  g_usleep (roll (actor, 1000));
  ramp_seek (actor->ramp, 100);
  return NULL;
}

static gpointer
stop_soon (gpointer data)
{
  Actor *actor = data;

  g_usleep (roll (actor, 2000));
  fail_unless_equals_int (
      gst_element_set_state (ramp_pipeline (actor->ramp), GST_STATE_READY),
      GST_STATE_CHANGE_SUCCESS);
  return NULL;
}

GST_START_TEST (eos_flush_and_ready_race)
{
  Ramp *ramp = ramp_new (__i__, 6, seed_for (0));

  for (guint i = 0; i < N_RACES * (gv_test_long () ? 10 : 1); i++) {
    Actor flusher, stopper;

    /* EOS is a few buffers behind this one. */
    ramp_play (ramp, 1);
    start_actor (&flusher, ramp, 2 * i, flush_soon);
    start_actor (&stopper, ramp, 2 * i + 1, stop_soon);
    join_actor (&flusher);
    join_actor (&stopper);
  }
  ramp_free (ramp);
}
GST_END_TEST;

static gpointer
play_a_while (gpointer data)
{
  Actor *actor = data;

  ramp_set_chain (actor->ramp, roll (actor, RAMP_N_CHAINS));
  ramp_play (actor->ramp, 20);
  ramp_free (actor->ramp);
  return NULL;
}

/* The process has loaded no driver yet. */
GST_START_TEST (many_pipelines_start_at_once)
{
  Ramp *ramps[N_PIPELINES];
  Actor actors[N_PIPELINES];

  for (guint i = 0; i < N_PIPELINES; i++) {
    ramps[i] = ramp_new (i % 4 == 3, 200, seed_for (i));
    /* PoCL 3.1 can abort if two queues run one kernel on grids of two sizes. */
    ramp_keep_short (ramps[i]);
  }
  for (guint i = 0; i < N_PIPELINES; i++)
    start_actor (&actors[i], ramps[i], i, play_a_while);
  for (guint i = 0; i < N_PIPELINES; i++)
    join_actor (&actors[i]);
}
GST_END_TEST;

static Suite *
threads_suite (void)
{
  Suite *suite = suite_create ("threads");
  TCase *tests = gv_test_case (suite, "threads");

  tcase_add_test (tests, many_pipelines_start_at_once);
  /* Once on gpuvecop, once on gpuvecmix. */
  tcase_add_loop_test (tests, random_changes_give_only_right_buffers, 0, 2);
  tcase_add_loop_test (tests, eos_flush_and_ready_race, 0, 2);
  return suite;
}

GV_TEST_MAIN (threads)
