package dev.irmill.codegen.legalize;

import dev.irmill.ir.FloatFormat;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.PointerType;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.ir.VectorType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a target does by itself. The {@link Legalizer} rewrites all else. It is asked from any thread. */
public interface Legality {
    /**
     * Whether the selector takes this instruction, which may be in no block. All its types are legal. It is asked about
     * calls of intrinsics, operations on vectors other than moves, {@code atomicrmw}, {@code uitofp}, {@code fptoui},
     * {@code frem}, and a {@code select} of anything but integers and pointers.
     *
     * <p>A compare whose lanes no mask register holds is never asked about by itself. It comes, in no block either, as an
     * operand: of a {@code sext} to lanes as wide as those compared; or, as a test of signs, of a {@code select} or a
     * masked access. If that is taken, the two stand together and the compare has no other user.
     *
     * <p>A call of one of the target's own intrinsics is asked about whatever its types are.
     */
    boolean selects(Instruction candidate);

    /**
     * Whether one register holds this vector, so that it can be loaded, stored, joined by phis, bitcast and shuffled. A
     * mask, which is a vector of {@code i1}, is bitcast only to and from integers, and shuffled only to change its length.
     */
    boolean isRegister(VectorType type);

    /** Whether these legal values, at least two, all fit the registers for results. If not, they go through memory. */
    default boolean canReturn(List<Type> values) {
        return true;
    }

    /** How many integer arguments go in registers. An {@code i128} takes two of them or goes to the stack whole. */
    default int integerArgumentRegisters(int convention) {
        return Integer.MAX_VALUE;
    }

    /** Fetches the next argument of a {@code va_list}, with instructions of any types. Null if it cannot. */
    default @Nullable Value variableArgument(IrBuilder builder, Value list, Type type) {
        return null;
    }

    /** Whether the calling convention passes a vector in one register, as it is. */
    default boolean isPassedWhole(VectorType type) {
        return isRegister(type);
    }

    /** What replaces an {@code fpext} or {@code fptrunc} for which the target has an intrinsic of its own; or null. */
    default @Nullable Value convert(IrBuilder builder, Instruction conversion) {
        return null;
    }

    /** Whether the target does aligned atomic accesses of 16 bytes by itself, through {@link #accessPair}. */
    default boolean hasAtomicPairs() {
        return false;
    }

    /** What replaces an atomic load or a {@code cmpxchg} of an {@code i128}: the value that was in memory. */
    default Value accessPair(IrBuilder builder, Instruction access) {
        throw new UnsupportedOperationException();
    }

    /** Whether vector registers may be used for copying and filling bytes. */
    default boolean mayUseVectorsForBytes() {
        return true;
    }

    /** Whether a function of the runtime library, which takes plain pointers, finds what this one points to. */
    default boolean isPlainPointer(PointerType type) {
        return true;
    }

    /** Whether a program can see which floating-point exceptions were raised. */
    default boolean hasExceptionFlags() {
        return false;
    }

    /** Whether the C library, libm and libgcc can be called. Without them, what has no expansion is refused. */
    default boolean hasRuntimeLibrary() {
        return true;
    }

    /** Whether the selector does arithmetic in this format. */
    default boolean isLegal(FloatFormat format) {
        return format == FloatFormat.FLOAT || format == FloatFormat.DOUBLE || format == FloatFormat.X86_FP80;
    }

    /** Whether loads and stores work at any alignment, so that copies can use the widest. */
    default boolean allowsMisalignedAccess() {
        return hasRuntimeLibrary();
    }

    /** The top bit of each lane of an integer vector register, as the low bits of an integer; null if not cheap. */
    default @Nullable Value signBits(IrBuilder builder, Value vector) {
        return null;
    }
}
