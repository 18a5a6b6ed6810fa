package dev.irmill.amdgpu.isa;

import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** One cell of the table in {@link Op}: how one generation encodes and spells an instruction. */
public record Encoding(Format format, int number, String mnemonic) {

    /** Reads a row's cells. A generation that lacks the instruction has none. */
    static Map<Generation, Encoding> parse(String row, String usualMnemonic) {
        Map<Generation, Encoding> cells = new EnumMap<>(Generation.class);
        Iterator<String> columns = List.of(row.split("\\|", -1)).iterator();
        Encoding cell = null;
        for (Generation generation : Generation.values()) {
            String[] words = columns.next().strip().split(" ", -1);
            if (words.length > 1) {
                String mnemonic = words.length > 2 ? words[2] : usualMnemonic;
                cell = new Encoding(Format.valueOf(words[0]), Integer.parseInt(words[1]), mnemonic);
            }
            if (cell != null && !words[0].equals("-")) {
                cells.put(generation, cell);
            }
        }
        return cells;
    }
}
