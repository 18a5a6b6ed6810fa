package dev.irmill.x86.select;

import static dev.irmill.x86.isa.Registers.R12;
import static dev.irmill.x86.isa.Registers.R8;
import static dev.irmill.x86.isa.Registers.R9;
import static dev.irmill.x86.isa.Registers.RAX;
import static dev.irmill.x86.isa.Registers.RCX;
import static dev.irmill.x86.isa.Registers.RDI;
import static dev.irmill.x86.isa.Registers.RDX;
import static dev.irmill.x86.isa.Registers.RSI;

import dev.irmill.ir.Attr;
import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.CallingConventions;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.FunctionType;
import dev.irmill.ir.StructType;
import dev.irmill.ir.Type;
import dev.irmill.x86.isa.Registers;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Deals out registers and stack space to arguments, from left to right, as the System V ABI does. */
final class ArgumentPlaces {
    static final int ON_STACK = -1;
    static final int INTEGER_REGISTERS = 6;
    static final int SSE_REGISTERS = 8;

    private static final int FLOAT_RESULTS = 2;
    private static final int HALF_RESULTS = 3;
    private static final int VECTOR_RESULTS = 4;
    private static final int X87_RESULTS = 2;
    private static final int[] INTEGER_ORDER = {RDI, RSI, RDX, RCX, R8, R9};

    /** Under {@code preserve_none}, the first arguments are where they outlive a call of a C function. */
    private static final int[] UNPRESERVED_ORDER = {
        R12, R12 + 1, R12 + 2, R12 + 3, RDI, RSI, RDX, RCX, R8, R9, Registers.R11, RAX
    };

    /** Under Microsoft's convention an argument's position picks its register, and each has a place on the stack too. */
    private static final int[] POSITIONAL_ORDER = {RCX, RDX, R8, R9};

    private static final int[] RESULT_ORDER = {RAX, RDX, RCX};
    private static final long MOST_STACK_BYTES = 1 << 30;

    /**
     * Where one argument goes.
     *
     * @param register or {@link #ON_STACK}
     * @param copiedBytes for {@code byval}, the size of what the pointer points to; else -1
     */
    record Place(int register, int offset, int copiedBytes) {
        boolean isByValue() {
            return copiedBytes >= 0;
        }
    }

    private final Selection selection;
    private final int[] order;
    private final boolean variadic;
    private int integers;
    private int sses;
    private long stackBytes;
    private int stackAlignment = Long.BYTES;

    ArgumentPlaces(Selection selection, int convention, FunctionType type) {
        variadic = type.isVarArgs();
        this.selection = selection;
        this.order = orderOf(convention);
        if (order == UNPRESERVED_ORDER && type.isVarArgs()) {
            throw selection.unsupported("preserve_none with variable arguments");
        }
    }

    private static int[] orderOf(int convention) {
        return switch (convention) {
            case CallingConventions.PRESERVE_NONE -> UNPRESERVED_ORDER;
            case CallingConventions.WIN64 -> POSITIONAL_ORDER;
            default -> INTEGER_ORDER;
        };
    }

    static int integerRegisters(int convention) {
        return orderOf(convention).length;
    }

    int integerRegisters() {
        return order.length;
    }

    int integerRegister(int index) {
        return order[index];
    }

    boolean isPositional() {
        return order == POSITIONAL_ORDER;
    }

    /** The register of each field of a result, or {@link #ON_STACK} for one on the x87's stack. */
    static int[] resultRegisters(Type type) {
        List<Type> fields =
                type instanceof StructType struct ? struct.fields() : type.isVoid() ? List.of() : List.of(type);
        return Objects.requireNonNull(resultRegisters(fields));
    }

