// Asynchronous copies, with a work-item that is late for each.
// RUN: %threads
// RUN: %threads -cl-std=CL2.0

void dawdle(int item) {
  for (volatile int count = item == 5 ? 2000000 : 0; count; count--)
    ;
}

TEST(int) {
  local int tile[101];
  local int3 points[10];
  global int *source = memory, *target = memory + 1024;
  if (item == 0) {
    for (int index = 0; index < 1024; index++)
      source[index] = index + 1;
    tile[100] = -1;
  }
  MEET();

  prefetch(source, 100);
  dawdle(item);
  event_t event = async_work_group_copy(tile, source, 100, 0);
  wait_group_events(1, &event);
  for (int index = 0; index <= 100; index++)
    EXPECT(tile[index] == (index < 100 ? index + 1 : -1));

  // The stride belongs to the global side. There are fewer elements than work-items, and then none.
  dawdle(item);
  event = async_work_group_strided_copy(target, tile, 7, 3, 0);
  event = async_work_group_copy(target + 1, tile, 0, event);
  wait_group_events(1, &event);
  for (int index = 0; index < 30; index++)
    EXPECT(target[index] == (index % 3 == 0 && index < 21 ? index / 3 + 1 : 0));

  // Three lanes are copied as four.
  dawdle(item);
  event = async_work_group_strided_copy(points, (global int3 *)source, 10, 2, 0);
  wait_group_events(1, &event);
  for (int index = 0; index < 40; index++)
    EXPECT(((local int *)points)[index] == index / 4 * 8 + index % 4 + 1);
}
