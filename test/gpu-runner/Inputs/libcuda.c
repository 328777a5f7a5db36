// A stand-in for NVIDIA's driver. In place of a module's PTX it runs the x86 library that mock.py names in
// its last line. $FAULT makes it go wrong in one way.
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "../../piglit/runtime.c"

enum { INVALID_VALUE = 1, INVALID_CONTEXT = 201, INVALID_PTX = 218, NOT_FOUND = 500, ILLEGAL_ADDRESS = 700 };
enum { RESERVED_SHARED = 1024, STATIC_SHARED = 200 };

typedef struct {
  void *library;
  struct {
    uint64_t offset[3], dimensions;
  } launch;
} Module;

static Module *current;
static void *context;
static int sticky_error, launches;
static _Alignas(128) char shared[1 << 16];
static size_t dynamic_shared;

static bool has_fault(const char *name) { return getenv("FAULT") && !strcmp(getenv("FAULT"), name); }

// It must be free on GPUs that reserve the start of shared memory, and on those that do not.
char *shared_memory(uint64_t offset, uint64_t size) {
  if (offset < RESERVED_SHARED + STATIC_SHARED || offset + size > STATIC_SHARED + dynamic_shared) abort();
  return shared + offset;
}

int cuInit(unsigned flags) { return 0; }
int cuDeviceGet(int *device, int ordinal) { return *device = 0; }
int cuDeviceGetName(char *name, int size, int device) { return snprintf(name, size, "mock"), 0; }
int cuDevicePrimaryCtxRetain(void **result, int device) { return *result = &context, 0; }
int cuCtxSetCurrent(void *given) { return context = given, 0; }
int cuCtxSynchronize(void) { return sticky_error; }
int cuGetErrorName(int error, const char **name) { return *name = NULL, INVALID_VALUE; }
int cuFuncGetAttribute(int *value, int attribute, void *function) { return *value = STATIC_SHARED, attribute != 1; }
int cuMemAlloc_v2(void **address, size_t size) { return !size || posix_memalign(address, 256, size); }
int cuMemFree_v2(void *address) { return free(address), 0; }
int cuMemcpyHtoD_v2(void *to, const void *from, size_t size) { return memcpy(to, from, size), sticky_error; }
int cuModuleUnload(Module *module) { return dlclose(module->library); }

int cuMemcpyDtoH_v2(char *to, const void *from, size_t size) {
  memcpy(to, from, size);
  if (has_fault("wrong-bit")) to[0] ^= 1;
  return sticky_error;
}

int cuModuleLoadDataEx(Module **module, const char *ptx, unsigned count, const int *options, void **values) {
  char path[4096];
  if (context != &context) return INVALID_CONTEXT;
  if (count != 2 || options[0] != 5 || options[1] != 6) return INVALID_VALUE;
  if (has_fault("bad-ptx")) return snprintf(values[0], (size_t)values[1], "the compiler's log"), INVALID_PTX;
  sscanf(strstr(ptx, "// mock: "), "// mock: %4095[^\n]", path);
  current = *module = calloc(1, sizeof(Module));
  current->library = dlopen(path, RTLD_NOW);
  return current->library ? 0 : INVALID_PTX;
}

int cuModuleGetFunction(void **function, Module *module, const char *name) {
  char symbol[256];
  snprintf(symbol, sizeof symbol, "enter_%s", name);
  return (*function = dlsym(module->library, symbol)) ? 0 : NOT_FOUND;
}

int cuModuleGetGlobal_v2(void **address, size_t *size, Module *module, const char *name) {
  if (strcmp(name, "__ocl_launch") || has_fault("no-variable")) return NOT_FOUND;
  return *address = &module->launch, *size = sizeof module->launch, 0;
}

int cuLaunchKernel(void (*function)(void **), unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                   unsigned block_y, unsigned block_z, unsigned shared_bytes, void *stream, void **parameters,
                   void **extra) {
  if (stream || extra || block_x * block_y * block_z > 1024) return INVALID_VALUE;
  if (has_fault("second-launch") && ++launches == 2) sticky_error = ILLEGAL_ADDRESS;
  Range over = {current->launch.dimensions, {grid_x * block_x, grid_y * block_y, grid_z * block_z},
                {block_x, block_y, block_z}};
  memcpy(over.global_offset, current->launch.offset, sizeof over.global_offset);
  if (!over.dimensions) over.dimensions = over.global_size[2] > 1 ? 3 : over.global_size[1] > 1 ? 2 : 1;
  dynamic_shared = shared_bytes;
  enqueue(function, parameters, &over);
  return 0;
}
