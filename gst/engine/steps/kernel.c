/* kernel: the user's own OpenCL C or SPIR-V. */
#include "engine/plan/print.h"
#include "engine/spirv/entry.h"
#include "engine/steps/operands.h"

#include <string.h>

#define LARGEST_GROUP 65536
#define LARGEST_GRID G_MAXINT32

enum {
  SOURCE,
  NAME,
  OPERANDS,
  TYPE,
  LENGTH,
  DIMS,
  GRID,
  LOCAL
};

static const GvParameter parameters[] = {
    [SOURCE] = {"@FILE", GV_TAKES_SOURCE},
    [NAME] = {"NAME", GV_TAKES_NAME},
    [OPERANDS] = {"OPERAND", GV_TAKES_VALUE, GV_REPEATED},
    [TYPE] = {"type", GV_TAKES_TYPE, GV_KEY},
    [LENGTH] = {"length", GV_TAKES_WHOLE, GV_KEY, 1, GV_MAX_VECTOR_LENGTH},
    [DIMS] = {"dims", GV_TAKES_WHOLE, GV_KEY, 1, 2},
    [GRID] = {"grid", GV_TAKES_SIDES, GV_KEY, 1, LARGEST_GRID},
    [LOCAL] = {"local", GV_TAKES_SIDES, GV_KEY, 1, LARGEST_GROUP},
    {NULL},
};

/* Returns how many are written. The rest are 1, unless none is. */
static guint
read_sides (const GvStep *step, guint parameter, gsize sides[3])
{
  const GvOperand *operand = gv_step_operand (step, parameter);
  const guint count = operand->numbers ? operand->numbers->len : 0;

  for (guint i = 0; i < 3; i++)
    sides[i] = i < count ? gv_operand_side (operand, i) : count > 0;
  return count;
}

static gboolean
find_entry (const GvStep *step, GvSpirvEntry *entry, GError **error)
{
  const GvSpirv *spirv = gv_step_operand (step, SOURCE)->spirv;

  return !spirv ||
      gv_spirv_find_entry (
          spirv, gv_step_operand (step, NAME)->text, entry, error);
}

static gboolean
check_required_group (const GvStep *step, GError **error)
{
  g_auto (GvSpirvEntry) entry = {0};
  gsize local[3];

  if (!find_entry (step, &entry, error))
    return FALSE;
  if (!entry.group[0] || !read_sides (step, LOCAL, local) ||
      memcmp (local, entry.group, sizeof local) == 0)
    return TRUE;

  g_autofree gchar *required = gv_sides_to_string (entry.group);
  return gv_fail (error, GV_ERROR_SETTINGS,
      "the kernel requires groups of %s; write local=%s, or leave it out",
      required, required);
}

static gboolean
check_kernel (const GvStep *step, GError **error)
{
  gsize grid[3], local[3];
  const guint n_sides = read_sides (step, GRID, grid);
  const guint n_local = read_sides (step, LOCAL, local);

  if (n_sides && gv_step_operand (step, DIMS)->kind)
    return gv_fail (error, GV_ERROR_SETTINGS,
        "grid= and dims= both set the grid; keep one");
  if (n_sides && (guint64) grid[0] * grid[1] > LARGEST_GRID / grid[2])
    return gv_fail (error, GV_ERROR_SETTINGS,
        "the grid is over the limit of %d work-items; use a smaller one",
        LARGEST_GRID);
  if (n_local > (n_sides ? n_sides : gv_step_whole (step, DIMS, 1)))
    return gv_fail (error, GV_ERROR_SETTINGS,
        "local= with %u sides needs %sa grid= with as many; add that, or write "
        "fewer",
        n_local, n_local == 2 && !n_sides ? "dims=2 or " : "");
  return check_required_group (step, error);
}

static gboolean
shape_kernel (const GvStep *step, GvForecast *forecast, GError **error)
{
  const GvType type = gv_step_operand (step, TYPE)->type;
  const gint64 length = gv_step_whole (step, LENGTH, 0);

  if (type != GV_TYPE_NONE)
    gv_forecast_set_type (forecast, type);
  if (length)
    gv_forecast_set_length (forecast, (gsize) length);
  forecast->infers = forecast->suits_integers = FALSE;
  return TRUE;
}

