package dev.irmill.ir.interp;

import dev.irmill.ir.Argument;
import dev.irmill.ir.Attr;
import dev.irmill.ir.Attribute;
import dev.irmill.ir.Block;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Local;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One call of a defined function: its values, its stack objects and its way through the blocks. */
final class Activation {
    private static final int DEEPEST = 200;

    private final Run run;
    private final Function function;
    private final @Nullable Datum[] values;
    private final List<Region> stack = new ArrayList<>();

    Activation(Run run, Function function, Datum[] arguments) {
        this.run = run;
        this.function = function;
        this.values = new Datum[function.valueCount()];
        for (Argument argument : function.arguments()) {
            values[argument.id()] =
                    run.promises.apply(argument.attributes(), arguments[argument.index()], argument.type());
        }
    }

    /** The result; anything for {@code void}. */
    Datum execute() {
        if (run.depth++ > DEEPEST) {
            throw new Halt(Outcome.Kind.LIMIT, "calls nest too deeply");
        }
        Attribute scale = function.attributes().function().find("vscale_range", false);
        if (scale != null && !scale.argument().matches("1(,.*)?")) {
            throw Halt.unsupported("a vscale above 1");
        }
        try {
            Datum result = walk();
            if (function.has(Attr.NORETURN)) {
                throw Halt.undefined("a noreturn function returns");
            }
            return run.promises.apply(
                    function.attributes().result(), result, function.type().result());
        } catch (Halt halt) {
            throw halt.kind == Outcome.Kind.UNWOUND && function.has(Attr.NOUNWIND)
                    ? Halt.undefined("a nounwind function unwinds")
                    : halt;
        } finally {
            run.depth--;
            for (int i = 0; i < stack.size(); i++) {
                run.memory().release(stack.get(i));
            }
        }
    }

    private Datum walk() {
        Instruction at = function.entry().firstNonPhi();
        while (at.opcode() != Opcode.RET) {
            run.spend(1);
            if (at.isTerminator()) {
                at = enter(at.block(), successor(at));
            } else {
                Datum result = evaluate(at);
                if (run.watcher != null) {
                    run.watcher.saw(at, operands(at), result);
                }
                values[at.id()] = result;
                at = Objects.requireNonNull(at.next());
            }
        }
        return at.operandCount() == 0 ? Scalar.ZERO : valueOf(at.operand(0));
    }

    /** Gives a block's phis their values, all at once, and returns the instruction after them. */
    private Instruction enter(Block from, Block to) {
        List<Instruction> phis = to.phis();
        Datum[] incoming = new Datum[phis.size()];
        for (int i = 0; i < incoming.length; i++) {
            incoming[i] = valueOf(phis.get(i).incomingValue(from));
        }
        for (int i = 0; i < incoming.length; i++) {
            values[phis.get(i).id()] = run.operations.underFlags(phis.get(i), incoming[i]);
        }
        return to.firstNonPhi();
    }

    private Block successor(Instruction terminator) {
        return switch (terminator.opcode()) {
            case BR -> terminator.successor(0);
            case COND_BR -> terminator.successor(scalar(terminator, 0).decide("a branch's condition") != 0 ? 0 : 1);
            case SWITCH -> caseOf(terminator);
            case INDIRECT_BR -> destinationOf(terminator);
            case INVOKE -> invoke(terminator);
            case RESUME -> throw new Halt(Outcome.Kind.UNWOUND, "");
            case UNREACHABLE -> throw Halt.undefined("unreachable is reached");
            default -> throw Halt.unsupported(terminator.opcode().keyword());
        };
    }

    private Block caseOf(Instruction terminator) {
        Scalar value = scalar(terminator, 0);
        value.decide("a switch's value");
        for (int i = 1; i < terminator.operandCount(); i++) {
            ConstantInt label = (ConstantInt) terminator.operand(i);
            if (label.unsigned() == value.bits && label.bigUnsigned().equals(value.unsigned())) {
                return terminator.successor(i);
            }
        }
        return terminator.successor(0);
    }

    private Block destinationOf(Instruction terminator) {
        Scalar address = scalar(terminator, 0);
        if (address.region == null) {
            address.decide("indirectbr's address");
        }
        for (int i = 0; i < terminator.successorCount(); i++) {
            Block target = terminator.successor(i);
            if (target.isAddressTaken() && run.addressOf(target.address(function.symbol())).bits == address.bits) {
                return target;
            }
        }
        throw Halt.undefined("indirectbr goes to none of its targets");
    }

    private Block invoke(Instruction invoke) {
        try {
            values[invoke.id()] = new Call(run, invoke, operands(invoke)).execute();
            return invoke.successor(0);
        } catch (Halt halt) {
            if (halt.kind != Outcome.Kind.UNWOUND) {
                throw halt;
            }
            return invoke.successor(1);
        }
    }

    private Datum evaluate(Instruction instruction) {
        if (instruction.opcode().isPure()) {
            return run.operations.evaluate(instruction, operands(instruction));
        }
        return switch (instruction.opcode()) {
            case ALLOCA -> allocate(instruction);
            case LOAD, STORE, CMPXCHG, ATOMIC_RMW -> Accesses.execute(run, instruction, operands(instruction));
            case FENCE -> Scalar.ZERO;
            case CALL -> new Call(run, instruction, operands(instruction)).execute();
            case LANDING_PAD ->
                run.world.value(instruction.type(), "exception", run.world.random("exception", 0), run.layout);
            default -> throw Halt.unsupported(instruction.opcode().keyword());
        };
    }

    private Scalar allocate(Instruction alloca) {
        long count = scalar(alloca, 0).decide("an alloca's count");
        long each = run.layout.allocSize(alloca.sourceType());
        long size = Math.multiplyHigh(count, each) == 0 ? count * each : -1;
        Scalar pointer = run.memory().allocate(Region.Kind.STACK, size, alloca.alignment(), alloca.type());
        stack.add(Objects.requireNonNull(pointer.region));
        return pointer;
    }

    private Datum[] operands(Instruction instruction) {
        Datum[] operands = new Datum[instruction.operandCount()];
        int count = operands.length;
        if (instruction.calledFunction() != null) {
            operands[--count] = Scalar.ZERO;
        }
        for (int i = 0; i < count; i++) {
            operands[i] = valueOf(instruction.operand(i));
        }
        return operands;
    }

    private Scalar scalar(Instruction instruction, int index) {
        return (Scalar) valueOf(instruction.operand(index));
    }

    private Datum valueOf(Value value) {
        if (value instanceof Local local) {
            Datum known = values[local.id()];
            if (known == null) {
                throw Halt.undefined(local + " is used before it is defined");
            }
            return known;
        }
        return value instanceof Constant constant ? run.valueOf(constant) : Scalar.ZERO;
    }
}
