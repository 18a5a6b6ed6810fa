package dev.irmill.cli.tools;

import dev.irmill.cli.console.Console;
import dev.irmill.cli.console.Refusal;
import dev.irmill.cli.console.Subcommand;
import dev.irmill.cli.console.Words;
import dev.irmill.opt.peephole.rules.DeclaredRule;
import dev.irmill.pipeline.stage.CompileThreads;
import dev.irmill.prove.rules.Ledger;
import dev.irmill.prove.rules.RuleProof;
import dev.irmill.prove.rules.RuleProver;
import dev.irmill.prove.smt.Solver;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "prove-rules",
        description = "Prove the optimizer's peephole rules with an SMT solver.",
        sortOptions = false,
        abbreviateSynopsis = true)
public final class ProveRulesCommand extends Subcommand {
    @Parameters(paramLabel = "RULE", description = "A rule's name, or a whole rule of your own. Default: all rules.")
    List<String> wanted = new ArrayList<>();

    @Option(names = "--seconds", paramLabel = "N", description = "The most time for a rule at one type. Default: 10.")
    int seconds = (int) RuleProver.DEFAULT_TIME.toSeconds();

    @Option(
            names = "--ledger",
            paramLabel = "FILE",
            description = "Record the outcomes in this file. If no rule is named, skip those that it has.")
    @Nullable
    Path ledgerFile;

    public ProveRulesCommand(Console console) {
        super(console);
    }

    @Override
    public Integer call() throws IOException {
        if (seconds < 1) {
            throw new Refusal("--seconds takes a number from 1 up");
        }
        Ledger ledger = ledgerFile == null ? null : new Ledger(ledgerFile);
        Map<RuleProof.Status, Integer> counts = new EnumMap<>(RuleProof.Status.class);
        List<DeclaredRule> rules = rules().stream()
                .filter(rule -> ledger == null
                        || !wanted.isEmpty()
                        || ledger.outcomeOf(rule).isEmpty())
                .toList();
        ExecutorService threads =
                Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors(), new CompileThreads());
        try {
            List<CompletableFuture<RuleProof>> proofs = rules.stream()
                    .map(rule -> CompletableFuture.supplyAsync(() -> prove(rule), threads))
                    .toList();
            for (int i = 0; i < rules.size(); i++) {
                RuleProof proof = proofs.get(i).join();
                counts.merge(proof.status(), 1, Integer::sum);
                if (!proof.isProved()) {
                    console.out().println(rules.get(i).name() + ": " + proof.outcome());
                    console.out().flush();
                }
                if (ledger != null && ledgerFile != null && proof.status() != RuleProof.Status.REFUTED) {
                    ledger.record(proof);
                    ledger.write(ledgerFile);
                }
            }
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        } finally {
            threads.shutdownNow();
        }
        summarize(rules.size(), status -> counts.getOrDefault(status, 0));
        return counts.containsKey(RuleProof.Status.REFUTED) ? Console.FAILED : Console.OK;
    }

    private RuleProof prove(DeclaredRule rule) {
        try (Solver solver = new Solver()) {
            return new RuleProver(solver, Duration.ofSeconds(seconds)).prove(rule);
        }
    }

    private List<DeclaredRule> rules() {
        List<DeclaredRule> all = DeclaredRule.all();
        List<DeclaredRule> rules = new ArrayList<>();
        for (String each : wanted) {
            List<DeclaredRule> found = each.contains("=>")
                    ? parse(each)
                    : all.stream().filter(rule -> rule.name().equals(each)).toList();
            if (found.isEmpty()) {
                throw new Refusal("there is no declared rule " + each);
            }
            rules.addAll(found);
        }
        return wanted.isEmpty() ? all : rules;
    }

    private static List<DeclaredRule> parse(String declaration) {
        try {
            return DeclaredRule.parse(declaration);
        } catch (IllegalArgumentException e) {
            throw new Refusal(e.getMessage(), e);
        }
    }

    private void summarize(int total, ToIntFunction<RuleProof.Status> count) {
        console.out()
                .println(Words.count(total, "rule") + ": "
                        + Words.number(count.applyAsInt(RuleProof.Status.PROVED)) + " proved at every type, "
                        + Words.number(count.applyAsInt(RuleProof.Status.PROVED_OVER_REALS))
                        + " over the real numbers, "
                        + Words.number(count.applyAsInt(RuleProof.Status.UNFINISHED)) + " unfinished, "
                        + Words.number(count.applyAsInt(RuleProof.Status.REFUTED)) + " refuted.");
    }
}
