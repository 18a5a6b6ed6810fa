package dev.irmill.opt.peephole;

import dev.irmill.ir.Constant;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Flags;
import dev.irmill.ir.GepOffset;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.ir.fold.ConstantMemory;
import dev.irmill.opt.PassContext;
import dev.irmill.opt.analysis.Forms;
import dev.irmill.opt.analysis.Pointers;
import java.math.BigInteger;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Folds a load from a constant table at an unknown offset, when every offset that it can have gives the same value.
 *
 * <p>The offsets are {@code start + k * stride}. The stride is the greatest common divisor of the scales of the GEPs'
 * variable indices; where a GEP may wrap, a scale counts only with its power-of-two part, which is all that survives
 * arithmetic modulo a power of two. A load's alignment gives a stride too, if the table is as aligned.
 */
final class PatternedLoads {
    private static final long MAX_TABLE_BYTES = 1 << 20;
    private static final int MAX_GEPS = 32;

    private record Offsets(long start, long stride) {}

    private record Question(Constant table, Offsets offsets, Type type) {}

    /** A module's answers so far, so that many loads from one large table scan it once. */
    private static final class Answers {
        final Map<Question, Optional<Constant>> known = new ConcurrentHashMap<>();
    }

    private PatternedLoads() {}

    static @Nullable Constant fold(Instruction load, PassContext context) {
        Value object = objectOf(load.pointer());
        Constant table = Pointers.constantContents(object);
        if (table == null
                || load.has(Flags.VOLATILE)
                || load.type().isScalable()
                || table.type().isScalable()) {
            return null;
        }
        DataLayout layout = context.layout();
        long size = layout.allocSize(table.type());
        if (size > MAX_TABLE_BYTES) {
            context.missed(load, "patterned-load", () -> object + " is larger than " + MAX_TABLE_BYTES + " bytes");
            return null;
        }
        Offsets offsets = offsetsOf(load.pointer(), layout);
        long tableAlignment = Math.max(1, ((Symbol) object).global().alignment());
        if (load.alignment() > offsets.stride() && tableAlignment >= load.alignment()) {
            offsets = new Offsets(0, load.alignment());
        }
        Question question = new Question(table, offsets, load.type());
        Answers answers = context.shared(Answers.class, Answers::new);
        Optional<Constant> answer = answers.known.computeIfAbsent(question, asked -> scan(asked, layout));
        if (answer.isEmpty() && load.pointer() instanceof Instruction) {
            long stride = offsets.stride();
            context.missed(load, "patterned-load", () -> object + " does not repeat every " + stride + " bytes");
        }
        return answer.orElse(null);
    }

    private static Value objectOf(Value pointer) {
        Value base = pointer;
        for (int depth = 0; depth < MAX_GEPS; depth++) {
            Instruction masked = Forms.call(base, Intrinsic.PTRMASK);
            if (masked == null && !GepOffset.isGep(base)) {
                break;
            }
            base = masked != null ? masked.operand(0) : GepOffset.baseOf(base);
        }
        return base;
    }

    private static Offsets offsetsOf(Value pointer, DataLayout layout) {
        Offsets anywhere = new Offsets(0, 1);
        BigInteger stride = BigInteger.ZERO;
        BigInteger constant = BigInteger.ZERO;
        boolean wraps = false;
        Value base = pointer;
        for (; GepOffset.isGep(base); base = GepOffset.baseOf(base)) {
            GepOffset offset = GepOffset.of(base, layout);
            if (offset == null) {
                return anywhere;
            }
            boolean exact = (GepOffset.flagsOf(base) & Flags.NUSW) != 0;
            for (GepOffset.Term term : offset.terms()) {
                stride = stride.gcd(BigInteger.valueOf(exact ? term.scale() : Long.lowestOneBit(term.scale())));
            }
            constant = constant.add(BigInteger.valueOf(offset.constant()));
            wraps |= !exact && Math.abs(offset.constant()) > Integer.MAX_VALUE;
        }
        // What is left of the chain, if not the table, is a ptrmask: it can clear any bits of the offset.
        if (!(base instanceof Symbol) || stride.signum() == 0 || stride.bitLength() >= Integer.SIZE || wraps) {
            return anywhere;
        }
        return new Offsets(constant.mod(stride).longValue(), stride.longValue());
    }

    private static Optional<Constant> scan(Question question, DataLayout layout) {
        long last = layout.allocSize(question.table().type()) - layout.storeSize(question.type());
        Offsets offsets = question.offsets();
        Constant first = null;
        for (long offset = offsets.start(); offset <= last; offset += offsets.stride()) {
            Constant value = ConstantMemory.load(question.table(), offset, question.type(), layout);
            if (value == null || (first != null && value != first)) {
                return Optional.empty();
            }
            first = value;
        }
        return Optional.ofNullable(first);
    }
}
