// runner LIBRARY [FUNCTION INPUT]... calls each function of a shared library on its input, with fresh variables.
// For each call it writes the number of values observed and then the values, as 64-bit words.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <link.h>
#include <unistd.h>
#include <vector>

static const unsigned MOST_SECONDS = 5;
static const size_t MOST_VALUES = 1 << 20;

static std::vector<uint64_t> observed;
static char *variables;
static std::vector<char> initial;

extern "C" void observe(uint64_t value) {
  if (observed.size() == MOST_VALUES)
    abort();
  observed.push_back(value);
}

extern "C" void raise_exception() { throw 0; }

static int remember_variables(dl_phdr_info *library, size_t, void *name) {
  for (int i = 0; !strcmp(library->dlpi_name, (char *)name) && i < library->dlpi_phnum; i++) {
    const ElfW(Phdr) &segment = library->dlpi_phdr[i];
    if (segment.p_type == PT_LOAD && (segment.p_flags & PF_W)) {
      variables = (char *)(library->dlpi_addr + segment.p_vaddr);
      initial.assign(variables, variables + segment.p_memsz);
    }
  }
  return 0;
}

int main(int count, char **words) {
  void *library = dlopen(words[1], RTLD_NOW);
  if (!library) {
    fprintf(stderr, "%s\n", dlerror());
    return 2;
  }
  dl_iterate_phdr(remember_variables, words[1]);
  for (int i = 2; i + 1 < count; i += 2) {
    memcpy(variables, initial.data(), initial.size());
    observed.clear();
    alarm(MOST_SECONDS);
    ((void (*)(int))dlsym(library, words[i]))(atoi(words[i + 1]));
    uint64_t size = observed.size();
    fwrite(&size, sizeof size, 1, stdout);
    fwrite(observed.data(), sizeof size, size, stdout);
    fflush(stdout);
  }
}
