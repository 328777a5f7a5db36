/* What the headers of all kernels share. */
#ifndef OCL_LAUNCHER_H
#define OCL_LAUNCHER_H

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#ifdef _OPENMP
#include <omp.h>
#endif

/* As clEnqueueNDRangeKernel takes it. Unused dimensions have sizes of 1 and an offset of 0. */
typedef struct {
  uint32_t dimensions;
  size_t offset[3], global_size[3], local_size[3];
} ocl_range;

/* Pitches are in bytes. Sizes that the image lacks are 1. */
typedef struct {
  void *data;
  size_t width, height, depth, array_size, row_pitch, slice_pitch;
  uint32_t order, type;
} ocl_image;

/* An image's order. These and the constants below have OpenCL's values. */
enum {
  OCL_R = 0x10B0,
  OCL_A = 0x10B1,
  OCL_RG = 0x10B2,
  OCL_RA = 0x10B3,
  OCL_RGB = 0x10B4,
  OCL_RGBA = 0x10B5,
  OCL_BGRA = 0x10B6,
  OCL_ARGB = 0x10B7,
  OCL_INTENSITY = 0x10B8,
  OCL_LUMINANCE = 0x10B9,
  OCL_Rx = 0x10BA,
  OCL_RGx = 0x10BB,
  OCL_RGBx = 0x10BC,
  OCL_DEPTH = 0x10BD,
  OCL_sRGB = 0x10BF,
  OCL_sRGBx = 0x10C0,
  OCL_sRGBA = 0x10C1,
  OCL_sBGRA = 0x10C2,
  OCL_ABGR = 0x10C3
};

/* An image's type. */
enum {
  OCL_SNORM_INT8 = 0x10D0,
  OCL_SNORM_INT16 = 0x10D1,
  OCL_UNORM_INT8 = 0x10D2,
  OCL_UNORM_INT16 = 0x10D3,
  OCL_UNORM_SHORT_565 = 0x10D4,
  OCL_UNORM_SHORT_555 = 0x10D5,
  OCL_UNORM_INT_101010 = 0x10D6,
  OCL_SIGNED_INT8 = 0x10D7,
  OCL_SIGNED_INT16 = 0x10D8,
  OCL_SIGNED_INT32 = 0x10D9,
  OCL_UNSIGNED_INT8 = 0x10DA,
  OCL_UNSIGNED_INT16 = 0x10DB,
  OCL_UNSIGNED_INT32 = 0x10DC,
  OCL_HALF_FLOAT = 0x10DD,
  OCL_FLOAT = 0x10DE,
  OCL_UNORM_INT_101010_2 = 0x10E0
};

/* The bits of a sampler. */
enum {
  OCL_CLK_NORMALIZED_COORDS_FALSE = 0,
  OCL_CLK_NORMALIZED_COORDS_TRUE = 1,
  OCL_CLK_ADDRESS_NONE = 0,
  OCL_CLK_ADDRESS_CLAMP_TO_EDGE = 2,
  OCL_CLK_ADDRESS_CLAMP = 4,
  OCL_CLK_ADDRESS_REPEAT = 6,
  OCL_CLK_ADDRESS_MIRRORED_REPEAT = 8,
  OCL_CLK_FILTER_NEAREST = 0x10,
  OCL_CLK_FILTER_LINEAR = 0x20
};

/* What a launch returns. After an error, no work-item has run. */
enum {
  OCL_SUCCESS = 0,
  OCL_OUT_OF_HOST_MEMORY = -6,
  OCL_INVALID_VALUE = -30,
  OCL_INVALID_WORK_DIMENSION = -53,
  OCL_INVALID_WORK_GROUP_SIZE = -54,
  OCL_INVALID_GLOBAL_OFFSET = -56,
  OCL_INVALID_GLOBAL_WORK_SIZE = -63
};

enum { OCL_MAX_WORK_GROUP_SIZE = 65536, OCL_SCRATCH_ALIGNMENT = 128 };

/* The bits of a half. */
typedef uint16_t ocl_half;

#define OCL_ALIGNED(bytes) __attribute__((__aligned__(bytes)))
#define OCL_PACKED __attribute__((__packed__))

