package dev.irmill.codegen.legalize;

import dev.irmill.ir.FloatFormat;
import dev.irmill.ir.Function;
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
     * <p>A vector compare is asked about with its result of {@code i1} lanes. If it is taken, its only user is the
     * next instruction: a {@code sext} to lanes as wide as those compared.
     *
     * <p>A call of one of the target's own intrinsics is asked about whatever its types are.
     */
    boolean selects(Instruction candidate);

    /** Whether one register holds this vector, so that it can be loaded, stored, passed, joined by phis and bitcast. */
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

    /**
     * Whether other compilers' code for this function's processor passes the vector in one register, which this target
     * lacks. Such a call is refused, unless both its sides are in the module.
     */
    default boolean isPassedInMissingRegister(VectorType type) {
        return false;
    }

    /** Whether anything but a direct call in this module may enter the function. */
    default boolean isExposed(Function function) {
        return !function.linkage().isLocal();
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

    /** The top bit of each lane of an integer vector register, as the low bits of an {@code i32}; null if not cheap. */
    default @Nullable Value signBits(IrBuilder builder, Value vector) {
        return null;
    }
}
