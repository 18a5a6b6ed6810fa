package dev.irmill.x86.finish;

import static dev.irmill.x86.isa.Op.LONG;
import static dev.irmill.x86.isa.Op.QUAD;
import static dev.irmill.x86.isa.Registers.RAX;
import static dev.irmill.x86.isa.Registers.RDX;
import static dev.irmill.x86.isa.Registers.SCRATCH;
import static dev.irmill.x86.isa.Sequence.def;
import static dev.irmill.x86.isa.Sequence.use;

import dev.irmill.codegen.mir.IntList;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.MemoryAnnotation;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.codegen.regalloc.Pseudo;
import dev.irmill.codegen.regalloc.Recipes;
import dev.irmill.ir.MetadataNode;
import dev.irmill.x86.isa.Condition;
import dev.irmill.x86.isa.Form;
import dev.irmill.x86.isa.Listed;
import dev.irmill.x86.isa.Memory;
import dev.irmill.x86.isa.Op;
import dev.irmill.x86.isa.Registers;
import dev.irmill.x86.isa.Sequence;
import dev.irmill.x86.isa.Shape;
import dev.irmill.x86.isa.Trait;
import org.jspecify.annotations.Nullable;

/**
 * Turns the allocator's moves into instructions, and gives each two-address instruction its input in its result's
 * register: by exchanging the inputs, by becoming a {@code lea}, or by a copy.
 *
 * <p>Each block is walked backward, so that it is known where the flags are needed. None are at a block's end.
 */
public final class MoveExpansion {
    private static final int LARGEST_SCALE_LOG2 = 3;

    private final MachineFunction function;
    private final Recipes recipes;
    private final boolean hasScratch;
    private Sequence out;
    private boolean flagsLive;
    private @Nullable MetadataNode location;

    /** Where {@code rax} waits while it is borrowed, in a function without the scratch register. */
    private long waitingSlot = Operand.NONE;

    private MoveExpansion(MachineFunction function, Recipes recipes, boolean hasScratch) {
        this.hasScratch = hasScratch;
        this.function = function;
        this.recipes = recipes;
        out = new Sequence(function, 0);
    }

    /** Without {@code hasScratch}, integers never pass through {@link Registers#SCRATCH}. */
    public static void run(MachineFunction function, Recipes recipes, boolean hasScratch) {
        MoveExpansion expansion = new MoveExpansion(function, recipes, hasScratch);
        for (MachineBlock block : function.blocks()) {
            expansion.expand(block);
        }
    }

    private void expand(MachineBlock block) {
        IntList code = block.code();
        out = new Sequence(function, code.size() + 4);
        flagsLive = false;
        for (int i = code.size() - 1; i >= 0; i--) {
            int instruction = code.get(i);
            int opcode = function.opcode(instruction);
            int start = out.code().size();
            location = function.location(instruction);
            function.setCurrentLocation(location);
            if (opcode < 0) {
                expandMove(instruction, opcode);
            } else if (i == 0 || !isNeedlessTest(code.get(i - 1), instruction)) {
                Op op = Op.of(opcode);
                expand(instruction, op);
                flagsLive = op.has(Trait.READS_FLAGS | Trait.CONDITIONAL) || (flagsLive && !op.has(Trait.WRITES_FLAGS));
            }
            out.code().reverseFrom(start);
        }
        out.code().reverseFrom(0);
        block.setCode(out.code());
    }

    /** Whether a register is tested whose computation has just set the flags that are read. */
    private boolean isNeedlessTest(int previous, int test) {
        int opcode = function.opcode(test);
        int producer = function.opcode(previous);
        if (Op.of(opcode) != Op.TEST || producer < 0 || Op.size(producer) != Op.size(opcode)) {
            return false;
        }
        long tested = function.operand(test, 0);
        Op op = Op.of(producer);
        if (op.form() != Form.ARITHMETIC
                || function.operand(test, 1) != tested
                || function.operand(previous, 0) != def(Operand.index(tested))) {
            return false;
        }
        return op == Op.AND || op == Op.OR || op == Op.XOR || readsOnlyZeroAndSign();
    }

    private boolean readsOnlyZeroAndSign() {
        for (int i = out.code().size() - 1; i >= 0; i--) {
            int opcode = function.opcode(out.code().get(i));
            Op op = Op.of(opcode);
            if (op.has(Trait.READS_FLAGS)) {
                return false;
            }
            if (op.has(Trait.CONDITIONAL)) {
                Condition condition = Op.condition(opcode);
                Condition positive = condition.encoding() % 2 == 0 ? condition : condition.inverse();
                if (positive != Condition.E && positive != Condition.S) {
                    return false;
                }
            } else if (op.has(Trait.WRITES_FLAGS)) {
                return true;
            }
        }
        return true;
    }

