package dev.irmill.x86.assembler;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds {@link AssemblerContract} on seeded changes to the texts under {@code assembly/}. */
class DamagedAssemblyTest {
    private static final int CHANGES = Integer.getInteger("changes", 2500);
    private static final String SIGNS = "\n;:,.()[]{}%$@\\\"'*+-=&|!~<>#/ 0189bfrx\0\377";

    @Test
    void anyTextEndsInBytesOrADiagnostic() throws IOException, URISyntaxException {
        List<String> texts = new ArrayList<>();
        try (Stream<Path> files =
                Files.walk(Path.of(getClass().getResource("/assembly").toURI()))) {
            for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
                String text = Files.readString(file, StandardCharsets.ISO_8859_1);
                String syntax = file.toString().contains("intel") ? ".intel_syntax noprefix\n" : "";
                texts.add(syntax + (file.toString().endsWith(".txt") ? text.replace(" | ", "\n") : text));
            }
        }
        Random random = new Random(19);
        int compiled = 0;
        for (int i = 0; i < CHANGES; i++) {
            compiled += AssemblerContract.acceptsOrDiagnoses(damaged(texts, random)) ? 1 : 0;
        }
        assertThat(compiled).isBetween(CHANGES / 20, CHANGES * 9 / 10);
    }

    /** The first line of a text and a stretch of its others, with a few changes. */
    private static String damaged(List<String> texts, Random random) {
        List<String> lines = texts.get(random.nextInt(texts.size())).lines().toList();
        int start = 1 + random.nextInt(lines.size() - 1);
        List<String> stretch = lines.subList(start, Math.min(lines.size(), start + 1 + random.nextInt(12)));
        StringBuilder text = new StringBuilder(lines.get(0) + "\n" + String.join("\n", stretch));
        for (int change = random.nextInt(3); change >= 0; change--) {
            int at = random.nextInt(text.length() + 1);
            String other = texts.get(random.nextInt(texts.size()));
            int from = random.nextInt(other.length());
            switch (random.nextInt(4)) {
                case 0 -> text.delete(at, at + 1 + random.nextInt(4));
                case 1 -> text.insert(at, SIGNS.charAt(random.nextInt(SIGNS.length())));
                case 2 -> text.insert(at, other, from, Math.min(other.length(), from + random.nextInt(16)));
                default -> text.insert(at, random.nextLong() >> random.nextInt(Long.SIZE));
            }
        }
        return text.toString();
    }
}
