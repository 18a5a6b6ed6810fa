package dev.irmill.x86.plan;

import static dev.irmill.x86.plan.Picks.ANY;
import static dev.irmill.x86.plan.Picks.PART;

import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Poison;
import dev.irmill.ir.Value;
import dev.irmill.x86.isa.Op;
import dev.irmill.x86.isa.Shape;
import dev.irmill.x86.plan.Source.Arithmetic;
import dev.irmill.x86.plan.Source.Given;
import dev.irmill.x86.plan.Source.Immediate;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Plans {@code extractelement} and {@code insertelement} at a constant index, on the 16 bytes that hold the lane. */
public final class LanePlanner {
    private final Planner planner;
    private final ShufflePlanner shuffles;
    private final Value vector;
    private final boolean floating;
    private final int size;
    private final String letter;
    private final int part;

    /** Where the lane stands in its part. */
    private final int lane;

    private LanePlanner(Planner planner, Value vector, int index) {
        this.planner = planner;
        this.vector = vector;
        floating = vector.type().scalar().isFloat();
        shuffles = new ShufflePlanner(planner, floating);
        size = Source.laneBits(vector.type()) / Byte.SIZE;
        letter = String.valueOf("bwdq".charAt(Integer.numberOfTrailingZeros(size)));
        part = index * size / PART;
        lane = index % (PART / size);
    }

    /** Null if the index is not that of a known lane. */
    public static @Nullable Source plan(Planner planner, Instruction instruction) {
        Value vector = instruction.operand(0);
        if (!(instruction.operand(instruction.operandCount() - 1) instanceof ConstantInt index)
                || index.signed() < 0
                || index.signed() >= vector.type().elementCount()) {
            return null;
        }
        LanePlanner lanes = new LanePlanner(planner, vector, (int) index.signed());
        return instruction.opcode() == Opcode.EXTRACT_ELEMENT
                ? lanes.extract()
                : lanes.insert(new Given(instruction.operand(1)));
    }

    private Source ownPart() {
        return shuffles.single.extract(new Given(vector), Shape.XMM, part);
    }

    private @Nullable Source extract() {
        Source own = ownPart();
        Shape shape = Source.shapeOf(vector.type().scalar());
        boolean lowest = lane == 0 && size >= Integer.BYTES;
        Source direct = floating || lowest ? null : planner.step("pextr" + letter, shape, own, new Immediate(lane));
        if (direct != null) {
            return direct;
        }
        if (size == 1) {
            Source word = wordOfByte(own);
            return lane % 2 == 0 ? word : arithmetic(Op.SHR, word, new Immediate(Byte.SIZE));
        }
        Source moved = shuffles.plan(own, own, Picks.of(PART, i -> i < size ? lane * size + i : ANY));
        return floating ? moved : planner.step("mov" + letter, shape, moved);
    }

    private Source wordOfByte(Source own) {
        return Objects.requireNonNull(planner.step("pextrw", Shape.R32, own, new Immediate(lane / 2)));
    }

    private static Source arithmetic(Op op, Source left, Source right) {
        return new Arithmetic(op.code(), List.of(left, right));
    }

    private @Nullable Source insert(Source element) {
        Source whole = new Given(vector);
        Source own = insertInPart(element);
        if (own == null || whole.shape() == Shape.XMM) {
            return own;
        }
        if (vector instanceof Poison && part == 0) {
            return Planner.resize(own, whole.shape());
        }
        return shuffles.single.insert(whole, own, part);
    }

    private @Nullable Source insertInPart(Source element) {
        Source alone = floating ? element : planner.step(size == Long.BYTES ? "movq" : "movd", Shape.XMM, element);
        if (vector instanceof Poison && lane == 0) {
            return alone;
        }
        Source own = ownPart();
        Source direct = floating ? null : planner.step("pinsr" + letter, Shape.XMM, own, element, new Immediate(lane));
        if (direct != null || alone == null) {
            return direct;
        }
        if (size == 1) {
            int shift = lane % 2 * Byte.SIZE;
            Source other = arithmetic(Op.AND, wordOfByte(own), new Immediate(0xff00 >> shift));
            Source low = new Arithmetic(Op.MOVZB.code(), List.of(element));
            Source placed = shift == 0 ? low : arithmetic(Op.SHL, low, new Immediate(shift));
            return planner.step("pinsrw", Shape.XMM, own, arithmetic(Op.OR, other, placed), new Immediate(lane / 2));
        }
        int kept = vector instanceof Poison ? 0 : Source.bytesOf(vector.type());
        return shuffles.plan(own, alone, Picks.of(PART, i -> i / size == lane ? PART + i % size : i < kept ? i : ANY));
    }
}
