package dev.irmill.prove.smt;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Writes a formula in SMT-LIB. Each shared part is written once, and bound by a {@code let}. */
final class Script {
    private final Map<String, String> functions = new HashMap<>();
    private final StringBuilder declarations = new StringBuilder();

    private Script() {}

    /** The commands that assert a formula for all values of some of its variables. */
    static String asserting(Expr formula, List<Expr> universal) {
        Script script = new Script();
        Set<Expr> bound = new HashSet<>(universal);
        StringBuilder body = new StringBuilder();
        int open = 0;
        if (!universal.isEmpty()) {
            body.append("(forall (");
            universal.forEach(variable -> body.append('(' + nameOf(variable) + ' ' + variable.sort() + ')'));
            body.append(')');
            open++;
        }
        for (Expr part : formula.parts()) {
            if (part.isVariable() && !bound.contains(part)) {
                script.declarations.append("(declare-const " + nameOf(part) + ' ' + part.sort() + ")\n");
            } else if (!part.isVariable() && !part.isConstant()) {
                body.append("(let ((" + nameOf(part) + ' ' + script.definition(part) + "))\n");
                open++;
            }
        }
        return script.declarations + "(assert " + body + nameOf(formula) + ")".repeat(open) + ")\n";
    }

    static String nameOf(Expr part) {
        if (!part.isConstant()) {
            return "e" + part.id();
        }
        String digits = part.number().abs() + (part.sort().equals(Sort.REAL) ? ".0" : "");
        return switch (part.sort().kind()) {
            case BOOL -> String.valueOf(part.isTrue());
            case BITS -> "(_ bv" + digits + ' ' + part.width() + ')';
            default -> part.number().signum() < 0 ? "(- " + digits + ')' : digits;
        };
    }

    private String definition(Expr part) {
        String operands = part.operands().stream().map(Script::nameOf).collect(Collectors.joining(" "));
        int width = part.width();
        return switch (part.op()) {
            case UNKNOWN -> call(function(part), operands);
            case NAMED -> call(part.name(), operands);
            case EXTRACT -> extract(operands, part.number().intValue(), width);
            case SIGN_EXTEND ->
                call("(_ sign_extend " + (width - part.operand(0).width()) + ')', operands);
            case TRAILING_ZEROS, LEADING_ZEROS -> countOfZeros(part, operands);
            case DECODE -> {
                int exponent = part.sort().exponentBits();
                yield call("(_ to_fp " + exponent + ' ' + (width - exponent) + ')', operands);
            }
            case ENCODE -> {
                String number = nameOf(part.operand(0));
                yield "(ite (fp.isNaN " + number + ") " + nameOf(part.operand(1)) + ' '
                        + encoding(part.operand(0), width) + ')';
            }
            default -> call(part.op().spelling, operands);
        };
    }

    private static String call(String head, String operands) {
        return operands.isEmpty() ? head : '(' + head + ' ' + operands + ')';
    }

    /** An encoding with one bit more than IEEE 754's has the significand's leading bit. */
    private static String encoding(Expr number, int width) {
        String packed = call("fp.to_ieee_bv", nameOf(number));
        if (width == number.width()) {
            return packed;
        }
        int fraction = number.width() - 1 - number.sort().exponentBits();
        String leading = "(ite (or (fp.isZero %1$s) (fp.isSubnormal %1$s)) #b0 #b1)".formatted(nameOf(number));
        return "(concat " + extract(packed, fraction, number.width() - fraction) + leading
                + extract(packed, 0, fraction) + ')';
    }

    private static String extract(String bits, int low, int count) {
        return call("(_ extract " + (low + count - 1) + ' ' + low + ')', bits);
    }

    private static String countOfZeros(Expr count, String value) {
        int width = count.width();
        StringBuilder text = new StringBuilder();
        for (int zeros = 0; zeros < width; zeros++) {
            int bit = count.op() == Op.TRAILING_ZEROS ? zeros : width - 1 - zeros;
            text.append("(ite (= #b1 " + extract(value, bit, 1) + ") ");
            text.append(nameOf(count.like(zeros))).append(' ');
        }
        return text + nameOf(count.like(width)) + ")".repeat(width);
    }

    private String function(Expr application) {
        String signature = application.operands().stream()
                .map(operand -> operand.sort().toString())
                .collect(Collectors.joining(" ", " (", ") " + application.sort()));
        String name = "f" + functions.size();
        String earlier = functions.putIfAbsent(application.name() + signature, name);
        if (earlier != null) {
            return earlier;
        }
        declarations.append("(declare-fun " + name + signature + ")\n");
        return name;
    }
}
