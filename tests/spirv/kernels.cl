/* Each element tells where its work-item was. */
kernel void place (global const int *in, global int *out)
{
  const size_t x = get_global_id (0), y = get_global_id (1), z = get_global_id (2);
  const size_t i = (z * get_global_size (1) + y) * get_global_size (0) + x;

  out[i] = in[i] * 10000 + z * 100 + y * 10 + x +
      1000 * (get_local_size (0) * get_local_size (1) * get_local_size (2) == 6);
}

/* For items of 16, so that every one starts at an aligned address. */
__attribute__ ((reqd_work_group_size (4, 4, 1)))
kernel void turn (global const float *in, float gain, global const float *other,
    global float *out)
{
  local float tile[4][4];
  const size_t x = get_local_id (0), y = get_local_id (1);

  tile[y][x] = in[y * 4 + x];
  barrier (CLK_LOCAL_MEM_FENCE);
  out[y * 4 + x] = gain * tile[x][y] + other[y * 4 + x];
}

kernel void number (global const float *in, global float *out)
{
  out[get_global_id (0)] = in[get_global_id (0)] * 10 + get_global_id (0);
}

kernel void narrow (global const ushort *in, global uchar *out)
{
  out[get_global_id (0)] = in[get_global_id (0)] >> 8;
}

#ifdef WITH_DOUBLE
kernel void third (global const float *in, global float *out)
{
  out[get_global_id (0)] = (double) in[get_global_id (0)] * (1.0 / 3);
}
#endif
