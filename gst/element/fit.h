/* Fits a chain between the caps of its inputs and of the next element. */
#pragma once

#include "element/runner.h"

/* The plan, and in *@offer what its output may be called; or why there is none.
 * @accepted is what the next element takes. An input that the chain reads and
 * that has no caps is untyped. It compiles nothing and changes nothing. The
 * caller holds the setup lock. */
GvPlan *gst_gpuvec_fit (GstGpuvecRunner *runner, const GvChain *chain,
    const GstGpuvecInputCaps *inputs, GstCaps *accepted, GstCaps **offer,
    GError **error);

/* The same for input 0 alone, where only the answer counts. */
gboolean gst_gpuvec_fits (GstGpuvecRunner *runner, const GvChain *chain,
    GstCaps *input, GstCaps *accepted, GError **error);
