// Runs each kernel of kernels.h on every format and sampler that it takes, against reference.h.
// usage: check ROUNDS
#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "reference.h"

typedef union { _Alignas(16) float f[4]; int32_t i[4]; uint32_t u[4]; uint16_t h[4]; } Four;
// `copy` picks one of the kernel's identical calls.
typedef void Function(ocl_image *image, void *sampler, Four *coordinates, Four *colour, int copy);

enum Action { READ, WRITE, QUERY };
enum { PASSED = -1, WITHOUT = -2 };

typedef struct {
  const char *name;
  Function *run;
  enum Action action;
  int axes;
  bool is_array, is_depth;
  // f, h, i or u; and f or i.
  char colour, coordinate;
  int sampler, copies;
} Kernel;

#include "kernels.h"

#define COUNT(array) (sizeof array / sizeof *array)
#define ANY(array) array[below(COUNT(array))]

static uint64_t seed = 1;
static uint32_t random_bits(void) { return (seed = seed * 6364136223846793005u + 1442695040888963407u) >> 32; }
static int below(int limit) { return random_bits() % limit; }
static float between(float low, float high) { return low + (high - low) * (random_bits() * 0x1p-32); }

static long compared, failures;

static void expect(bool is_right, const Kernel *kernel, const ocl_image *image, int sampler, const Four *at, int lane,
                   double found, double wanted) {
  compared++;
  if (is_right || failures++ >= 20) return;
  printf("%s: order %x, type %x, %zux%zux%zu, sampler %x, at", kernel->name, image->order, image->type, image->width,
         image->height, image->depth * image->array_size, sampler);
  for (int axis = 0; axis < kernel->axes + kernel->is_array; axis++)
    printf(" %.9g", kernel->coordinate == 'f' ? (double)at->f[axis] : at->i[axis]);
  printf(": lane %d is %.9g for %.9g\n", lane, found, wanted);
}

// Pages for rows, with nothing mapped between them. A dense image takes only the first.
enum { MAX_WIDTH = 7, MAX_HEIGHT = 4, MAX_SLICES = 3 };
typedef struct { char *first; size_t row_pitch, slice_pitch; } Arena;
static Arena near, far;
static size_t page;

