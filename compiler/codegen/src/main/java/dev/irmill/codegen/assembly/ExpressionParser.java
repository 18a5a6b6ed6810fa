package dev.irmill.codegen.assembly;

import java.math.BigInteger;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads expressions in the GNU assembler's syntax. A dialect overrides the operators and operands that it adds. */
public class ExpressionParser {
    private static final Operator[] OPERATORS = Operator.values();
    private static final Pattern NUMERIC_LABEL = Pattern.compile("[0-9]{1,18}[bf]");
    private static final Pattern TYPE_SUFFIX = Pattern.compile("u?l{0,2}$");
    private static final int LONGEST_NUMBER = 160;

    protected final Scanner in;
    private final Output out;
    private int nesting;

    public ExpressionParser(Scanner in, Output out) {
        this.in = in;
        this.out = out;
    }

    /** The result is a {@link Expression.Literal} if its value is known by now. */
    public final Expression parse() {
        return out.simplify(binary(0));
    }

    /** An expression whose value must be known by now. */
    public final long constant() {
        int start = in.position();
        if (parse() instanceof Expression.Literal literal) {
            return literal.value();
        }
        throw in.error(start, "expected a constant");
    }

    /** Takes the operator that comes next, if any. */
    protected @Nullable Operator operator() {
        for (Operator operator : OPERATORS) {
            if (in.accept(operator.spelling)) {
                return operator;
            }
        }
        return null;
    }

    /** At least 1, and higher for an operator that binds more tightly. */
    protected int precedence(Operator operator) {
        return operator.precedence;
    }

    private Expression binary(int outer) {
        Expression left = unary();
        while (true) {
            int start = in.position();
            Operator operator = operator();
            if (operator == null || precedence(operator) <= outer) {
                in.reset(start);
                return left;
            }
            left = Expression.of(operator, left, binary(precedence(operator)));
            checkDepth(left.depth());
        }
    }

    protected final Expression unary() {
        checkDepth(++nesting);
        Expression result;
        if (in.accept("-")) {
            result = Expression.of(Operator.SUBTRACT, Expression.Literal.ZERO, unary());
        } else if (in.accept("~")) {
            result = Expression.of(Operator.OR_NOT, Expression.Literal.ZERO, unary());
        } else if (in.accept("!")) {
            Expression isZero = Expression.of(Operator.EQUAL, Expression.Literal.ZERO, unary());
            result = Expression.of(Operator.SUBTRACT, Expression.Literal.ZERO, isZero);
        } else {
            result = in.accept("+") ? unary() : operand();
        }
        nesting--;
        return result;
    }

    private void checkDepth(int depth) {
        if (depth > Limits.DEEPEST_EXPRESSION) {
            throw Limits.exceeded(in.statement(), "an expression nests deeper than " + Limits.DEEPEST_EXPRESSION);
        }
    }

    /** What operators work on. */
    protected Expression operand() {
        int start = in.position();
        if (in.accept("(")) {
            Expression inner = binary(0);
            in.expect(")");
            return inner instanceof Expression.Reference named ? withVariant(named.symbol(), named.variant()) : inner;
        }
        if (in.accept("'")) {
            char c = in.character();
            in.accept("'");
            return new Expression.Literal(c);
        }
        if (in.accept("%")) {
            return new Expression.Register(in.keyword());
        }
        if (Scanner.isDigit(in.peek())) {
            return numberOrLabel(start);
        }
        if (in.peek() != '"' && !Scanner.isNamePart(in.peek())) {
            throw in.error("expected an expression");
        }
        return withVariant(in.acceptKeyword(".") ? out.here() : out.symbols.use(in.name(), in.statement()), "");
    }

    private Expression withVariant(AssemblySymbol symbol, String known) {
        if (symbol.value instanceof Expression.Literal || symbol.value instanceof Expression.Register) {
            return symbol.value;
        }
        return new Expression.Reference(symbol, in.accept("@") ? in.word().toUpperCase(Locale.ROOT) : known);
    }

    private Expression numberOrLabel(int start) {
        String word = in.word();
        if (NUMERIC_LABEL.matcher(word).matches()) {
            long number = Long.parseLong(word.substring(0, word.length() - 1));
            return withVariant(out.symbols.numeric(number, word.endsWith("f"), in.statement()), "");
        }
        BigInteger number = number(word);
        if (number == null || number.bitLength() > Long.SIZE) {
            throw in.error(start, number == null ? "malformed number" : "the number has more than 64 bits");
        }
        return new Expression.Literal(number.longValue());
    }

    /** The value of a word that starts with a digit; null if it has none. */
    protected @Nullable BigInteger number(String word) {
        String digits = word.toLowerCase(Locale.ROOT);
        if (digits.endsWith("l") || digits.endsWith("u")) {
            digits = TYPE_SUFFIX.matcher(digits).replaceFirst("");
        }
        if (digits.startsWith("0x") || digits.startsWith("0b")) {
            return inRadix(digits.substring(2), digits.charAt(1) == 'x' ? 16 : 2);
        }
        return inRadix(digits, digits.startsWith("0") ? 8 : 10);
    }

    protected static @Nullable BigInteger inRadix(String digits, int radix) {
        boolean valid = !digits.isEmpty()
                && digits.length() <= LONGEST_NUMBER
                && digits.chars().allMatch(digit -> Character.digit(digit, radix) >= 0);
        return valid ? new BigInteger(digits, radix) : null;
    }
}