/* A number is a float. A file or stream has its own type, but never f64. */
static guint
bind_operand (GvBuilder *builder, const GvOperand *operand)
{
  if (operand->kind == GV_OPERAND_NUMBERS)
    return gv_operand_bind_constant (builder, operand, GV_TYPE_F32);
  if (gv_operand_flows (operand)) {
    const guint slot =
        gv_operand_bind_stream (builder, operand, &builder->before);

    return gv_build_slot_type (builder, slot) == GV_TYPE_F64
        ? gv_build_convert (builder, slot, GV_TYPE_F32)
        : slot;
  }

  GvArray *array = operand->array;
  return gv_build_typed_constant (builder,
      gv_array_convert (array,
          array->type == GV_TYPE_F64 ? GV_TYPE_F32 : array->type,
          gv_build_error (builder)));
}

static void
choose_range (GvUserKernel *kernel, const GvStep *step)
{
  g_auto (GvSpirvEntry) entry = {0};

  read_sides (step, LOCAL, kernel->local);
  if (find_entry (step, &entry, NULL) && entry.group[0]) {
    memcpy (kernel->local, entry.group, sizeof kernel->local);
    kernel->requires_local = TRUE;
  }

  kernel->dims = read_sides (step, GRID, kernel->grid);
  if (kernel->dims)
    return;
  kernel->dims = (guint) gv_step_whole (step, DIMS, 1);
  if (kernel->dims == 2) {
    memcpy (kernel->grid, (gsize[]){kernel->width, kernel->height, 1},
        sizeof kernel->grid);
  }
}

static GvUserKernel *
describe_kernel (const GvStep *step, const GvLayout *value)
{
  const GvOperand *source = gv_step_operand (step, SOURCE);
  GvUserKernel *kernel = g_atomic_rc_box_new0 (GvUserKernel);

  kernel->path = g_strdup (source->path);
  kernel->text = g_strdup (source->text);
  kernel->spirv = source->spirv ? gv_spirv_ref (source->spirv) : NULL;
  kernel->name = g_strdup (gv_step_operand (step, NAME)->text);
  kernel->length = gv_layout_length (value);
  if (gv_layout_is_framed (value) &&
      gv_layout_elements (value) ==
          gv_layout_side (value, 2) * gv_layout_side (value, 1) *
              kernel->length) {
    kernel->width = gv_layout_side (value, 1);
    kernel->height = gv_layout_side (value, 2);
  }
  choose_range (kernel, step);
  return kernel;
}

static void
write_kernel (const GvStep *step, GvBuilder *builder)
{
  g_autoptr (GArray) sources = g_array_new (FALSE, FALSE, sizeof (guint));
  guint slot = gv_build_convert (builder, builder->value, builder->before.type);

  g_array_append_val (sources, slot);
  for (guint i = 0; i < step->operands->len; i++) {
    const GvOperand *operand = step->operands->pdata[i];

    if (operand->parameter == OPERANDS) {
      slot = bind_operand (builder, operand);
      g_array_append_val (sources, slot);
    }
  }

  gv_build_open (builder, GV_STAGE_KERNEL, (GvGrid){1, {1}});

  GvStage *stage = builder->stage;
  g_array_append_vals (stage->sources, sources->data, sources->len);
  stage->kernel = describe_kernel (step, &builder->before);
  builder->value = stage->result = gv_build_scratch (
      builder, builder->after.type, gv_layout_elements (&builder->after));
  gv_build_close (builder);
  if (gv_step_whole (step, DIMS, 1) == 2 && !stage->kernel->width) {
    gv_build_fail (builder,
        "dims=2 needs a video frame or an (H, W, C) tensor; leave it out, or "
        "give grid=");
  }
}

const GvStepInfo gv_kernel_steps[] = {
    {"kernel", parameters, GV_STEP_NEEDS_KERNELS, shape_kernel, write_kernel,
        .check = check_kernel},
    {NULL},
};
