#include "trials.h"

#include "codecs.h"
#include "commands.h"
#include "replay.h"

#include <string.h>

#define TO_TENSOR "op=rgb,letterbox:640x640,div:255,cast:f16,planar"
#define TO_ENCODER \
  "op=rgb,sgemv matrix=\"<<1.2,-0.1,-0.1>,<-0.1,1.2,-0.1>,<-0.1,-0.1,1.2>>\""
/* At a constant quantiser the same pixels give the same bytes. */
#define ENCODER_SETTINGS "rate-control=cqp b-frames=0"

typedef struct {
  const gchar *name;
  guint width, height;
  gboolean large, encodes;
} Trial;

/* A large frame drives the earlier ones out of the GPU's caches, so stale lines
 * show in the small ones, which also end inside a tile. The encoder gets whole
 * macroblocks, since it may read the padding of others, which nobody writes. */
static const Trial trials[] = {
    {"import 202x74 to a tensor", 202, 74},
    {"import 208x80 to the encoder", 208, 80, .encodes = TRUE},
    {"import 1920x1080 to a tensor", 1920, 1080, .large = TRUE},
    {"import 1920x1088 to the encoder", 1920, 1088, TRUE, TRUE},
};

typedef enum {
  RIGHT,
  WRONG,
  REFUSED,
  UNCHECKED
} Verdict;

static const struct {
  const gchar *key, *words;
} verdicts[] = {
    [RIGHT] = {"right", "ok"},
    [WRONG] = {"wrong", "WRONG"},
    [REFUSED] = {"refused", "refused"},
    [UNCHECKED] = {"unchecked", "not checked"},
};

typedef struct {
  GvReplay *imported, *copied, *decoded; /* each may be NULL */
  Verdict verdict;
  gchar *reason;
} Outcome;

static void G_GNUC_PRINTF (3, 4)
    conclude (Outcome *outcome, Verdict verdict, const gchar *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  outcome->verdict = verdict;
  outcome->reason = g_strdup_vprintf (format, arguments);
  va_end (arguments);
}

static guint64
digest_at (const GvReplay *replay, guint frame)
{
  return g_array_index (replay->digests, guint64, frame);
}

/* Counts those that both have. *@first is set to the first of them. */
static guint
count_differences (const GvReplay *a, const GvReplay *b, guint *first)
{
  guint count = 0;

  for (guint i = MIN (a->digests->len, b->digests->len); i-- > 0;) {
    if (digest_at (a, i) != digest_at (b, i)) {
      *first = i;
      count++;
    }
  }
  return count;
}

static gboolean
stands_still (const GvReplay *replay)
{
  for (guint i = 1; i < GV_CLIP_FRAMES; i++) {
    if (digest_at (replay, i) == digest_at (replay, i - 1))
      return TRUE;
  }
  return FALSE;
}

static gboolean
was_all_in_place (const GvReplay *replay, const Trial *trial)
{
  const guint frames = replay->digests->len;

  return replay->imported == frames &&
      replay->exported == (trial->encodes ? frames : 0);
}

/* Leaves the verdict as it is if it finds nothing. */
static void
compare (Outcome *outcome)
{
  const GvReplay *imported = outcome->imported, *copied = outcome->copied;
  guint first = 0, differences = count_differences (imported, copied, &first);

  /* Only the guard has a warning that the copy lacks. */
  if (imported->warnings->len > copied->warnings->len)
    conclude (outcome, WRONG, "%s", imported->warnings->str);
  else if (copied->error)
    conclude (outcome, copied->filter_failed ? WRONG : UNCHECKED,
        "even with zero-copy=off: %s", copied->error);
  else if (imported->error)
    conclude (outcome, WRONG, "%s", imported->error);
  else if (differences > 0)
    conclude (outcome, WRONG,
        "%u of %u frames differ from the copied ones, first frame %u",
        differences, copied->digests->len, first);
  else if (stands_still (copied))
    conclude (outcome, UNCHECKED,
        "even with zero-copy=off, different frames give the same result");
}

static GvReplay *
replay (const GvClip *clip, const Trial *trial, guint device, const gchar *mode,
    guint timed)
{
  g_autoptr (GString) row = g_string_new (NULL);

  g_string_printf (row, "%s ! gpuvecop name=filter device=%u zero-copy=%s %s",
      GV_DECODER, device, mode, trial->encodes ? TO_ENCODER : TO_TENSOR);
  if (trial->encodes)
    g_string_append_printf (
        row, " ! %s %s", gv_encoder_name (), ENCODER_SETTINGS);
  return gv_replay_new (clip, row->str, timed);
}

