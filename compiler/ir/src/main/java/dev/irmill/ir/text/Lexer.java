package dev.irmill.ir.text;

import dev.irmill.ir.CompileException;
import dev.irmill.ir.FailureKind;
import dev.irmill.ir.schema.ReadLimits;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Cuts text into tokens. It holds one token, whose fields the parsers read before they {@link #advance}. */
final class Lexer {
    private static final boolean[] NAME_BYTES = new boolean[256];
    private static final @Nullable Token[] PUNCTUATION = new Token[256];

    /** Any number of this many digits fits a {@code long}. */
    private static final int SAFE_DIGITS = 18;

    private static final int LONGEST_QUOTATION = 40;

    /** LLVM reads {@code i64-1} as two tokens, although a name may hold a hyphen. */
    private static final Pattern TYPE_THEN_NUMBER = Pattern.compile("i[0-9]+-[0-9]+");

    static {
        for (int c = 0; c < 128; c++) {
            NAME_BYTES[c] = Character.isLetterOrDigit(c) || "-$._".indexOf(c) >= 0;
        }
        for (Token token : Token.values()) {
            if (token.description().startsWith("'")) {
                PUNCTUATION[token.description().charAt(1)] = token;
            }
        }
    }

    Token token = Token.END;

    /** Where the token starts. */
    int start;

    /** The name of a word, a label or anything with a sigil. */
    Word word = Word.NONE;

    /** The meanings of a bare word; {@link Keyword#NONE} for all other tokens. */
    Keyword keyword = Keyword.NONE;

    /** The value of an integer that {@link #fitsLong}, or the number after {@code !} or {@code #}. */
    long number;

    boolean fitsLong;

    private final byte[] source;
    private final WordTable words;
    private final ReadLimits limits;
    private int position;
    private int depth;

    Lexer(byte[] source, ReadLimits limits) {
        this.source = source;
        this.limits = limits;
        this.words = new WordTable(source.length);
        this.position = startOfText(source);
    }

    /** The offset past a byte-order mark. */
    static int startOfText(byte[] source) {
        boolean marked =
                source.length >= 3 && source[0] == (byte) 0xEF && source[1] == (byte) 0xBB && source[2] == (byte) 0xBF;
        return marked ? 3 : 0;
    }

    static boolean isNameByte(int value) {
        return NAME_BYTES[value & 0xFF];
    }

    int fileSize() {
        return source.length;
    }

    Word numbered(int value) {
        return words.numbered(value);
    }

    // Scanning

    /**
     * Moves to the next token. The commonest tokens are scanned right here, which also makes the method too long for
     * HotSpot to copy into its hundreds of callers: compiling those copies would cost more than all the calls.
     */
    void advance() {
        byte[] bytes = source;
        int at = position;
        while (at < bytes.length && (bytes[at] == ' ' || bytes[at] == '\n')) {
            at++;
        }
        if (at < bytes.length && (bytes[at] < ' ' || bytes[at] == ';' || bytes[at] == '/')) {
            at = skipBlanks(at);
        }
        start = at;
        keyword = Keyword.NONE;
        if (at == bytes.length) {
            token = Token.END;
            position = at;
            return;
        }
        int first = bytes[at] & 0xFF;
        Token mark = PUNCTUATION[first];
        if (first >= 'a' && first <= 'z') {
            scanWord(at);
        } else if (mark != null && first != '!') {
            token = mark;
            position = at + 1;
        } else if (first == '%' && isDigit(peek(at + 1))) {
            token = Token.LOCAL;
            word = words.numbered(scanIndex(at + 1));
        } else if (first == '%' || first == '@') {
            scanName(first == '%' ? Token.LOCAL : Token.GLOBAL, at + 1);
        } else if (isDigit(first) || first == '-' || first == '+') {
            scanNumber(at);
        } else if (first == '!' && isDigit(peek(at + 1))) {
            token = Token.METADATA_NUMBER;
            number = scanIndex(at + 1);
        } else if (first == '!') {
            scanMetadataName(at + 1);
        } else {
            scanRarer(first, at);
        }
    }

    private int skipBlanks(int from) {
        byte[] bytes = source;
        int at = from;
        while (at < bytes.length) {
            int next = bytes[at];
            if (next == ' ' || next == '\n' || next == '\t' || next == '\r') {
                at++;
            } else if (next == ';' || next == '/') {
                at = skipComment(at);
            } else {
                break;
            }
        }
        return at;
    }

    private int skipComment(int from) {
        int at = from + 1;
        if (source[from] == ';') {
            while (at < source.length && source[at] != '\n' && source[at] != '\r') {
                at++;
            }
            return at;
        }
        if (peek(at) != '*') {
            throw error(from, "unexpected character '/'");
        }
        for (at++; at < source.length; at++) {
            if (source[at] == '*' && peek(at + 1) == '/') {
                return at + 2;
            }
        }
        throw error(from, "the comment does not end");
    }

    private int peek(int at) {
        return at < source.length ? source[at] & 0xFF : 0;
    }

    private void scanWord(int at) {
        scanNameBytes(at);
        if (peek(position) == ':') {
            position++;
            token = Token.LABEL;
            return;
        }
        token = Token.WORD;
        if (word.keyword == null
                && word.text.indexOf('-') > 0
                && TYPE_THEN_NUMBER.matcher(word.text).matches()) {
            position = at + word.text.indexOf('-');
            word = words.intern(source, at, position);
        }
        Keyword known = word.keyword;
        if (known == null) {
            known = Keyword.of(word.text);
            word.keyword = known;
        }
        keyword = known;
    }

    private void scanNameBytes(int from) {
        byte[] bytes = source;
        int at = from;
        int hash = 0;
        long tail = 0;
        while (at < bytes.length && NAME_BYTES[bytes[at] & 0xFF]) {
            hash = WordTable.hash(hash, bytes[at]);
            tail = tail << Byte.SIZE | bytes[at];
            at++;
        }
        position = at;
        word = words.intern(bytes, from, at, hash, tail);
    }

    private void scanName(Token kind, int at) {
        token = kind;
        int first = peek(at);
        if (isDigit(first)) {
            word = words.numbered(scanIndex(at));
        } else if (NAME_BYTES[first]) {
            scanNameBytes(at);
        } else if (first == '"') {
            scanQuoted(at);
            word = quotedName(at + 1, position - 1);
        } else {
            throw error(start, "expected a name after '" + (char) source[start] + "'");
        }
    }

    private int scanIndex(int from) {
        long value = 0;
        int at = from;
        for (; at < source.length && isDigit(source[at]); at++) {
            value = value * 10 + source[at] - '0';
            if (value >= Integer.MAX_VALUE) {
                throw error(start, "the number is too large");
            }
        }
        position = at;
        return (int) value;
    }

    private void scanMetadataName(int at) {
        int end = at;
        while (NAME_BYTES[peek(end)] || peek(end) == '\\') {
            end++;
        }
        position = end;
        token = end == at ? Token.BANG : Token.METADATA_NAME;
        word = end == at ? Word.NONE : unescapedWord(at, end);
    }

    private void scanNumber(int from) {
        int digits = isDigit(source[from]) ? from : from + 1;
        int at = digits;
        long value = 0;
        for (; at < source.length && isDigit(source[at]); at++) {
            value = value * 10 + source[at] - '0';
        }
        position = at;
        token = Token.INTEGER;
        fitsLong = at - digits <= SAFE_DIGITS;
        number = source[from] == '-' ? -value : value;
        int next = peek(at);
        if (at == digits || next == ':' || NAME_BYTES[next]) {
            scanNotAnInteger(from, at);
        }
    }

    /** For a label or a floating-point number, which start as an integer does. */
    private void scanNotAnInteger(int from, int afterDigits) {
        int end = afterDigits;
        while (NAME_BYTES[peek(end)]) {
            end++;
        }
        if (peek(end) == ':') {
            boolean numbered = end == afterDigits && isDigit(source[from]);
            word = numbered ? words.numbered(scanIndex(from)) : words.intern(source, from, end);
            token = Token.LABEL;
            position = end + 1;
        } else if (!isDigit(source[afterDigits - 1])) {
            throw error(from, "expected a number after the sign");
        } else if (peek(afterDigits) == '.'
                || (afterDigits == from + 1 && source[from] == '0' && peek(from + 1) == 'x')) {
            while (NAME_BYTES[peek(end)] || peek(end) == '+') {
                end++;
            }
            token = Token.FLOAT;
            position = end;
        }
    }

    private void scanRarer(int first, int at) {
        if (first == '"') {
            scanQuoted(at);
            token = Token.STRING;
            if (peek(position) == ':') {
                word = quotedName(at + 1, position - 1);
                token = Token.LABEL;
                position++;
            }
        } else if (first == '#' && !isDigit(peek(at + 1))) {
            scanName(Token.DEBUG_RECORD, at + 1);
        } else if (first == '#' || first == '^') {
            token = first == '#' ? Token.GROUP : Token.SUMMARY;
            number = scanIndex(at + 1);
        } else if (NAME_BYTES[first]) {
            scanWord(at);
            if (first == '$' && token == Token.WORD) {
                scanName(Token.COMDAT, at + 1);
            }
        } else if (first > ' ' && first < 0x7F) {
            throw error(at, "unexpected character '" + (char) first + "'");
        } else {
            throw error(
                    at,
                    String.format(
                            Locale.ROOT,
                            "unexpected byte 0x%02X: outside quotes and comments, LLVM IR is plain ASCII text",
                            first));
        }
    }

    private void scanQuoted(int quote) {
        int at = quote + 1;
        while (at < source.length && source[at] != '"') {
            at++;
        }
        if (at == source.length) {
            throw error(quote, "the string does not end");
        }
        position = at + 1;
    }

    private Word quotedName(int from, int to) {
        Word name = unescapedWord(from, to);
        if (name.text.indexOf(0) >= 0) {
            throw error(start, "a name cannot hold a NUL byte");
        }
        return name;
    }

    private Word unescapedWord(int from, int to) {
        for (int at = from; at < to; at++) {
            if (source[at] == '\\') {
                byte[] bytes = Escapes.decode(source, from, to);
                return words.intern(bytes, 0, bytes.length);
            }
        }
        return words.intern(source, from, to);
    }

    private static boolean isDigit(int value) {
        return value >= '0' && value <= '9';
    }

    // Taking tokens

    boolean at(Token kind) {
        return token == kind;
    }

    boolean at(String bareWord) {
        return token == Token.WORD && word.text.equals(bareWord);
    }

    boolean accept(Token kind) {
        if (token != kind) {
            return false;
        }
        advance();
        return true;
    }

    boolean accept(String bareWord) {
        if (!at(bareWord)) {
            return false;
        }
        advance();
        return true;
    }

    /** Takes a word that the table knows, and returns its meaning. */
    <T> @Nullable T acceptOneOf(Map<String, T> table) {
        T meaning = token == Token.WORD ? table.get(word.text) : null;
        if (meaning != null) {
            advance();
        }
        return meaning;
    }

    /** Takes a comma that goes on with a list, and leaves one that leads to an instruction's metadata. */
    boolean acceptOperandComma() {
        if (token != Token.COMMA || peek(skipBlanks(position)) == '!') {
            return false;
        }
        advance();
        return true;
    }

    void expect(Token kind) {
        if (token != kind) {
            throw expected(kind.description());
        }
        advance();
    }

    void expect(String bareWord) {
        if (!accept(bareWord)) {
            throw expected("'" + bareWord + "'");
        }
    }

    /** Takes a token of this kind, and returns its name. */
    Word take(Token kind) {
        Word name = word;
        expect(kind);
        return name;
    }

    String takeString() {
        return token == Token.STRING ? takeStringAsWord().text : take(Token.STRING).text;
    }

    private Word takeStringAsWord() {
        Word contents = unescapedWord(start + 1, position - 1);
        advance();
        return contents;
    }

    byte[] takeBytes() {
        if (token != Token.STRING) {
            throw expected(Token.STRING.description());
        }
        byte[] bytes = Escapes.decode(source, start + 1, position - 1);
        advance();
        return bytes;
    }

    /** Whether the token is an integer, in decimal or as {@code u0x...} or {@code s0x...}. */
    boolean atInteger() {
        return token == Token.INTEGER
                || (token == Token.WORD && (word.text.startsWith("u0x") || word.text.startsWith("s0x")));
    }

    BigInteger takeBigInteger() {
        if (!atInteger()) {
            throw expected(Token.INTEGER.description());
        }
        if (position - start > Math.max(limits.integerBits(), Long.SIZE)) {
            throw located(start, limits.tooWide(position - start));
        }
        String text = spelling();
        BigInteger value;
        try {
            value = token == Token.INTEGER ? new BigInteger(text) : new BigInteger(text.substring(3), 16);
        } catch (NumberFormatException malformed) {
            throw error(start, "malformed integer");
        }
        advance();
        boolean topBitIsSign = text.charAt(0) == 's' && value.signum() != 0;
        return topBitIsSign ? value.subtract(BigInteger.ONE.shiftLeft(value.bitLength())) : value;
    }

    /** Takes an integer of at most this many bits, up to 64, that is not negative. */
    long takeUnsigned(int bits) {
        long value = number;
        if (token == Token.INTEGER && fitsLong && value >= 0 && Long.numberOfLeadingZeros(value) >= Long.SIZE - bits) {
            advance();
            return value;
        }
        int at = start;
        BigInteger big = takeBigInteger();
        if (big.signum() < 0 || big.bitLength() > bits) {
            throw error(at, "expected an unsigned integer of at most " + bits + " bits");
        }
        return big.longValue();
    }

    long takeSigned() {
        int at = start;
        BigInteger big = takeBigInteger();
        if (big.bitLength() >= Long.SIZE) {
            throw error(at, "expected a signed integer of at most 64 bits");
        }
        return big.longValue();
    }

    /** The token as it is written. */
    String spelling() {
        return new String(source, start, position - start, StandardCharsets.ISO_8859_1);
    }

    // Nesting and failures

    /** Notes that the parser goes one level down, which {@link #leave} undoes. */
    void enter(String what) {
        depth++;
        if (depth > limits.nesting()) {
            throw located(start, limits.tooDeep(what));
        }
    }

    void leave() {
        depth--;
    }

    CompileException expected(String what) {
        if (token == Token.END) {
            return error(start, "expected " + what + ", but the file ends here");
        }
        String found = new String(source, start, Math.min(position - start, LONGEST_QUOTATION), StandardCharsets.UTF_8);
        return error(
                start,
                "expected " + what + ", found '" + found.lines().findFirst().orElse("") + "'");
    }

    /** For a word that a later version of LLVM may have brought. */
    CompileException unknown(int offset, String what, String found) {
        return error(offset, "'" + found + "' is not " + what + " in LLVM 22; is the module from a newer LLVM?");
    }

    CompileException error(int offset, String message) {
        return located(offset, CompileException.invalid(message));
    }

    /** The failure with a position: its own if it has one, or else this one. */
    CompileException located(int offset, CompileException failure) {
        if (failure.position() != null || failure.kind() == FailureKind.TIMEOUT) {
            return failure;
        }
        return new CompileException(failure.kind(), failure.getMessage(), SourceMap.position(source, offset), null);
    }
}
