/* Where byte @x of row @y is in a plane of a surface. Intel's tiles are 128
 * bytes wide and 32 rows high, and keep 16 bytes of a row together. */

INLINE uint
linear_at (uint x, uint y, uint pitch)
{
  return y * pitch + x;
}

INLINE uint
y_tiled_at (uint x, uint y, uint pitch)
{
  const uint down = (y & ~31u) * pitch + ((y & 31) << 4);
  const uint across = (x & ~15u) << 5 | (x & 15);

  return down + across;
}

INLINE uint
tile_4_at (uint x, uint y, uint pitch)
{
  const uint down =
      (y & ~31u) * pitch + ((y & 24) << 7 | (y & 4) << 6 | (y & 3) << 4);
  const uint across =
      (x & ~127u) << 5 | (x & 64) << 3 | (x & 48) << 2 | (x & 15);

  return down + across;
}
