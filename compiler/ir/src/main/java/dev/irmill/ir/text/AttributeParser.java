package dev.irmill.ir.text;

import dev.irmill.ir.Attribute;
import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.CallingConventions;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.IntType;
import dev.irmill.ir.MemoryEffects;
import dev.irmill.ir.Names;
import dev.irmill.ir.schema.AttributeArguments;
import dev.irmill.ir.schema.AttributeKind;
import dev.irmill.ir.schema.ByteRanges;
import dev.irmill.ir.schema.ConventionNames;
import dev.irmill.ir.schema.TypeRules;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Parses attributes, attribute groups and calling conventions. */
final class AttributeParser {
    private final Lexer lexer;
    private final TypeParser types;
    private final AttributeChain none = new AttributeChain();
    private final Map<Integer, List<Attribute>> groups = new HashMap<>();

    AttributeParser(Lexer lexer, TypeParser types) {
        this.lexer = lexer;
        this.types = types;
    }

    /** Parses the attributes of a parameter or a result. */
    AttributeChain parseOfValue() {
        AttributeChain chain = none;
        while (atAttribute()) {
            chain = chain.then(parseOne());
        }
        return chain;
    }

    /** Parses the attributes of a function, a call or a variable, where groups may stand too. */
    AttributeChain parseWithGroups() {
        AttributeChain chain = none;
        while (true) {
            if (lexer.at(Token.GROUP)) {
                chain = chain.then((int) lexer.number);
                lexer.advance();
            } else if (atAttribute()) {
                chain = chain.then(parseOne());
            } else {
                return chain;
            }
        }
    }

    /** For the end of the file, when all groups are known. */
    AttributeSet resolve(AttributeChain chain) {
        return chain.functionSet(groups);
    }

    /** Parses {@code #0 = { ... }}. */
    void parseGroup() {
        int start = lexer.start;
        int number = (int) lexer.number;
        lexer.expect(Token.GROUP);
        lexer.expect(Token.EQUALS);
        lexer.expect(Token.OPEN_BRACE);
        AttributeChain chain = parseOfValue();
        if (lexer.at(Token.WORD)) {
            throw lexer.unknown(lexer.start, "an attribute", lexer.word.toString());
        }
        lexer.expect(Token.CLOSE_BRACE);
        if (chain.isEmpty()) {
            throw lexer.error(start, "the attribute group is empty");
        }
        groups.computeIfAbsent(number, unused -> new ArrayList<>()).addAll(chain.list(groups));
    }

    private boolean atAttribute() {
        return lexer.keyword.attribute != null || lexer.token == Token.STRING;
    }

    private Object parseOne() {
        AttributeKind kind = lexer.keyword.attribute;
        if (kind == null) {
            String key = lexer.takeString();
            return Attribute.string(key, lexer.accept(Token.EQUALS) ? lexer.takeString() : "");
        }
        lexer.advance();
        if (kind.form() == AttributeKind.Form.PLAIN || (kind == AttributeKind.UWTABLE && !lexer.at(Token.OPEN_PAREN))) {
            return kind;
        }
        boolean alignment = kind == AttributeKind.ALIGN || kind == AttributeKind.ALIGNSTACK;
        if (alignment && (lexer.accept(Token.EQUALS) || (kind == AttributeKind.ALIGN && !lexer.at(Token.OPEN_PAREN)))) {
            return kind.with(Long.toString(parseAlignment()));
        }
        lexer.expect(Token.OPEN_PAREN);
        Attribute attribute =
                kind.form() == AttributeKind.Form.TYPE ? kind.with(types.parse()) : kind.with(parseArgument(kind));
        lexer.expect(Token.CLOSE_PAREN);
        return attribute;
    }

    /** Parses the number after {@code align}. */
    long parseAlignment() {
        int start = lexer.start;
        try {
            return TypeRules.alignment(lexer.takeUnsigned(Long.SIZE));
        } catch (CompileException failure) {
            throw lexer.located(start, failure);
        }
    }

    private String parseArgument(AttributeKind kind) {
        int start = lexer.start;
        return switch (kind) {
            case ALIGN, ALIGNSTACK -> Long.toString(parseAlignment());
            case ALLOCKIND -> parseAllocationKinds();
            case ALLOCSIZE -> {
                long size = lexer.takeUnsigned(Integer.SIZE);
                yield lexer.accept(Token.COMMA) ? size + "," + lexer.takeUnsigned(Integer.SIZE) : Long.toString(size);
            }
            case VSCALE_RANGE -> {
                long least = lexer.takeUnsigned(Integer.SIZE);
                yield least + "," + (lexer.accept(Token.COMMA) ? lexer.takeUnsigned(Integer.SIZE) : least);
            }
            case UWTABLE -> choose(List.of("async", "sync"), Token.WORD) == 0 ? "" : "sync";
            case CAPTURES -> parseCaptures();
            case MEMORY -> parseMemory();
            case NOFPCLASS -> parseFloatClasses();
            case RANGE -> parseRange();
            case INITIALIZES -> parseByteRanges();
            default -> {
                long bytes = lexer.takeUnsigned(Long.SIZE);
                if (bytes == 0) {
                    throw lexer.error(start, kind.keyword() + " needs at least one byte");
                }
                yield Long.toUnsignedString(bytes);
            }
        };
    }

    private int choose(List<String> choices, Token token) {
        int index = lexer.at(token) && !lexer.word.text.isEmpty() ? choices.indexOf(lexer.word.text) : -1;
        if (index < 0) {
            throw lexer.expected("one of " + String.join(", ", choices).replace(" ,", ""));
        }
        lexer.advance();
        return index;
    }

