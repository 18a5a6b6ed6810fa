package dev.irmill.opt.peephole;

import dev.irmill.ir.Constant;
import dev.irmill.ir.Constants;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Poison;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Type;
import dev.irmill.ir.Undef;
import dev.irmill.ir.Value;
import dev.irmill.ir.VectorType;
import dev.irmill.opt.analysis.Definedness;
import dev.irmill.opt.analysis.Forms;
import dev.irmill.opt.analysis.Truth;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.peephole.rewriter.Simplifier;
import org.jspecify.annotations.Nullable;

/** Simplifies instructions that have {@code poison} or {@code undef} for an operand. */
final class UndefinedOperands {
    private UndefinedOperands() {}

    static @Nullable Value simplify(Instruction instruction, Simplifier simplifier) {
        for (int i = 0; i < instruction.operandCount(); i++) {
            Value operand = instruction.operand(i);
            if (operand instanceof Poison && isPoisonedBy(instruction, i)) {
                return simplifier.fired(
                        Rewrite.POISON_OPERAND, instruction.type().poison());
            }
            if (operand instanceof Undef) {
                return simplifier.fired(Rewrite.UNDEF_OPERAND, withUndef(instruction, i));
            }
        }
        return null;
    }

    private static boolean isPoisonedBy(Instruction instruction, int index) {
        return switch (instruction.opcode()) {
            case EXTRACT_ELEMENT, BITCAST -> true;
            case INSERT_ELEMENT -> index == 2;
            case LOAD -> instruction.isSimpleAccess();
            case CALL -> Forms.isIntegerIntrinsic(instruction);
            default -> Definedness.propagatesPoison(instruction, index);
        };
    }

    /** Each answer is what some choice for the undef gives, whatever the other operand is. */
    private static @Nullable Value withUndef(Instruction instruction, int index) {
        Type type = instruction.type();
        return switch (instruction.opcode()) {
            case ADD, SUB, XOR -> type.undef();
            case MUL, AND -> type.zero();
            case OR -> Constants.integer(type, -1);
            case UDIV, SDIV, UREM, SREM, SHL, LSHR, ASHR -> index == 0 ? type.zero() : type.poison();
            case ICMP -> {
                Predicate predicate = instruction.predicate();
                yield predicate.isEquality()
                        ? type.undef()
                        : Truth.ofOutcomes(predicate, Predicate.EQUAL).toConstant(type);
            }
            case SELECT -> selectWithUndef(instruction, index);
            case EXTRACT_ELEMENT -> index == 0 ? type.undef() : atUndefLane(instruction, index);
            case INSERT_ELEMENT -> index == 2 ? atUndefLane(instruction, index) : null;
            case CALL ->
                switch (instruction.intrinsic()) {
                    case UMIN, UMAX, SMIN, SMAX -> instruction.operand(1 - index);
                    case UADD_SAT, SADD_SAT -> Constants.integer(type, -1);
                    case USUB_SAT, SSUB_SAT, SCMP, UCMP -> type.zero();
                    case FSHL -> index == 2 ? instruction.operand(0) : null;
                    case FSHR -> index == 2 ? instruction.operand(1) : null;
                    case USUB_WITH_OVERFLOW, SSUB_WITH_OVERFLOW, UMUL_WITH_OVERFLOW, SMUL_WITH_OVERFLOW -> type.zero();
                    default -> null;
                };
            default -> null;
        };
    }

    /** An index that is too narrow to miss the vector picks some lane, and gives no poison. */
    private static @Nullable Value atUndefLane(Instruction access, int index) {
        VectorType vector = (VectorType) access.operand(0).type();
        return vector.canBeOverrunBy(access.operand(index).type())
                ? access.type().poison()
                : null;
    }

    private static @Nullable Value selectWithUndef(Instruction select, int index) {
        if (index == 0) {
            return select.operand(select.operand(2) instanceof Constant ? 2 : 1);
        }
        Value other = select.operand(3 - index);
        return Definedness.impliesPoison(other, select.operand(0)) ? other : null;
    }
}
