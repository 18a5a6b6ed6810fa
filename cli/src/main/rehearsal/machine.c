/* A calculator with a compiler, a stack machine and a packer for its programs: C as it is commonly written. */
typedef unsigned long size_t;
typedef unsigned char byte;
void *malloc(size_t), *realloc(void *, size_t), *memcpy(void *, const void *, size_t), *memset(void *, int, size_t);
void *memmove(void *, const void *, size_t), free(void *);
int memcmp(const void *, const void *, size_t), strcmp(const char *, const char *), printf(const char *, ...);
int vsnprintf(char *, size_t, const char *, __builtin_va_list);
size_t strlen(const char *);
double floor(double);
_Noreturn void abort(void);

#define CHECK(condition) (__builtin_expect(!(condition), 0) ? (printf("%s:%d\n", #condition, __LINE__), abort()) : (void)0)
#define COUNT(array) (int)(sizeof(array) / sizeof *(array))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define ROTATE(x, by) ((x) << (by) | (x) >> (32 - (by)))

enum kind { NOTHING, INTEGER, REAL, TEXT };
enum token { END = 256, NUMBER, NAME, WHILE, IF, ELSE, RETURN, LESS_EQUAL, SHIFT, FAULT };
enum opcode { PUSH, GET, SET, ADD, SUBTRACT, MULTIPLY, DIVIDE, REST, BELOW, AT_MOST, LEFT, NEGATE, JUMP, UNLESS, HALT };

struct value { byte kind; union { long integer; double real; struct symbol *text; }; };
struct symbol { struct symbol *next; unsigned hash; unsigned short length; unsigned reserved : 9, used : 1; char name[]; };
struct buffer { byte *bytes; size_t size, room; int failed; };
struct position { int line, column; const char *at; };

struct state {
    struct symbol **buckets;
    int bucket_count, symbol_count, token, depth;
    struct position now, start;
    struct value literal, constants[64], variables[32];
    short constant_count;
    struct buffer code;
    char message[120];
    void (*complain)(struct state *, const char *);
};

static const struct { const char *word; int token; } keywords[] = {
    {"while", WHILE}, {"if", IF}, {"else", ELSE}, {"return", RETURN}};
static const byte classes[256] = {[' '] = 1, ['\t'] = 1, ['\n'] = 1, ['0' ... '9'] = 2, ['a' ... 'z'] = 4, ['_'] = 4};
static long allocations;

static int fail(struct state *s, const char *pattern, ...) {
    __builtin_va_list values;
    __builtin_va_start(values, pattern);
    if (!s->message[0]) vsnprintf(s->message, sizeof s->message, pattern, values);
    __builtin_va_end(values);
    if (s->complain) s->complain(s, s->message);
    return s->token = FAULT;
}

static int reserve(struct buffer *b, size_t more) {
    if (b->size + more <= b->room) return 1;
    size_t room = b->room ? b->room : 64;
    while (room < b->size + more) room += room / 2;
    byte *grown = realloc(b->bytes, room);
    if (!grown) return !(b->failed = 1);
    allocations++;
    b->bytes = grown;
    b->room = room;
    return 1;
}

static void put(struct buffer *b, int value) { if (reserve(b, 1)) b->bytes[b->size++] = value; }
static void put16(struct buffer *b, unsigned value) { put(b, value >> 8); put(b, value & 0xff); }
static unsigned get16(const byte *at) { return at[0] << 8 | at[1]; }
static unsigned get32(const byte *at) { unsigned word; memcpy(&word, at, 4); return word; }

static void put_varying(struct buffer *b, unsigned long value) {
    do {
        put(b, (value & 0x7f) | (value > 0x7f ? 0x80 : 0));
    } while (value >>= 7);
}

static unsigned hash_of(const char *text, size_t length) {
    unsigned hash = 0x811c9dc5u ^ length;
    for (; length >= 4; length -= 4, text += 4) hash = ROTATE(hash ^ get32((const byte *)text), 13) * 5 + 77;
    while (length--) hash = (hash ^ (byte)*text++) * 16777619;
    return hash ^ hash >> 15;
}

static void rehash(struct state *s, int count) {
    struct symbol **buckets = malloc(count * sizeof *buckets);
    CHECK(buckets && (count & (count - 1)) == 0);
    for (int i = 0; i < count; i++) buckets[i] = 0;
    for (int i = 0; i < s->bucket_count; i++) {
        for (struct symbol *each = s->buckets[i], *next; each; each = next) {
            next = each->next;
            each->next = buckets[each->hash % count];
            buckets[each->hash % count] = each;
        }
    }
    free(s->buckets);
    s->buckets = buckets;
    s->bucket_count = count;
}

