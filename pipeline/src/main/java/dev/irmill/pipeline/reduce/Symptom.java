package dev.irmill.pipeline.reduce;

import dev.irmill.ir.Job;
import dev.irmill.opt.PassList;
import dev.irmill.opt.check.PassChecker;
import dev.irmill.opt.check.Verdict;
import dev.irmill.pipeline.Failure;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Something wrong or odd that a module can show. A candidate is kept if it shows the very same as the original. */
public interface Symptom {
    /** What the module shows, in words that do not change as it shrinks; null for nothing. */
    @Nullable
    String of(byte[] module, Job job);

    /** Compiling it fails. */
    static Symptom failure(BiFunction<byte[], Job, @Nullable Failure> compiler) {
        return (module, job) -> {
            Failure failure = compiler.apply(module, job);
            return failure == null ? null : failure.kind() + ": " + failure.cause();
        };
    }

    /** A function does something else after the passes. */
    static Symptom disagreement(PassList passes) {
        Pattern culprit = Pattern.compile("first after pass \\d+, ([\\w-]+)");
        return (module, job) -> PassChecker.DEFAULT.check(() -> Candidate.read(module), passes, job).stream()
                .filter(verdict -> verdict.status() == Verdict.Status.DISAGREES)
                .map(verdict -> culprit.matcher(verdict.detail()))
                .map(pass -> pass.find() ? "a function disagrees after " + pass.group(1) : "a function disagrees")
                .findFirst()
                .orElse(null);
    }
}
