package dev.irmill.opt.peephole.bits;

import dev.irmill.ir.Flags;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.opt.analysis.Definedness;
import dev.irmill.opt.analysis.Forms;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.peephole.rewriter.Rewriter;
import dev.irmill.opt.peephole.rewriter.Simplifier;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The casts that declared rules do not cover, and {@code freeze}. */
public final class CastRewrites {
    private CastRewrites() {}

    public static @Nullable Value simplify(Instruction cast, Simplifier simplifier) {
        Value source = cast.operand(0);
        if (cast.opcode() == Opcode.FREEZE) {
            return Definedness.isWellDefined(source) ? simplifier.fired(Rewrite.FREEZE_DEFINED, source) : null;
        }
        Instruction inner = Forms.as(source, Opcode.BITCAST);
        Value origin = inner == null || source.type() == cast.type() ? source : inner.operand(0);
        return origin.type() == cast.type() ? simplifier.fired(Rewrite.BITCAST_ROUND_TRIP, origin) : null;
    }

    public static @Nullable Value combineBitcast(Instruction cast, Rewriter rewriter) {
        Instruction inner = Forms.as(cast.operand(0), Opcode.BITCAST);
        if (inner != null && isOrdinary(inner.type())) {
            return rewriter.fired(Rewrite.BITCAST_TWICE, rewriter.setOperand(cast, 0, inner.operand(0)));
        }
        // One wide load is poison if any lane in memory is, as the cast of the lanes would be.
        Instruction load = Forms.sole(cast.operand(0), Opcode.LOAD);
        boolean wholeBytes = cast.type().scalarBits() % Byte.SIZE == 0
                && cast.operand(0).type().scalarBits() % Byte.SIZE == 0;
        if (load == null
                || !load.isSimpleAccess()
                || !isOrdinary(cast.type())
                || !isOrdinary(load.type())
                || !wholeBytes) {
            return null;
        }
        Instruction retyped = Instructions.load(cast.type(), load.pointer(), load.alignment());
        retyped.setMetadata(
                load.metadata().only(Set.of("tbaa", "alias.scope", "noalias", "nontemporal", "invariant.load")));
        return rewriter.fired(Rewrite.LOAD_AS_CAST_TYPE, rewriter.insertBefore(load, retyped));
    }

    private static boolean isOrdinary(Type type) {
        return type.scalarBits() != 0;
    }

    /** Freezes the one doubtful operand instead of the result, so that rewrites can see the operation. */
    public static @Nullable Value combineFreeze(Instruction freeze, Rewriter rewriter) {
        if (!(freeze.operand(0) instanceof Instruction operation)
                || !operation.hasOneUse()
                || !(operation.opcode().isIntBinary() || operation.opcode() == Opcode.ICMP)
                || operation.opcode().isDivision()
                || Definedness.mayCreatePoisonWithoutFlags(operation)
                || !Definedness.isWellDefined(operation.operand(1))) {
            return null;
        }
        IrBuilder builder = rewriter.builder();
        Instruction defined = operation.copy();
        defined.clearFlags(Flags.POISON_GENERATING);
        defined.setOperand(0, builder.unary(Opcode.FREEZE, operation.operand(0)));
        return rewriter.fired(Rewrite.FREEZE_OPERAND, builder.emit(defined));
    }
}
