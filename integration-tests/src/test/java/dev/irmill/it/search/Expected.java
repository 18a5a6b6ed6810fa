package dev.irmill.it.search;

import dev.irmill.ir.Function;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Linkage;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.interp.Interpreter;
import dev.irmill.ir.interp.Outcome;
import dev.irmill.ir.interp.Samples;
import dev.irmill.ir.interp.Scalar;
import dev.irmill.ir.interp.Watcher;
import dev.irmill.ir.interp.World;
import dev.irmill.it.search.write.ProgramWriter;
import java.util.ArrayList;
import java.util.List;

/** All that a program may do, by the interpreter, on those of its inputs for which that is well defined. */
final class Expected {
    private static final long STEP_LIMIT = 60_000;

    /** The optimized code is taken not to end if it needs so many times the limit. */
    private static final int SLOWEST = 20;

    /** @param observed with the bits open that may be anything */
    record Run(String entry, int input, World world, Outcome outcome, List<Scalar> observed) {
        /** In words; null if these values are allowed. */
        String differenceFrom(List<Long> actual) {
            for (int i = 0; i < Math.min(observed.size(), actual.size()); i++) {
                if (!Scalar.of(actual.get(i)).isAmong(observed.get(i), Long.SIZE)) {
                    return "%s: value %d is 0x%x, not %s".formatted(this, i, actual.get(i), observed.get(i));
                }
            }
            boolean same = observed.size() == actual.size();
            return same ? null : "%s: %d values, not %d".formatted(this, actual.size(), observed.size());
        }

        @Override
        public String toString() {
            return "@" + entry + "(" + input + ")";
        }
    }

    final List<Run> runs = new ArrayList<>();

    /** The runs that came to no well-defined end. */
    final List<Outcome> lost = new ArrayList<>();

    private Expected(IrModule module, Watcher watcher) {
        for (Function entry : throwsAsTheRunnerDoes(module) ? module.definitions() : List.<Function>of()) {
            boolean callable = entry.type()
                    == module.types()
                            .function(module.types().voidType(), module.types().i32());
            for (int input = 0; callable && isEntry(entry) && input < ProgramWriter.INPUTS; input++) {
                run(entry, input, watcher);
            }
        }
    }

    static Expected of(IrModule module) {
        return watchedBy((at, operands, result) -> {}, module);
    }

    static Expected watchedBy(Watcher watcher, IrModule module) {
        return new Expected(module, watcher);
    }

    /** A reduced program may have lost that. */
    private static boolean throwsAsTheRunnerDoes(IrModule module) {
        Function raise = module.findFunction(ProgramWriter.RAISE);
        return raise == null
                || (raise.linkage() == Linkage.WEAK
                        && !raise.isDeclaration()
                        && raise.entry().first().is(Opcode.RESUME));
    }

    private static boolean isEntry(Function function) {
        return function.name().startsWith(ProgramWriter.ENTRY)
                && !function.linkage().isDiscardable();
    }

    private void run(Function entry, int input, Watcher watcher) {
        List<Scalar> observed = new ArrayList<>();
        Function observe = entry.module().findFunction("observe");
        Interpreter interpreter = Interpreter.ofAllOutcomes(entry.module()).watchedBy((at, operands, result) -> {
            if (observe != null && at.calledFunction() == observe && at.argumentCount() == 1) {
                observed.add((Scalar) operands[0]);
            }
            watcher.saw(at, operands, result);
        });
        World world = new World(input, new Samples(List.of()), false);
        Outcome outcome = interpreter.run(entry, world, STEP_LIMIT, Scalar.of(input));
        if (outcome.kind() == Outcome.Kind.RETURNED) {
            runs.add(new Run(entry.name(), input, world, outcome, observed));
        } else {
            lost.add(outcome);
        }
    }

    /** Interprets another version of the program. Returns what it does wrong, or null. */
    String differenceIn(IrModule optimized) {
        Interpreter interpreter = Interpreter.ofOneOutcome(optimized, 1);
        for (Run run : runs) {
            Function entry = optimized.findFunction(run.entry());
            Outcome outcome = interpreter.run(entry, run.world(), STEP_LIMIT * SLOWEST, Scalar.of(run.input()));
            String difference = outcome.differenceFrom(run.outcome());
            if (difference != null) {
                return run + ": " + difference;
            }
        }
        return null;
    }
}
