package dev.irmill.prove.rules;

import dev.irmill.opt.peephole.rules.DeclaredRule;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.zip.CRC32;

/**
 * The record of the last full run of the prover: a line for each rule, with a hash of what it says, its name and the
 * outcome. The build proves the rules that have no line, which are those that changed since.
 */
public final class Ledger {
    private final Map<String, String> lines = new HashMap<>();

    /** A file that does not exist has no lines. */
    public Ledger(Path file) throws IOException {
        for (String line : Files.exists(file) ? Files.readAllLines(file) : List.<String>of()) {
            lines.put(line.substring(0, line.indexOf(' ')), line);
        }
    }

    /** Covers the prelude's definitions that the rule uses. */
    private static String hashOf(DeclaredRule rule) {
        CRC32 hash = new CRC32();
        hash.update(rule.meaning().getBytes(StandardCharsets.UTF_8));
        return HexFormat.of().toHexDigits((int) hash.getValue());
    }

    /** The outcome that is recorded for a rule as it now stands. */
    public Optional<String> outcomeOf(DeclaredRule rule) {
        return Optional.ofNullable(lines.get(hashOf(rule))).map(line -> line.substring(line.indexOf(": ") + 2));
    }

    public void record(RuleProof proof) {
        String hash = hashOf(proof.rule());
        lines.put(hash, hash + " " + proof.rule().name() + ": " + proof.outcome());
    }

    /** Writes the lines of the rules that are declared now, in their order. */
    public void write(Path file) throws IOException {
        Files.write(
                file,
                DeclaredRule.all().stream()
                        .map(rule -> lines.get(hashOf(rule)))
                        .filter(Objects::nonNull)
                        .toList());
    }
}
