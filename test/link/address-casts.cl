// On a CPU, a generic pointer casts to its own space only, however it reaches the cast.
// RUN: %threads -cl-std=CL2.0
// RUN: %threads -cl-std=CL2.0 -g -DHELPER=static
// RUN: %threads -x clcpp
// RUN: LINK=-fsanitize=address; %threads -cl-std=CL2.0 -fsanitize=address
// RUN: LINK=; export OCL_PASSES='pocl-link<lib=%pocl-sse2.bc>'; %clang -cl-std=CL2.0 -include %S/../Inputs/threads.h -c %s -o %t.o
// RUN: llvm-nm %t.o | not grep 'U __to_'

#ifndef HELPER
#define HELPER
#endif
#define OUTLINED HELPER __attribute__((noinline))

enum { GLOBAL = 100, LOCAL = 10, PRIVATE = 1 };
#define SPACES(p) ((to_global(p) != 0) * GLOBAL + (to_local(p) != 0) * LOCAL + (to_private(p) != 0) * PRIVATE)

typedef struct { long first, second; } Pair;
typedef struct { int *start; long count; } Span;
typedef struct { global int *buffer; int count; } Holder;

global int program_scope[2];

OUTLINED int spaces(int *p) { return SPACES(p); }
OUTLINED int spaces_of_next(int *p) { return spaces(p + 1); }
OUTLINED int *choose(bool first, int *p, int *q) { return first ? p : q; }
OUTLINED void assign(int **to, int *p) { *to = p; }
OUTLINED int spaces_of_span(Span span) { return spaces(span.start); }

// The pair is two IR parameters of this kernel's body, so the others have moved.
kernel void with_arguments(Pair pair, global int *g, local int *l, Holder holder, int item, global int *failed_line) {
  EXPECT(SPACES((int *)g) == GLOBAL && SPACES((int *)l) == LOCAL && SPACES((long *)&pair.second) == PRIVATE);
  EXPECT(spaces(g) == GLOBAL && spaces(l) == LOCAL && spaces(holder.buffer) == GLOBAL);

  int own;
  int *all[3] = {g, l, &own};
  EXPECT(spaces(all[item % 3]) == (item % 3 == 0 ? GLOBAL : item % 3 == 1 ? LOCAL : PRIVATE));
}

TEST(int) {
  local int shared[2];
  int own[2];
  EXPECT(SPACES((int *)memory + 1) == GLOBAL && SPACES((int *)program_scope) == GLOBAL);
  EXPECT(spaces(memory) == GLOBAL && spaces(shared) == LOCAL && spaces(own) == PRIVATE && spaces(0) == 0);
  EXPECT(spaces_of_next(program_scope) == GLOBAL && spaces_of_next(&shared[1]) == LOCAL);
  EXPECT(to_local((int *)&shared[1]) == &shared[1] && spaces(to_private((int *)own)) == PRIVATE);
  EXPECT(spaces(to_global(choose(item & 1, memory, own))) == (item & 1 ? GLOBAL : 0));

  int *pointer = own;
  for (int round = 0; round < item; round++) {
    EXPECT(SPACES(pointer) == (round == 0 ? PRIVATE : round & 1 ? LOCAL : GLOBAL));
    assign(&pointer, choose(round & 1, memory, shared + 2));
  }

  Span spans[2] = {{own, 2}, {shared, 2}};
  EXPECT(spaces_of_span(spans[item & 1]) == (item & 1 ? LOCAL : PRIVATE));

  // Through memory that others could write, and with pointers just past an end.
  int *volatile global *table = (int *global *)memory + 4 * item;
  table[0] = own + 2, table[1] = shared + 2, table[2] = program_scope, table[3] = memory;
  EXPECT(spaces(table[0]) == PRIVATE && spaces(table[1]) == LOCAL);
  EXPECT(spaces(table[2]) == GLOBAL && spaces(table[3]) == GLOBAL);
  EXPECT(spaces((int *)((size_t)(int *)shared + 4 * (item & 1))) == LOCAL);

  Pair pair = {1, 2};
  Holder holder = {memory, 1};
  with_arguments(pair, memory, shared, holder, item, failed_line);
}