/* Vectors, from ocl_char2 to ocl_double16. Three lanes take the room of four. */
#define OCL_VECTOR(name, lane, room) typedef struct OCL_ALIGNED(room * sizeof(lane)) { lane s[room]; } name
#define OCL_VECTORS(name, lane) \
  OCL_VECTOR(name##2, lane, 2); \
  OCL_VECTOR(name##3, lane, 4); \
  OCL_VECTOR(name##4, lane, 4); \
  OCL_VECTOR(name##8, lane, 8); \
  OCL_VECTOR(name##16, lane, 16)
OCL_VECTORS(ocl_char, int8_t);
OCL_VECTORS(ocl_uchar, uint8_t);
OCL_VECTORS(ocl_short, int16_t);
OCL_VECTORS(ocl_ushort, uint16_t);
OCL_VECTORS(ocl_int, int32_t);
OCL_VECTORS(ocl_uint, uint32_t);
OCL_VECTORS(ocl_long, int64_t);
OCL_VECTORS(ocl_ulong, uint64_t);
OCL_VECTORS(ocl_half, ocl_half);
OCL_VECTORS(ocl_float, float);
OCL_VECTORS(ocl_double, double);

/* A static assertion that C99 can make. */
#define OCL_CHECK_LAYOUT(name, size, alignment) \
  typedef char name##_is_laid_out_as_in_the_kernel[sizeof(name) == size && __alignof__(name) == alignment ? 1 : -1]

#ifdef __cplusplus
extern "C" {
#endif

/* What the launcher knows of a kernel. */
typedef struct {
  size_t (*scratch_size)(void *const *args, const ocl_range *range);
  void (*workgroups)(void *const *args, const ocl_range *range, size_t first, size_t count, void *scratch);
  size_t required_local_size[3]; /* Zeros if any size will do. */
  int needs_whole_groups;
} ocl_kernel;

static inline size_t ocl_divide_rounding_up(size_t dividend, size_t divisor) {
  return dividend / divisor + (dividend % divisor != 0);
}

static inline int ocl_check_range(ocl_kernel kernel, const ocl_range *range) {
  if (!range) return OCL_INVALID_VALUE;
  if (range->dimensions < 1 || range->dimensions > 3) return OCL_INVALID_WORK_DIMENSION;
  size_t work_items = 1;
  for (uint32_t axis = 0; axis < 3; axis++) {
    size_t offset = range->offset[axis], global = range->global_size[axis], local = range->local_size[axis];
    size_t required = kernel.required_local_size[axis];
    if (axis >= range->dimensions) {
      if (global != 1) return OCL_INVALID_GLOBAL_WORK_SIZE;
      if (local != 1) return OCL_INVALID_WORK_GROUP_SIZE;
      if (offset != 0) return OCL_INVALID_GLOBAL_OFFSET;
    }
    if (offset > SIZE_MAX - global) return OCL_INVALID_GLOBAL_OFFSET;
    if (local == 0 || local > OCL_MAX_WORK_GROUP_SIZE / work_items) return OCL_INVALID_WORK_GROUP_SIZE;
    if (required != 0 && local != required) return OCL_INVALID_WORK_GROUP_SIZE;
    if (kernel.needs_whole_groups && global % local != 0) return OCL_INVALID_WORK_GROUP_SIZE;
    work_items *= local;
  }
  return OCL_SUCCESS;
}

/* Checks the range, and on success stores the number of its groups, which is 0 if a global size is. */
static inline int ocl_count_groups(ocl_kernel kernel, const ocl_range *range, size_t *groups) {
  int status = ocl_check_range(kernel, range);
  if (status != OCL_SUCCESS) return status;
  *groups = range->global_size[0] != 0 && range->global_size[1] != 0 && range->global_size[2] != 0;
  for (int axis = 0; axis < 3; axis++) {
    size_t along_axis = ocl_divide_rounding_up(range->global_size[axis], range->local_size[axis]);
    if (__builtin_mul_overflow(*groups, along_axis, groups)) return OCL_INVALID_GLOBAL_WORK_SIZE;
  }
  return OCL_SUCCESS;
}

static inline size_t ocl_count_threads(size_t groups) {
  size_t threads = 1;
#ifdef _OPENMP
  threads = (size_t)omp_get_max_threads();
#endif
  return threads < groups ? threads : groups;
}

#ifdef _OPENMP
/* Each thread takes the next chunk of groups when it is free. With 16 chunks each, uneven groups even out,
   and taking a chunk costs little beside running it. */
static inline void ocl_share_groups(ocl_kernel kernel, void *const *args, const ocl_range *range,
                                    size_t groups, size_t threads, char *scratch, size_t stride) {
  size_t chunk_size = ocl_divide_rounding_up(groups, 16 * threads);
  size_t chunks = ocl_divide_rounding_up(groups, chunk_size), next_chunk = 0;
  /* The team keeps its usual size even for few groups, because a change may end and start threads. */
#pragma omp parallel
  {
    size_t thread = (size_t)omp_get_thread_num();
    while (thread < threads) {
      size_t chunk;
#pragma omp atomic capture
      chunk = next_chunk++;
      if (chunk >= chunks) break;
      size_t first = chunk * chunk_size, count = chunk + 1 < chunks ? chunk_size : groups - first;
      kernel.workgroups(args, range, first, count, stride ? scratch + thread * stride : scratch);
    }
  }
}
#endif

/* Runs the whole range. args[i] points to the value of parameter i. */
static inline int ocl_run(ocl_kernel kernel, void *const *args, const ocl_range *range) {
  size_t groups = 0;
  int status = ocl_count_groups(kernel, range, &groups);
  if (status != OCL_SUCCESS || groups == 0) return status;

  /* One allocation holds every thread's scratch, and the slack that aligns it. */
  const size_t alignment = OCL_SCRATCH_ALIGNMENT;
  size_t threads = ocl_count_threads(groups), size = kernel.scratch_size(args, range);
  if (size > SIZE_MAX / 2 / threads - 2 * alignment) return OCL_OUT_OF_HOST_MEMORY;
  size_t stride = ocl_divide_rounding_up(size, alignment) * alignment;
  char *memory = NULL, *scratch = NULL;
  if (stride != 0) {
    memory = (char *)malloc(threads * stride + alignment - 1);
    if (!memory) return OCL_OUT_OF_HOST_MEMORY;
    scratch = memory + (0 - (uintptr_t)memory) % alignment;
  }

  if (threads == 1) kernel.workgroups(args, range, 0, groups, scratch);
#ifdef _OPENMP
  else ocl_share_groups(kernel, args, range, groups, threads, scratch, stride);
#endif
  free(memory);
  return OCL_SUCCESS;
}

#ifdef __cplusplus
}
#endif
#endif
