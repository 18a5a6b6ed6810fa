package dev.irmill.it.search.write;

import dev.irmill.ir.Block;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Constants;
import dev.irmill.ir.Flags;
import dev.irmill.ir.FloatType;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.IntType;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.ir.interp.Samples;
import dev.irmill.ir.io.IrReader;
import dev.irmill.ir.text.IrPrinter;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Changes a module a little, so that a rewrite that fires on it meets the cases at the edge of what it may do. */
public final class Mutation {
    private final Dice dice;
    private final Literals literals;

    public Mutation(Dice dice) {
        this.dice = dice;
        literals = new Literals(dice);
    }

    /** Null if the result is no valid IR. */
    public String apply(String text) {
        try {
            IrModule module = IrReader.parse(retype(text));
            for (Function function : module.definitions()) {
                for (int i = dice.number(0, 1, 1, 2, 3); i > 0; i--) {
                    change(function);
                }
            }
            String changed = IrPrinter.toText(module);
            IrReader.parse(changed);
            return changed;
        } catch (CompileException invalid) {
            return null;
        }
    }

    private String retype(String text) {
        return switch (dice.below(8)) {
            case 0, 1 -> text.replaceAll("\\bi32\\b", dice.word("i2 i8 i13 i16 i64 i65 i128"));
            case 2 -> text.replaceAll("\\bi8\\b", dice.word("i1 i3 i16 i33"));
            case 3 -> text.replaceAll("\\b(float|double)\\b", dice.word("half bfloat float double"));
            case 4 -> inLanes(text);
            default -> text;
        };
    }

    /** Makes a vector of each number in straight code. */
    private static String inLanes(String text) {
        StringBuilder result = new StringBuilder();
        for (String line : text.lines().toList()) {
            String splats = line.replaceAll(
                    "\\b(i\\d+|float|double) (%\\w+, )?(-?\\d[\\w.+]*|true|false)(?=[,)]|$)", "$1 $2splat (LANE$1 $3)");
            boolean isCode = line.startsWith("  ") || line.startsWith("de");
            String widened = splats.replaceAll("(?<![\\w.:-])(i\\d+|float|double)\\b", "<2 x $1>");
            result.append(isCode ? widened.replace("LANE", "") : line).append('\n');
        }
        return result.toString();
    }

    private void change(Function function) {
        List<Instruction> all = new ArrayList<>();
        for (Block block : function.blocks()) {
            block.forEach(all::add);
        }
        Instruction at = dice.pick(all);
        switch (dice.below(10)) {
            case 0, 1, 2 -> changeOperand(at, true);
            case 3, 4 -> changeOperand(at, false);
            case 5, 6 -> toggleFlag(at);
            case 7, 8 -> changeOperation(at);
            default -> reorder(at);
        }
    }

    private void changeOperand(Instruction at, boolean constant) {
        if (at.operandCount() == 0 || at.is(Opcode.SHUFFLE_VECTOR) || at.is(Opcode.SWITCH)) {
            return;
        }
        int index = dice.below(at.operandCount());
        if (constant && !(at.operand(index) instanceof Constant)) {
            index = at.operandCount() - 1;
        }
        Value old = at.operand(index);
        if (constant && old.type().scalarBits() != 0 && !old.type().isScalable()) {
            at.setOperand(index, constantLike(old));
            return;
        }
        List<Value> earlier = new ArrayList<>(at.function().arguments());
        for (Instruction before = at.previous(); before != null; before = before.previous()) {
            earlier.add(before);
        }
        earlier.removeIf(value -> value.type() != old.type());
        if (!earlier.isEmpty() && !(at.opcode().isCall() && old == at.callee())) {
            at.setOperand(index, dice.pick(earlier));
        }
    }

    private Constant constantLike(Value old) {
        Type type = old.type();
        if (type.isVector()) {
            int changed = dice.below((int) type.elementCount());
            Constant common = constantLike(type.scalar().zero());
            List<Constant> lanes = IntStream.range(0, (int) type.elementCount())
                    .mapToObj(lane ->
                            old instanceof Constant known && known.element(lane) != null ? known.element(lane) : common)
                    .collect(Collectors.toCollection(ArrayList::new));
            lanes.set(changed, dice.oneIn(2) ? type.scalar().poison() : constantLike(lanes.get(changed)));
            return Constants.aggregate(type, lanes);
        }
        if (dice.oneIn(12)) {
            return dice.oneIn(2) ? type.poison() : type.undef();
        }
        if (type instanceof FloatType real) {
            BigInteger bits = new Samples(List.of()).real(real, dice.random).unsigned();
            return real.fromBits(bits.longValue(), bits.shiftRight(Long.SIZE).longValue());
        }
        BigInteger number = old instanceof ConstantInt known && dice.oneIn(2)
                ? known.bigSigned().add(BigInteger.valueOf(dice.number(-1, 1)))
                : literals.number(type.scalarBits());
        return ((IntType) type).constant(number);
    }

    private void toggleFlag(Instruction at) {
        List<Integer> flags = new ArrayList<>(Promises.possibleFlags(at));
        if (at.is(Opcode.LOAD) || at.is(Opcode.STORE)) {
            flags.add(Flags.VOLATILE);
        } else if (at.type().scalar().isFloat()
                && (at.opcode().isBinary() || at.is(Opcode.SELECT) || at.is(Opcode.CALL))) {
            flags.addAll(List.of(Flags.NNAN, Flags.NINF, Flags.NSZ));
        }
        if (!flags.isEmpty()) {
            int flag = dice.pick(flags);
            at.setFlags(at.has(flag) ? at.flags() & ~flag : at.flags() | flag);
        }
    }

    private void changeOperation(Instruction at) {
        Opcode opcode = at.opcode();
        if (opcode.isCompare()) {
            boolean floats = at.predicate().isFloat();
            at.setPredicate(dice.pick(Stream.of(Predicate.values())
                    .filter(predicate -> predicate.isFloat() == floats)
                    .toList()));
        } else if (opcode.isBinary()) {
            Opcode other = dice.pick(Stream.of(Opcode.values())
                    .filter(each -> each.isBinary() && each.isIntBinary() == opcode.isIntBinary())
                    .toList());
            int first = dice.below(2);
            Opcode chosen = first == 0 ? other : opcode;
            at.replaceWith(Instructions.binary(chosen, at.operand(first), at.operand(1 - first), 0)
                    .insertBefore(at));
        } else if (opcode == Opcode.ZEXT || opcode == Opcode.SEXT) {
            Opcode other = opcode == Opcode.ZEXT ? Opcode.SEXT : Opcode.ZEXT;
            at.replaceWith(Instructions.cast(other, at.operand(0), at.type()).insertBefore(at));
        } else if (opcode == Opcode.SELECT) {
            Value second = at.operand(1);
            at.setOperand(1, at.operand(2));
            at.setOperand(2, second);
        }
    }

    /** Moves an instruction up by one, or repeats it further down. */
    private void reorder(Instruction at) {
        Instruction previous = at.previous();
        if (at.isTerminator() || at.is(Opcode.PHI) || at.opcode().isExceptionPad()) {
            return;
        }
        if (previous != null && dice.oneIn(2)) {
            at.moveBefore(previous);
        } else {
            at.copy().insertBefore(at.block().terminator());
        }
    }
}
