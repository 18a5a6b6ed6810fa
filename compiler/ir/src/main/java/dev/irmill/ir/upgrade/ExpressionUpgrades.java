package dev.irmill.ir.upgrade;

import dev.irmill.ir.Alias;
import dev.irmill.ir.Block;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantExpr;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.ConstantSplat;
import dev.irmill.ir.Constants;
import dev.irmill.ir.Function;
import dev.irmill.ir.Global;
import dev.irmill.ir.GlobalVariable;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.IntType;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Makes a module's constant expressions. Those that LLVM 22 no longer has, such as {@code icmp} and {@code mul}, stand
 * in the module until it has been read, and then become instructions before their users.
 */
public final class ExpressionUpgrades {
    /** Until it is expanded, a compare keeps its predicate above its flags. */
    private static final int PREDICATE_SHIFT = 24;

    private final IdentityHashMap<Constant, Boolean> holdsOld = new IdentityHashMap<>();
    private boolean sawOld;

    ExpressionUpgrades() {}

    /** Any expression but a GEP. Its types are left to the verifier. */
    public Constant expression(
            Opcode opcode, Type type, int flags, @Nullable Predicate predicate, List<Constant> operands) {
        if (!takes(opcode, operands.size())) {
            throw CompileException.invalid(
                    "there is no constant expression '" + opcode.keyword() + "' of " + operands.size() + " operands");
        }
        if (opcode == Opcode.BITCAST && operands.get(0).type() == type) {
            return operands.get(0);
        }
        sawOld |= isOld(opcode);
        int marks = predicate == null ? flags : flags | predicate.ordinal() << PREDICATE_SHIFT;
        return Constants.expression(opcode, type, marks, operands);
    }

    /** A GEP that only changed a typed pointer's type is its base. */
    public Constant gep(
            Type source, int flags, List<Constant> operands, ConstantExpr.@Nullable InRange inRange, boolean typed) {
        ConstantExpr gep = Constants.gep(source, flags, operands, inRange);
        Constant base = operands.get(0);
        boolean stays = typed && inRange == null && gep.type() == base.type();
        for (Constant index : operands.subList(1, operands.size())) {
            stays &= index instanceof ConstantInt && index.isZero();
        }
        return stays ? base : gep;
    }

    private static boolean takes(Opcode opcode, int count) {
        return switch (opcode) {
            case FNEG -> count == 1;
            case ICMP, FCMP, EXTRACT_ELEMENT -> count == 2;
            case SELECT, INSERT_ELEMENT, SHUFFLE_VECTOR -> count == 3;
            case PTRAUTH -> count >= 2 && count <= 5;
            default -> opcode.isCast() ? count == 1 : opcode.isBinary() && count == 2;
        };
    }

    private static boolean isOld(Opcode opcode) {
        return switch (opcode) {
            case ADD, SUB, XOR, TRUNC, PTRTOINT, PTRTOADDR, INTTOPTR, BITCAST, ADDRSPACECAST -> false;
            case GEP, EXTRACT_ELEMENT, INSERT_ELEMENT, SHUFFLE_VECTOR, DSO_LOCAL_EQUIVALENT, NO_CFI, PTRAUTH -> false;
            default -> true;
        };
    }

    void expandOld(IrModule module) {
        if (!sawOld) {
            return;
        }
        for (Global global : module.globals()) {
            if (global instanceof GlobalVariable variable) {
                refuseOld(variable.initializer(), global);
            } else if (global instanceof Alias alias) {
                refuseOld(alias.target(), global);
            } else {
                ((Function) global).blocks().forEach(this::expandIn);
            }
        }
    }

    private void refuseOld(@Nullable Constant constant, Global owner) {
        if (constant != null && holdsOld(constant)) {
            throw CompileException.unsupported("a constant expression that LLVM 22 no longer has", owner);
        }
    }

    private void expandIn(Block block) {
        for (Instruction user : block) {
            Map<Block, Value> byPredecessor = new HashMap<>();
            for (int i = 0; i < user.operandCount(); i++) {
                if (user.operand(i) instanceof Constant constant && holdsOld(constant)) {
                    Instruction before =
                            user.is(Opcode.PHI) ? user.incomingBlock(i).terminator() : user;
                    Value known = user.is(Opcode.PHI) ? byPredecessor.get(before.block()) : null;
                    Value value = known != null ? known : new Expansion(user, before).expand(constant);
                    byPredecessor.put(before.block(), value);
                    user.setOperand(i, value);
                }
            }
        }
    }

    private boolean holdsOld(Constant constant) {
        if (constant.operands().isEmpty()) {
            return false;
        }
        Boolean known = holdsOld.get(constant);
        if (known == null) {
            known = constant instanceof ConstantExpr expression && isOld(expression.opcode());
            for (Constant operand : constant.operands()) {
                known |= holdsOld(operand);
            }
            holdsOld.put(constant, known);
        }
        return known;
    }

    /** The instructions for one operand. */
    private final class Expansion {
        private final Instruction user;
        private final Instruction before;
        private final IdentityHashMap<Constant, Value> made = new IdentityHashMap<>();

        Expansion(Instruction user, Instruction before) {
            this.user = user;
            this.before = before;
        }

        Value expand(Constant constant) {
            Value value = holdsOld(constant) ? made.get(constant) : constant;
            if (value == null) {
                value = constant instanceof ConstantExpr expression ? compute(expression) : assemble(constant);
                made.put(constant, value);
            }
            return value;
        }

        private Value compute(ConstantExpr expression) {
            if (expression.opcode().isDivision() && before != user && before.successorCount() > 1) {
                throw CompileException.unsupported("a constant division in a phi", user.function());
            }
            Instruction instruction = expression.toInstruction();
            if (expression.opcode().isCompare()) {
                instruction.setPredicate(Predicate.ofOrdinal(expression.flags() >>> PREDICATE_SHIFT));
                instruction.clearFlags(-1 << PREDICATE_SHIFT);
            }
            for (int i = 0; i < instruction.operandCount(); i++) {
                instruction.setOperand(i, expand(expression.operand(i)));
            }
            return insert(instruction);
        }

        private Value assemble(Constant aggregate) {
            Type type = aggregate.type();
            Value whole = type.poison();
            if (aggregate instanceof ConstantSplat splat) {
                IntType index = type.types().i32();
                Value lane = insert(Instructions.insertElement(whole, expand(splat.element(0)), index.zero()));
                return insert(
                        Instructions.shuffle(lane, whole, type.withScalar(index).zero()));
            }
            for (int i = 0; i < aggregate.operands().size(); i++) {
                Value part = expand(aggregate.operands().get(i));
                whole = insert(
                        type.isVector()
                                ? Instructions.insertElement(
                                        whole, part, type.types().i32().constant(i))
                                : Instructions.insertValue(whole, part, List.of(i)));
            }
            return whole;
        }

        private Instruction insert(Instruction instruction) {
            instruction.setLocation(before.location());
            return instruction.insertBefore(before);
        }
    }
}
