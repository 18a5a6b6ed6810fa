package dev.irmill.prove.functions;

import dev.irmill.ir.Argument;
import dev.irmill.ir.Attr;
import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.Function;
import dev.irmill.ir.MemoryEffects;
import dev.irmill.prove.semantics.Lane;
import dev.irmill.prove.smt.Expr;
import dev.irmill.prove.smt.Op;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * What the new version of a function says of itself that the old one did not: which memory it touches, what it does with
 * its pointer arguments, and that it returns. Whatever may break such a claim counts as undefined.
 */
final class Claims {
    static final Claims NONE = new Claims(MemoryEffects.ANY, false);

    /** The attributes that are checked here or as control flow, and those that promise nothing. */
    static final Set<String> CHECKED =
            Set.of("memory", "willreturn", "nounwind", "noreturn", "readonly", "captures", "optsize", "minsize");

    private final MemoryEffects allowed;
    private final boolean returns;

    /** Each argument has an expression of its own for its object, which tells the pointers that are based on it. */
    private final Set<Expr> arguments = new HashSet<>();

    private final Set<Expr> readOnly = new HashSet<>();
    private final Set<Expr> uncaptured = new HashSet<>();

    private Claims(MemoryEffects allowed, boolean returns) {
        this.allowed = allowed;
        this.returns = returns;
    }

    static Claims of(Function before, Function after, List<List<Lane>> values) {
        MemoryEffects effects = after.attributes().function().memory();
        boolean same = effects.equals(before.attributes().function().memory());
        Claims claims = new Claims(
                same ? MemoryEffects.ANY : effects, after.has(Attr.WILLRETURN) && !before.has(Attr.WILLRETURN));
        for (Argument argument : after.arguments()) {
            if (argument.type().isPointer()) {
                Expr object = values.get(argument.index()).get(0).pointee();
                List<Expr> objects = object.op() == Op.ITE ? object.operands().subList(1, 3) : List.of(object);
                AttributeSet old = before.argument(argument.index()).attributes();
                AttributeSet now = argument.attributes();
                claims.arguments.addAll(objects);
                claims.readOnly.addAll(now.has(Attr.READONLY) && !old.has(Attr.READONLY) ? objects : List.of());
                boolean captures = now.get(Attr.CAPTURES) == null
                        || Objects.equals(now.get(Attr.CAPTURES), old.get(Attr.CAPTURES));
                claims.uncaptured.addAll(captures ? List.of() : objects);
            }
        }
        return claims;
    }

    /** @param access {@link MemoryEffects#READ}, {@link MemoryEffects#WRITE} or both */
    Expr forbidAccess(Lane pointer, int access, Trace trace) {
        return Allocations.byCases(pointer.pointee(), object -> {
            int permitted = arguments.contains(object) ? allowed.arguments() : allowed.other();
            permitted &= readOnly.contains(object) ? MemoryEffects.READ : MemoryEffects.READ_WRITE;
            permitted |= trace.memory.isConstant(object) ? MemoryEffects.READ : 0;
            return trace.pool
                    .truth((access & ~permitted) != 0)
                    .and(trace.allocations.isLocal(object).not());
        });
    }

    /** Whether a callee may do more than that, leaving aside what it does through its arguments. */
    boolean forbid(MemoryEffects callee) {
        return (callee.other() & ~allowed.other()) != 0 || (callee.inaccessible() & ~allowed.inaccessible()) != 0;
    }

    Expr forbidCapture(Lane pointer) {
        return Allocations.byCases(pointer.pointee(), object -> object.pool().truth(uncaptured.contains(object)));
    }

    boolean returns() {
        return returns;
    }
}