    /** Null if there are too few. As in LLVM, floats and doubles past the second SSE register go on to the x87. */
    static int @Nullable [] resultRegisters(List<Type> fields) {
        int[] registers = new int[fields.size()];
        int integers = 0;
        int sses = 0;
        int extended = 0;
        for (int i = 0; i < registers.length; i++) {
            Type field = fields.get(i);
            int registerClass = Emitter.classOf(field);
            boolean half = field.isFloat() && field.scalarBits() == Short.SIZE;
            int most = field.isVector() ? VECTOR_RESULTS : half ? HALF_RESULTS : FLOAT_RESULTS;
            boolean inSse = !X87Selector.isExtended(field) && sses < most;
            boolean onX87 = (registerClass == Registers.SCALAR && !half) || X87Selector.isExtended(field);
            if (registerClass == Registers.GENERAL && integers < RESULT_ORDER.length) {
                registers[i] = RESULT_ORDER[integers++];
            } else if (registerClass != Registers.GENERAL && inSse) {
                registers[i] = Registers.XMM0 + sses++;
            } else if (onX87 && extended++ < X87_RESULTS) {
                registers[i] = ON_STACK;
            } else {
                return null;
            }
        }
        return registers;
    }

    /** A struct's field, or a scalar itself. */
    static Type fieldOf(Type type, int index) {
        return type.isAggregate() ? type.elementAt(index) : type;
    }

    Place next(Type type, AttributeSet attributes) {
        if (isPositional() && !attributes.has(Attr.NEST)) {
            return nextByPosition(type, attributes);
        }
        Type copied = attributes.type(Attr.BYVAL);
        if (copied != null) {
            long given = attributes.number(attributes.has(Attr.ALIGNSTACK) ? Attr.ALIGNSTACK : Attr.ALIGN);
            long size = selection.layout.allocSize(copied);
            return new Place(
                    ON_STACK, push(size, given != 0 ? given : selection.layout.abiAlignment(copied)), (int) size);
        }
        if (attributes.has(Attr.NEST)) {
            if (order == UNPRESERVED_ORDER) {
                throw selection.unsupported("preserve_none with a nest argument");
            }
            return new Place(Registers.R10, 0, -1);
        }
        int registerClass = Emitter.classOf(type);
        if (registerClass == Registers.GENERAL && integers < order.length) {
            return new Place(order[integers++], 0, -1);
        }
        // The register save area has room for only the low 16 bytes of each register.
        boolean inMemory = X87Selector.isExtended(type) || (variadic && Registers.isWide(registerClass));
        if (registerClass != Registers.GENERAL && sses < SSE_REGISTERS && !inMemory) {
            return new Place(Registers.XMM0 + sses++, 0, -1);
        }
        int size = Registers.bytesOf(registerClass);
        return new Place(ON_STACK, push(size, size), -1);
    }

    private Place nextByPosition(Type type, AttributeSet attributes) {
        int registerClass = Emitter.classOf(type);
        if (attributes.has(Attr.BYVAL) || (registerClass != Registers.GENERAL && registerClass != Registers.SCALAR)) {
            throw selection.unsupported("passing " + (attributes.has(Attr.BYVAL) ? "byval" : type) + " under win64cc");
        }
        int offset = push(Long.BYTES, Long.BYTES);
        if (integers == order.length) {
            return new Place(ON_STACK, offset, -1);
        }
        int position = integers++;
        return new Place(registerClass == Registers.GENERAL ? order[position] : Registers.XMM0 + position, offset, -1);
    }

    private int push(long size, long alignment) {
        long offset = DataLayout.alignUp(stackBytes, alignment);
        stackBytes = DataLayout.alignUp(offset + size, Long.BYTES);
        if (stackBytes > MOST_STACK_BYTES || size < 0 || alignment > MOST_STACK_BYTES) {
            throw CompileException.limit("more than 1 GiB of arguments on the stack, in " + selection.source);
        }
        stackAlignment = Math.max(stackAlignment, (int) alignment);
        return (int) offset;
    }

    int integersUsed() {
        return integers;
    }

    int ssesUsed() {
        return sses;
    }

    int stackBytes() {
        return (int) stackBytes;
    }

    /** What a caller sets aside, which may be more than the arguments take. */
    int reservedBytes() {
        return Math.max(stackBytes(), isPositional() ? order.length * Long.BYTES : 0);
    }

    int stackAlignment() {
        return stackAlignment;
    }
}
