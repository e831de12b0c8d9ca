#include "engine/runtime/kernel.h"

#include "engine/generator/user.h"

typedef struct {
  GvBatch *batch;
  const GvRoutine *routine;
  GvBlock *const *constants;
  GvBlock **copies;
  gsize first, items; /* that the launch covers */
} Launch;

static const GvBinding *
binding_at (const Launch *self, guint index)
{
  return &g_array_index (self->routine->bindings, GvBinding, index);
}

/* From the launch's items to where the kernel finds them. That is another block
 * only if it cannot be given their address. */
static GvCarry
find_items (const Launch *self, guint index)
{
  const guint slot = binding_at (self, index)->index;
  const gsize size = gv_slot_room (gv_plan_slot (self->routine->plan, slot));
  GvView view = *gv_batch_view (self->batch, slot);

  view.offset += self->first * size;
  return (GvCarry){view,
      gv_batch_can_point_at (self->batch, view.offset)
          ? view
          : (GvView){self->copies[index]},
      self->items * size};
}

static gboolean
copy_in (const Launch *self, guint index, GError **error)
{
  const GvBinding *binding = binding_at (self, index);

  if (binding->kind != GV_BIND_BLOCK)
    return TRUE;

  GvCarry items = find_items (self, index);
  if (items.to.block == items.from.block)
    return TRUE;
  items.to.block =
      gv_batch_scratch (self->batch, &self->copies[index], items.size, error);
  if (items.to.block && !binding->is_written)
    gv_batch_copy (self->batch, &items);
  return items.to.block != NULL;
}

static void
add_argument (const Launch *self, guint index)
{
  const GvBinding *binding = binding_at (self, index);

  if (binding->kind == GV_BIND_NUMBER) {
    gv_batch_add_number (self->batch, &binding->number, binding->type);
  } else if (binding->kind == GV_BIND_CONSTANT) {
    gv_batch_add_block (self->batch, self->constants[binding->index], FALSE);
  } else {
    const GvCarry items = find_items (self, index);

    gv_batch_add_pointer (self->batch, &items.to, binding->is_written);
  }
}

gboolean
gv_kernel_launch (GvBatch *batch, const GvRoutine *routine, GvCode *code,
    GvBlock *const *constants, GvBlock **copies, gsize items, GError **error)
{
  const guint count = routine->bindings->len;
  Launch self = {batch, routine, constants, copies,
      .items = routine->stage->kernel->grid[0] ? 1 : items};
  GvCommand command;

  if (!gv_user_grid (routine, items, &command, error))
    return FALSE;
  command.code = code;
  for (; self.first < items; self.first += self.items) {
    for (guint i = 0; i < count; i++) {
      if (!copy_in (&self, i, error))
        return FALSE;
    }
    for (guint i = 0; i < count; i++)
      add_argument (&self, i);
    gv_batch_launch (batch, &command, self.items < items);

    const GvCarry result = find_items (&self, count - 1);
    if (result.to.block != result.from.block)
      gv_batch_copy (batch, &(GvCarry){result.to, result.from, result.size});
  }
  return TRUE;
}

const gchar *
gv_spirv_obstacle (const GvSpirv *spirv, const GvDeviceInfo *info)
{
  if (!info->spirv_version)
    return "cannot load SPIR-V; give it the kernel's OpenCL C source";
  if (spirv->version > info->spirv_version)
    return "loads only an older SPIR-V than the module's; `gpuvec devices` "
           "tells which";
  if (spirv->needs_fp64 && !info->limits.fp64)
    return "has no fp64, which the SPIR-V module uses; take double out of all "
           "its kernels, and write numbers as 0.5f";
  return NULL;
}
