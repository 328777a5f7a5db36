// usage: driver LIBRARY
// Runs functions of a shared library for the harness, which may be on another architecture.
// A request is a Request and then its buffers. The reply is the buffers, after the call.
#include <dlfcn.h>
#include <err.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { BUFFERS = 6, ALIGNMENT = 128 };

typedef struct {
  uint64_t function, samples, sizes[BUFFERS];
} Request;

typedef void Function(uint64_t samples, void *, void *, void *, void *, void *, void *);

int main(int argc, char **argv) {
  if (argc != 2) errx(2, "usage: driver LIBRARY");
  void *library = dlopen(argv[1], RTLD_NOW);
  if (!library) errx(1, "%s", dlerror());

  for (Request request; fread(&request, sizeof request, 1, stdin);) {
    char name[32];
    snprintf(name, sizeof name, "case_%u", (unsigned)request.function);
    Function *function = (Function *)dlsym(library, name);
    if (!function) errx(1, "%s", dlerror());

    void *buffers[BUFFERS];
    for (int i = 0; i < BUFFERS; i++) {
      if (posix_memalign(&buffers[i], ALIGNMENT, request.sizes[i])) errx(1, "out of memory");
      if (fread(buffers[i], 1, request.sizes[i], stdin) != request.sizes[i]) errx(1, "short request");
    }
    function(request.samples, buffers[0], buffers[1], buffers[2], buffers[3], buffers[4], buffers[5]);
    for (int i = 0; i < BUFFERS; i++) {
      fwrite(buffers[i], 1, request.sizes[i], stdout);
      free(buffers[i]);
    }
    fflush(stdout);
  }
}
