package dev.irmill.x86.select;

import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.x86.isa.Op;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Selects divisions and remainders, two at once where it can. */
final class Divisions {
    private static final int TWIN_DISTANCE = 16;

    private final Selection selection;
    private final Values values;
    private final Extensions extensions;
    private final Emitter out;

    /** For a division that is yet to be selected: the later one whose result it is to compute too. */
    private final Map<Instruction, Instruction> waitingDivisions = new HashMap<>();

    Divisions(Selection selection, Values values, Extensions extensions) {
        this.selection = selection;
        this.values = values;
        this.extensions = extensions;
        out = selection.out;
    }

    /** One instruction gives quotient and remainder. If both are wanted, the earlier of the two computes them. */
    int select(Instruction division) {
        int fullSize = Emitter.workingSizeOf(division.type());
        Opcode opcode = division.opcode();
        Value left = division.operand(0);
        Value right = division.operand(1);
        Instruction twin = waitingDivisions.remove(division);
        Instruction earlier = twin == null ? earlierTwin(division) : null;
        if (earlier != null && waitingDivisions.putIfAbsent(earlier, division) == null) {
            values.use(earlier);
            return Values.NONE;
        }
        boolean signed = opcode == Opcode.SDIV || opcode == Opcode.SREM;
        int dividend = signed ? extensions.signExtended(left, fullSize) : extensions.zeroExtended(left, fullSize);
        int divisor = signed ? extensions.signExtended(right, fullSize) : extensions.zeroExtended(right, fullSize);
        int widest = Math.max(selection.upperBits.of(left), selection.upperBits.of(right));
        int size = !signed && widest <= Integer.SIZE ? Op.LONG : fullSize;
        boolean remainder = opcode == Opcode.SREM || opcode == Opcode.UREM;
        int other = twin == null ? out.newGeneral() : values.requested(twin);
        int result = out.newGeneral();
        out.wide(
                signed ? Op.IDIV : Op.DIV,
                size,
                dividend,
                Rm.register(divisor),
                remainder ? other : result,
                remainder ? result : other);
        return result;
    }

    private static @Nullable Instruction earlierTwin(Instruction division) {
        Opcode wanted = switch (division.opcode()) {
            case SDIV -> Opcode.SREM;
            case SREM -> Opcode.SDIV;
            case UDIV -> Opcode.UREM;
            default -> Opcode.UDIV;
        };
        Instruction at = division.previous();
        for (int step = 0; step < TWIN_DISTANCE && at != null; step++, at = at.previous()) {
            if (at.opcode() == wanted && at.operand(0) == division.operand(0) && at.operand(1) == division.operand(1)) {
                return at;
            }
        }
        return null;
    }
}
