package dev.irmill.x86.assembler;

import com.github.icedland.iced.x86.Register;
import com.github.icedland.iced.x86.RoundingControl;
import dev.irmill.codegen.bytes.ByteSink;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** One instruction as its text has it. */
final class Request {
    /** The text says that memory is broadcast, and not to how many lanes. */
    static final int ANY_BROADCAST = -1;

    /** What a pseudo-prefix, such as {@code {vex3}}, asks for. */
    enum Wish {
        VEX,
        VEX2,
        VEX3,
        EVEX,
        DISP8,
        DISP32
    }

    String mnemonic = "";

    /** The destination first. */
    final List<Arg> operands = new ArrayList<>();

    /** The prefixes that stand where they are written, before all others. */
    final ByteSink leading = new ByteSink();

    final Set<Wish> wishes = EnumSet.noneOf(Wish.class);

    /** A repeat prefix, and a REX prefix; or 0. */
    int repeat;

    int rex;
    boolean lock;
    boolean noTrack;
    int mask = Register.NONE;
    boolean zeroing;
    int broadcast;
    int rounding = RoundingControl.NONE;
    boolean suppressesExceptions;

    boolean needsEvex() {
        return mask != Register.NONE || zeroing || broadcast != 0 || isRounded() || wishes.contains(Wish.EVEX);
    }

    boolean isRounded() {
        return rounding != RoundingControl.NONE || suppressesExceptions;
    }

    boolean wantsVex() {
        return wishes.contains(Wish.VEX) || wishes.contains(Wish.VEX2) || wishes.contains(Wish.VEX3);
    }
}
