// Writes 8-bit RGBA pixels as a PNG file, without compression.
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct {
  FILE *file;
  uint32_t crc, adler_low, adler_high;
} png_writer;

static void png_byte(png_writer *png, uint8_t byte) {
  fputc(byte, png->file);
  png->crc ^= byte;
  for (int bit = 0; bit < 8; bit++) png->crc = png->crc >> 1 ^ (png->crc & 1 ? 0xEDB88320 : 0);
}

static void png_number(png_writer *png, uint32_t number, int bytes) {
  while (bytes--) png_byte(png, number >> 8 * bytes & 0xFF);
}

static void png_begin_chunk(png_writer *png, const char *type, uint32_t size) {
  png_number(png, size, 4);
  png->crc = ~0u;
  while (*type) png_byte(png, *type++);
}

static void png_end_chunk(png_writer *png) { png_number(png, ~png->crc, 4); }

// A byte that counts towards zlib's checksum.
static void png_data(png_writer *png, uint8_t byte) {
  png_byte(png, byte);
  png->adler_low = (png->adler_low + byte) % 65521;
  png->adler_high = (png->adler_high + png->adler_low) % 65521;
}

// Each row is one stored block, so `width` must be below 16,384.
static bool write_png(const char *path, const void *pixels, uint32_t width, uint32_t height) {
  png_writer png = {fopen(path, "wb"), 0, 1, 0};
  if (!png.file) return false;
  fputs("\x89PNG\r\n\x1A\n", png.file);

  png_begin_chunk(&png, "IHDR", 13);
  png_number(&png, width, 4);
  png_number(&png, height, 4);
  png_number(&png, 0x0806, 2); // 8 bits for each channel of RGBA
  png_number(&png, 0, 3);
  png_end_chunk(&png);

  uint32_t row_size = 1 + 4 * width;
  png_begin_chunk(&png, "IDAT", 2 + height * (5 + row_size) + 4);
  png_number(&png, 0x7801, 2); // zlib's header
  const uint8_t *next = pixels;
  for (uint32_t y = 0; y < height; y++) {
    png_byte(&png, y + 1 == height);
    uint32_t swapped_size = (row_size & 0xFF) << 8 | row_size >> 8;
    png_number(&png, swapped_size, 2);
    png_number(&png, ~swapped_size, 2);
    png_data(&png, 0); // no filter
    for (uint32_t i = 1; i < row_size; i++) png_data(&png, *next++);
  }
  png_number(&png, png.adler_high << 16 | png.adler_low, 4);
  png_end_chunk(&png);

  png_begin_chunk(&png, "IEND", 0);
  png_end_chunk(&png);
  bool failed = ferror(png.file);
  return fclose(png.file) == 0 && !failed;
}
