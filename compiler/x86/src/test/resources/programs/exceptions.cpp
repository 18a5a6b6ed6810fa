// Catch clauses by type, clean-ups, rethrowing, exception specifications, and registers that live across a throw.
#include <cassert>
#include <exception>
#include <stdexcept>
#include <string>

static std::string trail;

struct Mark {
    char letter;
    ~Mark() { trail += letter; }
};

template <typename T> __attribute__((noinline)) int raise(T thrown) {
    Mark mark{'r'};
    throw thrown;
}

__attribute__((noinline)) static int classify(int kind, long a, long b, double c) {
    try {
        Mark mark{'c'};
        try {
            return kind == 0 ? raise(1) : kind == 1 ? raise(2.0) : kind == 2 ? raise(std::range_error("")) : raise('x');
        } catch (double) {
            throw;
        } catch (int number) {
            return number + a;
        }
    } catch (const std::exception &) {
        return a * b;
    } catch (double number) {
        return number + c;
    } catch (...) {
        return -1;
    }
}

__attribute__((noinline)) static void only_ints(int kind) throw(int) { kind ? raise(1.0) : raise(5); }

__attribute__((noinline)) static __int128 wide(__int128 value) { return value > 5 ? raise(3) : value << 64; }

int main(int argc, char **) {
    assert(classify(argc - 1, 3, 4, 5) == 4 && classify(argc, 3, 4, 5) == 7);
    assert(classify(argc + 1, 3, 4, 5) == 12 && classify(argc + 2, 3, 4, 5) == -1);
    assert(trail == "rcrcrcrc");
    std::set_unexpected([] { throw 6; });
    for (int kind = 0; kind < 2; kind++) {
        try {
            only_ints(kind);
            return 1;
        } catch (int number) {
            assert(number == 5 + kind);
        }
    }
    __int128 sum = 0;
    for (int i = 4; i < 8; i++) {
        try {
            sum += wide(i * argc);
        } catch (int number) {
            sum += number;
        }
    }
    assert(sum == ((__int128) 9 << 64) + 6);
}
