/* Each overrun must abort and each copy that fits must not. Right: exit 0. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static char source[64];
static char *volatile escaped;
static volatile size_t sixteen = 16;

static void constant_block(size_t length) {
  char *block = malloc(16);
  memcpy(block, source, length);
  escaped = block;
}

static void block_never_read(size_t length) {
  char *block = calloc(5, 4);
  memset(block + 4, 1, length);
}

static void either_block(size_t length) {
  char *block = sixteen == 16 ? malloc(16) : calloc(1, 8);
  memmove(block, source, length);
  escaped = block;
}

static void variable_block(size_t length) {
  char *block = malloc(sixteen);
  memcpy(block, source, length);
  escaped = block;
}

static void smaller_of_two(size_t length) {
  char *block = sixteen == 16 ? malloc(sixteen) : calloc(sixteen, 4);
  memcpy(block, source, length);
  escaped = block;
}

static void walked_block(size_t length) {
  char *at = malloc(2 * sixteen);
  escaped = at;
  for (size_t i = 0; i < sixteen; i++) *at++ = 0;
  memcpy(at, source, length);
}

static void variable_array(size_t length) {
  char array[sixteen + 3];
  memcpy(array + sixteen - 13, source, length);
  escaped = array;
}

static int aborts(void (*copy)(size_t), size_t length) {
  int status;
  if (fork() == 0) {
    close(2);
    copy(length);
    _exit(0);
  }
  wait(&status);
  return WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT;
}

int main(void) {
  void (*volatile copies[])(size_t) = {
      constant_block, block_never_read, either_block, variable_block, smaller_of_two, walked_block, variable_array};
  for (int i = 0; i < (_FORTIFY_SOURCE == 3 ? 7 : 3); i++) {
    if (aborts(copies[i], 16) || !aborts(copies[i], 17)) return i + 1;
  }
  return 0;
}
