package dev.irmill.x86.assembler;

import com.github.icedland.iced.x86.Register;
import dev.irmill.codegen.assembly.Expression;
import dev.irmill.codegen.assembly.ExpressionParser;
import dev.irmill.codegen.assembly.Operator;
import dev.irmill.codegen.assembly.Output;
import dev.irmill.codegen.assembly.Scanner;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads Intel's operands, such as {@code dword ptr fs:[rax + 4*rcx + 8]}. An operand is read as one expression, in which
 * brackets add, and its registers are then taken out of the sum.
 */
final class IntelSyntax extends Syntax {
    private static final Map<String, Integer> SIZES = Map.ofEntries(
            Map.entry("byte", 1),
            Map.entry("word", 2),
            Map.entry("dword", 4),
            Map.entry("fword", 6),
            Map.entry("qword", 8),
            Map.entry("mmword", 8),
            Map.entry("tbyte", 10),
            Map.entry("xword", 10),
            Map.entry("oword", 16),
            Map.entry("xmmword", 16),
            Map.entry("ymmword", 32),
            Map.entry("zmmword", 64));
    private static final Map<String, Operator> WORDS = Map.ofEntries(
            Map.entry("and", Operator.AND),
            Map.entry("or", Operator.OR),
            Map.entry("xor", Operator.XOR),
            Map.entry("shl", Operator.SHIFT_LEFT),
            Map.entry("shr", Operator.SHIFT_RIGHT),
            Map.entry("mod", Operator.REMAINDER),
            Map.entry("eq", Operator.EQUAL),
            Map.entry("ne", Operator.UNEQUAL),
            Map.entry("lt", Operator.LESS),
            Map.entry("le", Operator.AT_MOST),
            Map.entry("gt", Operator.GREATER),
            Map.entry("ge", Operator.AT_LEAST));

    // What has been found of the operand that is being read.
    private int segment;
    private int base;
    private int index;
    private int scale;
    private int size;
    private boolean bracketed;
    private boolean offset;

    IntelSyntax(Scanner in, Output out) {
        super(in, out);
    }

    @Override
    List<Reading> readings() {
        List<Reading> readings = Synonyms.of(new Reading(request.mnemonic, request.operands));
        if (readings.size() == 1 && request.operands.size() == 1 && request.operands.get(0) instanceof Arg.Imm target) {
            // A number, or a symbol after "offset", may be where a branch goes.
            Arg place = new Arg.Mem(Register.NONE, Register.NONE, Register.NONE, 1, target.value(), 0, true);
            boolean branches = Forms.of(readings.get(0).name()).stream().anyMatch(Form::isBranch);
            return branches ? List.of(readings.get(0).with(List.of(place))) : readings;
        }
        return readings;
    }

    @Override
    Arg operand() {
        int start = in.position();
        int register = register(false);
        if (register != Register.NONE && (in.atEnd() || in.peek() == ',' || in.peek() == '{')) {
            return new Arg.Reg(register);
        }
        in.reset(start);
        segment = Register.NONE;
        base = Register.NONE;
        index = Register.NONE;
        scale = 1;
        size = 0;
        bracketed = false;
        offset = false;
        Expression value = out.simplify(withoutRegisters(new Parser().parse(), 1, false, start));
        boolean plain = !bracketed && segment == Register.NONE && size == 0;
        if (!bracketed && (base != Register.NONE || index != Register.NONE)) {
            throw in.error(start, "an address's registers stand in brackets");
        }
        if (offset ? base == Register.NONE && index == Register.NONE && size == 0 : plain && isNumber(value)) {
            return new Arg.Imm(value);
        }
        if (scale == 1 && (index == Register.RSP || index == Register.ESP || Register.isIP(index))) {
            return checked(new Arg.Mem(segment, index, base, 1, value, size, false), start);
        }
        return checked(new Arg.Mem(segment, base, index, scale, value, size, plain), start);
    }

    /** A distance of labels is a number too, even while it is unknown. */
    private static boolean isNumber(Expression value) {
        return addressCount(value) == 0;
    }

    private static int addressCount(Expression value) {
        if (value instanceof Expression.Binary binary) {
            return switch (binary.operator()) {
                case ADD -> addressCount(binary.left()) + addressCount(binary.right());
                case SUBTRACT -> addressCount(binary.left()) - addressCount(binary.right());
                default -> 0;
            };
        }
        return value instanceof Expression.Reference ? 1 : 0;
    }

