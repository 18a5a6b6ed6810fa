package dev.irmill.opt.peephole.call;

import dev.irmill.ir.Attr;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Effects;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IntType;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Poison;
import dev.irmill.ir.Value;
import dev.irmill.ir.fold.ConstantMemory;
import dev.irmill.opt.analysis.Bits;
import dev.irmill.opt.analysis.Forms;
import dev.irmill.opt.analysis.Pointers;
import dev.irmill.opt.memory.ObjectSizes;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.peephole.arithmetic.IntrinsicRewrites;
import dev.irmill.opt.peephole.bits.BitPermutations;
import dev.irmill.opt.peephole.control.BranchRewrites;
import dev.irmill.opt.peephole.rewriter.Rewriter;
import org.jspecify.annotations.Nullable;

/** The intrinsics that touch memory or only carry hints. */
public final class CallRewrites {
    private CallRewrites() {}

    public static @Nullable Value combine(Instruction call, Rewriter rewriter) {
        if (call.has(Flags.MUST_TAIL)) {
            return null;
        }
        return switch (call.intrinsic()) {
            case MEMCPY, MEMCPY_INLINE, MEMMOVE, MEMSET, MEMSET_INLINE ->
                Effects.isVolatileMemoryIntrinsic(call) ? null : transfer(call, rewriter);
            case EXPECT, EXPECT_WITH_PROBABILITY -> {
                BranchRewrites.keepHint(call, rewriter);
                yield rewriter.fired(Rewrite.EXPECT, call.operand(0));
            }
            case IS_CONSTANT ->
                Forms.isImmediate(call.operand(0))
                        ? rewriter.fired(
                                Rewrite.IS_CONSTANT, call.type().types().bool(true))
                        : null;
            case OBJECTSIZE -> objectSize(call, rewriter);
            case ASSUME -> {
                boolean saysNothing = Forms.isAllOnes(call.operand(0))
                        && call.callSite().bundles().isEmpty();
                yield saysNothing ? rewriter.fired(Rewrite.ASSUME_TRUE, rewriter.erase(call)) : null;
            }
            case LIFETIME_START, LIFETIME_END -> lifetime(call, rewriter);
            case FSHL -> BitPermutations.combine(call, rewriter);
            case NONE -> LibraryCalls.combine(call, rewriter);
            default -> IntrinsicRewrites.combine(call, rewriter);
        };
    }

    private static @Nullable Value transfer(Instruction call, Rewriter rewriter) {
        boolean copies = call.intrinsic().isMemoryCopy();
        Value destination = call.operand(0);
        Value source = call.operand(1);
        if (Forms.isZero(call.operand(2)) || destination == source || source instanceof Poison) {
            return rewriter.fired(Rewrite.TRANSFER_NOTHING, rewriter.erase(call));
        }
        ConstantInt length = Forms.number(call.operand(2));
        long bytes = length == null ? 0 : length.unsigned();
        if (!Bits.isPowerOfTwo(bytes) || Bits.below(Long.BYTES, bytes)) {
            return null;
        }
        // A copy of unknown bytes stays one: as an integer, one poison byte would spoil the rest.
        IntType word = rewriter.builder().types().integer((int) bytes * Byte.SIZE);
        Constant value = null;
        if (copies && source instanceof Constant address) {
            value = ConstantMemory.loadThrough(address, word, rewriter.layout());
        } else if (source instanceof ConstantInt filler) {
            value = word.constant(filler.unsigned() * 0x0101010101010101L);
        }
        if (!(value instanceof ConstantInt)) {
            return null;
        }
        rewriter.builder().store(value, destination, alignment(call, 0, rewriter));
        return rewriter.fired(copies ? Rewrite.SMALL_COPY : Rewrite.SMALL_FILL, rewriter.erase(call));
    }

    private static long alignment(Instruction call, int argument, Rewriter rewriter) {
        long declared = call.callSite().attributes().parameter(argument).number(Attr.ALIGN);
        return Math.max(declared, Pointers.alignment(call.operand(argument), rewriter.function()));
    }

    /** What is not known exactly stays open, since inlining may yet reveal the object. */
    private static @Nullable Value objectSize(Instruction call, Rewriter rewriter) {
        Constant size = ObjectSizes.exact(call);
        return size == null ? null : rewriter.fired(Rewrite.OBJECT_SIZE, size);
    }

    private static @Nullable Value lifetime(Instruction marker, Rewriter rewriter) {
        if (Forms.isUndefOrPoison(marker.operand(0))) {
            return rewriter.fired(Rewrite.LIFETIME_OF_NOTHING, rewriter.erase(marker));
        }
        Instruction previous = marker.previous();
        if (previous != null
                && marker.intrinsic() == Intrinsic.LIFETIME_END
                && previous.intrinsic() == Intrinsic.LIFETIME_START
                && previous.operand(0) == marker.operand(0)) {
            rewriter.erase(previous);
            return rewriter.fired(Rewrite.LIFETIME_EMPTY, rewriter.erase(marker));
        }
        return null;
    }
}
