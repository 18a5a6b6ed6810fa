// Prints what its coroutines do. A freed frame is made inaccessible, so that any later touch of it is a crash.
#include <sys/mman.h>

#include <coroutine>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>

using std::coroutine_handle;

static int frames;

struct Guarded {
  // The frame is aligned to 16 bytes and no more, and ends just before a page that cannot be touched.
  static void *operator new(std::size_t size) {
    char *pages = (char *)mmap(0, 3 * 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(pages + 2 * 4096, 4096, PROT_NONE);
    frames++;
    return pages + 2 * 4096 - ((size + 15) / 16 | 1) * 16;
  }
  static void operator delete(void *frame, std::size_t size) {
    char *pages = (char *)frame + ((size + 15) / 16 | 1) * 16 - 2 * 4096;
    if (mprotect(pages, 3 * 4096, PROT_NONE)) abort();
    frames--;
  }
};

struct Noisy {
  int id;
  Noisy(int id) : id(id) { printf("+%d ", id); }
  Noisy(const Noisy &other) : id(other.id + 100) { printf("+%d ", id); }
  ~Noisy() { printf("-%d ", id); }
};

template <int Alignment> struct Generator {
  struct promise_type : Guarded {
    alignas(Alignment) double value;
    Generator get_return_object() { return Generator(coroutine_handle<promise_type>::from_promise(*this)); }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(double next) { return value = next, std::suspend_always{}; }
    void return_void() {}
    void unhandled_exception() { throw; }
  };
  coroutine_handle<promise_type> handle;
  explicit Generator(coroutine_handle<promise_type> handle) : handle(handle) {}
  ~Generator() { handle.destroy(); }
  void print(int most) {
    while (most-- && (handle.resume(), !handle.done())) printf("%g ", handle.promise().value);
  }
};

struct Big { long words[5]; };
struct Pair { int low, high; };

static Generator<8> values(Big big, Pair pair, Noisy named, long double scale, __int128 wide) {
  int squares[6];
  int *inside = squares + 2;
  for (int i = 0; i < 6; i++) {
    Noisy turn(i);
    squares[i] = i * i + pair.low;
    wide *= 1000003;
    switch (i % 3) {
      case 0: co_yield big.words[i % 5] * scale; break;
      case 1: co_yield (long)(wide >> 70); continue;
      default: co_yield *inside + pair.high + named.id;
    }
    co_yield squares[i];
  }
}

static Generator<8> throwing(Noisy named) {
  Noisy outer(7);
  try {
    co_yield 1;
    throw 2;
  } catch (int caught) {
    printf("caught %d ", caught);
  }
  co_yield 3;
  throw named.id;
}

// Clang aligns these only if it may ask the allocator to.
template <int Alignment> static Generator<Alignment> aligned() {
  alignas(128) volatile char first[3] = {1, 2, 3};
  co_yield first[0];
  alignas(32) volatile int second = 5;
  co_yield first[2] + second;
#ifndef REFERENCE
  volatile uintptr_t addresses[] = {(uintptr_t)first, (uintptr_t)&second};
  if (addresses[0] % 128 || addresses[1] % 32) abort();
#endif
}

struct Task {
  struct promise_type {
    long result = 0;
    bool failed = false;
    coroutine_handle<> waiting = std::noop_coroutine();
    Task get_return_object() { return Task(coroutine_handle<promise_type>::from_promise(*this)); }
    std::suspend_always initial_suspend() { return {}; }
    struct Return : std::suspend_always {
      coroutine_handle<> await_suspend(coroutine_handle<promise_type> self) noexcept { return self.promise().waiting; }
    };
    Return final_suspend() noexcept { return {}; }
    void return_value(long value) { result = value; }
    void unhandled_exception() { failed = true; }
  };
  coroutine_handle<promise_type> handle;
  explicit Task(coroutine_handle<promise_type> handle) : handle(handle) {}
  ~Task() { handle.destroy(); }
  bool await_ready() { return false; }
  coroutine_handle<> await_suspend(coroutine_handle<> waiting) { return handle.promise().waiting = waiting, handle; }
  long await_resume() { return handle.promise().failed ? throw 5 : handle.promise().result; }
};

static Task leaf(long n) { co_return n < 0 ? throw 4 : n % 7; }

// Without jumps from one coroutine to the next, this overflows the stack.
static Task sum(long count) {
  long total = 0;
  for (long i = 0; i < count; i++) total += co_await leaf(i) * 2 + (i & 1 ? co_await leaf(i + 1) : 0);
  try {
    co_await leaf(-1);
  } catch (int caught) {
    total += caught;
  }
  co_return total;
}

// It starts at once and frees itself, often before its first call has returned.
struct Eager {
  struct promise_type : Guarded {
    Eager get_return_object() { return {11, 22}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { throw; }
  };
  long first, second;
};

struct Converted {
  struct Proxy {
    int number;
    operator Converted() { return {number}; }
  };
  struct promise_type : Eager::promise_type {
    Proxy get_return_object() { return {33}; }
  };
  int number;
};

enum Way { DECLINES, RESUMES, DESTROYS, THROWS, PARKS };
static coroutine_handle<> parked;

struct Awaiter {
  Way way;
  bool await_ready() { return false; }
  bool await_suspend(coroutine_handle<> self) {
    switch (way) {
      case DECLINES: return false;
      case RESUMES: self.resume(); return true;
      case DESTROYS: self.destroy(); return true;
      case THROWS: throw 6;
      default: parked = self; return true;
    }
  }
  int await_resume() { return 40; }
};

template <class Result> static Result eager(Way way, Noisy named) {
  Noisy local(8);
  try {
    printf("got %d ", named.id + co_await Awaiter{way});
  } catch (int caught) {
    printf("caught %d ", caught);
  }
  printf("got %d ", co_await Awaiter{way == PARKS ? RESUMES : DECLINES});
}

static Eager neverSuspends(int n) {
  printf("%d ", n);
  co_return;
}

int main() {
  for (int most : {0, 1, 3, 4, 100}) {
    values({{1, 2, 3, 4, 5}}, {6, 7}, 9, 0.5L, (__int128)1 << 60).print(most);
    puts("");
  }
  Generator<8> *failing = new Generator<8>(throwing(1));
  try {
    failing->print(9);
  } catch (int caught) {
    printf("escaped %d, done %d ", caught, failing->handle.done());
  }
  delete failing;
  aligned<8>().print(9);
  aligned<64>().print(9);

  Task task = sum(200000);
  task.handle.resume();
  printf("\nsum %ld, done %d\n", task.handle.promise().result, task.handle.done());

  for (Way way : {DECLINES, RESUMES, DESTROYS, THROWS, PARKS}) {
    Eager result = eager<Eager>(way, 2);
    if (way == PARKS) parked.resume();
    printf("%ld %ld %d\n", result.first, result.second, eager<Converted>(way, 3).number);
  }
  parked.destroy();
  printf("%ld ", neverSuspends(5).second);

  void *idle = __builtin_coro_noop();
  __builtin_coro_resume(idle);
  __builtin_coro_destroy(idle);
  printf("idle %d, frames %d\n", __builtin_coro_done(idle), frames);
}
