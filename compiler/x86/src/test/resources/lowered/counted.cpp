// Compiled twice, once with SECOND, so that both objects have the inline function and the template.
inline int clamp(int x) { return x > 1 && (x < 5 || x == 8) ? x : 0; }
inline int neverCalled() { return 1; }
template <class T> T twice(T x) { return x + x; }
int second(int n);

#ifdef SECOND
static int local(int n) {
  switch (n % 3) {
    case 0: return clamp(n);
    case 1: return twice(n);
    default: throw n;
  }
}

int (*volatile through)(int) = local;

int second(int n) {
  try {
    return through(n);
  } catch (int) {
    return 0;
  }
}
#else
static int local(int n) { return clamp(n) + twice(n); }

int main() {
  int total = 0;
  for (int i = 0; i < 10; i++) total += local(i) + second(i);
  return total != 134;
}
#endif
