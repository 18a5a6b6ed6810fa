package dev.irmill.amdgpu.prepare;

import dev.irmill.amdgpu.isa.Space;
import dev.irmill.ir.Block;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantExpr;
import dev.irmill.ir.Constants;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.PointerType;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.ir.cfg.CfgEdits;
import dev.irmill.ir.cfg.Dominators;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Finds the flat pointers that always lead to one kind of memory, and makes their accesses in that address space. A
 * flat access is slower, holds both wait counters, and hides an alloca from scalar replacement.
 *
 * <p>Each such pointer gets a twin in its address space. The original stays for any other users.
 */
public final class AddressSpaces {
    private static final int FLAT = Space.FLAT_ADDRESS_SPACE;

    /** Nothing has been seen to flow into the pointer yet. */
    private static final int ANY = -1;

    private final Function function;
    private final Map<Instruction, Integer> spaces = new LinkedHashMap<>();
    private final Map<Instruction, Value> twins = new HashMap<>();

    private AddressSpaces(Function function) {
        this.function = function;
    }

    /** Returns whether any access changed. */
    public static boolean infer(Function function) {
        return run(function, false);
    }

    /** Leaves updates of private memory flat: scratch has no instruction for them, and it is too late for a loop. */
    public static void inferAfterLegalizer(Function function) {
        run(function, true);
    }

    private static boolean run(Function function, boolean legalized) {
        CfgEdits.removeUnreachable(function);
        AddressSpaces pass = new AddressSpaces(function);
        pass.solve();
        pass.makeTwins();
        return pass.redirectAccesses(legalized);
    }

    private static boolean isFlat(Value value) {
        return value.type() instanceof PointerType pointer && pointer.addressSpace() == FLAT;
    }

    private void solve() {
        for (Block block : new Dominators(function).reversePostOrder()) {
            for (Instruction at : block) {
                boolean derived =
                        at.is(Opcode.ADDRSPACECAST) || at.is(Opcode.GEP) || at.is(Opcode.PHI) || at.is(Opcode.SELECT);
                if (derived && isFlat(at)) {
                    spaces.put(at, ANY);
                }
            }
        }
        for (boolean changed = true; changed; ) {
            changed = false;
            for (Map.Entry<Instruction, Integer> entry : spaces.entrySet()) {
                int space = meetOfOperands(entry.getKey());
                changed |= space != entry.setValue(space);
            }
        }
    }

    private int meetOfOperands(Instruction pointer) {
        int space = ANY;
        for (int i = 0; i < pointer.operandCount(); i++) {
            int next = pointer.operand(i).type().isPointer() ? spaceOf(pointer.operand(i)) : ANY;
            space = space == ANY ? next : next == ANY || next == space ? space : FLAT;
        }
        return space;
    }

    private int spaceOf(Value pointer) {
        if (!isFlat(pointer)) {
            return Space.of(pointer.type()) == null ? FLAT : ((PointerType) pointer.type()).addressSpace();
        }
        if (pointer instanceof ConstantExpr expression) {
            boolean derived = expression.opcode() == Opcode.ADDRSPACECAST || expression.opcode() == Opcode.GEP;
            return derived ? spaceOf(expression.operand(0)) : FLAT;
        }
        if (pointer instanceof Instruction instruction) {
            return spaces.getOrDefault(instruction, FLAT);
        }
        return pointer instanceof Constant constant && constant.isUndefOrPoison() ? ANY : FLAT;
    }

    private void makeTwins() {
        Map<Instruction, Instruction> copies = new LinkedHashMap<>();
        spaces.forEach((pointer, space) -> {
            if (space > FLAT && pointer.is(Opcode.ADDRSPACECAST)) {
                twins.put(pointer, pointer.operand(0));
            } else if (space > FLAT) {
                Instruction copy =
                        pointer.copyWithType(function.types().pointer(space)).insertAfter(pointer);
                copies.put(pointer, copy);
                twins.put(pointer, copy);
            }
        });
        for (Instruction copy : copies.values()) {
            for (int i = 0; i < copy.operandCount(); i++) {
                if (isFlat(copy.operand(i))) {
                    copy.setOperand(i, twinOf(copy.operand(i), copy.type()));
                }
            }
        }
    }

    private Value twinOf(Value pointer, Type type) {
        if (spaceOf(pointer) == ANY) {
            return type.undef();
        }
        if (!(pointer instanceof ConstantExpr expression)) {
            return Objects.requireNonNull(twins.get(pointer));
        }
        if (expression.opcode() == Opcode.ADDRSPACECAST) {
            return expression.operand(0);
        }
        List<Constant> operands = new ArrayList<>(expression.operands());
        operands.set(0, (Constant) twinOf(operands.get(0), type));
        return Constants.gep(expression.sourceType(), expression.flags(), operands, null);
    }

    private boolean redirectAccesses(boolean legalized) {
        boolean changed = false;
        for (Block block : function.blocks()) {
            for (Instruction at : block) {
                boolean access =
                        at.is(Opcode.LOAD) || at.is(Opcode.STORE) || at.is(Opcode.CMPXCHG) || at.is(Opcode.ATOMIC_RMW);
                int space = access && isFlat(at.pointer()) ? spaceOf(at.pointer()) : FLAT;
                if (space > FLAT && !(legalized && at.is(Opcode.ATOMIC_RMW) && space == Space.PRIVATE_ADDRESS_SPACE)) {
                    at.setOperand(
                            at.is(Opcode.STORE) ? 1 : 0,
                            twinOf(at.pointer(), function.types().pointer(space)));
                    changed = true;
                }
            }
        }
        return changed;
    }
}
