package dev.irmill.amdgpu.select;

import dev.irmill.amdgpu.abi.KernelInterface;
import dev.irmill.amdgpu.flow.Divergence;
import dev.irmill.amdgpu.isa.Kernels;
import dev.irmill.amdgpu.isa.Op;
import dev.irmill.amdgpu.isa.Operands;
import dev.irmill.amdgpu.isa.Space;
import dev.irmill.codegen.demand.Refusals;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.ir.Alias;
import dev.irmill.ir.Block;
import dev.irmill.ir.BlockAddress;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantFloat;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.FloatFormat;
import dev.irmill.ir.FloatType;
import dev.irmill.ir.Function;
import dev.irmill.ir.GepOffset;
import dev.irmill.ir.Global;
import dev.irmill.ir.GlobalVariable;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Linkage;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The words of each IR value, as the block that is being selected must read them. */
final class Values {
    private final Units units;
    private final KernelInterface kernel;
    private final Divergence divergence;
    private final Refusals refusals;
    private final DataLayout layout;
    private final @Nullable Words[] words;

    /** VGPR copies of the scalar values of divergent loops: they keep what each lane saw in its last iteration. */
    private final @Nullable Words[] lastSeen;

    private Block current;

    Values(Units units, KernelInterface kernel, Divergence divergence, Refusals refusals) {
        this.refusals = refusals;
        this.units = units;
        this.kernel = kernel;
        this.divergence = divergence;
        this.layout = kernel.kernel().module().layout();
        this.words = new Words[kernel.kernel().valueCount()];
        this.lastSeen = new Words[words.length];
        this.current = kernel.kernel().entry();
    }

    void enter(Block block) {
        current = block;
    }

    DataLayout layout() {
        return layout;
    }

    CompileException unsupported(String construct) {
        return CompileException.unsupported(construct, kernel.kernel());
    }

    /** The refusal of an intrinsic that is known, but not in this form or on this processor. */
    CompileException unsupported(Instruction call, String form) {
        return unsupported("the intrinsic @" + WordCall.nameOf(call) + " " + form);
    }

    /** The instruction for an intrinsic, if the processor has it. */
    Op available(Op op, Instruction call) {
        if (!units.emit().has(op)) {
            throw unsupported(call, "on " + units.emit().wave().processor());
        }
        return op;
    }

    /** An operand that the intrinsic demands to be a constant. */
    int constantOf(Instruction call, Value operand) {
        if (!(operand instanceof ConstantInt constant)) {
            throw unsupported(call, "with a variable in place of a constant");
        }
        return (int) constant.unsigned();
    }

    /** Notes a refusal, and gives registers without a value, so that selection can go on to other causes. */
    Words refused(CompileException refusal, Type type) {
        refusals.add(refusal);
        if (type.isInt(1)) {
            return Words.of(units.emit().wave().newMask());
        }
        boolean wide = type.isSized() && layout.sizeInBits(type) > Integer.SIZE;
        return Words.split(units.emit().wave().newRegister(true, wide ? 2 : 1));
    }

    Space spaceOf(Type pointer) {
        Space space = Space.of(pointer);
        if (space == null) {
            throw unsupported("the type " + pointer);
        }
        return space;
    }

    /** The width of a type that fits two words. Any other is refused. */
    int bitsOf(Type type) {
        if (type.isPointer()) {
            return spaceOf(type).isSegment() ? Integer.SIZE : Long.SIZE;
        }
        boolean number = type.isInt() || (type instanceof FloatType real && real.format() != FloatFormat.BFLOAT);
        if (!number || type.scalarBits() > Long.SIZE) {
            throw unsupported("the type " + type);
        }
        return type.scalarBits();
    }

    void define(Instruction instruction, Words value) {
        words[instruction.id()] = value;
        boolean condition = instruction.type().isInt(1);
        if (condition && !divergence.isDivergent(instruction)) {
            units.conditions().markUniform(value.low());
        }
        if (divergence.outlivesLoop(instruction, null)) {
            lastSeen[instruction.id()] = condition ? value.map(units.conditions()::toLanes) : value.map(this::perLane);
        }
    }

