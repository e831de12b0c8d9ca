/* Filters along time. An item has COUNT elements, and a row of the taps has one
 * for each PERIOD of them. A work-item makes one result. */
KERNEL (GROUP)
fir (KERNEL_PARAMETERS, uint items, uint first_group)
{
  const uint element = (first_group + get_group_id (0)) * GROUP + get_local_id (0);

  if (element >= items * COUNT)
    return;

  global const float *x = (global const float *) (INPUT) + START + element;
  global const float *taps = (global const float *) (TAPS) + element % PERIOD;
  float sum = 0;

#pragma unroll 8
  for (uint tap = 0; tap < N_TAPS; tap++)
    sum = multiply_add (x[tap * COUNT], taps[tap * PERIOD], sum);
  ((global float *) (OUTPUT))[element] = sum;
}
