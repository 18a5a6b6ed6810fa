package dev.irmill.ir;

import java.util.EnumSet;
import java.util.Set;

/** A piece of inline assembly, as the callee of a call. */
public final class InlineAsm extends Value {
    /** The keywords that may follow {@code asm}, in their order. */
    public enum Option {
        SIDEEFFECT,
        ALIGNSTACK,
        INTELDIALECT,
        UNWIND
    }

    private final String text;
    private final String constraints;
    private final Set<Option> options = EnumSet.noneOf(Option.class);

    public InlineAsm(PointerType type, String text, String constraints, Set<Option> options) {
        super(type);
        this.text = text;
        this.constraints = constraints;
        this.options.addAll(options);
    }

    public String text() {
        return text;
    }

    public String constraints() {
        return constraints;
    }

    public boolean has(Option option) {
        return options.contains(option);
    }
}
