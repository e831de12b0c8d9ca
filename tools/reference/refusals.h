/* What the element would refuse without a cast. In doubt, each says TRUE. */
#pragma once

#include "chain.h"

/* Wide integers turn into floats only on request, except in audio. */
gboolean ref_step_needs_cast (const RefStream *stream, const RefStep *step);
/* Whether caps queries would offer no integer audio for the chain. */
gboolean ref_chain_wants_float_audio (const GArray *steps);
/* Whether the last step is `video`, and no video format holds @result. */
gboolean ref_chain_ends_in_unfit_video (
    const GArray *steps, const RefStream *result);
