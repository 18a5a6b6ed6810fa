package dev.irmill.opt.memory;

import dev.irmill.ir.Alias;
import dev.irmill.ir.Attr;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantExpr;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Constants;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.GepOffset;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Value;
import dev.irmill.ir.fold.IntegerFolds;
import dev.irmill.opt.analysis.Bits;
import dev.irmill.opt.analysis.Forms;
import dev.irmill.opt.analysis.Pointers;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Answers {@code llvm.objectsize(pointer, least, nullIsUnknown, dynamic)}: the bytes from a pointer to the end of its
 * object, which {@code _FORTIFY_SOURCE} holds lengths against. A pointer is followed through GEPs, selects and phis to
 * {@link Allocation}s. One that lies outside its object has no bytes left.
 */
public final class ObjectSizes {
    private static final int MAX_VISITED = 200;

    /** Keeps all sums of sizes and offsets within a long. */
    private static final long LARGEST = 1L << 54;

    /** What a choice between two objects gives. */
    private enum Bound {
        EXACT,
        LEAST,
        MOST
    }

    /** The bytes of the object on either side of a pointer. One is negative if the pointer lies outside. */
    private record Extent(long before, long after) {}

    private final Instruction query;
    private final DataLayout layout;
    private final Bound bound;
    private int visited;

    private ObjectSizes(Instruction query, Bound bound) {
        this.query = query;
        this.layout = query.function().module().layout();
        this.bound = bound;
    }

    /** The answer, if nothing that is learnt later could improve it. */
    public static @Nullable Constant exact(Instruction query) {
        return new ObjectSizes(query, Bound.EXACT).bytesLeft();
    }

    /** The last answer, which may be that of an unknown object. A dynamic one is computed by new instructions. */
    public static Value answer(Instruction query) {
        Value answer = exact(query);
        if (answer == null && !Forms.isZero(query.operand(3))) {
            answer = DynamicSizes.compute(query);
        }
        boolean least = !Forms.isZero(query.operand(1));
        if (answer == null) {
            answer = new ObjectSizes(query, least ? Bound.LEAST : Bound.MOST).bytesLeft();
        }
        return answer != null ? answer : Constants.integer(query.type(), least ? 0 : -1);
    }

    /** Whether this is a null pointer that the query takes for an empty object. */
    static boolean isEmpty(Value pointer, Instruction query) {
        return Forms.isZero(pointer)
                && Forms.isZero(query.operand(2))
                && !Pointers.isNullValid(pointer, query.function());
    }

    /** The pointer that this one is only another name for; null if there is none. */
    static @Nullable Value original(Value pointer) {
        Value source = null;
        if (pointer instanceof Symbol symbol && symbol.global() instanceof Alias alias) {
            source = alias.isIfunc() || alias.isInterposable() ? null : alias.target();
        } else if (pointer instanceof ConstantExpr cast && cast.opcode() == Opcode.ADDRSPACECAST) {
            source = cast.operand(0);
        } else if (pointer instanceof Instruction made && made.opcode().isCall()) {
            for (int i = 0; i < made.argumentCount(); i++) {
                source = made.argumentHas(i, Attr.RETURNED) ? made.operand(i) : source;
            }
            source = made.intrinsic() == Intrinsic.THREADLOCAL_ADDRESS ? made.operand(0) : source;
        } else if (pointer.is(Opcode.ADDRSPACECAST) || pointer.is(Opcode.BITCAST)) {
            source = ((Instruction) pointer).operand(0);
        }
        return source != null && source.type().isPointer() && !Forms.isZero(source) ? source : null;
    }

    private @Nullable Constant bytesLeft() {
        Extent extent = extentOf(query.operand(0));
        if (extent == null) {
            return null;
        }
        long left = extent.before() < 0 ? 0 : Math.max(0, extent.after());
        return Bits.below(Bits.mask(query.type().scalarBits()), left) ? null : Constants.integer(query.type(), left);
    }

    private @Nullable Extent extentOf(Value pointer) {
        if (++visited > MAX_VISITED || !pointer.type().isPointer()) {
            return null;
        }
        if (isEmpty(pointer, query)) {
            return new Extent(0, 0);
        }
        Allocation allocation = Allocation.of(pointer, layout);
        if (allocation != null) {
            Long size = product(allocation);
            return size == null ? null : new Extent(0, size);
        }
        if (GepOffset.isGep(pointer)) {
            return moved(pointer);
        }
        if (pointer.is(Opcode.SELECT) || pointer.is(Opcode.PHI)) {
            return chosen((Instruction) pointer);
        }
        Value original = original(pointer);
        return original == null ? null : extentOf(original);
    }

    private @Nullable Long product(Allocation allocation) {
        long size = allocation.bytes();
        for (Value factor : allocation.factors()) {
            Long count = boundOf(factor);
            if (count == null || Bits.unsignedMulOverflows(size, count, Long.SIZE - 1)) {
                return null;
            }
            size *= count;
        }
        return Bits.below(size, LARGEST) ? size : null;
    }

    /** An unsigned constant, or the bound of a choice among constants. */
    private @Nullable Long boundOf(Value number) {
        if (number instanceof ConstantInt constant) {
            return IntegerFolds.isBelow(constant, LARGEST) ? constant.unsigned() : null;
        }
        if (++visited > MAX_VISITED || !(number.is(Opcode.SELECT) || number.is(Opcode.PHI))) {
            return null;
        }
        Long result = null;
        for (Value arm : armsOf((Instruction) number)) {
            Long next = boundOf(arm);
            result = next == null || result == null ? next : join(result, next);
            if (result == null) {
                return null;
            }
        }
        return result;
    }

    private @Nullable Extent moved(Value gep) {
        GepOffset offset = GepOffset.of(gep, layout);
        if (offset == null || !offset.isConstant() || offset.constant() < -LARGEST || offset.constant() > LARGEST) {
            return null;
        }
        Extent base = extentOf(GepOffset.baseOf(gep));
        if (base == null) {
            return null;
        }
        Extent moved = new Extent(base.before() + offset.constant(), base.after() - offset.constant());
        // In a narrow address space, steps that add up to half its range may have come round again.
        return Pointers.wrap(moved.before(), gep, layout) == moved.before() ? moved : null;
    }

    private @Nullable Extent chosen(Instruction choice) {
        Extent result = null;
        for (Value arm : armsOf(choice)) {
            Extent next = extentOf(arm);
            if (next == null) {
                return null;
            }
            Long before = join(next.before(), (result == null ? next : result).before());
            Long after = join(next.after(), (result == null ? next : result).after());
            if (before == null || after == null) {
                return null;
            }
            result = new Extent(before, after);
        }
        return result;
    }

    /** The values that a select or a phi chooses from. */
    static List<Value> armsOf(Instruction choice) {
        List<Value> arms = new ArrayList<>();
        for (int i = choice.opcode() == Opcode.SELECT ? 1 : 0; i < choice.operandCount(); i++) {
            arms.add(choice.operand(i));
        }
        return arms;
    }

    private @Nullable Long join(long first, long second) {
        if (bound == Bound.EXACT && first != second) {
            return null;
        }
        return bound == Bound.LEAST ? Math.min(first, second) : Math.max(first, second);
    }
}
