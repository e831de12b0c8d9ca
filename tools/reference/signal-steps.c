#include "signal-steps.h"

#include "operands.h"

#define MAX_LIST 70
#define MAX_TAPS 300
#define MAX_BEAMS 9
#define MAX_FRAME 600
/* Roughly, of what one step makes the reference compute. */
#define MAX_PRODUCTS 100000
#define MAX_FRAMES 70
#define MAX_OVERLAP 4

gsize
ref_transform_length (gsize length)
{
  for (length = MIN (length, MAX_FRAME); length > 1; length--) {
    gsize rest = length;

    for (gsize factor = 2; factor <= 5; factor++)
      while (rest % factor == 0)
        rest /= factor;
    if (rest == 1)
      break;
  }
  return length;
}

/* A delay past the stream's end is rare, since it hides the earlier steps. */
static RefOperand
draw_delays (GRand *rand, gsize length, gsize items, GString *text)
{
  gsize count = length <= MAX_LIST && g_rand_boolean (rand) ? length : 1;
  gsize most = ref_draw_chance (rand, 12) ? items + 3 : (items + 1) / 2;
  RefOperand delays = {ref_shape (1, &count), TRUE, g_new0 (RefNumber, count)};

  for (gsize i = 0; i < count; i++) {
    gsize delay = ref_draw_chance (rand, count > 1 ? 5 : 20)
        ? 0
        : ref_draw_size (rand, most);

    delays.values[i] = delay;
    g_string_append_printf (text, ":%zu", delay);
  }
  return delays;
}

static RefShape
draw_filter_shape (RefCase *self, const RefStream *stream, gsize items)
{
  gsize length = stream->shape.axes[0], beams = self->recipe.rows;
  gsize products = items * ref_shape_count (&stream->shape);
  guint rank = self->recipe.taps > 0 ? 2 : 1 + ref_draw_below (self->rand, 3);
  gsize taps = self->recipe.taps;

  if (beams == 0 && rank == 3)
    beams = ref_draw_size (self->rand, MAX_BEAMS);
  if (taps == 0)
    taps = ref_draw_size (self->rand,
        MIN (MIN (2 * items, MAX_TAPS),
            MAX_PRODUCTS / products / MAX (beams, 1) + 2));
  return ref_shape (beams > 0 ? 3 : rank, (gsize[]){taps, length, beams});
}

/* There is at least one frame, and mostly there are several. */
static RefFrameArguments
draw_frame (RefCase *self, gsize items)
{
  RefFrameArguments frame = {.reflects = ref_draw_chance (self->rand, 3),
      .window = ref_draw_below (self->rand, REF_HAMMING + 1)};
  gsize most = frame.reflects && ref_draw_chance (self->rand, 4)
      ? 5 * items
      : (items + 2) / 3;

  if (self->recipe.frame.length > 0)
    return self->recipe.frame;
  frame.length = ref_draw_size (self->rand, MIN (most, MAX_FRAME));
  if (g_rand_boolean (self->rand))
    frame.length = ref_transform_length (frame.length);
  frame.hop = ref_draw_chance (self->rand, 4)
      ? frame.length
      : ref_draw_size (self->rand, frame.length * 3 / 2 + 1);
  if (items > MAX_FRAMES)
    frame.hop =
        MAX (frame.hop, MAX (items / MAX_FRAMES, frame.length / MAX_OVERLAP));
  return frame;
}

static void
spell_frame (GRand *rand, const RefFrameArguments *frame, GString *text)
{
  static const gchar *const windows[] = {"", ":window=hann", ":window=hamming"};

  g_string_append_printf (text, ":%zu", frame->length);
  if (frame->hop != frame->length || ref_draw_chance (rand, 4))
    g_string_append_printf (text, ":hop=%zu", frame->hop);
  g_string_append (text, windows[frame->window]);
  if (frame->reflects)
    g_string_append (text, ":pad=reflect");
}

RefStep
ref_draw_signal_step (RefCase *self, RefOp op, const RefStream *stream,
    gsize items, GString *text)
{
  static const gchar *const forms[] = {"complex", "power", "magnitude"};
  RefStep step = {op};

  if (op == REF_DELAY) {
    step.operand = draw_delays (self->rand, stream->shape.axes[0], items, text);
  } else if (op == REF_FIR) {
    step.operand = ref_draw_taps (self, draw_filter_shape (self, stream, items),
        g_string_append_c (text, ':'));
  } else if (op == REF_FRAME) {
    step.frame = draw_frame (self, items);
    spell_frame (self->rand, &step.frame, text);
  } else {
    step.form = ref_draw_below (self->rand, G_N_ELEMENTS (forms));
    if (step.form != REF_COMPLEX || g_rand_boolean (self->rand))
      g_string_append_printf (text, ":out=%s", forms[step.form]);
  }
  return step;
}
