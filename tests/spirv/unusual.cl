/* Much of what compilers write, for the reader alone. */
typedef unsigned char byte;
typedef struct node { global struct node *next; float3 place; } Node;

constant float table[] = {1, 2, 3, 4};

kernel void parameters (global const uint *a, float b, constant short *c,
    global byte *d, global half *e, global float4 *f, local long *g, int h,
    global Node *i, read_only image2d_t j, sampler_t k)
{
  for (global Node *node = i; node; node = node->next)
    *f += read_imagef (j, k, node->place.xy) + vload_half4 (h, e);
  switch (*g) {
    case 1L << 40:
      printf ("%d\n", h);
    case 7:
      vstore_half_rte (sqrt (table[h & 3]), 0, e);
  }
  atomic_inc ((global uint *) d);
  *g = sub_group_reduce_add (*c) + intel_sub_group_shuffle (*a, 1);
}