static Arena new_arena(size_t row_pitch) {
  size_t slice_pitch = row_pitch * MAX_HEIGHT;
  char *all = mmap(NULL, slice_pitch * MAX_SLICES + page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (all == MAP_FAILED) perror("mmap"), exit(2);
  for (int row = 0; row < MAX_HEIGHT * MAX_SLICES; row++) mprotect(all + page + row * row_pitch, page, PROT_READ | PROT_WRITE);
  return (Arena){all + page, row_pitch, slice_pitch};
}

static void fill(char *texels, size_t size, int element) {
  static const uint8_t edges[] = {0, 0xff, 0x7f, 0x80, 0x81, 1};
  for (size_t start = 0; start < size; start += element) {
    bool is_edge = !below(4);
    for (int byte = 0; byte < element; byte++) texels[start + byte] = is_edge ? ANY(edges) : random_bits();
  }
}

enum Layout { TIGHT, PADDED, GUARDED_ROWS, OVER_2_GIB, LAYOUTS };

// One of its ends touches memory that is not mapped. So does each row's, in the last two layouts.
static ocl_image new_image(const Kernel *kernel, int order, int type, enum Layout layout) {
  ocl_image image = {NULL, 1 + below(MAX_WIDTH), kernel->axes > 1 ? 1 + below(MAX_HEIGHT) : 1,
                     kernel->axes > 2 ? 1 + below(MAX_SLICES) : 1, kernel->is_array ? 1 + below(MAX_SLICES) : 1,
                     .order = order, .type = type};
  size_t row = image.width * texel_size(&image), slices = image.depth * image.array_size, span = row;
  Arena arena = layout == OVER_2_GIB ? far : near;
  if (layout <= PADDED) {
    image.row_pitch = row + (layout == PADDED ? 1 + below(19) : 0);
    image.slice_pitch = image.row_pitch * image.height + (layout == PADDED ? 1 + below(19) : 0);
    span += (slices - 1) * image.slice_pitch + (image.height - 1) * image.row_pitch;
  } else {
    image.row_pitch = arena.row_pitch, image.slice_pitch = arena.slice_pitch;
  }
  image.data = arena.first + (below(2) ? page - span : 0);
  for (size_t slice = 0; slice < slices; slice++)
    for (size_t y = 0; y < image.height; y++) fill(texel_at(&image, 0, y, slice), row, element_size(type));
  if (kernel->axes < 3 && !kernel->is_array) image.slice_pitch = random_bits();
  return image;
}

static int size_along(const Kernel *kernel, const ocl_image *image, int axis) {
  size_t sizes[] = {image->width, image->height, image->depth};
  return axis < kernel->axes ? sizes[axis] : axis == kernel->axes && kernel->is_array ? image->array_size : 1;
}

static const float odd_floats[] = {NAN, -NAN, INFINITY, -INFINITY, FLT_MAX, -FLT_MAX, 0x1p31, -0x1p31, 0x1p32, 1e10, -0.0,
                                   0x1p23 + 1, 0x1p22 + 0.5, 1e-9, -1e-9, 1e-40, 1, -1, 65519.9, 65520, 0x1p-25, 0x3p-25};
static const int32_t odd_ints[] = {INT32_MIN, INT32_MAX, -1, 1 << 28, 127, 128, -128, -129, 255, 256, 32767, 32768,
                                   -32768, -32769, 65535, 65536};

static float float_coordinate(int size, bool is_normalized) {
  if (!below(12)) return ANY(odd_floats);
  int reach = below(3) ? 1 : 2 * size + 1;
  float u = below(2) ? between(-reach, size + reach) : below(2 * (size + 2 * reach) + 1) * 0.5f - reach;
  if (is_normalized) u /= size;
  return below(4) ? u : nextafterf(u, below(2) ? INFINITY : -INFINITY);
}

static double lane_of(const Kernel *kernel, const Four *colour, int lane) {
  switch (kernel->colour) {
  case 'f': return colour->f[lane];
  case 'h': return from_half(colour->h[lane]);
  case 'i': return colour->i[lane];
  default: return colour->u[lane];
  }
}

static bool is_close(const Kernel *kernel, int type, int sampler, double found, double wanted, double magnitude) {
  if (isnan(wanted)) return isnan(found);
  double half_error = kernel->colour == 'h' ? fmax(fabs(wanted) * 0x1p-11, 0x1p-25) : 0;
  if (sampler & LINEAR) return fabs(found - wanted) <= 8 * FLT_EPSILON * magnitude + 4 * FLT_TRUE_MIN + half_error;
  if (is_integer(type) || type == FLOAT || type == HALF || wanted == rint(wanted))
    return found == wanted && !signbit(found) == !signbit(wanted);
  return fabs(found - wanted) <= 1.5 * ldexp(FLT_EPSILON, ilogb(wanted)) + half_error;
}

// What the specification leaves undefined is run all the same, and must not fault.
static void check_read(const Kernel *kernel, ocl_image *image, int sampler) {
  Four at, colour;
  float position[4];
  for (int axis = 0; axis < 4; axis++) {
    int size = size_along(kernel, image, axis);
    if (kernel->coordinate == 'f')
      position[axis] = at.f[axis] = float_coordinate(size, sampler & NORMALIZED && axis < kernel->axes);
    else
      position[axis] = at.i[axis] = !below(12) ? ANY(odd_ints) : below(4) ? below(size) : below(size + 4) - 2;
  }
  kernel->run(image, (void *)(uintptr_t)sampler, &at, &colour, below(kernel->copies));

  if ((sampler & MODE) >= REPEAT && !(sampler & NORMALIZED)) return;
  if (kernel->coordinate == 'i' && sampler & (NORMALIZED | LINEAR)) return;
  if (is_integer(image->type) && sampler & LINEAR) return;
  Sample wanted = sample(image, kernel->axes, kernel->is_array, sampler, position);
  for (int lane = 0; lane < (kernel->is_depth ? 1 : 4) && !wanted.is_undefined; lane++) {
    double found = lane_of(kernel, &colour, lane);
    expect(is_close(kernel, image->type, sampler, found, wanted.colour[lane], wanted.magnitude[lane]), kernel, image,
           sampler, &at, lane, found, wanted.colour[lane]);
  }
}

static Four random_colour(const Kernel *kernel) {
  static const float scales[] = {3, 31, 63, 127, 255, 1023, 32767, 65535};
  Four colour;
  for (int lane = 0; lane < 4; lane++) {
    int kind = below(6);
    if (kernel->colour == 'h')
      colour.h[lane] = kind < 2 ? random_bits() : 0x2000 + below(0x1d00) + (kind == 2) * 0x8000;
    else if (kernel->colour != 'f')
      colour.i[lane] = kind < 2 ? ANY(odd_ints) : (int32_t)random_bits() >> below(32);
    else if (kind == 0)
      colour.u[lane] = random_bits();
    else
      colour.f[lane] = kind == 1 ? ANY(odd_floats) : kind == 2 ? (below(64) + 0.5f) / ANY(scales) : between(kind == 3 ? -1.2 : 0, 1.1);
  }
  return colour;
}

static void check_write(const Kernel *kernel, ocl_image *image, char *before) {
  Four at, colour = random_colour(kernel);
  for (int axis = 0; axis < 4; axis++) at.i[axis] = below(size_along(kernel, image, axis));
  int slice = kernel->is_array ? at.i[kernel->axes] : at.i[2];
  char *texel = texel_at(image, at.i[0], kernel->axes > 1 ? at.i[1] : 0, slice);
  char *around = texel - (uintptr_t)texel % page;
  memcpy(before, around, page);
  kernel->run(image, NULL, &at, &colour, below(kernel->copies));

  for (int lane = 0; lane < (kernel->is_depth ? 1 : 4); lane++)
    expect(holds(image, texel, lane, lane_of(kernel, &colour, lane)), kernel, image, 0, &at, lane,
           stored(image, texel, lane).value, lane_of(kernel, &colour, lane));
  memcpy(before + (texel - around), texel, texel_size(image));
  // Lane -1 stands for the bytes around the texel.
  expect(!memcmp(before, around, page), kernel, image, 0, &at, -1, 0, 0);
}

static void check_queries(const Kernel *kernel, ocl_image *image) {
  Four at = {0}, found[3] = {0};
  kernel->run(image, NULL, &at, found, 0);
  int height = kernel->axes > 1 ? image->height : 0, depth = kernel->axes > 2 ? image->depth : 0;
  int wanted[12] = {image->width, height, depth, kernel->is_array ? image->array_size : 0,
                    height ? image->width : 0, height, depth, 0, image->order, image->type};
  for (int index = 0; index < 12; index++) {
    int answer = found[index / 4].i[index % 4];
    expect(answer == wanted[index], kernel, image, 0, &at, index, answer, wanted[index]);
  }
}

static bool suits(const Kernel *kernel, int order, int type) {
  if (kernel->is_depth != (order == DEPTH)) return false;
  if (is_integer(type)) return kernel->colour == (is_signed(type) ? 'i' : 'u');
  return kernel->colour == 'f' || (kernel->colour == 'h' && type != FLOAT);
}

// A format that is invalid, or is not the function's, gives any colour but stays within the image.
static void check_misuse(const Kernel *kernel, int order, int type) {
  bool is_format = is_valid(order, type);
  ocl_image image = new_image(kernel, is_format ? order : R, is_format ? type : UNORM8, TIGHT);
  image.order = order, image.type = type;
  Four at = {0}, colours[3] = {0};
  for (int axis = 0; axis < 4; axis++) at.i[axis] = size_along(kernel, &image, axis) - 1;
  kernel->run(&image, NULL, &at, colours, 0);
}

static void check_image(const Kernel *kernel, ocl_image *image, char *spare_page) {
  if (kernel->action == QUERY) return check_queries(kernel, image);
  for (int turn = 0; turn < (kernel->sampler == PASSED ? 40 : 8); turn++) {
    int passed = turn % 2 * NORMALIZED | turn / 2 % 5 * 2 | (turn / 10 % 2 ? LINEAR : NEAREST);
    if (kernel->action == WRITE) check_write(kernel, image, spare_page);
    else check_read(kernel, image, kernel->sampler == PASSED ? passed : kernel->sampler == WITHOUT ? 0 : kernel->sampler);
  }
}

int main(int argc, char **argv) {
  page = sysconf(_SC_PAGESIZE);
  near = new_arena(2 * page);
  far = sizeof(size_t) == 8 ? new_arena(3u << 29) : near;
  char *spare_page = malloc(page);
  for (const Kernel *kernel = kernels; kernel < kernels + COUNT(kernels); kernel++) {
    long compared_before = compared;
    for (int order = R - 1; order <= ABGR + 2; order++) {
      for (int type = SNORM8 - 1; type <= P101010_2 + 2; type++) {
        if (!is_valid(order, type) || !suits(kernel, order, type)) {
          check_misuse(kernel, order, type);
          continue;
        }
        for (int turn = 0; turn < atoi(argv[1]) * LAYOUTS; turn++) {
          ocl_image image = new_image(kernel, order, type, turn % LAYOUTS);
          check_image(kernel, &image, spare_page);
        }
      }
    }
    if (compared == compared_before) printf("%s: nothing was compared\n", kernel->name), failures++;
  }
  printf("%zu kernels, %ld values, %ld wrong\n", COUNT(kernels), compared, failures);
  return failures != 0;
}
