/* Copies a plane from one layout to another, 16 bytes for each work-item. */

INLINE uint
place (uint kind, uint x, uint y, uint pitch)
{
  return kind == Y_TILED ? y_tiled_at (x, y, pitch)
      : kind == TILE_4   ? tile_4_at (x, y, pitch)
                         : linear_at (x, y, pitch);
}

kernel void
move (global uchar *to, uint to_offset, uint to_pitch, uint to_kind,
    global const uchar *from, uint from_offset, uint from_pitch, uint from_kind,
    uint row_size, uint n_rows)
{
  const uint pieces = (row_size + 15) / 16;
  const uint x = (uint) get_global_id (0) % pieces * 16;
  const uint y = (uint) get_global_id (0) / pieces;

  if (y >= n_rows)
    return;
  to += to_offset + place (to_kind, x, y, to_pitch);
  from += from_offset + place (from_kind, x, y, from_pitch);
  if (x + 16 <= row_size) {
    vstore16 (vload16 (0, from), 0, to);
    return;
  }
  for (uint i = 0; i < row_size - x; i++)
    to[i] = from[i];
}