    private int takeMask(List<AttributeArguments.Mask> masks, String what) {
        int bits = lexer.at(Token.WORD) ? AttributeArguments.bitsOf(masks, lexer.word.text) : -1;
        if (bits < 0) {
            throw lexer.expected(what);
        }
        lexer.advance();
        return bits;
    }

    private String parseAllocationKinds() {
        int start = lexer.start;
        long bits = 0;
        for (String name : lexer.takeString().split(",", -1)) {
            int index = AttributeArguments.ALLOCATION_KINDS.indexOf(name);
            if (index < 0) {
                throw lexer.error(start, "unknown allockind '" + Names.display(name) + "'");
            }
            bits |= 1L << index;
        }
        return AttributeArguments.allocationKinds(bits);
    }

    private String parseCaptures() {
        int other = parseCaptureComponents();
        int result = other;
        if (lexer.at(Token.LABEL)) {
            choose(List.of("ret"), Token.LABEL);
            if (lexer.at(Token.LABEL)) {
                throw lexer.expected("a capture component");
            }
            result = parseCaptureComponents();
        }
        return AttributeArguments.captures(result, other);
    }

    private int parseCaptureComponents() {
        if (lexer.accept("none")) {
            lexer.accept(Token.COMMA);
            return 0;
        }
        int bits = 0;
        while (!lexer.at(Token.LABEL)) {
            bits |= takeMask(AttributeArguments.CAPTURE_COMPONENTS, "a capture component");
            if (!lexer.accept(Token.COMMA)) {
                break;
            }
        }
        return bits;
    }

    private String parseMemory() {
        long bits = 0;
        boolean sawLocation = false;
        do {
            if (lexer.at(Token.LABEL) || sawLocation) {
                int shift = 2 * choose(AttributeArguments.MEMORY_LOCATIONS, Token.LABEL);
                bits &= ~((long) MemoryEffects.READ_WRITE << shift);
                bits |= (long) choose(AttributeArguments.MEMORY_ACCESSES, Token.WORD) << shift;
                sawLocation = true;
            } else {
                bits = (long) choose(AttributeArguments.MEMORY_ACCESSES, Token.WORD)
                        * AttributeArguments.EVERY_LOCATION;
            }
        } while (lexer.accept(Token.COMMA));
        return AttributeArguments.memory(bits);
    }

    private String parseFloatClasses() {
        if (lexer.at(Token.INTEGER) && lexer.number != 0) {
            return AttributeArguments.floatClasses((int) lexer.takeUnsigned(10));
        }
        int bits = 0;
        do {
            bits |= takeMask(AttributeArguments.FLOAT_CLASSES, "a floating-point class");
        } while (!lexer.at(Token.CLOSE_PAREN));
        return AttributeArguments.floatClasses(bits);
    }

    private String parseRange() {
        int start = lexer.start;
        if (!(types.parse() instanceof IntType type)) {
            throw lexer.error(start, "a range must be of an integer type");
        }
        ConstantInt lower = parseBound(type);
        lexer.expect(Token.COMMA);
        ConstantInt upper = parseBound(type);
        if (lower == upper && !lower.isZero()) {
            throw lexer.error(start, "an empty range must be written 0, 0");
        }
        return type + " " + lower.bigSigned() + ", " + upper.bigSigned();
    }

    private ConstantInt parseBound(IntType type) {
        int start = lexer.start;
        BigInteger bound = lexer.takeBigInteger();
        if (bound.bitLength() + (bound.signum() < 0 ? 1 : 0) > type.width()) {
            throw lexer.error(start, "the bound does not fit " + type);
        }
        return type.constant(bound);
    }

    private String parseByteRanges() {
        ByteRanges ranges = new ByteRanges();
        do {
            int start = lexer.start;
            lexer.expect(Token.OPEN_PAREN);
            long lower = lexer.takeSigned();
            lexer.expect(Token.COMMA);
            long upper = lexer.takeSigned();
            lexer.expect(Token.CLOSE_PAREN);
            try {
                ranges.add(lower, upper);
            } catch (CompileException failure) {
                throw lexer.located(start, failure);
            }
        } while (lexer.accept(Token.COMMA));
        return ranges.toString();
    }

    /** Parses a calling convention, if one is there. */
    int parseConvention() {
        if (!lexer.at(Token.WORD) || lexer.word.builtinType != null || lexer.keyword.attribute != null) {
            return CallingConventions.C;
        }
        int start = lexer.start;
        String word = lexer.word.text;
        int named = ConventionNames.number(word);
        if (named >= 0) {
            lexer.advance();
            return named;
        }
        if (lexer.accept("cc")) {
            return (int) lexer.takeUnsigned(10);
        }
        if (word.startsWith("cc") && word.matches("cc\\d{1,4}")) {
            lexer.advance();
            return Math.min(ConventionNames.LARGEST, Integer.parseInt(word.substring(2)));
        }
        if (lexer.accept("riscv_vls_cc")) {
            long length = 128;
            if (lexer.accept(Token.OPEN_PAREN)) {
                length = lexer.takeUnsigned(17);
                lexer.expect(Token.CLOSE_PAREN);
            }
            if (length < 32 || Long.bitCount(length) != 1) {
                throw lexer.error(start, "unknown vector length for riscv_vls_cc");
            }
            return ConventionNames.FIRST_RISCV_VLS + Long.numberOfTrailingZeros(length / 32);
        }
        return CallingConventions.C;
    }
}
