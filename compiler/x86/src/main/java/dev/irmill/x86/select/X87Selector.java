package dev.irmill.x86.select;

import dev.irmill.codegen.mir.Operand;
import dev.irmill.ir.ConstantFloat;
import dev.irmill.ir.FloatFormat;
import dev.irmill.ir.FloatType;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.x86.isa.Op;

/**
 * Selects {@code long double} arithmetic. Between instructions such a value lives in an SSE register like any other, so
 * the x87 stack is empty except within one operation, and needs no allocator of its own.
 */
final class X87Selector {
    private static final int VALUE_BYTES = 16;
    private static final int SAVED_CONTROL = VALUE_BYTES;
    private static final int NEW_CONTROL = SAVED_CONTROL + 4;
    private static final int ROUND_TOWARD_ZERO = 0xc00;

    private final Selection selection;
    private final Values values;
    private final Addresses addresses;
    private final Extensions extensions;
    private final Emitter out;
    private int slot = Values.NONE;

    X87Selector(Selection selection, Values values, Addresses addresses, Extensions extensions) {
        this.selection = selection;
        this.values = values;
        this.addresses = addresses;
        this.extensions = extensions;
        out = selection.out;
    }

    /** Whether it has an instruction for this call of an intrinsic. */
    static boolean selects(Instruction call) {
        return isExtended(call.type()) && (call.intrinsic() == Intrinsic.FABS || call.intrinsic() == Intrinsic.SQRT);
    }

    static boolean isExtended(Type type) {
        return type instanceof FloatType floating && floating.format() == FloatFormat.X86_FP80;
    }

    /** The memory through which values pass between the two units. */
    private Rm scratch() {
        if (slot == Values.NONE) {
            slot = selection.function.frame().addSlot(2 * VALUE_BYTES, VALUE_BYTES);
        }
        return Rm.memory(Operand.slot(slot), 0);
    }

    /** Pushes a floating-point value of any of the three formats. */
    void push(Value value) {
        Type type = value.type();
        Op op = isExtended(type) ? Op.FLDT : type.scalarBits() == Float.SIZE ? Op.FLDS : Op.FLDL;
        Instruction load = selection.matchLoad(value);
        Rm source;
        if (load != null) {
            source = addresses.of(load);
        } else if (value instanceof ConstantFloat constant) {
            source = values.data(constant, 0);
        } else {
            source = scratch();
            out.emit(Accesses.storeOpcode(type), values.use(value), source);
        }
        out.emit(op.code()).with(source);
    }

    /** Pops the top of the stack as a value of this floating-point type. */
    int pop(Type type) {
        Op op = isExtended(type) ? Op.FSTPT : type.scalarBits() == Float.SIZE ? Op.FSTPS : Op.FSTPL;
        out.emit(op.code()).with(scratch());
        return out.unary(Accesses.loadOpcode(type), Emitter.classOf(type), scratch());
    }

    int load(Instruction load) {
        Rm address = addresses.of(load);
        out.emit(Op.FLDT.code()).with(address);
        return pop(load.type());
    }

    void store(Instruction store) {
        Rm address = addresses.of(store);
        push(store.operand(0));
        out.emit(Op.FSTPT.code()).with(address);
    }

    int binary(Instruction instruction) {
        push(instruction.operand(0));
        push(instruction.operand(1));
        Op op = switch (instruction.opcode()) {
            case FADD -> Op.FADDP;
            case FSUB -> Op.FSUBP;
            case FMUL -> Op.FMULP;
            case FDIV -> Op.FDIVP;
            default -> throw selection.unsupported(instruction.opcode().keyword());
        };
        out.emit(op.code());
        return pop(instruction.type());
    }

    int unary(Op op, Value input) {
        push(input);
        out.emit(op.code());
        return pop(input.type());
    }

    /** Sets the flags as {@code ucomisd} does. */
    void compare(Value left, Value right, boolean signaling) {
        push(right);
        push(left);
        out.emit(signaling ? Op.FCOMIP.code() : Op.FUCOMIP.code());
        out.emit(Op.FPOP.code());
    }

    int cast(Instruction cast) {
        Value input = cast.operand(0);
        switch (cast.opcode()) {
            case FPEXT, FPTRUNC -> push(input);
            case SITOFP -> pushInteger(extensions.signExtended(input, Op.QUAD));
            case UITOFP -> pushInteger(extensions.zeroExtended(input, Op.QUAD));
            case FPTOSI, FPTOUI -> {
                return truncate(input, cast.opcode() == Opcode.FPTOSI ? Emitter.sizeOf(cast.type()) : Op.QUAD);
            }
            default -> throw selection.unsupported(cast.opcode().keyword() + " of x86_fp80");
        }
        return pop(cast.type());
    }

    private void pushInteger(int register) {
        out.emit(Op.STORE.code(Op.QUAD), Operand.use(register), scratch());
        out.emit(Op.FILDLL.code()).with(scratch());
    }

    /** The x87 converts in its current rounding mode, which is therefore changed for the one instruction. */
    private int truncate(Value input, int size) {
        push(input);
        out.emit(Op.FNSTCW.code()).with(scratch().plus(SAVED_CONTROL));
        int control = out.unary(Op.MOVZW, Op.LONG, scratch().plus(SAVED_CONTROL));
        int truncating = out.binary(Op.OR, Op.LONG, control, ROUND_TOWARD_ZERO);
        out.emit(Op.STORE.code(Op.WORD), Operand.use(truncating), scratch().plus(NEW_CONTROL));
        out.emit(Op.FLDCW.code()).with(scratch().plus(NEW_CONTROL));
        out.emit(size == Op.QUAD ? Op.FISTPLL.code() : Op.FISTPL.code()).with(scratch());
        out.emit(Op.FLDCW.code()).with(scratch().plus(SAVED_CONTROL));
        return out.unary(Op.LOAD, size, scratch());
    }
}