    /** Notes the registers of a term that counts so many times, and returns the rest of it. */
    private Expression withoutRegisters(Expression term, long factor, boolean scaled, int position) {
        if (term instanceof Expression.Register named) {
            addRegister(RegisterNames.numberOf(named.name()), factor, scaled, position);
            return Expression.Literal.ZERO;
        }
        if (!(term instanceof Expression.Binary binary)) {
            return term;
        }
        Operator operator = binary.operator();
        long leftFactor = 0;
        long rightFactor = 0;
        if (operator == Operator.ADD || operator == Operator.SUBTRACT) {
            leftFactor = factor;
            rightFactor = operator == Operator.ADD ? factor : -factor;
        } else if (operator == Operator.MULTIPLY) {
            leftFactor = binary.right() instanceof Expression.Literal times ? factor * times.value() : 0;
            rightFactor = binary.left() instanceof Expression.Literal times ? factor * times.value() : 0;
        }
        boolean multiplied = scaled || operator == Operator.MULTIPLY;
        Expression left = withoutRegisters(binary.left(), leftFactor, multiplied, position);
        Expression right = withoutRegisters(binary.right(), rightFactor, multiplied, position);
        if (operator == Operator.ADD
                && (left.equals(Expression.Literal.ZERO) || right.equals(Expression.Literal.ZERO))) {
            return left.equals(Expression.Literal.ZERO) ? right : left;
        }
        return Expression.of(operator, left, right);
    }

    private void addRegister(int register, long factor, boolean scaled, int position) {
        if (register == Register.NONE || (base != Register.NONE && index != Register.NONE)) {
            throw in.error(position, "these registers make no address");
        }
        if (factor == 1
                && (!scaled || index != Register.NONE)
                && base == Register.NONE
                && !Register.isVectorRegister(register)) {
            base = register;
        } else if (index == Register.NONE) {
            index = register;
            scale = scaleOf(factor);
        } else {
            throw in.error(position, "an address has one index");
        }
    }

    /** Expressions with Intel's words and precedence. */
    private final class Parser extends ExpressionParser {
        Parser() {
            super(IntelSyntax.this.in, IntelSyntax.this.out);
        }

        @Override
        protected @Nullable Operator operator() {
            if (in.peek() == '[') {
                return Operator.ADD;
            }
            Operator symbolic = super.operator();
            return symbolic != null ? symbolic : WORDS.get(in.keyword());
        }

        @Override
        protected int precedence(Operator operator) {
            return switch (operator) {
                case LOGICAL_OR -> 1;
                case LOGICAL_AND -> 2;
                case OR, OR_NOT -> 3;
                case XOR -> 4;
                case AND -> 5;
                case EQUAL, UNEQUAL, DIFFERENT, LESS, AT_MOST, GREATER, AT_LEAST -> 6;
                case SHIFT_LEFT, SHIFT_RIGHT -> 7;
                case ADD, SUBTRACT -> 8;
                case MULTIPLY, DIVIDE, REMAINDER -> 9;
            };
        }

        @Override
        protected Expression operand() {
            if (in.accept("[")) {
                bracketed = true;
                Expression inner = parse();
                in.expect("]");
                return inner;
            }
            int start = in.position();
            String word = in.keyword();
            if (word.equals("not")) {
                return Expression.of(Operator.OR_NOT, Expression.Literal.ZERO, unary());
            }
            if (word.equals("$")) {
                return new Expression.Reference(IntelSyntax.this.out.here(), "");
            }
            if (takeQualifier(word)) {
                return unary();
            }
            if (RegisterNames.numberOf(word) != Register.NONE) {
                return new Expression.Register(word);
            }
            in.reset(start);
            return super.operand();
        }

        /** Takes what says more of the operand that follows it. */
        private boolean takeQualifier(String word) {
            if (SIZES.containsKey(word)) {
                boolean broadcast = in.acceptKeyword("bcst");
                request.broadcast = broadcast ? Request.ANY_BROADCAST : request.broadcast;
                boolean sized = broadcast || in.acceptKeyword("ptr");
                if (!sized && in.peek() == '[') {
                    throw in.error("expected 'ptr'");
                }
                size = sized ? SIZES.get(word) : size;
                return sized;
            }
            int register = RegisterNames.numberOf(word);
            if (Register.isSegmentRegister(register) && in.accept(":")) {
                segment = register;
                return true;
            }
            offset |= word.equals("offset");
            return word.equals("offset") || word.equals("short") || (word.equals("flat") && in.accept(":"));
        }

        @Override
        protected @Nullable BigInteger number(String word) {
            boolean hexadecimal = word.endsWith("h") || word.endsWith("H");
            return hexadecimal ? inRadix(word.substring(0, word.length() - 1), 16) : super.number(word);
        }
    }
}
