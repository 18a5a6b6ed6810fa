package dev.irmill.it.search;

import dev.irmill.ir.CompileException;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.interp.Outcome;
import dev.irmill.ir.io.IrReader;
import dev.irmill.ir.text.IrPrinter;
import dev.irmill.it.search.write.AimedFunction;
import dev.irmill.it.search.write.Dice;
import dev.irmill.it.search.write.Mutation;
import dev.irmill.it.search.write.PeepholeAim;
import dev.irmill.it.search.write.ProgramWriter;
import dev.irmill.it.search.write.Promises;
import dev.irmill.it.search.write.SelectionAim;
import dev.irmill.opt.Level;
import dev.irmill.opt.PassList;
import dev.irmill.opt.examples.Example;
import dev.irmill.opt.peephole.rules.DeclaredRule;
import dev.irmill.x86.rules.Rule;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The work of one seed: a program or a kernel with all its builds, and small modules aimed at single rewrites. */
final class Seed {
    private static final int KERNEL_ONE_IN = 10;
    private static final int ATTEMPTS = 150;
    private static final int MUTANTS = 6;
    private static final Build INSTCOMBINE = new Build(PassList.parse("instcombine"), 2, "x86-64", true);

    /** @param isProgram whether the module has entries, or else is only for {@link Trial#checkPasses} */
    record Finding(long seed, String module, boolean isProgram, Fault fault) {}

    final long number;
    final List<Finding> findings = new ArrayList<>();

    /** The rules that fired on the program, and on the small modules. */
    final Set<String> firedInProgram = new HashSet<>();

    final Set<String> firedInModules = new HashSet<>();
    final List<Outcome.Kind> outcomes = new ArrayList<>();
    int modules;

    private final Dice dice;
    private final Targets targets;
    private final Host host;
    private final Path folder;

    Seed(long number, Targets targets, Host host, Path folder) {
        this.number = number;
        this.targets = targets;
        this.host = host;
        this.folder = folder;
        dice = new Dice(number);
    }

    boolean isKernel() {
        return number % KERNEL_ONE_IN == 0;
    }

    Seed run() {
        ProgramWriter writer = new ProgramWriter(dice, isKernel());
        writer.addFunctions();
        if (!isKernel()) {
            targets.peepholes().forEach((name, family) -> aim(writer, dice.pick(family)));
            targets.selections().forEach((text, rules) -> aim(writer, rules.get(0)));
        }
        targets.rewrites().forEach((name, examples) -> mutate(dice.pick(examples)));

        String program = withPromises(writer.text());
        Expected expected = Expected.of(IrReader.parse(program));
        expected.runs.forEach(run -> outcomes.add(run.outcome().kind()));
        expected.lost.forEach(outcome -> outcomes.add(outcome.kind()));
        Trial trial = new Trial(host, folder);
        note(program, true, trial.run(program, expected, builds()));
        if (!expected.runs.isEmpty()) {
            firedInProgram.addAll(trial.fired);
        }
        return this;
    }

    private String withPromises(String text) {
        IrModule module = IrReader.parse(text);
        Promises promises = new Promises(dice, module);
        Expected.watchedBy(promises, module);
        promises.make();
        return IrPrinter.toText(module);
    }

    /** Each level and each processor at least once, in pairs that change with the seed, and two odd lists of passes. */
    private List<Build> builds() {
        List<String> processors = isKernel() ? Gpu.PROCESSORS : Host.PROCESSORS;
        Level[] levels = Level.values();
        int shift = dice.below(processors.size());
        int checked = dice.between(1, levels.length - 1);
        List<Build> builds = new ArrayList<>();
        for (int i = 0; i < levels.length; i++) {
            builds.add(Build.at(levels[i], processors.get((i + shift) % processors.size()), i == checked));
        }
        List<PassList> odd = List.of(PassList.parse("sroa"), shuffledPasses());
        for (int i = 0; i < odd.size(); i++) {
            String processor = processors.get((levels.length + i + shift) % processors.size());
            builds.add(new Build(odd.get(i).forProcessor(processor), 2, processor, i > 0));
        }
        return builds;
    }

    /** In the usual order, a pass sees only what those before it leave. */
    private PassList shuffledPasses() {
        List<String> names = PassList.of(Level.O3).names().stream()
                .map(name -> name.replace("<cleanup>", ""))
                .toList();
        List<String> chosen = new ArrayList<>(dice.oneIn(4) ? List.of() : List.of("sroa"));
        Stream.generate(() -> dice.pick(names)).limit(dice.between(3, 14)).forEach(chosen::add);
        return PassList.parse(String.join(",", chosen));
    }

    private void aim(ProgramWriter writer, DeclaredRule rule) {
        PeepholeAim aim = new PeepholeAim(writer, rule);
        for (int i = 0; i < ATTEMPTS; i++) {
            AimedFunction function = aim.attempt();
            if (function != null && firesPeephole(function.module(), rule.name(), i == 0)) {
                function.add();
                return;
            }
        }
    }

    /** The module is checked if the rule fires, or as a near miss. */
    private boolean firesPeephole(String module, String name, boolean checksMiss) {
        Trial trial = new Trial(host, folder);
        try {
            trial.optimize(module, INSTCOMBINE);
        } catch (CompileException failure) {
            check(module, INSTCOMBINE);
        }
        boolean fires = trial.fired.contains(name);
        if (fires || checksMiss) {
            check(module, INSTCOMBINE);
        }
        return fires;
    }

    private void aim(ProgramWriter writer, Rule rule) {
        SelectionAim aim = new SelectionAim(writer, rule);
        for (int i = 0; i < ATTEMPTS; i++) {
            String processor = dice.pick(Host.PROCESSORS);
            AimedFunction function = aim.attempt(processor);
            if (selects(function.module(), processor, rule)) {
                function.add();
                return;
            }
        }
    }

    private boolean selects(String text, String processor, Rule rule) {
        IrModule module;
        try {
            module = IrReader.parse(text);
        } catch (CompileException wrongGuess) {
            return false;
        }
        Trial trial = new Trial(host, folder);
        Build build = Build.at(Level.O2, processor, false);
        try {
            trial.generate(module, build);
        } catch (CompileException failure) {
            note(
                    text,
                    true,
                    new Fault(Fault.Kind.NOT_COMPILED, Build.at(Level.O0, processor, false), failure.getMessage()));
        }
        return trial.fired.contains(rule.text());
    }

    private void mutate(Example example) {
        Mutation mutation = new Mutation(dice);
        for (int i = 0; i < MUTANTS; i++) {
            String module = mutation.apply(example.module(!dice.oneIn(4)));
            if (module != null) {
                PassList passes = dice.oneIn(4) ? PassList.of(Level.O2) : example.passes();
                check(module, new Build(passes, 2, "x86-64", true));
            }
        }
    }

    private void check(String module, Build build) {
        Trial trial = new Trial(host, folder);
        note(module, false, trial.checkPasses(module, build));
        firedInModules.addAll(trial.fired);
        modules++;
    }

    private void note(String module, boolean isProgram, Fault fault) {
        if (fault != null
                && findings.stream().noneMatch(finding -> finding.fault().isLike(fault))) {
            findings.add(new Finding(number, module, isProgram, fault));
        }
    }
}
