/* A running average. A work-item follows one element through all items, since
 * any other order would round otherwise. */
KERNEL (GROUP)
scan (KERNEL_PARAMETERS, uint items, uint first_group)
{
  const uint element = (first_group + get_group_id (0)) * GROUP + get_local_id (0);

  if (element >= COUNT)
    return;

  global const REAL *x = (global const REAL *) (INPUT) + element;
  global REAL *averages = (global REAL *) (OUTPUT) + LEAD + element;
  REAL average = HAS_PAST != 0 ? averages[-COUNT] : x[0];

#pragma unroll 4
  for (uint i = 0; i < items; i++) {
    average = average + WEIGHT * (x[i * COUNT] - average);
    averages[i * COUNT] = average;
  }
}
