package dev.irmill.ir;

import java.util.List;

/** Makes instructions that are in no block yet. Operands are not checked here: that is the verifier's work. */
public final class Instructions {
    private Instructions() {}

    /** Any instruction that has no detail beyond its operands and successors. It may keep both arrays. */
    public static Instruction of(Opcode opcode, Type type, Value[] operands, Block... successors) {
        Instruction instruction = new Instruction(opcode, type, operands);
        return successors.length == 0 ? instruction : instruction.withTargets(successors);
    }

    public static Instruction binary(Opcode opcode, Value left, Value right, int flags) {
        Instruction instruction = new Instruction(opcode, left.type(), left, right);
        instruction.setFlags(flags);
        return instruction;
    }

    /** An {@code fneg} or a {@code freeze}. */
    public static Instruction unary(Opcode opcode, Value operand) {
        return new Instruction(opcode, operand.type(), operand);
    }

    public static Instruction cast(Opcode opcode, Value operand, Type type) {
        return new Instruction(opcode, type, operand);
    }

    /** An {@code icmp} or {@code fcmp}, by the predicate. */
    public static Instruction compare(Predicate predicate, Value left, Value right) {
        Type type = left.type().withScalar(left.type().types().i1());
        Opcode opcode = predicate.isFloat() ? Opcode.FCMP : Opcode.ICMP;
        return detailed(new Instruction(opcode, type, left, right), predicate);
    }

    public static Instruction select(Value condition, Value ifTrue, Value ifFalse) {
        return new Instruction(Opcode.SELECT, ifTrue.type(), new Value[] {condition, ifTrue, ifFalse});
    }

    /** The operands are the base and then the indices. */
    public static Instruction gep(Type sourceType, int flags, Value... operands) {
        Instruction instruction = new Instruction(Opcode.GEP, gepType(operands), operands);
        instruction.setFlags(flags);
        return detailed(instruction, sourceType);
    }

    /** The base's type, widened to a vector if any index is one. */
    static Type gepType(Value[] operands) {
        Type base = operands[0].type();
        for (Value operand : operands) {
            if (operand.type().isVector()) {
                return operand.type().withScalar(base.scalar());
            }
        }
        return base;
    }

    public static Instruction extractElement(Value vector, Value index) {
        return new Instruction(Opcode.EXTRACT_ELEMENT, vector.type().scalar(), vector, index);
    }

    public static Instruction insertElement(Value vector, Value lane, Value index) {
        return new Instruction(Opcode.INSERT_ELEMENT, vector.type(), new Value[] {vector, lane, index});
    }

    public static Instruction shuffle(Value first, Value second, Constant mask) {
        Type type = mask.type().withScalar(first.type().scalar());
        return new Instruction(Opcode.SHUFFLE_VECTOR, type, new Value[] {first, second, mask});
    }

    public static Instruction extractValue(Value aggregate, List<Integer> indices) {
        Type type = aggregate.type();
        for (int index : indices) {
            type = type.elementAt(index);
        }
        return detailed(new Instruction(Opcode.EXTRACT_VALUE, type, aggregate), List.copyOf(indices));
    }

    public static Instruction insertValue(Value aggregate, Value element, List<Integer> indices) {
        Instruction instruction = new Instruction(Opcode.INSERT_VALUE, aggregate.type(), aggregate, element);
        return detailed(instruction, List.copyOf(indices));
    }

    /** A phi with no entries yet. */
    public static Instruction phi(Type type) {
        return new Instruction(Opcode.PHI, type).withTargets();
    }

    public static Instruction alloca(Type held, Value count, long alignment, int addressSpace) {
        Instruction instruction = new Instruction(Opcode.ALLOCA, held.types().pointer(addressSpace), count);
        return detailed(aligned(instruction, alignment), held);
    }

    public static Instruction load(Type type, Value pointer, long alignment) {
        return aligned(new Instruction(Opcode.LOAD, type, pointer), alignment);
    }

    public static Instruction store(Value value, Value pointer, long alignment) {
        return aligned(new Instruction(Opcode.STORE, voidOf(value), value, pointer), alignment);
    }

    public static Instruction fence(Types types, Atomicity atomicity) {
        return detailed(new Instruction(Opcode.FENCE, types.voidType()), atomicity);
    }

    public static Instruction cmpxchg(Value pointer, Value expected, Value desired, long alignment, Atomicity how) {
        Types types = pointer.type().types();
        Type type = types.struct(expected.type(), types.i1());
        Value[] operands = {pointer, expected, desired};
        return detailed(aligned(new Instruction(Opcode.CMPXCHG, type, operands), alignment), how);
    }

    public static Instruction atomicRmw(Value pointer, Value value, long alignment, Atomicity how) {
        return detailed(aligned(new Instruction(Opcode.ATOMIC_RMW, value.type(), pointer, value), alignment), how);
    }

    /** A call. Bundle operands, if the site has bundles, follow the arguments. */
    public static Instruction call(CallSite site, Value callee, List<? extends Value> arguments) {
        return call(Opcode.CALL, site, callee, arguments);
    }

    /** A {@code call}, {@code invoke} or {@code callbr}. */
    public static Instruction call(
            Opcode opcode, CallSite site, Value callee, List<? extends Value> arguments, Block... successors) {
        Value[] operands = arguments.toArray(new Value[arguments.size() + 1]);
        operands[arguments.size()] = callee;
        return detailed(of(opcode, site.type().result(), operands, successors), site);
    }

    public static Instruction ret(Value value) {
        return new Instruction(Opcode.RET, voidOf(value), value);
    }

    public static Instruction retVoid(Types types) {
        return new Instruction(Opcode.RET, types.voidType());
    }

    public static Instruction br(Types types, Block target) {
        return new Instruction(Opcode.BR, types.voidType()).withTargets(target);
    }

    public static Instruction condBr(Value condition, Block ifTrue, Block ifFalse) {
        return new Instruction(Opcode.COND_BR, voidOf(condition), condition).withTargets(ifTrue, ifFalse);
    }

    /** A switch with no cases yet. */
    public static Instruction switchOn(Value value, Block otherwise) {
        return new Instruction(Opcode.SWITCH, voidOf(value), value).withTargets(otherwise);
    }

    public static Instruction unreachable(Types types) {
        return new Instruction(Opcode.UNREACHABLE, types.voidType());
    }

    private static Type voidOf(Value value) {
        return value.type().types().voidType();
    }

    private static Instruction aligned(Instruction instruction, long alignment) {
        instruction.setAlignment(alignment);
        return instruction;
    }

    private static Instruction detailed(Instruction instruction, Object detail) {
        instruction.detail = detail;
        return instruction;
    }
}
