package dev.irmill.ir.verify;

import dev.irmill.ir.ArrayType;
import dev.irmill.ir.Block;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantZero;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;

/** Exception pads, and the edges that lead to them. */
final class PadRules {
    private PadRules() {}

    /** For a pad, or a terminator that unwinds or leaves a pad. */
    static void check(Instruction instruction) {
        Opcode opcode = instruction.opcode();
        if (opcode.isExceptionPad()) {
            checkPlace(instruction);
        }
        if (opcode != Opcode.INVOKE) {
            Require.that(
                    instruction.function().personality() != null, "%s needs a personality function", opcode.keyword());
        }
        switch (opcode) {
            case INVOKE -> checkUnwindTarget(instruction.successor(1), true);
            case LANDING_PAD -> checkClauses(instruction);
            case CATCH_PAD ->
                Require.that(instruction.operand(0).is(Opcode.CATCH_SWITCH), "a catchpad belongs to a catchswitch");
            case CLEANUP_PAD -> checkParent(instruction);
            case CATCH_SWITCH -> checkCatchSwitch(instruction);
            case CATCH_RET -> Require.that(instruction.operand(0).is(Opcode.CATCH_PAD), "catchret leaves a catchpad");
            case CLEANUP_RET -> {
                Require.that(instruction.operand(0).is(Opcode.CLEANUP_PAD), "cleanupret leaves a cleanuppad");
                if (instruction.successorCount() > 0) {
                    checkUnwindTarget(instruction.successor(0), false);
                }
            }
            default -> {}
        }
    }

    private static void checkPlace(Instruction pad) {
        Block block = pad.block();
        String keyword = pad.opcode().keyword();
        Require.that(block.firstNonPhi() == pad, "%s must be the first instruction after the phis", keyword);
        Require.that(!block.isEntry(), "%s cannot be in the entry block", keyword);
        for (int i = 0; i < block.predecessorCount(); i++) {
            Instruction source = block.predecessor(i).terminator();
            boolean unwinds = switch (source.opcode()) {
                case INVOKE -> block.predecessorSlot(i) == 1 && !pad.is(Opcode.CATCH_PAD);
                case CATCH_SWITCH -> !pad.is(Opcode.CATCH_PAD) || pad.operand(0) == source;
                case CLEANUP_RET -> true;
                default -> false;
            };
            Require.that(unwinds, "only unwinding can lead to a %s", keyword);
        }
    }

    private static void checkUnwindTarget(Block target, boolean mayLand) {
        Opcode first = target.firstNonPhi().opcode();
        boolean fits = first.isExceptionPad() && first != Opcode.CATCH_PAD && (mayLand || first != Opcode.LANDING_PAD);
        Require.that(fits, "%s does not start with an exception pad that this can unwind to", target);
    }

    private static void checkClauses(Instruction pad) {
        Require.that(!pad.type().isVoid(), "a landingpad cannot be of type void");
        Require.that(pad.operandCount() > 0 || pad.has(Flags.CLEANUP), "a landingpad needs a clause or 'cleanup'");
        for (int i = 0; i < pad.operandCount(); i++) {
            Value clause = pad.operand(i);
            boolean fits = clause.type().isPointer() || clause.type() instanceof ArrayType;
            Require.that(clause instanceof Constant && fits, "a clause is a constant pointer or array");
        }
    }

    private static void checkParent(Instruction pad) {
        Value parent = pad.operand(0);
        boolean none = parent instanceof ConstantZero && parent.type().kind() == Type.Kind.TOKEN;
        boolean fits = none || parent.is(Opcode.CATCH_PAD) || parent.is(Opcode.CLEANUP_PAD);
        Require.that(fits, "a pad's parent is a catchpad, a cleanuppad or none");
    }

    private static void checkCatchSwitch(Instruction dispatch) {
        checkParent(dispatch);
        int handlers = dispatch.successorCount() - (dispatch.has(Flags.HAS_UNWIND_BLOCK) ? 1 : 0);
        Require.that(handlers > 0, "a catchswitch needs a handler");
        for (int i = 0; i < handlers; i++) {
            Require.that(dispatch.successor(i).firstNonPhi().is(Opcode.CATCH_PAD), "a handler starts with a catchpad");
        }
        if (handlers < dispatch.successorCount()) {
            checkUnwindTarget(dispatch.successor(handlers), false);
        }
    }
}
