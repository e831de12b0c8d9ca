/* Kernels, their arguments and their group sizes. */
#include "driver.h"

#include <string.h>

typedef struct {
  Object base;
  Function *function;
  ze_kernel_properties_t properties;
  GArray *arguments; /* of Argument, with the caller's pointers */
  gboolean *is_set;
  guint32 group[3];
} Kernel;

static void
kernel_clear (Object *object)
{
  Kernel *kernel = (Kernel *) object;

  function_free (kernel->function);
  g_array_unref (kernel->arguments);
  g_free (kernel->is_set);
}

static const Kind kernel_kind = {"kernel", sizeof (Kernel), kernel_clear};

static ze_result_t
kernel_create (ze_module_handle_t module_handle, const ze_kernel_desc_t *desc,
    ze_kernel_handle_t *handle)
{
  ENTER ();
  Module *module = object_get (&module_kind, module_handle);
  g_autoptr (GArray) arguments = g_array_new (FALSE, FALSE, sizeof (Argument));
  ze_kernel_properties_t properties = {
      .stype = ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES};
  Function *function =
      function_new (module->program, desc->pKernelName, &properties, arguments);
  gsize bytes = 0;
  Kernel *kernel;

  if (!function)
    return ZE_RESULT_ERROR_INVALID_KERNEL_NAME;
  for (guint i = 0; i < arguments->len; i++)
    bytes += g_array_index (arguments, Argument, i).size;
  REQUIRE (bytes <= MAX_ARGUMENT_BYTES, "%zu bytes of arguments", bytes);

  kernel = object_new (&kernel_kind, module);
  kernel->function = function;
  kernel->properties = properties;
  kernel->is_set = g_new0 (gboolean, arguments->len);
  kernel->arguments = g_steal_pointer (&arguments);
  *handle = kernel->base.handle;
  return ZE_RESULT_SUCCESS;
}

static ze_result_t
kernel_destroy (ze_kernel_handle_t handle)
{
  return object_destroy (&kernel_kind, handle, __func__);
}

static ze_result_t
kernel_get_properties (
    ze_kernel_handle_t handle, ze_kernel_properties_t *properties)
{
  ENTER ();
  *properties = ((Kernel *) object_get (&kernel_kind, handle))->properties;
  return ZE_RESULT_SUCCESS;
}

static ze_result_t
kernel_set_argument (
    ze_kernel_handle_t handle, guint32 index, gsize size, gconstpointer value)
{
  ENTER ();
  Kernel *kernel = object_get (&kernel_kind, handle);
  Argument *argument;

  REQUIRE (index < kernel->arguments->len, "there is no argument %u", index);
  argument = &g_array_index (kernel->arguments, Argument, index);
  REQUIRE (value && size == argument->size,
      "argument %u has the wrong size: %zu bytes for %zu", index, size,
      argument->size);
  memcpy (argument->bytes, value, size);
  kernel->is_set[index] = TRUE;
  return ZE_RESULT_SUCCESS;
}

static ze_result_t
kernel_set_group_size (
    ze_kernel_handle_t handle, guint32 x, guint32 y, guint32 z)
{
  ENTER ();
  Kernel *kernel = object_get (&kernel_kind, handle);
  const ze_kernel_properties_t *p = &kernel->properties;
  guint64 size = (guint64) x * y * z;

  if (size == 0 || size > MAX_GROUP_SIZE ||
      (p->requiredGroupSizeX &&
          (x != p->requiredGroupSizeX || y != p->requiredGroupSizeY ||
              z != p->requiredGroupSizeZ)))
    return ZE_RESULT_ERROR_INVALID_GROUP_SIZE_DIMENSION;
  memcpy (kernel->group, (guint32[]){x, y, z}, sizeof kernel->group);
  return ZE_RESULT_SUCCESS;
}

static guint32
largest_divisor (guint32 number, guint32 limit)
{
  while (number % limit != 0)
    limit--;
  return limit;
}

static ze_result_t
kernel_suggest_group_size (ze_kernel_handle_t handle, guint32 x, guint32 y,
    guint32 z, guint32 *group_x, guint32 *group_y, guint32 *group_z)
{
  ENTER ();
  object_get (&kernel_kind, handle);
  *group_x = largest_divisor (x, MAX_GROUP_SIZE);
  *group_y = largest_divisor (y, MAX_GROUP_SIZE / *group_x);
  *group_z = largest_divisor (z, MAX_GROUP_SIZE / *group_x / *group_y);
  return ZE_RESULT_SUCCESS;
}

static void
resolve_pointer (const Context *context, Command *command, Argument *argument)
{
  const Memory *memory;
  guint8 *pointer;

  memcpy (&pointer, argument->bytes, sizeof pointer);
  memory = memory_at (context, pointer, 0);
  pointer = memory->bytes + (pointer - memory->address);
  memcpy (argument->bytes, &pointer, sizeof pointer);
  g_ptr_array_add (command->memory, memory->base.handle);
}

Command *
kernel_launch (const Context *context, ze_kernel_handle_t handle,
    const ze_group_count_t *count)
{
  const Kernel *kernel = object_get (&kernel_kind, handle);
  const guint32 counts[] = {
      count->groupCountX, count->groupCountY, count->groupCountZ};
  Command *command = command_new (COMMAND_LAUNCH);

  REQUIRE (kernel->base.context == context, "another context's kernel");
  REQUIRE (kernel->group[0], "the group size is unset");
  for (guint i = 0; i < 3; i++) {
    REQUIRE (counts[i] > 0, "a launch of no groups");
    command->local[i] = kernel->group[i];
    command->global[i] = command->local[i] * counts[i];
  }
  command->function = kernel->function;
  command->arguments = g_array_copy (kernel->arguments);
  for (guint i = 0; i < command->arguments->len; i++) {
    Argument *argument = &g_array_index (command->arguments, Argument, i);

    REQUIRE (kernel->is_set[i], "argument %u is unset", i);
    if (argument->is_pointer)
      resolve_pointer (context, command, argument);
  }
  g_ptr_array_add (command->needs, handle);
  return command;
}

TABLE (Kernel, kernel, .pfnCreate = kernel_create, .pfnDestroy = kernel_destroy,
    .pfnGetProperties = kernel_get_properties,
    .pfnSetArgumentValue = kernel_set_argument,
    .pfnSetGroupSize = kernel_set_group_size,
    .pfnSuggestGroupSize = kernel_suggest_group_size);
