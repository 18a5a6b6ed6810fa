// A document tree on containers of its own: C++ as it is commonly written, with layers of small templates.
using size_t = unsigned long;
void *operator new(size_t, void *place) noexcept;
extern "C" int printf(const char *, ...), snprintf(char *, size_t, const char *, ...);

namespace basic {
template <class T> constexpr T &&move(T &value) noexcept { return static_cast<T &&>(value); }
template <class T> const T &max(const T &a, const T &b) { return a < b ? b : a; }
template <class T> const T &min(const T &a, const T &b) { return b < a ? b : a; }
template <class T> void swap(T &a, T &b) noexcept { T kept = move(a); a = move(b); b = move(kept); }
template <class A, class B> struct Pair { A first; B second; };

struct Fault {
    explicit Fault(const char *reason) : reason(reason) {}
    virtual ~Fault() = default;
    virtual const char *what() const noexcept { return reason; }
    const char *reason;
};

template <class T> struct Allocator {
    T *allocate(size_t count) {
        if (count > ~size_t(0) / 2 / sizeof(T)) throw Fault("too large");
        return static_cast<T *>(::operator new(count * sizeof(T)));
    }
    void release(T *memory) noexcept { if (memory) ::operator delete(memory); }
    template <class... A> void construct(T *place, A &&...with) { ::new (place) T(static_cast<A &&>(with)...); }
    void destroy(T *first, T *last) noexcept { for (; first != last; ++first) first->~T(); }
};

template <class T> class Cursor {
    T *at;
public:
    explicit Cursor(T *const &at) noexcept : at(at) {}
    T *const &base() const noexcept { return at; }
    T &operator*() const noexcept { return *at; }
    T *operator->() const noexcept { return at; }
    Cursor &operator++() noexcept { ++at; return *this; }
    Cursor &operator--() noexcept { --at; return *this; }
    Cursor operator+(long steps) const noexcept { return Cursor(at + steps); }
    friend long operator-(const Cursor &a, const Cursor &b) noexcept { return a.base() - b.base(); }
    friend bool operator!=(const Cursor &a, const Cursor &b) noexcept { return a.base() != b.base(); }
};

template <class T> class Vector : Allocator<T> {
    T *first = nullptr, *last = nullptr, *limit = nullptr;
    void grow(size_t room) {
        T *fresh = this->allocate(room), *next = fresh;
        try {
            for (T &each : *this) this->construct(next++, move(each));
        } catch (...) {
            this->destroy(fresh, next);
            this->release(fresh);
            throw;
        }
        this->destroy(first, last);
        this->release(first);
        first = fresh, last = next, limit = fresh + room;
    }
public:
    Vector() = default;
    Vector(const Vector &other) : Vector() { for (const T &each : other) add(each); }
    Vector(Vector &&other) noexcept { *this = move(other); }
    Vector &operator=(Vector &&other) noexcept { swap(first, other.first); swap(last, other.last); swap(limit, other.limit); return *this; }
    ~Vector() { this->destroy(first, last); this->release(first); }
    size_t size() const noexcept { return last - first; }
    bool empty() const noexcept { return !(begin() != end()); }
    Cursor<T> begin() const noexcept { return Cursor<T>(first); }
    Cursor<T> end() const noexcept { return Cursor<T>(last); }
    T &at(size_t index) const { if (index >= size()) throw Fault("out of range"); return first[index]; }
    template <class... A> T &add(A &&...with) {
        if (last == limit) grow(size() + max<size_t>(size(), 1));
        this->construct(last, static_cast<A &&>(with)...);
        return *last++;
    }
};

class String : Allocator<char> {
    char *text = local;
    size_t length = 0;
    union { char local[16]; size_t room; };
    bool isLocal() const { return text == local; }
    size_t capacity() const { return isLocal() ? 15 : room; }
public:
    String() noexcept { local[0] = 0; }
    String(const char *from) : String() { append(from, __builtin_strlen(from)); }
    String(const String &other) : String() { *this += other; }
    String(String &&other) noexcept : String() { *this = move(other); }
    ~String() { if (!isLocal()) release(text); }
    String &operator=(String &&other) noexcept {
        if (!isLocal()) release(text);
        text = other.isLocal() ? local : other.text;
        length = other.length;
        __builtin_memcpy(local, other.local, sizeof local);
        other.text = other.local, other.length = 0;
        return *this;
    }
    String &append(const char *more, size_t count);
    String &operator+=(const String &other) { return append(other.data(), other.size()); }
    String &operator+=(char letter) { return append(&letter, 1); }
    const char *data() const noexcept { return text; }
    size_t size() const noexcept { return length; }
    int compare(const String &other) const {
        int order = __builtin_memcmp(data(), other.data(), min(size(), other.size()));
        return order ? order : int(size() - other.size());
    }
    friend bool operator<(const String &a, const String &b) { return a.compare(b) < 0; }
    friend String operator+(String a, const String &b) { return move(a += b); }
};

String &String::append(const char *more, size_t count) {
    if (length + count > capacity()) {
        size_t wanted = max(length + count, 2 * capacity());
        char *fresh = static_cast<char *>(__builtin_memcpy(allocate(wanted + 1), text, length));
        if (!isLocal()) release(text);
        text = fresh, room = wanted;
    }
    __builtin_memcpy(text + length, more, count);
    text[length += count] = 0;
    return *this;
}

template <class T> class Shared {
    T *target = nullptr;
public:
    Shared() = default;
    Shared(T *target) noexcept : target(target) { if (target) __atomic_fetch_add(&target->owners, 1, __ATOMIC_RELAXED); }
    Shared(const Shared &other) noexcept : Shared(other.target) {}
    Shared &operator=(Shared other) noexcept { swap(target, other.target); return *this; }
    ~Shared() { if (target && __atomic_sub_fetch(&target->owners, 1, __ATOMIC_ACQ_REL) == 0) delete target; }
    T *operator->() const noexcept { return target; }
    explicit operator bool() const noexcept { return target; }
};

template <class C, class Less> void sort(C from, C to, Less less) {
    while (to - from > 1) {
        C split = from;
        for (C each = from + 1; each != to; ++each) if (less(*each, *from)) swap(*++split, *each);
        swap(*from, *split);
        sort(from, split, less);
        from = split + 1;
    }
}

template <class K, class V> class Map {
    struct Entry { Pair<K, V> item; Entry *sides[2] = {}; ~Entry() { delete sides[0]; delete sides[1]; } } *root = nullptr;
    template <class F> static void walk(const Entry *entry, F &visit) {
        for (; entry; entry = entry->sides[1]) walk(entry->sides[0], visit), visit(entry->item);
    }
public:
    ~Map() { delete root; }
    V &operator[](const K &key) {
        Entry **link = &root;
        while (*link && (key < (*link)->item.first || (*link)->item.first < key)) link = &(*link)->sides[(*link)->item.first < key];
        return (*link ? *link : *link = new Entry{{key, V()}})->item.second;
    }
    template <class F> void forEach(F visit) const { walk(root, visit); }
};
} // namespace basic