struct symbol *intern(struct state *s, const char *name, size_t length) {
    unsigned hash = hash_of(name, length);
    if (s->symbol_count * 4 >= s->bucket_count * 3) rehash(s, s->bucket_count ? 2 * s->bucket_count : 16);
    struct symbol **link = &s->buckets[hash & (s->bucket_count - 1)];
    for (; *link; link = &(*link)->next) {
        if ((*link)->hash == hash && (*link)->length == length && !memcmp((*link)->name, name, length)) return *link;
    }
    struct symbol *made = *link = malloc(sizeof *made + length + 1);
    memset(made, 0, sizeof *made);
    memcpy(made->name, name, length);
    made->name[made->length = length] = 0;
    made->hash = hash;
    s->symbol_count++;
    for (int i = 0; i < COUNT(keywords); i++) {
        if (!strcmp(keywords[i].word, made->name)) made->reserved = keywords[i].token;
    }
    return made;
}

static int advance(struct state *s) {
    if (*s->now.at == '\n') s->now.line++, s->now.column = 0;
    s->now.column++;
    return (byte)*s->now.at++;
}

static int is(const struct state *s, int mask) { return classes[(byte)*s->now.at] & mask; }

static int scan(struct state *s) {
    while (is(s, 1)) advance(s);
    s->start = s->now;
    if (is(s, 2)) {
        long whole = 0;
        while (is(s, 2)) {
            if (__builtin_mul_overflow(whole, 10, &whole)) return fail(s, "%d: too large", s->start.line);
            whole += advance(s) - '0';
        }
        s->literal = (struct value){INTEGER, .integer = whole};
        if (*s->now.at != '.') return s->token = NUMBER;
        double real = whole, scale = 1;
        for (advance(s); is(s, 2);) real += (advance(s) - '0') * (scale /= 10);
        s->literal = (struct value){REAL, .real = real};
        return s->token = NUMBER;
    }
    if (is(s, 4)) {
        do advance(s); while (is(s, 6));
        s->literal.text = intern(s, s->start.at, s->now.at - s->start.at);
        s->literal.text->used = 1;
        return s->token = s->literal.text->reserved ? s->literal.text->reserved : NAME;
    }
    switch (*s->now.at) {
    case 0: return s->token = END;
    case '<':
        advance(s);
        if (*s->now.at != '=' && *s->now.at != '<') return s->token = '<';
        return s->token = advance(s) == '=' ? LESS_EQUAL : SHIFT;
    case '+': case '-': case '*': case '/': case '%': case '(': case ')': case '=': case ';': case '{': case '}':
        return s->token = advance(s);
    default: return fail(s, "%d:%d: a stray '%c'", s->now.line, s->now.column, *s->now.at);
    }
}

static int accept(struct state *s, int token) { return s->token == token && scan(s); }
static void expect(struct state *s, int token) { if (!accept(s, token)) fail(s, "expected %d", token); }

static int opcode_of(int token) {
    switch (token) {
    case '+': return ADD;
    case '-': return SUBTRACT;
    case '*': return MULTIPLY;
    case '/': return DIVIDE;
    case '%': return REST;
    case '<': return BELOW;
    case LESS_EQUAL: return AT_MOST;
    case SHIFT: return LEFT;
    default: return -1;
    }
}

static void expression(struct state *s, int least) {
    static const signed char strength[] = {[ADD] = 3, 3, 4, 4, 4, 1, 1, 2};
    if (++s->depth > 200) goto too_deep;
    if (accept(s, '(')) {
        expression(s, 0);
        expect(s, ')');
    } else if (accept(s, '-')) {
        expression(s, 5);
        put(&s->code, NEGATE);
    } else if (s->token == NAME || (s->token == NUMBER && s->constant_count < COUNT(s->constants))) {
        put(&s->code, s->token == NAME ? GET : PUSH);
        put(&s->code, s->token == NAME ? s->literal.text->hash % 32 : s->constant_count);
        if (s->token == NUMBER) s->constants[s->constant_count++] = s->literal;
        scan(s);
    }
    for (int opcode; (opcode = opcode_of(s->token)) >= 0 && strength[opcode] > least; put(&s->code, opcode)) {
        scan(s);
        expression(s, strength[opcode]);
    }
    s->depth--;
    return;
too_deep:
    fail(s, "nested too deeply");
}

static size_t jump(struct state *s, int opcode, size_t target) { put(&s->code, opcode); put16(&s->code, target); return s->code.size; }
static void land(struct state *s, size_t after) { s->code.bytes[after - 2] = s->code.size >> 8; s->code.bytes[after - 1] = s->code.size; }

void statement(struct state *s) {
    size_t top = s->code.size;
    int token = s->token, slot = token == NAME ? s->literal.text->hash % 32 : 0;
    scan(s);
    if (token == '{') {
        while (s->token != END && s->token != FAULT && !accept(s, '}')) statement(s);
    } else if (token == WHILE || token == IF) {
        expression(s, 0);
        size_t exit = jump(s, UNLESS, 0);
        statement(s);
        size_t back = token == WHILE || s->token == ELSE ? jump(s, JUMP, top) : 0;
        land(s, exit);
        if (token == IF && accept(s, ELSE)) statement(s), land(s, back);
    } else {
        if (token == NAME) expect(s, '=');
        expression(s, 0);
        put(&s->code, token == RETURN ? HALT : SET);
        put(&s->code, slot);
        expect(s, ';');
    }
}

