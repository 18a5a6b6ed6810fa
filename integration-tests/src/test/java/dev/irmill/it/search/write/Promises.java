package dev.irmill.it.search.write;

import dev.irmill.ir.Attr;
import dev.irmill.ir.Attribute;
import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.Attributes;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IntType;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Metadata;
import dev.irmill.ir.MetadataNode;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Value;
import dev.irmill.ir.interp.Aggregate;
import dev.irmill.ir.interp.Datum;
import dev.irmill.ir.interp.Interpreter;
import dev.irmill.ir.interp.Scalar;
import dev.irmill.ir.interp.Watcher;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Watches a program run on its inputs, and then adds flags, attributes, metadata and assumptions that hold for them, as
 * tightly as they can. Drawn blindly, nearly each of those would make the program undefined.
 */
public final class Promises implements Watcher {
    /** What has held of one instruction so far. */
    private static final class Seen {
        final List<Integer> flags = new ArrayList<>();
        boolean exact = true;
        BigInteger least;
        BigInteger most;
    }

    private final Dice dice;
    private final Interpreter interpreter;
    private final IrBuilder builder;
    private final Map<Instruction, Seen> seen = new LinkedHashMap<>();
    private final int sparseness;

    public Promises(Dice dice, IrModule module) {
        this.dice = dice;
        interpreter = Interpreter.ofAllOutcomes(module);
        builder = IrBuilder.exact(module);
        sparseness = dice.number(1, 2, 4, 16);
    }

    /** Those that can make its result poison. */
    static List<Integer> possibleFlags(Instruction instruction) {
        return switch (instruction.opcode()) {
            case ADD, SUB, MUL, SHL, TRUNC -> List.of(Flags.NUW, Flags.NSW);
            case UDIV, SDIV, LSHR, ASHR -> List.of(Flags.EXACT);
            case OR -> List.of(Flags.DISJOINT);
            case ZEXT, UITOFP -> List.of(Flags.NNEG);
            case ICMP -> List.of(Flags.SAMESIGN);
            case GEP -> List.of(Flags.INBOUNDS, Flags.NUW);
            case FADD, FSUB, FMUL, FDIV, FNEG, FCMP -> List.of(Flags.NNAN, Flags.NINF);
            default -> List.of();
        };
    }

    @Override
    public void saw(Instruction instruction, Datum[] operands, Datum result) {
        Seen held = seen.computeIfAbsent(instruction, this::start);
        held.flags.removeIf(flag -> !holds(flag, instruction, operands, result));
        if (held.exact && instruction.type().isInt() && ((Scalar) result).isExact()) {
            BigInteger number = ((Scalar) result).signed(instruction.type().scalarBits());
            held.least = held.least == null ? number : held.least.min(number);
            held.most = held.most == null ? number : held.most.max(number);
        } else {
            held.exact = false;
        }
    }

    private Seen start(Instruction instruction) {
        Seen held = new Seen();
        for (int flag : possibleFlags(instruction)) {
            if (dice.oneIn(sparseness)) {
                held.flags.add(flag);
            }
        }
        return held;
    }

    private boolean holds(int flag, Instruction instruction, Datum[] operands, Datum result) {
        int before = instruction.flags();
        instruction.addFlags(flag);
        Datum flagged = interpreter.evaluate(instruction, operands);
        instruction.setFlags(before);
        return poisonIn(flagged) == poisonIn(result);
    }

    private static int poisonIn(Datum value) {
        if (value instanceof Aggregate vector) {
            return IntStream.range(0, vector.size())
                    .map(lane -> poisonIn(vector.get(lane)))
                    .sum();
        }
        return ((Scalar) value).isPoison() ? 1 : 0;
    }

    /** Writes them into the module. */
    public void make() {
        seen.forEach((instruction, held) -> {
            held.flags.forEach(instruction::addFlags);
            boolean bounded = held.exact
                    && held.most.subtract(held.least).add(BigInteger.ONE).bitLength()
                            <= instruction.type().scalarBits();
            if (bounded && dice.oneIn(4 * sparseness)) {
                bound(instruction, held.least, held.most);
            }
        });
    }

    private void bound(Instruction instruction, BigInteger least, BigInteger most) {
        IntType type = (IntType) instruction.type();
        Value start = type.constant(least);
        BigInteger end = type.constant(most.add(BigInteger.ONE)).bigSigned();
        if (instruction.is(Opcode.LOAD)) {
            MetadataNode range =
                    MetadataNode.tuple(List.of(new Metadata.Wrapped(start), new Metadata.Wrapped(type.constant(end))));
            String kind = dice.oneIn(3) ? "noundef" : "range";
            instruction.setMetadata(
                    instruction.metadata().with(kind, kind.equals("range") ? range : MetadataNode.tuple(List.of())));
        } else if (instruction.is(Opcode.CALL) && type.width() > 1) {
            Attributes attributes = instruction.callSite().attributes();
            AttributeSet result = attributes.result().with(Attribute.of(Attr.RANGE, start + ", " + end));
            result = dice.oneIn(2) ? result.with(Attr.NOUNDEF) : result;
            instruction.setCallSite(instruction.callSite().withAttributes(attributes.withResult(result)));
        } else if (dice.oneIn(3)) {
            builder.before(instruction.next());
            Value holds = dice.oneIn(2)
                    ? builder.compare(Predicate.SGE, instruction, start)
                    : builder.compare(Predicate.SLE, instruction, type.constant(most));
            builder.intrinsic(Intrinsic.ASSUME, List.of(), type.types().voidType(), holds);
        }
    }
}
