// Averages each pixel with its eight neighbours. A work-group first copies its pixels, and a border of one,
// to `tile`, which needs room for (local width + 2) * (local height + 2) of them.

kernel void blur(global const uchar4 *in, global uchar4 *out, local uchar4 *tile) {
  int width = get_global_size(0), height = get_global_size(1);
  int x = get_local_id(0), y = get_local_id(1);
  int left = get_global_id(0) - x - 1, top = get_global_id(1) - y - 1;
  int columns = get_local_size(0) + 2, rows = get_local_size(1) + 2;

  for (int row = y; row < rows; row += get_local_size(1))
    for (int column = x; column < columns; column += get_local_size(0))
      tile[row * columns + column] = in[clamp(top + row, 0, height - 1) * width + clamp(left + column, 0, width - 1)];
  barrier(CLK_LOCAL_MEM_FENCE);

  uint4 sum = 0;
  for (int row = y; row < y + 3; row++)
    for (int column = x; column < x + 3; column++)
      sum += convert_uint4(tile[row * columns + column]);
  out[get_global_id(1) * width + get_global_id(0)] = convert_uchar4((sum + 4) / 9);
}
