package dev.irmill.ir.interp;

import dev.irmill.ir.Constant;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Type;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs the functions of one module. It keeps nothing from one run to the next but its stream of choices. */
public final class Interpreter {
    public static final long DEFAULT_STEP_LIMIT = 1_000_000;

    private final IrModule module;
    private final Choices choices;
    private final Symbols symbols;
    private final World ownWorld = new World(0);
    private @Nullable Watcher watcher;

    private Interpreter(IrModule module, Choices choices) {
        this.module = module;
        this.choices = choices;
        this.symbols = new Symbols(module);
    }

    /** For the code before a change: each outcome covers all that the function may do with its input. */
    public static Interpreter ofAllOutcomes(IrModule module) {
        return new Interpreter(module, Choices.all());
    }

    /** For the code after a change, or for plain execution: each outcome is one thing that the function may do. */
    public static Interpreter ofOneOutcome(IrModule module, long seed) {
        return new Interpreter(module, Choices.seeded(seed));
    }

    /** Shows all later runs to a watcher. */
    public Interpreter watchedBy(Watcher other) {
        watcher = other;
        return this;
    }

    /** Runs a function in this interpreter's own world. */
    public Outcome run(Function function, Datum... arguments) {
        return run(function, ownWorld, DEFAULT_STEP_LIMIT, arguments);
    }

    /** Runs a function for at most so many instructions. Globals start from their initializers. */
    public Outcome run(Function function, World world, long stepLimit, Datum... arguments) {
        return run(function, world, stepLimit, () -> arguments);
    }

    /** Runs a function on arguments that are made first. If the world cannot hold them, that is the outcome. */
    public Outcome run(Function function, World world, long stepLimit, Supplier<Datum[]> arguments) {
        Run run = new Run(module.layout(), symbols, choices, world, stepLimit);
        run.watcher = watcher;
        Type type = function.type().result();
        Outcome outcome;
        try {
            Datum value = new Activation(run, function, arguments.get()).execute();
            outcome = new Outcome(run, Outcome.Kind.RETURNED, type.isVoid() ? null : value, type, "");
        } catch (Halt halt) {
            outcome = new Outcome(run, halt.kind, null, type, halt.reason);
        }
        run.finish(outcome.kind());
        return outcome;
    }

    /** What a pure instruction gives for operands on which it is defined. */
    public Datum evaluate(Instruction instruction, Datum[] operands) {
        return ownRun().operations.evaluate(instruction, operands);
    }

    /** A constant as an argument for {@link #run(Function, Datum...)}. */
    public Datum valueOf(Constant constant) {
        return ownRun().valueOf(constant);
    }

    private Run ownRun() {
        return new Run(module.layout(), symbols, choices, ownWorld, DEFAULT_STEP_LIMIT);
    }
}
