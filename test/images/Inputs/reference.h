// Images as the OpenCL 3.0 specification words them, with no regard for speed.
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct {
  void *data;
  size_t width, height, depth, array_size, row_pitch, slice_pitch;
  uint32_t order, type;
} ocl_image;

enum { R = 0x10B0, A, RG, RA, RGB, RGBA, BGRA, ARGB, INTENSITY, LUMINANCE, Rx, RGx, RGBx, DEPTH,
       sRGB = 0x10BF, sRGBx, sRGBA, sBGRA, ABGR };
enum { SNORM8 = 0x10D0, SNORM16, UNORM8, UNORM16, P565, P555, P101010, INT8, INT16, INT32, UINT8, UINT16, UINT32,
       HALF, FLOAT, P101010_2 = 0x10E0 };
enum { NORMALIZED = 1, NONE = 0, EDGE = 2, CLAMP = 4, REPEAT = 6, MIRROR = 8, MODE = 14, NEAREST = 16, LINEAR = 32 };

static bool is_packed(int type) { return type == P565 || type == P555 || type == P101010 || type == P101010_2; }
static bool is_srgb(int order) { return order >= sRGB && order <= sBGRA; }
static bool is_integer(int type) { return type >= INT8 && type <= UINT32; }
static bool is_signed(int type) { return type == SNORM8 || type == SNORM16 || (type >= INT8 && type <= INT32); }

// The channels in memory. The x's are ignored.
static const char *channels(int order) {
  switch (order) {
  case R: case DEPTH: case INTENSITY: case LUMINANCE: return "r";
  case A: return "a";
  case RG: return "rg";
  case RA: return "ra";
  case Rx: return "rx";
  case RGx: return "rgx";
  case RGB: case sRGB: return "rgb";
  case RGBx: case sRGBx: return "rgbx";
  case RGBA: case sRGBA: return "rgba";
  case BGRA: case sBGRA: return "bgra";
  case ARGB: return "argb";
  case ABGR: return "abgr";
  default: return NULL;
  }
}

// The bytes of a channel, or of a whole packed texel.
static int element_size(int type) {
  switch (type) {
  case SNORM8: case UNORM8: case INT8: case UINT8: return 1;
  case SNORM16: case UNORM16: case INT16: case UINT16: case HALF: case P565: case P555: return 2;
  case INT32: case UINT32: case FLOAT: case P101010: case P101010_2: return 4;
  default: return 0;
  }
}

static bool is_valid(int order, int type) {
  if (!channels(order) || !element_size(type)) return false;
  if (is_srgb(order)) return type == UNORM8;
  if (type == P101010_2) return order == RGBA;
  return !is_packed(type) || order == RGB || order == RGBx;
}

static int texel_size(const ocl_image *image) {
  return element_size(image->type) * (is_packed(image->type) ? 1 : strlen(channels(image->order)));
}

static uint32_t element(const char *at, int size) {
  uint16_t two;
  uint32_t four;
  return size == 1 ? (uint8_t)*at : size == 2 ? (memcpy(&two, at, 2), two) : (memcpy(&four, at, 4), four);
}

// A channel as it is stored. It has 0 bits if the format lacks it.
typedef struct { uint32_t value; int bits; } Channel;

static Channel stored(const ocl_image *image, const char *texel, int lane) {
  int size = element_size(image->type);
  if (is_packed(image->type)) {
    static const int high_and_low[][4][2] = {
      {{15, 11}, {10, 5}, {4, 0}, {-1, 0}}, {{14, 10}, {9, 5}, {4, 0}, {-1, 0}},
      {{29, 20}, {19, 10}, {9, 0}, {-1, 0}}, {{31, 22}, {21, 12}, {11, 2}, {1, 0}}};
    const int *field = high_and_low[image->type == P101010_2 ? 3 : image->type - P565][lane];
    int bits = field[0] - field[1] + 1;
    return (Channel){element(texel, size) >> field[1] & ((1u << bits) - 1), bits};
  }
  const char *all = channels(image->order), *found = strchr(all, "rgba"[lane]);
  return found ? (Channel){element(texel + (found - all) * size, size), 8 * size} : (Channel){0, 0};
}

static double integer(int type, Channel channel) {
  bool is_negative = is_signed(type) && channel.value >> (channel.bits - 1);
  return channel.value - (is_negative ? ldexp(1, channel.bits) : 0);
}

static double greatest(int type, int bits) { return ldexp(1, bits - is_signed(type)) - 1; }

static double from_half(uint32_t bits) {
  int exponent = bits >> 10 & 31, fraction = bits & 1023;
  double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                : exponent   ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
  return bits & 0x8000 ? -size : size;
}

static double nearest_half(double x) {
  if (!isfinite(x) || x == 0) return x;
  int last_place = (ilogb(x) < -14 ? -14 : ilogb(x)) - 10;
  double rounded = ldexp(rint(ldexp(x, -last_place)), last_place);
  return fabs(rounded) > 65504 ? x * INFINITY : rounded;
}

static double clamp(double x, double low, double high) { return x < low ? low : x > high ? high : x; }

