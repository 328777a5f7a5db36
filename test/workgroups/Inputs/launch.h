// Runs work-group functions in the least convenient way that their interface allows.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
  uint32_t dimensions;
  size_t offset[3], global_size[3], local_size[3];
} ocl_range;

typedef size_t ScratchSize(void *const *args, const ocl_range *range);
typedef void Workgroups(void *const *args, const ocl_range *range, size_t first, size_t count, void *scratch);

// Memory with an unmapped page straight after it, or else straight before it.
void *map_fenced(size_t size, bool is_at_end);

// The groups are split over several calls and two threads, as `seed` decides. Scratch is full of junk, and
// a store past its end stops the program.
void launch(ScratchSize *scratch_size, Workgroups *workgroups, void *const *args, const ocl_range *range,
            unsigned seed);
