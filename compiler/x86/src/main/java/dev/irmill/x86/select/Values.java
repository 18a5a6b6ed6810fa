package dev.irmill.x86.select;

import dev.irmill.codegen.layout.BlockFrequencies;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.codegen.object.Address;
import dev.irmill.codegen.object.FunctionCode;
import dev.irmill.ir.Block;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantExpr;
import dev.irmill.ir.ConstantFloat;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.GepOffset;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Local;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.ir.cfg.Loop;
import dev.irmill.x86.isa.Memory;
import dev.irmill.x86.isa.Op;
import dev.irmill.x86.isa.Registers;
import dev.irmill.x86.plan.ShufflePlanner;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gives IR values their virtual registers. To ask for an instruction's register is to have it computed. */
final class Values {
    static final int NONE = -1;

    /** How far from a symbol an address may lie and still be reached from {@code rip}. */
    static final int SYMBOL_REACH = 1 << 24;

    /** A constant is kept across a loop's turns only if this share of them uses it. */
    private static final float HOISTING_SHARE = 0.25f;

    private record Scoped(Constant constant, Object scope) {}

    private final Selection selection;
    private final MachineFunction function;
    private final int[] registers;
    private final int[] slots;

    /** What {@link #origin} has found, so that no chain of casts is walked twice. */
    private final @Nullable Value[] origins;

    private final int[] @Nullable [] parts;
    private final Map<Scoped, Integer> constants = new HashMap<>();

    Values(Selection selection) {
        this.selection = selection;
        function = selection.function;
        registers = new int[selection.source.valueCount()];
        slots = new int[registers.length];
        origins = new Value[registers.length];
        parts = new int[registers.length][];
        Arrays.fill(registers, NONE);
        Arrays.fill(slots, NONE);
    }

    /** Says that an alloca is the address of a slot. */
    void bindSlot(Instruction alloca, int slot) {
        slots[alloca.id()] = slot;
    }

    /** The slot whose address a value is, or {@link #NONE}. */
    int slotOf(Value value) {
        return value instanceof Local local ? slots[local.id()] : NONE;
    }

    void bind(Local value, int register) {
        registers[value.id()] = register;
    }

    /** The register that a user has asked for, or {@link #NONE}. */
    int requested(Local value) {
        return registers[value.id()];
    }

    /** Whether a user has asked for anything of an instruction. */
    boolean isNeeded(Instruction instruction) {
        return registers[instruction.id()] != NONE || parts[instruction.id()] != null;
    }

    /** The register that a user has asked for, for one field of a struct, or for a scalar as field 0. */
    int requestedPart(Instruction whole, int index) {
        if (!whole.type().isAggregate()) {
            return requested(whole);
        }
        int[] known = parts[whole.id()];
        return known == null ? NONE : known[index];
    }

    /** Has an instruction with a struct result computed, and returns the registers of its fields so far. */
    int[] demand(Instruction whole) {
        int[] known = parts[whole.id()];
        if (known == null) {
            known = new int[(int) whole.type().elementCount()];
            Arrays.fill(known, NONE);
            parts[whole.id()] = known;
        }
        return known;
    }

    /** The value whose register also serves for this one. */
    Value origin(Value value) {
        Value origin = value;
        while (origin instanceof Instruction instruction && isRenaming(instruction)) {
            origin = Objects.requireNonNullElse(origins[instruction.id()], instruction.operand(0));
        }
        Value step = value;
        while (step != origin && step instanceof Instruction renaming) {
            step = Objects.requireNonNullElse(origins[renaming.id()], renaming.operand(0));
            origins[renaming.id()] = origin;
        }
        return origin;
    }

    private boolean isRenaming(Instruction instruction) {
        if (instruction.type().isVector()) {
            return isRenamingOfVector(instruction);
        }
        return switch (instruction.opcode()) {
            case FREEZE, ADDRSPACECAST -> true;
            case TRUNC, PTRTOINT, PTRTOADDR ->
                !instruction.type().isInt(1) && instruction.type().isInt();
            case ZEXT, INTTOPTR ->
                !instruction.type().isVector() && selection.upperBits.isZeroExtended(instruction.operand(0));
            case SEXT -> selection.upperBits.isNonNegative(instruction.operand(0));
            case BITCAST ->
                Emitter.classOf(instruction.type())
                        == Emitter.classOf(instruction.operand(0).type());
            default -> false;
        };
    }

    /** The low end of a register serves as a shorter vector. */
    private static boolean isRenamingOfVector(Instruction instruction) {
        return switch (instruction.opcode()) {
            case FREEZE, PTRTOINT, INTTOPTR -> true;
            case BITCAST -> instruction.operand(0).type().isVector();
            case SHUFFLE_VECTOR ->
                Emitter.classOf(instruction.type())
                                <= Emitter.classOf(instruction.operand(0).type())
                        && ShufflePlanner.keepsLowLanes(instruction);
            default -> false;
        };
    }

