package dev.irmill.pipeline.reduce;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/**
 * Removes lines of a text that need not be IR.
 *
 * @param wholeFunctions whether a function's lines go only together
 */
record LineRemovals(boolean wholeFunctions) implements Simplification {
    static List<String> linesOf(byte[] text) {
        return new ArrayList<>(
                new String(text, StandardCharsets.ISO_8859_1).lines().toList());
    }

    static byte[] textOf(List<String> lines) {
        return (String.join("\n", lines) + "\n").getBytes(StandardCharsets.ISO_8859_1);
    }

    @Override
    public String name() {
        return wholeFunctions ? "definitions" : "lines";
    }

    @Override
    public int count(Candidate current) {
        return pieces(current.text()).size();
    }

    @Override
    public Candidate apply(Candidate current, int from, int to) {
        List<List<String>> pieces = pieces(current.text());
        pieces.subList(from, to).clear();
        return new Candidate(textOf(pieces.stream().flatMap(List::stream).toList()));
    }

    private List<List<String>> pieces(byte[] text) {
        List<List<String>> pieces = new ArrayList<>();
        boolean inFunction = false;
        for (String line : linesOf(text)) {
            if (!inFunction) {
                pieces.add(new ArrayList<>());
            }
            pieces.get(pieces.size() - 1).add(line);
            inFunction = wholeFunctions
                    && (inFunction || line.startsWith("define "))
                    && !line.stripTrailing().endsWith("}");
        }
        return pieces;
    }
}
