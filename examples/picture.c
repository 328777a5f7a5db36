// Paints a picture with swirl.cl, smooths it with blur.cl, checks both against plain C, and writes it as a PNG.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "blur.cl.h"
#include "png.h"
#include "swirl.cl.h"

// The groups do not divide the height, so those at the bottom are smaller.
enum { WIDTH = 960, HEIGHT = 540, GROUP = 16, TEXELS = 64 };
static const float TWIST = 5;

static ocl_uchar4 texture[TEXELS][TEXELS], swirled[HEIGHT][WIDTH], blurred[HEIGHT][WIDTH];

static void paint_texture(void) {
  static const ocl_uchar4 palette[] = {
      {{24, 52, 86, 255}}, {{42, 157, 143, 255}}, {{244, 211, 125, 255}}, {{231, 111, 81, 255}}};
  for (int y = 0; y < TEXELS; y++)
    for (int x = 0; x < TEXELS; x++) texture[y][x] = palette[(x / 16 + y / 16 * 2) % 4];
}

static int run_kernels(void) {
  ocl_range range = {.dimensions = 2, .global_size = {WIDTH, HEIGHT, 1}, .local_size = {GROUP, GROUP, 1}};
  ocl_image source = {texture, TEXELS, TEXELS, 1, 1, sizeof texture[0], 0, OCL_RGBA, OCL_UNORM_INT8};
  ocl_image picture = {swirled, WIDTH, HEIGHT, 1, 1, sizeof swirled[0], 0, OCL_RGBA, OCL_UNORM_INT8};
  int status = swirl_launch(&range, &source, &picture, TWIST);
  if (status != OCL_SUCCESS) return status;
  return blur_launch(&range, swirled, blurred, sizeof(ocl_uchar4[GROUP + 2][GROUP + 2]));
}

static double texel(double x, double y, int channel) {
  return texture[(int)floor(y) & (TEXELS - 1)][(int)floor(x) & (TEXELS - 1)].s[channel];
}

static double expected_swirl(int column, int row, int channel) {
  double x = (2.0 * column - WIDTH) / HEIGHT, y = (2.0 * row - HEIGHT) / HEIGHT;
  double angle = TWIST * exp(-2 * (x * x + y * y));
  double u = (x * cos(angle) - y * sin(angle)) * TEXELS - 0.5, v = (y * cos(angle) + x * sin(angle)) * TEXELS - 0.5;
  double right = u - floor(u), below = v - floor(v);
  return (1 - below) * ((1 - right) * texel(u, v, channel) + right * texel(u + 1, v, channel)) +
         below * ((1 - right) * texel(u, v + 1, channel) + right * texel(u + 1, v + 1, channel));
}

static int inside(int position, int size) { return position < 0 ? 0 : position < size ? position : size - 1; }

static double expected_blur(int column, int row, int channel) {
  double sum = 0;
  for (int y = row - 1; y <= row + 1; y++)
    for (int x = column - 1; x <= column + 1; x++) sum += swirled[inside(y, HEIGHT)][inside(x, WIDTH)].s[channel];
  return sum / 9;
}

// Rounding to a byte costs up to 0.5, and single precision a little more.
static bool check(const char *kernel, ocl_uchar4 result[HEIGHT][WIDTH], double (*expected)(int, int, int)) {
  int right = 0;
  for (int y = 0; y < HEIGHT; y++)
    for (int x = 0; x < WIDTH; x++)
      for (int channel = 0; channel < 4; channel++)
        right += fabs(result[y][x].s[channel] - expected(x, y, channel)) < 0.55;
  printf("%s: %d of %d values agree with plain C\n", kernel, right, 4 * WIDTH * HEIGHT);
  return right == 4 * WIDTH * HEIGHT;
}

int main(int argc, char **argv) {
  const char *path = argc > 1 ? argv[1] : "picture.png";
  paint_texture();
  int status = run_kernels();
  if (status != OCL_SUCCESS) {
    fprintf(stderr, "a launch failed with error %d\n", status);
    return EXIT_FAILURE;
  }
#ifdef _OPENMP
  printf("ran on %d threads\n", omp_get_max_threads());
#endif
  bool is_right = check("swirl", swirled, expected_swirl);
  is_right &= check("blur", blurred, expected_blur);
  if (!write_png(path, blurred, WIDTH, HEIGHT)) {
    perror(path);
    return EXIT_FAILURE;
  }
  printf("wrote %s\n", path);
  return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
