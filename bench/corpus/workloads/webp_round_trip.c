/* Encodes a seeded picture with loss and without, and decodes it at its own size and scaled. */
#include <stdio.h>
#include <webp/decode.h>
#include <webp/encode.h>

#include "media.h"

enum { WIDTH = 800, HEIGHT = 600, STRIDE = 4 * WIDTH };

static uint8_t picture[HEIGHT * STRIDE];

static int decode(const uint8_t *file, size_t size, WEBP_CSP_MODE mode, int width) {
  WebPDecoderConfig config;
  if (!WebPInitDecoderConfig(&config)) return 1;
  config.output.colorspace = mode;
  config.options.use_scaling = width != WIDTH;
  config.options.scaled_width = width;
  config.options.scaled_height = width * HEIGHT / WIDTH;
  if (WebPDecode(file, size, &config) != VP8_STATUS_OK) return 1;
  printf("  width %d: %08x\n", width, checksum(0, config.output.u.RGBA.rgba, config.output.u.RGBA.size));
  WebPFreeDecBuffer(&config.output);
  return 0;
}

static int report(uint8_t *file, size_t size) {
  printf("%zu bytes: %08x\n", size, checksum(0, file, size));
  int failed = decode(file, size, MODE_RGB, WIDTH) || decode(file, size, MODE_bgrA, 333) || decode(file, size, MODE_RGBA, 1200);
  WebPFree(file);
  return failed;
}

int main(void) {
  for (int y = 0; y < HEIGHT; y++) {
    for (int x = 0; x < STRIDE; x++) picture[y * STRIDE + x] = x % 4 == 3 ? 255 - y / 8 : pixel(x / 4 + 20 * (x % 4), y);
  }
  uint8_t *file;
  for (int quality = 20; quality <= 95; quality += 25) {
    size_t size = WebPEncodeRGBA(picture, WIDTH, HEIGHT, STRIDE, quality, &file);
    if (report(file, size)) return 1;
  }
  size_t size = WebPEncodeLosslessRGBA(picture, WIDTH, HEIGHT, STRIDE, &file);
  return report(file, size);
}
