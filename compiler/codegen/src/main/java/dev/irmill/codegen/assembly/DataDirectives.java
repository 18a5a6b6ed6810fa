package dev.irmill.codegen.assembly;

import dev.irmill.codegen.bytes.ByteSink;
import dev.irmill.codegen.object.Relocation;
import dev.irmill.ir.Names;
import java.math.BigInteger;
import java.util.List;
import java.util.Locale;

/** The directives that make data and padding. */
final class DataDirectives {
    private static final int OCTA_BYTES = 16;

    /** A fill of known size up to this many bytes is data at once, so that distances across it are known too. */
    private static final int LARGEST_IMMEDIATE_FILL = 256;

    private final Output out;
    private final InstructionSet target;

    DataDirectives(Output out, InstructionSet target) {
        this.out = out;
        this.target = target;
    }

    /** Returns whether the directive is one of these. */
    boolean carryOut(String directive, Scanner in) {
        ExpressionParser expressions = new ExpressionParser(in, out);
        switch (directive) {
            case ".byte", ".dc.b" -> each(in, () -> integer(in, expressions, 1));
            case ".short", ".word", ".hword", ".value", ".2byte", ".dc", ".dc.w" ->
                each(in, () -> integer(in, expressions, Short.BYTES));
            case ".long", ".int", ".4byte", ".dc.l" -> each(in, () -> integer(in, expressions, Integer.BYTES));
            case ".quad", ".8byte", ".dc.a" -> each(in, () -> integer(in, expressions, Long.BYTES));
            case ".octa" -> each(in, () -> octa(in, expressions));
            case ".float", ".single", ".dc.s" -> each(in, () -> floating(in, Float.BYTES));
            case ".double", ".dc.d" -> each(in, () -> floating(in, Double.BYTES));
            case ".uleb128", ".sleb128" -> each(in, () -> variable(expressions.parse(), directive.startsWith(".s")));
            case ".ascii" -> each(in, () -> strings(in));
            case ".asciz", ".string" -> each(in, () -> strings(in).u8(0));
            case ".zero", ".skip", ".space" -> fill(expressions.parse(), bytesOf(optional(in, expressions, 0), 1));
            case ".fill" -> fill(in, expressions);
            case ".nops" -> nops(expressions.parse(), optional(in, expressions, 0));
            case ".org" -> advance(expressions.parse(), (int) optional(in, expressions, 0));
            case ".align", ".balign", ".p2align" -> align(directive, in, expressions, 1);
            case ".balignw", ".p2alignw" -> align(directive, in, expressions, Short.BYTES);
            case ".balignl", ".p2alignl" -> align(directive, in, expressions, Integer.BYTES);
            case ".reloc" -> relocation(in, expressions);
            default -> {
                return false;
            }
        }
        return true;
    }

    private static void each(Scanner in, Runnable item) {
        if (!in.atEnd()) {
            do {
                item.run();
            } while (in.accept(","));
        }
    }

    /** The argument after the next comma, which may be left out. */
    private static long optional(Scanner in, ExpressionParser expressions, long fallback) {
        return in.accept(",") && in.peek() != ',' && !in.atEnd() ? expressions.constant() : fallback;
    }

    private static byte[] bytesOf(long value, int size) {
        return new ByteSink().integer(value, size).toArray();
    }

    private void integer(Scanner in, ExpressionParser expressions, int size) {
        int start = in.position();
        Expression value = expressions.parse();
        Fixup.Kind kind = target.dataField(size);
        if (!(value instanceof Expression.Literal literal)) {
            out.emit(new Encoding(new byte[size], List.of(new Fixup(0, kind, value))));
        } else if (kind.holds(literal.value())) {
            out.bytes().integer(literal.value(), size);
        } else {
            throw in.error(start, literal.value() + " does not fit in " + Byte.SIZE * size + " bits");
        }
    }

    private void octa(Scanner in, ExpressionParser expressions) {
        int start = in.position();
        BigInteger value = Scanner.isDigit(in.peek()) ? expressions.number(in.word()) : null;
        if (value == null || !(in.atEnd() || in.peek() == ',')) {
            in.reset(start);
            value = BigInteger.valueOf(expressions.constant());
        }
        if (value.bitLength() > Byte.SIZE * OCTA_BYTES) {
            throw in.error(start, "the number has more than 128 bits");
        }
        out.bytes().u64(value.longValue()).u64(value.shiftRight(Long.SIZE).longValue());
    }

