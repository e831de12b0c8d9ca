/* Tables whose every cell is a number, and which can still be misread. */
#pragma once

#include "engine/language/files/survey.h"

/* Settles what only the whole table can. Of two readings, one that is far more
 * likely is taken with a doubt; otherwise the table is refused. */
gboolean gv_survey_settle (const GvSurvey *survey, GError **error);
