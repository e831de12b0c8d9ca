/* Fits a chain between the caps of its inputs and of the next element. It needs
 * no element and no device. */
#pragma once

#include "element/settings.h"
#include "engine/planner.h"

/* The caps of the inputs that exist; NULL ones are untyped. */
typedef struct {
  guint present; /* a bit for each */
  GstCaps *caps[GV_MAX_INPUTS];
} GstGpuvecInputCaps;

typedef struct {
  GstGpuvecInputCaps inputs;
  GstGpuvecOptions options; /* type, length, fuse and wrap count */
  /* What else is known of untyped inputs; zeros if nothing is. */
  GvType named_types[GV_MAX_INPUTS]; /* as their files' names say */
  GvLayout untyped; /* of input 0, if an earlier plan has fixed it */
} GstGpuvecFitSpec;

/* The plan, and in *@offer what its output may be called; or why there is none.
 * @accepted is what the next element takes. An input that the chain reads and
 * that has no caps is untyped. It compiles nothing and changes nothing.
 *
 * If the plan may_convert, the offer has all that the chain can give, and the
 * plan is for the part of it that suits @accepted best. */
GvPlan *gst_gpuvec_fit (const GvChain *chain, const GstGpuvecFitSpec *given,
    GstCaps *accepted, GstCaps **offer, GError **error);

/* Whether @plan writes @output, with filler and alpha told apart. */
gboolean gst_gpuvec_fit_gives (const GvPlan *plan, const GvLayout *output);
