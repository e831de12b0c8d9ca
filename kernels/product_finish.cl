/* Adds up the spans' sums, and runs the steps that follow the product. */
KERNEL (GROUP)
product_finish (KERNEL_PARAMETERS, GRID_PARAMETERS)
{
  const uint element = GROUP_NUMBER * GROUP + get_local_id (0);
  const uint elements = vectors * ROWS;
  const uint spans = DIVIDE_UP (COLUMNS, span);
  float sum = 0.0f;

  if (element >= elements)
    return;
  for (uint i = 0; i < spans; i++)
    sum += sums[i * elements + element];
  store_result (ARGUMENTS, element, sum);
}
