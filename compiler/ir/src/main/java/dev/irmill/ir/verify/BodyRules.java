package dev.irmill.ir.verify;

import dev.irmill.ir.Argument;
import dev.irmill.ir.Attr;
import dev.irmill.ir.Block;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantBytes;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Function;
import dev.irmill.ir.InlineAsm;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Local;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.ir.cfg.Dominators;
import dev.irmill.ir.schema.TypeRules;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A function's body: its blocks, its phis, and that each value is defined wherever it is used. */
final class BodyRules {
    private final DataLayout layout;
    private final ConstantRules constants;
    private final CallRules calls;
    private final MetadataRules metadata = new MetadataRules();
    private @Nullable Instruction current;

    BodyRules(DataLayout layout, ConstantRules constants, AttributeRules attributes) {
        this.layout = layout;
        this.constants = constants;
        this.calls = new CallRules(attributes);
    }

    /** After a failure, the instruction that broke a rule, if one did. */
    @Nullable
    Instruction current() {
        return current;
    }

    void check(Function function) {
        for (Block block = function.firstBlock(); block != null; block = block.next()) {
            checkEnd(block);
        }
        current = function.entry().first();
        Require.that(function.entry().predecessorCount() == 0, "nothing can branch to the entry block");
        Walk walk = new Walk(function);
        for (Block block = function.firstBlock(); block != null; block = block.next()) {
            walk.check(block);
        }
        current = null;
    }

    private void checkEnd(Block block) {
        current = block.last();
        Require.that(block.isTerminated(), "%s has no terminator", block);
        Instruction terminator = block.terminator();
        for (int i = 0; i < terminator.successorCount(); i++) {
            Block target = terminator.successor(i);
            Require.that(
                    target.isPlaced() && target.function() == block.function(),
                    "the target %s is not in the function",
                    target);
        }
    }

    /** One pass over a function whose control-flow graph is whole. */
    private final class Walk {
        private final Function function;
        private final Dominators dominators;

        /** By value: whether the walk has passed its definition. */
        private final boolean[] passed;

        /** By block: whether its invoke's return is known to be the only way into its normal target. */
        private final boolean[] returnsAlone;

        // By block, while a phi is checked: its edges that still lack an entry, and the value that comes from it.
        private final int[] edgesLeft;
        private final @Nullable Value[] incoming;

        Walk(Function function) {
            this.function = function;
            this.dominators = new Dominators(function);
            this.passed = new boolean[function.valueCount()];
            this.returnsAlone = new boolean[function.blockCount()];
            this.edgesLeft = new int[function.blockCount()];
            this.incoming = new Value[function.blockCount()];
        }

        void check(Block block) {
            boolean atTop = true;
            for (Instruction at = block.first(); at != null; at = at.next()) {
                current = at;
                if (at.is(Opcode.PHI)) {
                    Require.that(atTop, "phis must stand together at the top of their block");
                    checkPhi(at, block);
                } else {
                    atTop = false;
                    Require.that(
                            !at.isTerminator() || at == block.last(), "a terminator stands in the middle of a block");
                    for (int i = 0; i < at.operandCount(); i++) {
                        checkOperand(at, i, block);
                    }
                    checkOperation(at);
                }
                OperandRules.checkFlags(at);
                metadata.check(at);
                passed[at.id()] = true;
            }
        }

        private void checkPhi(Instruction phi, Block block) {
            Require.that(TypeRules.isStorable(phi.type()), "a phi cannot be of type %s", phi.type());
            Require.that(
                    phi.operandCount() == block.predecessorCount(),
                    "a phi needs one entry for each edge into its block");
            for (int i = 0; i < block.predecessorCount(); i++) {
                int source = block.predecessor(i).id();
                edgesLeft[source]++;
                incoming[source] = null;
            }
            for (int i = 0; i < phi.operandCount(); i++) {
                Block source = phi.incomingBlock(i);
                boolean leadsHere = source.isPlaced() && source.function() == function && edgesLeft[source.id()] > 0;
                Require.that(leadsHere, "the phi has an entry for %s that no edge matches", source);
                edgesLeft[source.id()]--;
                Value value = phi.operand(i);
                Value earlier = incoming[source.id()];
                Require.that(
                        earlier == null || same(earlier, value), "the phi has two different values for %s", source);
                incoming[source.id()] = value;
                Require.type(value, phi.type(), "an incoming value");
                checkOperand(phi, i, source);
            }
        }

        private static boolean same(Value first, Value second) {
            return first == second
                    || (first instanceof ConstantBytes left
                            && second instanceof ConstantBytes right
                            && Arrays.equals(left.bytes(), right.bytes()));
        }