static void
run_trial (Outcome *outcome, const Trial *trial, guint device, guint timed)
{
  if (trial->encodes && !gv_encoder_name ()) {
    conclude (outcome, UNCHECKED, "the VA device does not encode H.264");
    return;
  }

  /* New noise, and the import first: no memory that the driver hands out again
   * can hold the right answer already. */
  g_autoptr (GRand) random = g_rand_new ();
  g_autoptr (GvClip) clip = gv_clip_new (trial->width, trial->height, random);

  /* With "require" a failed guard would look like any other refusal. */
  outcome->imported = replay (clip, trial, device, "auto", timed);
  outcome->copied = replay (clip, trial, device, "off", timed);
  if (timed > 0 && !trial->encodes)
    outcome->decoded = gv_replay_new (clip, GV_DECODER, timed);
  compare (outcome);
  if (outcome->verdict != RIGHT || was_all_in_place (outcome->imported, trial))
    return;

  g_autoptr (GvReplay) required =
      replay (clip, trial, device, "require", timed);

  g_clear_pointer (&outcome->imported, gv_replay_free);
  if (required->error && strstr (required->error, "zero-copy=require"))
    conclude (outcome, REFUSED, "%s", required->error);
  else
    conclude (outcome, WRONG,
        "frames were copied, yet with zero-copy=require: %s",
        required->error ? required->error : "no error");
}

static void
report_timing (const GvImportTrials *self, const GvReplay *replay,
    const gchar *key, const gchar *title)
{
  if (!replay || replay->error)
    return;
  self->print ("    %-35s %9.1f us a frame, %9.1f us of CPU time\n", title,
      replay->seconds * 1e6, replay->cpu_seconds * 1e6);
  gv_json_begin_object (self->json, key);
  gv_json_real (self->json, "seconds", replay->seconds);
  gv_json_real (self->json, "cpu_seconds", replay->cpu_seconds);
  gv_json_end (self->json);
}

static void
report (const GvImportTrials *self, const Trial *trial, const Outcome *outcome)
{
  const Verdict verdict = outcome->verdict;

  gv_json_begin_object (self->json, NULL);
  gv_json_string (self->json, "name", trial->name);
  gv_json_string (self->json, "verdict", verdicts[verdict].key);
  gv_json_string (self->json, "reason", outcome->reason);
  if (verdict == RIGHT) {
    const GvReplay *imported = outcome->imported;

    self->print ("%s: %u frames in %u surfaces\n", verdicts[verdict].words,
        imported->digests->len, imported->surfaces);
    gv_json_integer (self->json, "frames", imported->digests->len);
    gv_json_integer (self->json, "surfaces", imported->surfaces);
  } else {
    self->print ("%s: %s\n", verdicts[verdict].words, outcome->reason);
  }
  if (self->timed > 0 && (verdict == RIGHT || verdict == REFUSED)) {
    report_timing (self, outcome->imported, "imported", "imported");
    report_timing (self, outcome->copied, "copied", "copied");
    report_timing (self, outcome->decoded, "decoder", "the decoder alone");
  }
  gv_json_end (self->json);
}

static gboolean
is_wanted (const GvImportTrials *self, const Trial *trial)
{
  return (trial->large ? self->large : self->small) &&
      gpuvec_is_chosen (trial->name, self->only);
}

static gboolean
run_trials (const GvImportTrials *self, guint device)
{
  gboolean right = TRUE;

  for (gsize i = 0; i < G_N_ELEMENTS (trials); i++) {
    Outcome outcome = {.verdict = RIGHT};

    if (!is_wanted (self, &trials[i]))
      continue;
    self->print ("  %-42s", trials[i].name);
    run_trial (&outcome, &trials[i], device, self->timed);
    report (self, &trials[i], &outcome);
    right &= outcome.verdict != WRONG;

    g_clear_pointer (&outcome.imported, gv_replay_free);
    g_clear_pointer (&outcome.copied, gv_replay_free);
    g_clear_pointer (&outcome.decoded, gv_replay_free);
    g_free (outcome.reason);
  }
  return right;
}

gboolean
gv_import_trials_match (const GvImportTrials *self)
{
  for (gsize i = 0; i < G_N_ELEMENTS (trials); i++) {
    if (is_wanted (self, &trials[i]))
      return TRUE;
  }
  return FALSE;
}

gboolean
gv_import_trials_run (
    const GvImportTrials *self, const GvDeviceInfo *info, guint index)
{
  if (!gv_import_trials_match (self))
    return TRUE;

  const gchar *problem =
      info->import_problem ? info->import_problem : gv_decoder_problem ();

  if (problem)
    self->print ("  zero copy is not checked: %s\n", problem);
  gv_json_begin_object (self->json, "zero_copy");
  gv_json_string (self->json, "problem", problem);
  gv_json_begin_array (self->json, "cases");

  gboolean right = problem || run_trials (self, index);

  gv_json_end (self->json);
  gv_json_end (self->json);
  return right;
}