    private void floating(Scanner in, int size) {
        int start = in.position();
        String text = in.field()
                .toLowerCase(Locale.ROOT)
                .replaceFirst("^0[fd]", "")
                .replaceFirst("inf(inity)?$", "Infinity")
                .replace("nan", "NaN");
        try {
            long bits = size == Float.BYTES
                    ? Float.floatToRawIntBits(Float.parseFloat(text))
                    : Double.doubleToRawLongBits(Double.parseDouble(text));
            long sign = 1L << (Byte.SIZE * size - 1);
            out.bytes().integer(text.endsWith("NaN") ? (sign - 1) | (text.startsWith("-") ? sign : 0) : bits, size);
        } catch (NumberFormatException malformed) {
            throw in.error(start, "expected a floating-point number");
        }
    }

    private void variable(Expression value, boolean signed) {
        if (!(value instanceof Expression.Literal literal)) {
            out.add(new Fragment.VariableNumber(out.current, out.place, value, signed));
        } else if (signed) {
            out.bytes().sleb128(literal.value());
        } else {
            out.bytes().uleb128(literal.value());
        }
    }

    private ByteSink strings(Scanner in) {
        do {
            out.bytes().bytes(Names.bytes(in.string()));
        } while (in.peek() == '"');
        return out.bytes();
    }

    /** Of the value of {@code .fill}, only 32 bits count. */
    private void fill(Scanner in, ExpressionParser expressions) {
        Expression count = expressions.parse();
        int size = (int) Math.max(0, Math.min(Long.BYTES, optional(in, expressions, 1)));
        fill(count, bytesOf(Integer.toUnsignedLong((int) optional(in, expressions, 0)), size));
    }

    private void fill(Expression count, byte[] pattern) {
        if (count instanceof Expression.Literal known
                && known.value() <= LARGEST_IMMEDIATE_FILL / Math.max(1, pattern.length)) {
            out.limits.step((int) Math.max(0, known.value()) * pattern.length, out.place);
            out.bytes().repeat(pattern, Math.max(0, known.value()));
        } else {
            out.add(new Fragment.Fill(out.current, out.place, count, pattern, 0));
        }
    }

    private void nops(Expression count, long longest) {
        int limit = longest > 0 && longest <= Byte.MAX_VALUE ? (int) longest : Integer.MAX_VALUE;
        out.add(new Fragment.Fill(out.current, out.place, count, null, limit));
    }

    private void advance(Expression goal, int filler) {
        out.add(new Fragment.Advance(out.current, out.place, goal, filler));
    }

    private void align(String directive, Scanner in, ExpressionParser expressions, int patternSize) {
        int start = in.position();
        long given = expressions.constant();
        long multiple = directive.startsWith(".p2") ? Operator.SHIFT_LEFT.apply(1, given) : given == 0 ? 1 : given;
        checkAlignment(multiple, in, start);
        long absent = Long.MIN_VALUE;
        long filler = optional(in, expressions, absent);
        long most = optional(in, expressions, 0);
        out.align(multiple, most > 0 ? most : multiple, filler == absent ? null : bytesOf(filler, patternSize));
    }

    static void checkAlignment(long multiple, Scanner in, int position) {
        if (Long.bitCount(multiple) != 1 || Long.numberOfTrailingZeros(multiple) > Limits.LARGEST_ALIGNMENT_LOG2) {
            throw in.error(position, "an alignment is a power of two, up to 2^" + Limits.LARGEST_ALIGNMENT_LOG2);
        }
    }

    private void relocation(Scanner in, ExpressionParser expressions) {
        Expression field = expressions.parse();
        in.expect(",");
        String name = in.word();
        Relocation kind = Relocation.named(name);
        if (kind == null) {
            throw in.unsupported("the relocation '" + name + "'");
        }
        Expression value = in.accept(",") ? expressions.parse() : Expression.Literal.ZERO;
        out.requests.add(new Output.Request(field, kind, value, out.place));
    }
}