        /** The block is where the value is needed: the user's own, or the one that a phi's entry comes from. */
        private void checkOperand(Instruction user, int index, Block block) {
            Value operand = user.operand(index);
            if (operand instanceof Instruction definition) {
                Require.that(
                        !definition.isErased() && definition.function() == function,
                        "the operand %s is not in the function",
                        definition);
                Require.that(!definition.type().isVoid(), "an operand has no value");
                if (!isAvailable(definition, user, block) && dominators.isReachable(block)) {
                    throw CompileException.invalid(definition + " does not dominate this use of it");
                }
            } else if (operand instanceof Constant constant) {
                if (constant instanceof Symbol symbol && user.opcode().isCall() && index >= user.argumentCount()) {
                    constants.checkCallee(symbol);
                } else {
                    constants.check(constant);
                }
            } else if (operand instanceof Local) {
                Require.that(
                        operand instanceof Argument argument && argument.function() == function,
                        "an operand is not in the function");
                Require.that(!function.has(Attr.NAKED), "a naked function cannot use its arguments");
            } else if (operand instanceof InlineAsm) {
                Require.that(
                        user.opcode().isCall() && index == user.operandCount() - 1,
                        "inline assembly can only be called");
            }
        }

        private boolean isAvailable(Instruction definition, Instruction user, Block block) {
            Block home = definition.block();
            boolean onEdge = user.is(Opcode.PHI);
            if (definition.is(Opcode.INVOKE)) {
                Block normal = definition.successor(0);
                if (home == block) {
                    return onEdge && user.block() == normal;
                }
                return dominators.dominates(normal, block) && returnDominatesTarget(home, normal);
            }
            if (home == block) {
                return onEdge || passed[definition.id()];
            }
            return dominators.dominates(home, block);
        }

        /** Asked once for an invoke, however many uses it has, since its target may have many predecessors. */
        private boolean returnDominatesTarget(Block home, Block normal) {
            if (!returnsAlone[home.id()]) {
                returnsAlone[home.id()] = dominators.edgeDominates(home, normal, normal);
            }
            return returnsAlone[home.id()];
        }
    }

    private void checkOperation(Instruction instruction) {
        switch (instruction.opcode()) {
            case LOAD, STORE, CMPXCHG, ATOMIC_RMW -> MemoryRules.checkAccess(instruction, layout);
            case ALLOCA -> MemoryRules.checkAlloca(instruction);
            case FENCE -> MemoryRules.checkFence(instruction);
            case CALL, CALL_BR -> calls.check(instruction);
            case INVOKE -> {
                calls.check(instruction);
                PadRules.check(instruction);
            }
            case BR, UNREACHABLE -> {}
            case COND_BR -> Require.that(instruction.operand(0).type().isInt(1), "a branch's condition must be an i1");
            case RET -> checkReturn(instruction);
            case SWITCH -> checkSwitch(instruction);
            case INDIRECT_BR -> Require.that(instruction.operand(0).type().isPointer(), "indirectbr takes an address");
            case VA_ARG -> {
                Require.that(instruction.operand(0).type().isPointer(), "va_arg takes a pointer to the list");
                Require.that(instruction.type().isSized(), "va_arg cannot give %s", instruction.type());
            }
            case LANDING_PAD, CATCH_PAD, CLEANUP_PAD, CATCH_SWITCH, CATCH_RET, CLEANUP_RET, RESUME ->
                PadRules.check(instruction);
            case DSO_LOCAL_EQUIVALENT, NO_CFI, PTRAUTH ->
                throw CompileException.invalid(instruction.opcode().keyword() + " is not an instruction");
            default -> OperandRules.check(instruction, layout);
        }
    }

    private static void checkReturn(Instruction ret) {
        Type expected = ret.function().type().result();
        if (ret.operandCount() == 0) {
            Require.that(expected.isVoid(), "the function must return a value of type %s", expected);
        } else {
            Require.type(ret.operand(0), expected, "the returned value");
        }
    }

    private static void checkSwitch(Instruction instruction) {
        Type type = instruction.operand(0).type();
        Require.that(type.isInt(), "a switch takes an integer, not %s", type);
        Set<Value> cases = Collections.newSetFromMap(new IdentityHashMap<>(instruction.operandCount()));
        for (int i = 1; i < instruction.operandCount(); i++) {
            Value value = instruction.operand(i);
            Require.that(
                    value instanceof ConstantInt && value.type() == type, "a case must be a constant of type %s", type);
            Require.that(cases.add(value), "the switch has two cases for %s", value);
        }
    }
}
