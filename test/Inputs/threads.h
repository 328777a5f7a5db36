// For the kernels that threads.c runs.
#define ITEMS 8
#define TEST(type) kernel void test(global type *memory, int item, global int *failed_line)
#define EXPECT(condition) (*failed_line = (condition) ? *failed_line : __LINE__)
#define MEET() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
