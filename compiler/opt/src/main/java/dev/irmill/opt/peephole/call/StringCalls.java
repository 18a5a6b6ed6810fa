package dev.irmill.opt.peephole.call;

import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Constants;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.IntType;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.opt.analysis.Bits;
import dev.irmill.opt.analysis.Forms;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.peephole.rewriter.Rewriter;
import org.jspecify.annotations.Nullable;

/** The functions of {@code string.h}, on constant strings and constant lengths. */
public final class StringCalls {
    private final Instruction call;
    private final Rewriter rewriter;
    private final IrBuilder builder;
    private final DataLayout layout;

    StringCalls(Instruction call, Rewriter rewriter) {
        this.call = call;
        this.rewriter = rewriter;
        this.builder = rewriter.builder();
        this.layout = rewriter.layout();
    }

    /** For a call whose signature has been checked. */
    @Nullable
    Value fold(String name) {
        return switch (name) {
            case "strlen" -> length(call.operand(0));
            case "strnlen" -> boundedLength();
            case "strcmp" -> compare(-1, true);
            case "strncmp", "memcmp", "bcmp" ->
                call.operand(2) instanceof ConstantInt count
                        ? compare(count.unsigned(), name.equals("strncmp"))
                        : samePointers();
            case "strchr", "strrchr" ->
                find(ConstantStrings.terminated(call.operand(0), layout), name.equals("strrchr"));
            case "memchr", "memrchr" -> findInBlock(name.equals("memrchr"));
            case "strcpy", "stpcpy" -> copyString(name.equals("stpcpy"));
            default -> null;
        };
    }

    private @Nullable Value length(Value pointer) {
        Instruction choice = Forms.as(pointer, Opcode.SELECT);
        byte[] first = ConstantStrings.terminated(choice == null ? pointer : choice.operand(1), layout);
        byte[] second = choice == null ? first : ConstantStrings.terminated(choice.operand(2), layout);
        if (first == null || second == null) {
            return null;
        }
        Value length = Constants.integer(call.type(), first.length - 1L);
        return choice == null
                ? length
                : builder.select(choice.operand(0), length, Constants.integer(call.type(), second.length - 1L));
    }

    private @Nullable Value boundedLength() {
        Value length = Forms.isZero(call.operand(1)) ? call.operand(1) : length(call.operand(0));
        return length == null ? null : builder.intrinsic(Intrinsic.UMIN, length, call.operand(1));
    }

    private @Nullable Value samePointers() {
        return call.operand(0) == call.operand(1) ? call.type().zero() : null;
    }

    private @Nullable Value compare(long limit, boolean stopsAtZero) {
        if (limit == 0 || samePointers() != null) {
            return call.type().zero();
        }
        byte[] left = operandBytes(0, limit, stopsAtZero);
        byte[] right = operandBytes(1, limit, stopsAtZero);
        for (int i = 0; left != null && right != null && i < Math.min(left.length, right.length); i++) {
            if (left[i] != right[i] || i == limit - 1 || (stopsAtZero && left[i] == 0)) {
                return Constants.integer(call.type(), Integer.signum(Byte.compareUnsigned(left[i], right[i])));
            }
        }
        boolean oneIsEmpty = stopsAtZero && (isEmpty(left) || isEmpty(right));
        return limit == 1 || oneIsEmpty ? builder.binary(Opcode.SUB, firstByte(0), firstByte(1)) : null;
    }

    private byte @Nullable [] operandBytes(int index, long limit, boolean stopsAtZero) {
        byte[] string = stopsAtZero ? ConstantStrings.terminated(call.operand(index), layout) : null;
        return string != null ? string : ConstantStrings.bytes(call.operand(index), limit, layout);
    }

    private static boolean isEmpty(byte @Nullable [] string) {
        return string != null && string.length > 0 && string[0] == 0;
    }

    private Value firstByte(int index) {
        return builder.resize(
                builder.emit(Instructions.load(builder.types().i8(), call.operand(index), 1)), call.type(), false);
    }

    private @Nullable Value findInBlock(boolean last) {
        if (!(call.operand(2) instanceof ConstantInt count)) {
            return null;
        }
        byte[] block = count.isZero() ? new byte[0] : ConstantStrings.bytes(call.operand(0), count.unsigned(), layout);
        return block != null && block.length == count.unsigned() ? find(block, last) : null;
    }

    private @Nullable Value find(byte @Nullable [] bytes, boolean last) {
        if (bytes != null && bytes.length == 0) {
            return call.type().zero();
        }
        if (bytes == null || !(call.operand(1) instanceof ConstantInt wanted)) {
            return null;
        }
        for (int step = 0; step < bytes.length; step++) {
            int at = last ? bytes.length - 1 - step : step;
            if (bytes[at] == (byte) wanted.signed()) {
                return builder.offset(call.operand(0), at, Flags.INBOUNDS);
            }
        }
        return call.type().zero();
    }

    private @Nullable Value copyString(boolean returnsEnd) {
        byte[] string = ConstantStrings.terminated(call.operand(1), layout);
        if (string == null) {
            return null;
        }
        Value length = Constants.integer(layout.intPtrType(call.type()), string.length);
        LibraryCalls.transfer(Intrinsic.MEMCPY, call.operand(0), call.operand(1), length, rewriter);
        return builder.offset(call.operand(0), returnsEnd ? string.length - 1 : 0, Flags.INBOUNDS);
    }

    /** {@code memcmp(a, b, 4) == 0} compares two words. */
    public static @Nullable Value combineCompare(Instruction compare, Rewriter rewriter) {
        Instruction call = Forms.sole(compare.operand(0), Opcode.CALL);
        if (call == null || !compare.predicate().isEquality() || !Forms.isZero(compare.operand(1))) {
            return null;
        }
        String name = LibraryCalls.checkedNameOf(call);
        ConstantInt count = name.equals("memcmp") || name.equals("bcmp") ? Forms.number(call.operand(2)) : null;
        if (count == null || !Bits.isPowerOfTwo(count.unsigned()) || Bits.below(Long.BYTES, count.unsigned())) {
            return null;
        }
        IntType word = call.type().types().integer((int) count.unsigned() * Byte.SIZE);
        if (!rewriter.layout().isNativeWidth(word.width())) {
            return null;
        }
        Value left = rewriter.insertBefore(call, Instructions.load(word, call.operand(0), 1));
        Value right = rewriter.insertBefore(call, Instructions.load(word, call.operand(1), 1));
        rewriter.replace(call, call.type().poison());
        return rewriter.fired(Rewrite.MEMCMP_AS_WORDS, rewriter.builder().compare(compare.predicate(), left, right));
    }
}