    long use(Value value) {
        return Operand.use(register(value));
    }

    /** The register that holds a value. Whatever code this takes leaves the flags alone. */
    int register(Value value) {
        Value origin = origin(value);
        if (!(origin instanceof Local local)) {
            return constant((Constant) origin, true);
        }
        if (registers[local.id()] != NONE) {
            return registers[local.id()];
        }
        if (slots[local.id()] != NONE) {
            return address(Op.LEA, Operand.slot(slots[local.id()]), 0, null);
        }
        if (local instanceof Instruction instruction) {
            if (instruction.opcode() == Opcode.EXTRACT_VALUE) {
                return field(instruction);
            }
            if (instruction.opcode() == Opcode.GEP && slotOf(instruction.operand(0)) != NONE) {
                GepOffset offset = selection.folding.offsetOf(instruction);
                if (offset.isConstant() && isNear(offset.constant())) {
                    return address(Op.LEA, Operand.slot(slotOf(instruction.operand(0))), (int) offset.constant(), null);
                }
            }
        }
        registers[local.id()] = function.newRegister(Emitter.classOf(local.type()));
        return registers[local.id()];
    }

    /** As {@link #register}, for a call's argument or the like: what is cheap is made right where it is needed. */
    int fleeting(Value value) {
        Value origin = origin(value);
        if (origin instanceof Instruction gep && isFieldFromAfar(gep)) {
            Rm field = Rm.memory(
                    use(gep.operand(0)), (int) selection.folding.offsetOf(gep).constant());
            return selection.out.unary(Op.LEA, Op.QUAD, field);
        }
        int register = origin instanceof Constant constant ? constant(constant, false) : register(value);
        // A call or return must not seem to pass the whole of a wide register.
        boolean narrowed = value.type().isVector() && function.registerClass(register) != Emitter.classOf(value.type());
        return narrowed ? selection.out.copy(register, Emitter.classOf(value.type())) : register;
    }

    /** Whether a field's address was computed in another block, and had better not hold a register since. */
    private boolean isFieldFromAfar(Instruction gep) {
        if (gep.opcode() != Opcode.GEP || gep.block() == selection.root().block() || selection.folding.feedsPhi(gep)) {
            return false;
        }
        GepOffset offset = selection.folding.offsetOf(gep);
        return offset.isConstant()
                && isNear(offset.constant())
                && gep.operand(0) instanceof Local base
                && !base.hasOneUse()
                && slotOf(base) == NONE;
    }

    private int field(Instruction extraction) {
        int index = extraction.indices().get(0);
        if (extraction.operand(0) instanceof Constant whole) {
            return constant(Objects.requireNonNull(whole.element(index)), false);
        }
        int[] fields = demand((Instruction) extraction.operand(0));
        if (fields[index] == NONE) {
            fields[index] = function.newRegister(Emitter.classOf(extraction.type()));
        }
        return fields[index];
    }

    static boolean isNear(long offset) {
        return offset > -SYMBOL_REACH && offset < SYMBOL_REACH;
    }

    // Constants

    /** Whether a value can be an instruction's 32-bit immediate. */
    static boolean isImmediate(Value value) {
        if (value instanceof ConstantInt number) {
            return number.signed() == (int) number.signed();
        }
        return value instanceof Constant constant
                && (constant.isZero() || constant.isUndefOrPoison())
                && Emitter.classOf(value.type()) == Registers.GENERAL;
    }

    static long immediate(Value value) {
        return value instanceof ConstantInt number ? number.signed() : 0;
    }

    /** A number's low 32 bits, as the immediate of a 32-bit instruction spells them. */
    static int lowHalf(long value) {
        return (int) value;
    }

    /** A register with this number in all its 64 bits. */
    int number(long value) {
        return constant(selection.source.types().i64().constant(value), true);
    }

    private int constant(Constant constant, boolean keep) {
        if (constant instanceof ConstantExpr) {
            Address address = addressOf(constant);
            Constant base = address.base();
            if (base != null
                    && address.offset() != 0
                    && !(selection.linking.isDirect(base) && isNear(address.offset()))) {
                return selection.out.lea(Op.QUAD, constant(base, keep), number(address.offset()), 0, 0);
            }
        }
        if (selection.linking.hasFarCalls() && Emitter.classOf(constant.type()) == Registers.GENERAL) {
            Constant base =
                    constant instanceof ConstantInt ? null : addressOf(constant).base();
            if (base != null) {
                return byDistance(Objects.requireNonNull(selection.linking.cellFor(base)));
            }
        }
        if (!keep || isImmediate(constant)) {
            return make(constant, null);
        }
        Block block = selection.root().block();
        Loop loop = selection.loops.loopOf(block);
        Block before = loop == null ? null : selection.loops.dominators().idom(loop.header());
        MachineBlock scope = null;
        if (loop != null && before != null) {
            BlockFrequencies frequencies = selection.frequencies;
            boolean often = frequencies.of(block) >= frequencies.of(loop.header()) * HOISTING_SHARE;
            scope = often ? selection.head(before) : null;
        }
        Scoped key = new Scoped(constant, scope != null ? scope : block);
        Integer known = constants.get(key);
        if (known == null) {
            known = make(constant, scope);
            constants.put(key, known);
        }
        return known;
    }