    private void expand(int instruction, Op op) {
        int opcode = function.opcode(instruction);
        if (op.form() == Form.LISTED && (opcode & Listed.TIED) != 0) {
            tieListed(instruction, Listed.rowOf(opcode).operands().get(0).shape());
            return;
        }
        if (op.has(Trait.TWO_ADDRESS) && (opcode & Op.VEX) == 0 && Operand.isDef(function.operand(instruction, 0))) {
            tie(instruction, op);
            return;
        }
        int size = Op.size(opcode);
        switch (op) {
            case INLINE_ASM, BARRIER -> tieAll(instruction);
            case DIV -> out.clear(RDX);
            case IDIV -> out.add(function.create(size == QUAD ? Op.CQTO.code() : Op.CLTD.code()));
            // These merge into their result, and would wait for whatever wrote it last.
            case CVTSI2SS, CVTSI2SD -> out.clear(Operand.index(function.operand(instruction, 0)));
            default -> {}
        }
        if (op != Op.INCOMING) {
            out.add(instruction);
        }
    }

    /** No tied result of inline assembly has another input's register, so the copies do not disturb each other. */
    private void tieAll(int instruction) {
        long ties = function.operandCount(instruction) == 0 ? 0 : Operand.value(function.operand(instruction, 1));
        for (int at = Op.FIRST_TIE; ties > 0; ties--, at += 3) {
            int result = Operand.index(function.operand(instruction, at));
            int input = Operand.index(function.operand(instruction, at + 1));
            if (result != input) {
                out.move(result, input, (int) Operand.value(function.operand(instruction, at + 2)));
            }
        }
    }

    private void tie(int instruction, Op op) {
        int opcode = function.opcode(instruction);
        int result = Operand.index(function.operand(instruction, 0));
        long input = function.operand(instruction, 1);
        if (Operand.index(input) != result) {
            if (op.has(Trait.COMMUTES) && function.operand(instruction, 2) == use(result)) {
                function.setOperand(instruction, 2, input);
                function.setOpcode(instruction, op.has(Trait.CONDITIONAL) ? Op.invert(opcode) : opcode);
            } else if (!flagsLive && Op.size(opcode) >= LONG && becomesLea(instruction, op, result, input)) {
                return;
            } else if (result >= Registers.XMM0 || op == Op.OPAQUE) {
                out.move(result, Operand.index(input), Op.detail(opcode));
            } else {
                out.add(Op.LOAD.code(Math.max(Op.size(opcode), LONG)), def(result), input);
            }
            function.setOperand(instruction, 1, use(result));
        }
        if (op != Op.OPAQUE && !(op == Op.ADD && becomesStep(instruction, result))) {
            out.add(instruction);
        }
    }

    /** {@code inc} and {@code dec} are a byte shorter. They leave the carry alone, which slows some processors. */
    private boolean becomesStep(int addition, int result) {
        long addend = function.operand(addition, 2);
        boolean byOne = function.operandCount(addition) == 3
                && Operand.isImmediate(addend)
                && Math.abs(Operand.value(addend)) == 1;
        if (!byOne || !function.source().prefersSize() || (flagsLive && !readsOnlyZeroAndSign())) {
            return false;
        }
        Op step = Operand.value(addend) > 0 ? Op.INC : Op.DEC;
        out.add(step.code(Op.size(function.opcode(addition))), def(result), use(result));
        return true;
    }

    /** The allocator puts the result where the second input is only if the two inputs may change places. */
    private void tieListed(int instruction, Shape shape) {
        int result = Operand.index(function.operand(instruction, 0));
        long input = function.operand(instruction, 1);
        if (Operand.index(input) != result) {
            if (function.operandCount(instruction) > 2 && function.operand(instruction, 2) == use(result)) {
                function.setOperand(instruction, 2, input);
            } else {
                out.move(result, Operand.index(input), Registers.classOf(shape));
            }
            function.setOperand(instruction, 1, use(result));
        }
        out.add(instruction);
    }

