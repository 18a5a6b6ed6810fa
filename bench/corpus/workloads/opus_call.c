/* Encodes and decodes seeded sound as speech, as music and as both, and loses some packets on the way. */
#include <opus.h>
#include <stdio.h>

#include "media.h"

enum { RATE = 48000, FRAME = 960, CHANNELS = 2, FRAMES = 750 };

static int call(int application, int bitrate) {
  int error;
  OpusEncoder *encoder = opus_encoder_create(RATE, CHANNELS, application, &error);
  OpusDecoder *decoder = opus_decoder_create(RATE, CHANNELS, &error);
  if (!encoder || !decoder) return 1;
  opus_encoder_ctl(encoder, OPUS_SET_BITRATE(bitrate));
  unsigned packets = 0, heard = 0;
  for (int frame = 0; frame < FRAMES; frame++) {
    opus_int16 samples[FRAME * CHANNELS];
    unsigned char packet[1500];
    for (int i = 0; i < FRAME * CHANNELS; i++) samples[i] = sound((frame * FRAME + i / 2) / (2 + i % 2));
    int size = opus_encode(encoder, samples, FRAME, packet, sizeof packet);
    int lost = frame % 50 == 49;
    if (size < 0 || opus_decode(decoder, lost ? NULL : packet, size, samples, FRAME, 0) != FRAME) return 1;
    packets = checksum(packets, packet, size);
    heard = checksum(heard, samples, sizeof samples);
  }
  printf("%d bit/s: packets %08x, sound %08x\n", bitrate, packets, heard);
  opus_encoder_destroy(encoder);
  opus_decoder_destroy(decoder);
  return 0;
}

int main(void) {
  return call(OPUS_APPLICATION_VOIP, 12000) || call(OPUS_APPLICATION_VOIP, 32000) || call(OPUS_APPLICATION_AUDIO, 128000);
}
