package dev.irmill.ir;

import java.util.EnumSet;
import java.util.Set;
import java.util.regex.Pattern;

/** A piece of inline assembly, as the callee of a call. */
public final class InlineAsm extends Value {
    /** The keywords that may follow {@code asm}, in their order. */
    public enum Option {
        SIDEEFFECT,
        ALIGNSTACK,
        INTELDIALECT,
        UNWIND
    }

    private static final Pattern DEFINITION =
            Pattern.compile("(?m)(^|;)[ \\t]*+([A-Za-z_.][\\w.]*+[ \\t]*+:|\\.macro\\b)");
    private static final Pattern GUARD = Pattern.compile("\\.(ifn?def|ifnotdef|purgem)\\b");

    private static final Pattern NO_ARGUMENT = Pattern.compile("|[~!].*|=[^*].*");
    private static final Pattern ONLY_CONSTANTS = Pattern.compile("[insI-P|]+");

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

    /**
     * Whether a copy of it would define a label or a macro a second time. A text that tests for what is defined, or that
     * makes its names with {@code %=}, would not.
     */
    public boolean definesNames() {
        return DEFINITION.matcher(text).find() && !GUARD.matcher(text).find();
    }

    /** Whether a call of it passes a variable where only a constant will do. */
    public boolean lacksConstant(Instruction call) {
        int argument = 0;
        for (String constraint : constraints.split(",", -1)) {
            if (NO_ARGUMENT.matcher(constraint).matches()) {
                continue;
            }
            if (ONLY_CONSTANTS.matcher(constraint).matches() && !(call.operand(argument) instanceof Constant)) {
                return true;
            }
            argument++;
        }
        return false;
    }

    public boolean has(Option option) {
        return options.contains(option);
    }
}
