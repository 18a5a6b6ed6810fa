package dev.irmill.amdgpu.prepare;

import dev.irmill.amdgpu.isa.Kernels;
import dev.irmill.amdgpu.isa.Space;
import dev.irmill.ir.Argument;
import dev.irmill.ir.Attr;
import dev.irmill.ir.Block;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantExpr;
import dev.irmill.ir.Constants;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.IrBuilder;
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
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the flat pointers that always lead to one kind of memory, and makes their accesses in that address space. A
 * flat access is slower, holds both wait counters, and hides an alloca from scalar replacement.
 *
 * <p>Each such pointer gets a twin in its address space. The original stays for any other users. A pointer
 * that the host has passed, as an argument or in constant memory, leads to global memory: the host knows no other.
 */
public final class AddressSpaces {
    private static final int FLAT = Space.FLAT_ADDRESS_SPACE;

    /** Nothing has been seen to flow into the pointer yet. */
    private static final int ANY = -1;

    private final Function function;
    private final boolean ofKernel;
    private final Map<Instruction, Integer> spaces = new LinkedHashMap<>();
    private final Map<Value, Value> twins = new HashMap<>();

    private AddressSpaces(Function function) {
        this.function = function;
        this.ofKernel = Kernels.isKernel(function);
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
        pass.exposeCasts();
        pass.solve();
        pass.makeTwins();
        return pass.redirectAccesses(legalized);
    }

    private static boolean isFlat(Value value) {
        return value.type() instanceof PointerType pointer && pointer.addressSpace() == FLAT;
    }

    /** Puts a cast where a flat pointer is a global one in disguise. */
    private void exposeCasts() {
        IrBuilder builder = IrBuilder.exact(function.module());
        for (Block block : function.blocks()) {
            for (Instruction at : block) {
                // HIP stores an argument as a global pointer and loads it as a flat one, which becomes these two.
                if (at.is(Opcode.INTTOPTR)
                        && isFlat(at)
                        && at.operand(0) instanceof Instruction number
                        && number.is(Opcode.PTRTOINT)
                        && number.type().isInt(Long.SIZE)
                        && Space.of(number.operand(0).type()) == Space.GLOBAL) {
                    at.replaceWith(builder.before(at).cast(Opcode.ADDRSPACECAST, number.operand(0), at.type()));
                }
            }
        }
    }

    private boolean comesFromHost(Value pointer) {
        if (pointer instanceof Argument argument) {
            return ofKernel && !argument.attributes().has(Attr.BYREF);
        }
        return pointer instanceof Instruction load
                && load.is(Opcode.LOAD)
                && ((PointerType) load.pointer().type()).addressSpace() == Space.CONSTANT_ADDRESS_SPACE;
    }

    private Value castToGlobal(Value pointer) {
        Instruction next = pointer instanceof Instruction load
                ? Objects.requireNonNull(load.next())
                : function.entry().insertionPoint();
        return IrBuilder.exact(function.module())
                .before(next)
                .cast(Opcode.ADDRSPACECAST, pointer, function.types().pointer(Space.GLOBAL_ADDRESS_SPACE));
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
        if (comesFromHost(pointer)) {
            return Space.GLOBAL_ADDRESS_SPACE;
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
        if (comesFromHost(pointer)) {
            return twins.computeIfAbsent(pointer, this::castToGlobal);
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
                changed |= switch (at.opcode()) {
                    case LOAD, CMPXCHG -> redirect(at, 0);
                    case STORE -> redirect(at, 1);
                    case ATOMIC_RMW ->
                        !(legalized && spaceOf(at.pointer()) == Space.PRIVATE_ADDRESS_SPACE) && redirect(at, 0);
                    case ICMP -> redirectCompare(at);
                    case CALL -> redirectBlock(at);
                    default -> false;
                };
            }
        }
        return changed;
    }

    private boolean hasTwin(Value pointer) {
        return isFlat(pointer) && spaceOf(pointer) > FLAT;
    }

    private Value best(Value operand) {
        return hasTwin(operand) ? twinOf(operand, function.types().pointer(spaceOf(operand))) : operand;
    }

    private boolean redirect(Instruction user, int index) {
        boolean changes = hasTwin(user.operand(index));
        user.setOperand(index, best(user.operand(index)));
        return changes;
    }

    /** A loop over a private array must not keep its flat address alive. */
    private boolean redirectCompare(Instruction compare) {
        boolean alike = hasTwin(compare.operand(0)) && spaceOf(compare.operand(0)) == spaceOf(compare.operand(1));
        return alike && compare.predicate().isEquality() && redirect(compare, 0) && redirect(compare, 1);
    }

    /** A copy or a fill is another intrinsic for other address spaces. A move needs two that can be compared. */
    private boolean redirectBlock(Instruction call) {
        Intrinsic intrinsic = call.intrinsic();
        if (!(intrinsic.isMemoryCopy() || intrinsic.isMemorySet())
                || !(hasTwin(call.operand(0)) || hasTwin(call.operand(1)))) {
            return false;
        }
        if (intrinsic == Intrinsic.MEMMOVE && spaceOf(call.operand(0)) != spaceOf(call.operand(1))) {
            return false;
        }
        Value[] arguments = {best(call.operand(0)), best(call.operand(1)), call.operand(2), call.operand(3)};
        List<Type> overloads = Stream.of(arguments).limit(3).map(Value::type).collect(Collectors.toList());
        if (intrinsic.isMemorySet()) {
            overloads.remove(1);
        }
        IrBuilder builder = IrBuilder.exact(function.module()).before(call);
        Instruction twin = (Instruction) builder.intrinsic(intrinsic, overloads, call.type(), arguments);
        twin.setCallSite(twin.callSite().withAttributes(call.callSite().attributes()));
        twin.setMetadata(call.metadata());
        call.erase();
        return true;
    }
}