    private long perLane(long word) {
        return Operand.isImmediate(word) ? word : units.emit().vgpr(word);
    }

    /** Whether the scalar registers that went into a value still hold what this block's lanes saw. */
    boolean isCurrent(Instruction value) {
        return !divergence.outlivesLoop(value, current);
    }

    Words of(Value value) {
        if (!(value instanceof Instruction instruction)) {
            return constant(value);
        }
        if (isCurrent(instruction)) {
            return Objects.requireNonNull(words[instruction.id()]);
        }
        Words seen = Objects.requireNonNull(lastSeen[instruction.id()]);
        return value.type().isInt(1) ? seen.map(units.conditions()::isNonZero) : seen;
    }

    long word(Value value) {
        return of(value).low();
    }

    /** An integer or pointer, extended to fill its words. */
    Words extended(Value value, boolean signed) {
        if (value.type().isInt(1)) {
            return Words.of(units.conditions().select(word(value), Operands.word(signed ? -1 : 1), Operands.ZERO));
        }
        return units.longs().extend(of(value), bitsOf(value.type()), signed);
    }

    /** An integer or pointer, truncated or extended to another width above 1. */
    Words resized(Value value, int bits, boolean signed) {
        if (value.type().isInt(1)) {
            return units.longs().resize(extended(value, signed), Integer.SIZE, bits, signed);
        }
        return units.longs().resize(of(value), bitsOf(value.type()), bits, signed);
    }

    Words number(long bits, Type type) {
        return bitsOf(type) > Integer.SIZE ? Words.constant(bits) : Words.of(Operands.word((int) bits));
    }

    private Words constant(Value value) {
        if (value instanceof ConstantInt number) {
            return number(number.signed(), value.type());
        }
        if (value instanceof ConstantFloat real) {
            return number(real.lowBits(), value.type());
        }
        if (value instanceof Constant constant && (constant.isZero() || constant.isUndefOrPoison())) {
            return number(0, value.type());
        }
        if (value instanceof Symbol symbol) {
            return addressOf(symbol);
        }
        GepOffset offset = GepOffset.isGep(value) ? GepOffset.of(value, layout) : null;
        if (offset == null || !offset.isConstant()) {
            String construct = value instanceof BlockAddress ? "blockaddress" : "this constant expression";
            return refused(unsupported(construct), value.type());
        }
        return units.longs().add(of(GepOffset.baseOf(value)), number(offset.constant(), value.type()));
    }

    /** A copy of another module's variable will do only if nothing writes it. */
    private static boolean isElsewhere(Global global) {
        boolean constant = global instanceof GlobalVariable variable && variable.isConstant();
        return global.isDeclaration() || (global.linkage() == Linkage.AVAILABLE_EXTERNALLY && !constant);
    }

    private Words addressOf(Symbol symbol) {
        if (symbol.global() instanceof Alias alias) {
            return of(alias.target());
        }
        if (symbol.global() instanceof Function function && !function.isDeclaration() && !Kernels.isKernel(function)) {
            return placeOf(symbol);
        }
        if (symbol.asVariable() == null) {
            return refused(unsupported("the address of the function " + symbol), symbol.type());
        }
        Space space = spaceOf(symbol.type());
        if (space == Space.LDS) {
            return Words.of(Operands.word(kernel.addressOf(symbol)));
        }
        if (space == Space.SCRATCH || isElsewhere(symbol.global())) {
            String sort = space == Space.SCRATCH ? "the private global " : "the external variable ";
            return refused(unsupported(sort + symbol), symbol.type());
        }
        return placeOf(symbol);
    }

    private Words placeOf(Symbol symbol) {
        return Words.split(
                units.emit().op(Op.ADDRESS, units.emit().wave().code().reference(symbol, 0)));
    }
}