using namespace basic;

template <class T> String spell(const char *pattern, T value) {
    char digits[32];
    snprintf(digits, sizeof digits, pattern, value);
    return digits;
}

struct Node {
    int owners = 0;
    virtual ~Node() = default;
    virtual String write(int indent) const = 0;
    virtual void count(Map<String, long> &) const {}
};

struct Number final : Node {
    double value;
    explicit Number(double value) : value(value) {}
    String write(int) const override { return value == long(value) ? spell("%ld", long(value)) : spell("%g", value); }
};

struct Word final : Node {
    String text;
    explicit Word(String text) : text(move(text)) {}
    String write(int) const override { return "\"" + text + "\""; }
    void count(Map<String, long> &words) const override { ++words[text]; }
};

struct List : Node {
    Vector<Shared<Node>> items;
    String write(int indent) const override {
        String out = "(";
        for (const auto &item : items) {
            out += '\n';
            for (int i = 0; i <= indent; i++) out += "  ";
            out += item->write(indent + 1);
        }
        return items.empty() ? "()" : out + ")";
    }
    void count(Map<String, long> &words) const override { for (auto item : items) item->count(words); }
};

class Reader {
    const char *at;
    Vector<Pair<int, String>> notes;
    Map<int, Vector<double>> numbersByDepth;
    bool takes(char low, char high) const { return *at >= low && *at <= high; }
public:
    explicit Reader(const char *text) : at(text) {}
    ~Reader() { for (auto &[depth, note] : notes) printf("%d: %s\n", depth, note.data()); }
    Shared<Node> read(int depth) {
        static const String unclosed = "a list is not closed";
        while (*at == ' ') at++;
        if (takes('0', '9')) {
            double value = 0;
            while (takes('0', '9')) value = 10 * value + (*at++ - '0');
            return new Number(numbersByDepth[depth].add(value));
        }
        if (takes('a', 'z')) {
            String text;
            while (takes('a', 'z')) text += *at++;
            return new Word(move(text));
        }
        if (*at == ')') return at++, nullptr;
        if (*at++ != '(') throw Fault(unclosed.data());
        List *list = new List;
        Shared<Node> held = list;
        while (Shared<Node> item = read(depth + 1)) list->items.add(item);
        if (list->items.size() > 9) notes.add(Pair<int, String>{depth, "long: " + list->items.at(0)->write(0)});
        return held;
    }
};

int main(int count, char **texts) {
    Map<String, long> words;
    Vector<String> written;
    for (int i = 1; i < count; i++) {
        try {
            Shared<Node> document = Reader(texts[i]).read(0);
            document->count(words);
            written.add(spell("%d: ", i) + document->write(0));
        } catch (const Fault &fault) {
            written.add(String("refused: ") + fault.what());
        }
    }
    Vector<Pair<String, long>> ranked;
    words.forEach([&](const auto &entry) { ranked.add(entry); });
    sort(ranked.begin(), ranked.end(), [](auto &a, auto &b) { return a.second > b.second; });
    sort(written.begin(), written.end(), [](auto &a, auto &b) { return a < b; });
    for (const String &line : Vector<String>(written)) printf("%s\n", line.data());
    for (auto &[word, times] : ranked) printf("%s %ld\n", word.data(), times);
}
