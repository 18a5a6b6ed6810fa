package dev.irmill.opt.peephole.access;

import dev.irmill.ir.Alias;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantExpr;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Flags;
import dev.irmill.ir.GepOffset;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Value;
import dev.irmill.opt.analysis.Bits;
import dev.irmill.opt.analysis.Forms;
import dev.irmill.opt.analysis.Pointers;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The offsets that a pointer can have in the global that it is made from: {@code start + k * stride}.
 *
 * <p>The stride is the greatest common divisor of the scales of the GEPs' variable indices. Offsets add modulo 2 to the
 * index width, so unless the GEPs' flags rule out wrapping, only the stride's power-of-two part survives.
 */
record TableOffsets(Symbol table, long start, long stride) {
    private static final int MAX_STEPS = 32;
    private static final BigInteger LARGEST_STRIDE = BigInteger.ONE.shiftLeft(30);

    /** Looks through GEPs, masks, casts between address spaces and aliases; null if no constant lies behind them. */
    static @Nullable TableOffsets of(Value pointer, DataLayout layout) {
        List<Value> geps = new ArrayList<>();
        boolean masked = false;
        int width = Long.SIZE;
        Value at = pointer;
        for (int step = 0; step < MAX_STEPS && at != null; step++) {
            width = Math.min(width, layout.indexBits(at.type()));
            if (at instanceof Symbol symbol && isTable(symbol)) {
                // A mask can clear any bits of the offset.
                return masked ? new TableOffsets(symbol, 0, 1) : sum(symbol, geps, width, layout);
            }
            if (GepOffset.isGep(at)) {
                geps.add(at);
            }
            masked |= Forms.call(at, Intrinsic.PTRMASK) != null;
            at = sourceOf(at);
        }
        return null;
    }

    private static boolean isTable(Symbol symbol) {
        Constant contents = Pointers.constantContents(symbol);
        return contents != null && !contents.type().isScalable();
    }

    private static @Nullable Value sourceOf(Value pointer) {
        if (pointer instanceof Symbol symbol) {
            return symbol.global() instanceof Alias alias && !alias.isIfunc() && !alias.isInterposable()
                    ? alias.target()
                    : null;
        }
        if (pointer instanceof ConstantExpr expression) {
            return keepsObject(expression.opcode()) ? expression.operand(0) : null;
        }
        return pointer instanceof Instruction made
                        && (keepsObject(made.opcode()) || made.intrinsic() == Intrinsic.PTRMASK)
                ? made.operand(0)
                : null;
    }

    private static boolean keepsObject(Opcode opcode) {
        return opcode == Opcode.GEP || opcode == Opcode.ADDRSPACECAST || opcode == Opcode.BITCAST;
    }

    private static TableOffsets sum(Symbol table, List<Value> geps, int width, DataLayout layout) {
        BigInteger stride = BigInteger.ZERO;
        long constant = 0;
        long run = 0;
        // A bound on how far the table's size and the runs of constant steps reach. Past half the range, sums may wrap.
        BigInteger reach = BigInteger.valueOf(layout.allocSize(table.global().valueType()));
        for (Value gep : geps) {
            GepOffset offset = GepOffset.of(gep, layout);
            if (offset == null) {
                return new TableOffsets(table, 0, 1);
            }
            constant += offset.constant();
            run += offset.constant();
            for (GepOffset.Term term : offset.terms()) {
                BigInteger scale = BigInteger.valueOf(term.scale());
                stride = stride.gcd(scale);
                reach = reach.add(scale.abs());
            }
            if (!offset.isConstant()) {
                reach = reach.add(wrapped(run - offset.constant(), width).abs());
                reach = reach.add(wrapped(offset.constant(), width).abs());
                run = 0;
            }
        }
        reach = reach.add(wrapped(run, width).abs());
        if (stride.signum() == 0) {
            // A load at a constant address is the constant folder's.
            return new TableOffsets(table, 0, 1);
        }
        boolean exact = reach.bitLength() < width && cannotWrap(geps, width, layout);
        if (!exact) {
            stride = stride.gcd(BigInteger.ONE.shiftLeft(width));
        }
        if (stride.compareTo(LARGEST_STRIDE) > 0) {
            stride = stride.gcd(LARGEST_STRIDE);
        }
        return new TableOffsets(table, wrapped(constant, width).mod(stride).longValue(), stride.longValue());
    }

    private static BigInteger wrapped(long offset, int width) {
        return BigInteger.valueOf(Bits.signExtend(offset, width));
    }

    /** Whether the variable steps sum without wrapping: each stays in the table, or their flags cover the whole sum. */
    private static boolean cannotWrap(List<Value> geps, int width, DataLayout layout) {
        boolean inbounds = true;
        boolean variablesFlagged = true;
        boolean allFlagged = true;
        int variables = 0;
        for (Value gep : geps) {
            boolean flagged = (GepOffset.flagsOf(gep) & Flags.NUSW) != 0 && layout.indexBits(gep.type()) == width;
            allFlagged &= flagged;
            if (!Objects.requireNonNull(GepOffset.of(gep, layout)).isConstant()) {
                variables++;
                variablesFlagged &= flagged;
                inbounds &= Pointers.isInbounds(gep);
            }
        }
        return inbounds || allFlagged || (variables == 1 && variablesFlagged);
    }
}