static double real_of(const struct value *v) { return v->kind == REAL ? v->real : v->kind == INTEGER ? v->integer : 0; }

#define ARITHMETIC(whole, fraction) { \
    struct value *left = --top - 1; \
    if (left->kind == INTEGER && top->kind == INTEGER) { long a = left->integer, b = top->integer; left->integer = whole; } \
    else { double a = real_of(left), b = real_of(top); left->real = fraction; left->kind = REAL; } \
    break; }

struct value execute(struct state *s, long fuel) {
    struct value stack[128], *top = stack;
    for (const byte *at = s->code.bytes; fuel-- > 0;) {
        CHECK(top >= stack && top < stack + COUNT(stack));
        switch (*at++) {
        case PUSH: *top++ = s->constants[*at++]; break;
        case GET: *top++ = s->variables[*at++]; break;
        case SET: s->variables[*at++] = *--top; break;
        case ADD: ARITHMETIC(a + b, a + b)
        case SUBTRACT: ARITHMETIC(a - b, a - b)
        case MULTIPLY: ARITHMETIC(a * b, a * b)
        case DIVIDE: ARITHMETIC(b ? a / b : 0, a / b)
        case REST: ARITHMETIC(b > 0 ? a % b : 0, a - floor(a / b) * b)
        case BELOW: ARITHMETIC(a < b, a < b)
        case AT_MOST: ARITHMETIC(a <= b, a <= b)
        case LEFT: ARITHMETIC(b >= 64 || b <= -64 ? 0 : b < 0 ? a >> -b : a << b, a * (1L << (int)b))
        case NEGATE: top[-1].real = -real_of(top - 1); top[-1].kind = REAL; break;
        case UNLESS: if (real_of(--top) != 0) { at += 2; continue; } /* falls through */
        case JUMP: at = s->code.bytes + get16(at); break;
        default: return top[-1];
        }
    }
    return (struct value){NOTHING};
}

void pack(struct buffer *out, const byte *in, int size) {
    int seen[1 << 10], anchor = 0;
    for (int i = 0; i < COUNT(seen); i++) seen[i] = -1;
    for (int at = 0; at + 4 <= size;) {
        int *slot = &seen[get32(in + at) * 2654435761u >> 22], from = *slot, length = 0;
        *slot = at;
        while (from >= 0 && length < MIN(size - at, 300) && in[from + length] == in[at + length]) length++;
        if (length < 4) { at += 1 + ((at - anchor) >> 5); continue; }
        put_varying(out, at - anchor);
        if (!reserve(out, at - anchor)) break;
        for (int i = anchor; i < at; i++) out->bytes[out->size + i - anchor] = in[i];
        out->size += at - anchor;
        put_varying(out, (unsigned long)(at - from) << 9 | length);
        anchor = at += length;
    }
}

void rank(unsigned short order[256], const byte *in, size_t size) {
    unsigned counts[256] = {0};
    for (size_t i = 0; i < size; i++) counts[in[i]]++;
    for (int i = 0; i < 256; i++) order[i] = i;
    for (int gap = 121; gap > 0; gap /= 3) {
        for (int i = gap, j; i < 256; i++) {
            unsigned short moved = order[i];
            for (j = i; j >= gap && counts[order[j - gap]] < counts[moved]; j -= gap) order[j] = order[j - gap];
            order[j] = moved;
        }
    }
}

void move_to_front(byte *restrict out, const byte *restrict in, int size, byte table[256]) {
    for (int i = 0, place; i < size; i++) {
        for (place = 0; table[place] != in[i];) place++;
        memmove(table + 1, table, place);
        table[0] = in[i];
        out[i] = place;
    }
}

long smooth(short *restrict out, const short *in, const float weights[3][3], int width, int height) {
    long energy = 0;
    for (int y = 1; y < height - 1; y++) {
        for (int x = 1; x < width - 1; x++) {
            float sum = 0;
            for (int i = 0; i < 3; i++) for (int j = 0; j < 3; j++) sum += weights[i][j] * in[(y + i - 1) * width + x + j - 1];
            out[y * width + x] = sum > 32767 ? 32767 : sum < -32768 ? -32768 : (int)sum;
        }
    }
    for (int i = 0; i < width * height; i++) energy += out[i] < in[i] ? in[i] - out[i] : out[i] - in[i];
    return energy;
}

int main(int count, char **words) {
    for (int i = 1; i < count; i++) {
        struct state s = {.now = {1, 1, words[i]}};
        struct buffer packed = {0};
        for (scan(&s); s.token != END && s.token != FAULT;) statement(&s);
        if (strlen(s.message) || s.code.failed) return printf("%s\n", s.message), 1;
        struct value result = execute(&s, 1000000);
        pack(&packed, s.code.bytes, s.code.size);
        printf("%g, %lu%% after packing, %ld allocations\n", real_of(&result), packed.size * 100 / s.code.size, allocations);
        free(packed.bytes);
    }
}