static double channel_value(const ocl_image *image, const char *texel, int lane) {
  if (image->order == INTENSITY || (image->order == LUMINANCE && lane < 3)) lane = 0;
  Channel channel = stored(image, texel, lane);
  float single;
  if (!channel.bits) return lane == 3;
  if (image->type == FLOAT) return memcpy(&single, &channel.value, 4), single;
  if (image->type == HALF) return from_half(channel.value);
  if (is_integer(image->type)) return integer(image->type, channel);
  double c = fmax(-1, integer(image->type, channel) / greatest(image->type, channel.bits));
  if (!is_srgb(image->order) || lane == 3) return c;
  return c <= 0.04045 ? c / 12.92 : pow((c + 0.055) / 1.055, 2.4);
}

// Whether a write of `colour` left the right value in a channel.
static bool holds(const ocl_image *image, const char *texel, int lane, double colour) {
  Channel channel = stored(image, texel, lane);
  int type = image->type;
  if (!channel.bits) return true;
  if (type == FLOAT || type == HALF) {
    double wanted = type == HALF ? nearest_half(colour) : colour, found = channel_value(image, texel, lane);
    return isnan(wanted) ? isnan(found) : !memcmp(&wanted, &found, sizeof found);
  }
  double high = greatest(type, channel.bits), low = is_signed(type) ? -high - 1 : 0, found = integer(type, channel);
  if (is_integer(type)) return found == clamp(colour, low, high);
  if (isnan(colour)) return found == 0;
  if (!is_srgb(image->order) || lane == 3) return found == clamp(rintf((float)colour * (float)high), low, high);
  double c = clamp(colour, 0, 1);
  // The specification allows 0.6.
  return fabs(found - 255 * (c < 0.0031308 ? 12.92 * c : 1.055 * pow(c, 1 / 2.4) - 0.055)) <= 0.5001;
}

static double border(int order, int lane) {
  return lane == 3 && (order == R || order == RG || order == RGB || order == LUMINANCE || order == sRGB);
}

// Along one axis: the two locations that a sampler selects, and the weight of the second.
typedef struct { double i[2], a; bool is_undefined; } Selection;

static Selection select_texels(int sampler, float s, int size) {
  int mode = sampler & MODE;
  bool is_linear = sampler & LINEAR;
  if (mode == REPEAT) s = s - floorf(s);
  if (mode == MIRROR) s = fabsf(s - 2.0f * rintf(0.5f * s));
  float u = sampler & NORMALIZED ? s * size : s, from = is_linear ? u - 0.5f : u;
  Selection it = {{floorf(from), (double)floorf(from) + is_linear}, is_linear ? from - floorf(from) : 0, !isfinite(u)};
  for (double *i = it.i; i < it.i + 2; i++) {
    if (mode == REPEAT) *i = *i < 0 ? *i + size : *i > size - 1 ? *i - size : *i;
    if (mode == MIRROR || mode == EDGE) *i = clamp(*i, 0, size - 1);
    if (mode == CLAMP) *i = clamp(*i, -1, size);
    if (mode == NONE && (*i < 0 || *i > size - 1)) it.is_undefined = true;
  }
  return it;
}

static char *texel_at(const ocl_image *image, size_t x, size_t y, size_t slice) {
  return (char *)image->data + slice * image->slice_pitch + y * image->row_pitch + x * texel_size(image);
}

typedef struct {
  double colour[4];
  // Of the greatest texel that went into each channel.
  double magnitude[4];
  bool is_undefined;
} Sample;

static Sample sample(const ocl_image *image, int axes, bool is_array, int sampler, const float *coordinates) {
  int sizes[] = {image->width, image->height, image->depth};
  Selection along[3] = {0};
  Sample it = {0};
  for (int axis = 0; axis < axes; axis++) {
    along[axis] = select_texels(sampler, coordinates[axis], sizes[axis]);
    it.is_undefined |= along[axis].is_undefined;
  }
  double layer = is_array ? clamp(rintf(coordinates[axes]), 0, image->array_size - 1) : 0;
  if ((it.is_undefined |= isnan(layer))) return it;

  for (int corner = 0; corner < (sampler & LINEAR ? 1 << axes : 1); corner++) {
    double at[3], weight = 1;
    bool is_outside = false;
    for (int axis = 0; axis < 3; axis++) {
      int side = corner >> axis & 1;
      at[axis] = along[axis].i[side];
      weight *= side ? along[axis].a : 1 - along[axis].a;
      is_outside |= at[axis] < 0 || at[axis] >= sizes[axis];
    }
    for (int lane = 0; lane < 4; lane++) {
      double value = is_outside ? border(image->order, lane)
                                : channel_value(image, texel_at(image, at[0], at[1], at[2] + layer), lane);
      it.is_undefined |= sampler & LINEAR && !isfinite(value);
      it.colour[lane] = corner ? it.colour[lane] + weight * value : weight * value;
      it.magnitude[lane] = fmax(it.magnitude[lane], fabs(value));
    }
  }
  return it;
}