    private boolean becomesLea(int instruction, Op op, int result, long input) {
        if (op != Op.ADD && op != Op.SHL) {
            return false;
        }
        int lea = Op.LEA.code(Op.size(function.opcode(instruction)));
        long other = function.operand(instruction, 2);
        int number = Operand.isImmediate(other) ? (int) Operand.value(other) : 0;
        if (op == Op.ADD && Operand.isImmediate(other)) {
            out.add(lea, def(result), Memory.head(number), input, Operand.NONE);
        } else if (op == Op.ADD && Operand.isPhysical(other)) {
            out.add(lea, def(result), Memory.head(0), input, other);
        } else if (op == Op.SHL && number == 1) {
            out.add(lea, def(result), Memory.head(0), input, input);
        } else if (op == Op.SHL && number > 1 && number <= LARGEST_SCALE_LOG2) {
            out.add(lea, def(result), Memory.head(0, number, Memory.NO_SEGMENT), Operand.NONE, input);
        } else {
            return false;
        }
        return true;
    }

    private void expandMove(int instruction, int opcode) {
        long to = function.operand(instruction, 0);
        long from = function.operand(instruction, 1);
        if (opcode == Pseudo.SWAP) {
            out.add(Op.XCHG.code(QUAD), to, from);
        } else if (opcode == Pseudo.REMAKE) {
            remake(to, (int) Operand.value(from));
        } else if (Operand.isPhysical(to) || Operand.isPhysical(from)) {
            move(to, from, (int) Operand.value(function.operand(instruction, 2)));
        } else if (!hasScratch && Operand.value(function.operand(instruction, 2)) == Registers.GENERAL) {
            borrowRax();
            move(def(RAX), from, Registers.GENERAL);
            move(to, use(RAX), Registers.GENERAL);
            giveRaxBack();
        } else {
            int own = (int) Operand.value(function.operand(instruction, 2));
            int registerClass = own == Registers.GENERAL || own >= Registers.MASK ? Registers.SCALAR : own;
            move(def(SCRATCH), from, registerClass);
            move(to, use(SCRATCH), registerClass);
        }
    }

    private void move(long to, long from, int registerClass) {
        if (Operand.isPhysical(to) && Operand.isPhysical(from)) {
            out.move(Operand.index(to), Operand.index(from), registerClass);
            return;
        }
        if (Operand.isPhysical(to)) {
            out.add(Registers.loadOpcode(registerClass), to, from);
        } else {
            out.add(Registers.storeOpcode(registerClass), from, to);
        }
        function.setAnnotation(out.code().last(), MemoryAnnotation.plain(Long.BYTES));
    }

    private void remake(long to, int value) {
        int recipe = recipes.instruction(value);
        int registerClass = function.registerClass(value);
        if (Operand.isPhysical(to)) {
            remakeInRegister(Operand.index(to), recipe);
        } else if (registerClass != Registers.GENERAL) {
            int scratch = registerClass >= Registers.MASK ? Registers.K0 : SCRATCH;
            remakeInRegister(scratch, recipe);
            move(to, use(scratch), registerClass);
        } else if (isNumber(recipe) && number(recipe) == (int) number(recipe)) {
            out.add(Op.STORE_IMMEDIATE.code(QUAD), Operand.immediate(number(recipe)), to);
        } else {
            borrowRax();
            remakeInRegister(RAX, recipe);
            move(to, use(RAX), registerClass);
            giveRaxBack();
        }
    }

    /** No general register is sure to be free. */
    private void borrowRax() {
        if (hasScratch) {
            out.add(Op.MOV_TO_SSE.code(QUAD), def(SCRATCH), use(RAX));
            return;
        }
        if (waitingSlot == Operand.NONE) {
            waitingSlot = Operand.slot(function.frame().addSlot(Long.BYTES, Long.BYTES));
        }
        move(waitingSlot, use(RAX), Registers.GENERAL);
    }

    private void giveRaxBack() {
        if (hasScratch) {
            out.add(Op.MOV_FROM_SSE.code(QUAD), use(SCRATCH), def(RAX));
        } else {
            move(def(RAX), waitingSlot, Registers.GENERAL);
        }
    }

    private void remakeInRegister(int register, int recipe) {
        if (function.opcode(recipe) == Op.SSE_ZERO.code() || (!flagsLive && isNumber(recipe) && number(recipe) == 0)) {
            out.clear(register);
            return;
        }
        int instruction = function.copy(recipe);
        function.setOperand(instruction, 0, def(register));
        function.setLocation(instruction, location);
        out.add(instruction);
    }

    private boolean isNumber(int recipe) {
        return Op.of(function.opcode(recipe)) == Op.MOV_IMMEDIATE;
    }

    private long number(int recipe) {
        long low = Integer.toUnsignedLong((int) Operand.value(function.operand(recipe, 1)));
        boolean wide = Op.size(function.opcode(recipe)) == QUAD;
        return wide ? Operand.value(function.operand(recipe, 2)) << Integer.SIZE | low : low;
    }
}
