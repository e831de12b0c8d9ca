/* Seeded random cases: a stream, a valid chain for it, and a run of both
 * through gpuvecop that is compared with the reference. */
#pragma once

#include "draw.h"
#include "evaluate.h"

#include <gst/video/video.h>

#define REF_MAX_STEPS 8

/* This many recipes in a row from ref_recipe_covering () have every step before
 * `unit`, every type, every audio and packed video format, and the chains that
 * are hard to fuse. */
#define REF_COVERING_CASES 39

typedef enum {
  REF_ANY_STYLE,
  /* On 8 or 16 bits, and of nothing but the sample and its channel, so that a
   * table can stand for the chain. The stream has all of max_elements. */
  REF_CURVE,
  /* An expr has a formula for each operation that rounds, divides, compares,
   * chooses or has an angle, so that none hides another. */
  REF_SURVEY,
  /* Frames and tensors have the sizes of pictures, and the result often stays
   * in floats, which show the last bit. */
  REF_PICTURES,
  /* The same, but without the choices that would hide a step. */
  REF_SCENE,
} RefStyle;

/* What a case is about. The seed chooses the rest, and whatever is 0 here. */
typedef struct {
  guint32 seed;
  RefMedia media;
  RefType type; /* unless it is video */
  GstVideoFormat video;
  RefFlavour flavour;
  RefOp ops[REF_MAX_STEPS]; /* casts and reshapes are added as needed */
  guint n_ops;
  gsize length; /* of a vector */
  gsize rows; /* of a matrix, or the outputs of a fir */
  gsize items; /* which then come in one buffer */
  gsize max_elements; /* roughly, for the sizes that the seed chooses */
  gboolean unfused;
  RefStyle style;
  /* Tries further seeds while the result is nearly the same everywhere. That is
   * worth its time where a case costs a compile. */
  gboolean picky;

  guint bayer_bits; /* in the place of a video format */
  gboolean interlaced, linear_chroma;
  gsize width, height;
  RefFilter filter;
  gdouble scale; /* of each side, by a resize, letterbox or remap */
  gsize taps; /* along each axis of a blur or conv, or of a fir */
  GstVideoFormat output; /* what downstream needs, if the result can be that */

  RefShape shape; /* of an item, in the place of a length, width and height */
  guint axes; /* the set that makes a row, of those that the stream has */
  gsize best; /* the K of topk and argtopk, if the vector is that long */
  gboolean remembers; /* the first operand is `prev`, and many others are */
  gboolean cut; /* the items come in several buffers after all */
  RefFrameArguments frame;
} RefRecipe;

RefRecipe ref_recipe_covering (
    guint32 seed, guint index, const RefDevice *device);

/* A costly element-wise chain on a type of 8 or 16 bits. */
RefRecipe ref_recipe_for_curve (guint32 seed, RefType type);

/* Every step before `unit`, in a few chains, since each chain costs a compile.
 * Their seeds are such that no step hides another. The last one is a kernel. */
#define REF_STEP_GROUPS 15
/* From here on they have tables, formulas and moves, which need the most
 * registers. */
#define REF_FIRST_HEAVY_GROUP 10
RefRecipe ref_recipe_for_group (guint group);

/* One shape for each way to multiply: one vector, few long rows, many vectors
 * and so on. The first few suit a simulator. */
#define REF_SGEMV_SHAPES 12
#define REF_SMALL_SGEMV_SHAPES 7
RefRecipe ref_recipe_for_sgemv (guint32 seed, guint shape);

/* `unit` and the steps on pictures, in a few chains: each filter, each kind of
 * input and output, and each size for which back ends have a way of its own. */
#define REF_SCENES 10
RefRecipe ref_recipe_for_scene (guint32 seed, guint scene);

/* Those steps at random, among the others and on any format. This many in a row
 * have every format for input and for output. */
#define REF_COVERING_PICTURES 800
RefRecipe ref_recipe_for_pictures (
    guint32 seed, guint index, const RefDevice *device);

/* The steps on rows and along time, in a few chains that suit a simulator:
 * each step, and each shape for which back ends have a way of its own. */
#define REF_REDUCTIONS 17
RefRecipe ref_recipe_for_reduction (guint32 seed, guint reduction);

/* The steps on rows, `ema` and `prev` at random, among the others. This many in
 * a row have each of them on each kind of shape. */
#define REF_COVERING_ROWS 170
RefRecipe ref_recipe_for_rows (
    guint32 seed, guint index, const RefDevice *device);

/* delay, fir, frame and rfft at random, among the others. This many in a row
 * have each of them on each kind of stream, five times. */
#define REF_COVERING_SIGNALS 100
RefRecipe ref_recipe_for_signals (
    guint32 seed, guint index, const RefDevice *device);

typedef struct {
  RefRecipe recipe;
  RefDevice device;
  GRand *rand;
  gchar *folder;

  RefStream input;
  gsize items;
  RefNumber *samples;
  GString *video_caps; /* without the size and rate */
  GstVideoInfo video;

  /* What downstream takes, where that is not anything. */
  GstVideoFormat output;
  RefColorimetry output_colorimetry;

  GArray *steps; /* of RefStep */
  gboolean wrap;
  GstStructure *properties; /* strings that say the same to the element */
  GHashTable *files; /* from path to GBytes */
} RefCase;

static inline gboolean
ref_case_is_scene (const RefCase *self)
{
  return self->recipe.style == REF_SCENE;
}

/* Operand files will go to @folder. */
RefCase *ref_case_new (
    const RefRecipe *recipe, const RefDevice *device, const gchar *folder);
void ref_case_free (RefCase *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RefCase, ref_case_free)

/* The caps, size and properties, in one line. */
gchar *ref_case_describe (const RefCase *self);
RefValues ref_case_expect (const RefCase *self);

/* Takes @element, a new gpuvecop, through a stream and back to NULL, and
 * removes the files again. Returns NULL if all is right, else what is wrong. */
gchar *ref_case_run (RefCase *self, GstElement *element);