    private int byDistance(Memory.Cell cell) {
        long reference = function.reference(cell, Memory.DIRECT);
        int place = address(Op.LEA, reference, 0, null);
        int reached = selection.out.lea(Op.QUAD, place, address(Op.LOAD, reference, 0, null), 0, 0);
        boolean indirect = cell.kind() == FunctionCode.CellKind.DISTANCE_TO_ADDRESS;
        return indirect ? selection.out.unary(Op.LOAD, Op.QUAD, Rm.memory(Operand.use(reached), 0)) : reached;
    }

    Address addressOf(Constant constant) {
        Address address = Address.of(constant, selection.layout);
        if (address == null || address.minus() != null) {
            throw selection.unsupported("a constant expression of type " + constant.type());
        }
        return address;
    }

    private int make(Constant constant, @Nullable MachineBlock scope) {
        int registerClass = Emitter.classOf(constant.type());
        if (registerClass != Registers.GENERAL) {
            if (registerClass < Registers.MASK && (constant.isZero() || constant.isUndefOrPoison())) {
                return selection.recipes.add(registerClass, function.create(Op.SSE_ZERO.code(), Operand.NONE), scope);
            }
            Rm data = registerClass < Registers.MASK ? data(constant, 0) : maskData(constant);
            int load = function.create(Accesses.loadOpcode(constant.type()), Operand.NONE, data.first(), data.base());
            function.addOperand(Operand.NONE);
            return selection.recipes.add(registerClass, load, scope);
        }
        if (constant instanceof ConstantInt number) {
            return makeNumber(number.unsigned(), scope);
        }
        Address address = addressOf(constant);
        Constant base = address.base();
        if (base == null) {
            return makeNumber(address.offset(), scope);
        }
        if (selection.linking.isDirect(base)) {
            return address(Op.LEA, function.reference(base, Memory.DIRECT), (int) address.offset(), scope);
        }
        Memory.Cell cell = selection.linking.cellFor(base);
        long entry = cell == null ? function.reference(base, Memory.GOT) : function.reference(cell, Memory.DIRECT);
        return address(Op.LOAD, entry, 0, scope);
    }

    private int makeNumber(long value, @Nullable MachineBlock scope) {
        int high = (int) (value >> Integer.SIZE);
        int opcode = Op.MOV_IMMEDIATE.code(high == 0 ? Op.LONG : Op.QUAD);
        int instruction =
                function.create(opcode, Operand.NONE, Operand.immediate(lowHalf(value)), Operand.immediate(high));
        return selection.recipes.add(Registers.GENERAL, instruction, scope);
    }

    /**
     * A register that can be made anywhere by a {@code lea} of an address, or by a load from one that never changes.
     */
    int address(Op op, long base, int displacement, @Nullable MachineBlock scope) {
        return address(op, Op.QUAD, base, displacement, scope);
    }

    int address(Op op, int size, long base, int displacement, @Nullable MachineBlock scope) {
        int instruction = function.create(op.code(size), Operand.NONE, Memory.head(displacement), base);
        function.addOperand(Operand.NONE);
        return selection.recipes.add(Registers.GENERAL, instruction, scope);
    }

    /** A floating-point or vector constant in read-only memory, padded to at least so many bytes. */
    Rm data(Constant constant, int leastBytes) {
        int size = (int) selection.layout.allocSize(constant.type());
        byte[] bytes = new byte[Math.max(size, leastBytes)];
        int lanes = (int) Math.max(1, constant.type().elementCount());
        for (int lane = 0; lane < lanes; lane++) {
            Constant element = constant.type().isVector() ? constant.element(lane) : constant;
            for (int i = 0; i < size / lanes; i++) {
                bytes[lane * (size / lanes) + i] =
                        (byte) (word(element, i / Long.BYTES) >> (i % Long.BYTES * Byte.SIZE));
            }
        }
        return Rm.memory(function.reference(ByteBuffer.wrap(bytes), Memory.DIRECT), 0);
    }

    private Rm maskData(Constant mask) {
        long bits = 0;
        for (int lane = 0; lane < mask.type().elementCount(); lane++) {
            bits |= (word(mask.element(lane), 0) & 1) << lane;
        }
        return data(selection.source.types().i64().constant(bits), 0);
    }

    private long word(@Nullable Constant scalar, int index) {
        if (scalar instanceof ConstantFloat number) {
            return index == 0 ? number.lowBits() : number.highBits();
        }
        if (scalar == null || !(scalar instanceof ConstantInt || scalar.isZero() || scalar.isUndefOrPoison())) {
            throw selection.unsupported("a vector constant that holds an address");
        }
        return immediate(scalar);
    }
}
