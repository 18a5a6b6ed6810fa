package dev.irmill.pipeline.elf;

import static dev.irmill.ir.StableHash.mix;

import dev.irmill.ir.Names;
import dev.irmill.ir.StableHash;
import dev.irmill.pipeline.blob.Hash;
import dev.irmill.pipeline.elf.ObjectFile.Relocation;
import dev.irmill.pipeline.elf.ObjectFile.Section;
import dev.irmill.pipeline.elf.ObjectFile.Symbol;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Finds the functions in a relocatable ELF file. The hashes are stored, so the way they are made must not change. */
public final class ElfFunctions {

    /**
     * A function's size in bytes, and its hashes.
     *
     * @param fingerprint of the code with all that it refers to
     * @param bytesFingerprint of the bytes as the file has them
     */
    public record Code(long size, long fingerprint, long bytesFingerprint) {}

    private final ObjectFile file;
    private final Targets targets;

    private ElfFunctions(ObjectFile file) {
        this.file = file;
        this.targets = new Targets(file);
    }

    /** The functions by name; none if the file is of another format. */
    public static Map<String, Code> read(byte[] bytes) {
        ObjectFile file = ObjectFile.read(bytes);
        Map<String, Code> functions = new TreeMap<>();
        if (file != null) {
            ElfFunctions reader = new ElfFunctions(file);
            int unnamed = 0;
            for (Symbol function : file.functionsInOrder()) {
                String name = function.isUnnamedInIr() ? Names.ofUnnamed(unnamed++) : function.name();
                functions.put(name, reader.codeOf(function));
            }
        }
        return functions;
    }

    private Code codeOf(Symbol function) {
        Section section = Objects.requireNonNull(function.section());
        long start = function.value();
        long end = start + function.size();
        byte[] bytes = file.bytes(section, start, end);
        long asWritten = hashOf(bytes);
        long references = file.isX86() ? takeOutNeighbours(function, section, bytes) : 0;
        for (Relocation relocation : section.relocations.subMap(start, end).values()) {
            references = mix(
                    mix(mix(references, relocation.offset() - start), relocation.type()),
                    targets.hash(section, relocation, function));
        }
        return new Code(function.size(), references == 0 ? asWritten : mix(hashOf(bytes), references), asWritten);
    }

    /**
     * A reference to a local function of the same section has no relocation: the assembler has filled in the distance.
     * This clears each such distance, and returns a hash of where they led. A private function has no symbol, so which one is
     * called shows only in the IR.
     */
    private static long takeOutNeighbours(Symbol function, Section section, byte[] bytes) {
        ByteBuffer code = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        long hash = 0;
        for (int field = 1; field < bytes.length; field++) {
            long place = function.value() + field;
            boolean isLong = field + Integer.BYTES <= bytes.length && X86Fields.isDistance(bytes, field);
            if ((isLong || X86Fields.isShortJump(bytes, field)) && !section.relocations.containsKey(place)) {
                int width = isLong ? Integer.BYTES : 1;
                String neighbour =
                        neighbourAt(place + width + (isLong ? code.getInt(field) : bytes[field]), function, section);
                if (neighbour != null && (isLong || !neighbour.isEmpty())) {
                    hash = mix(mix(hash, field), StableHash.of(neighbour));
                    Arrays.fill(bytes, field, field + width, (byte) 0);
                }
            }
        }
        return hash;
    }

    /** The name of another function that starts there; empty in code that has no symbol; otherwise null. */
    private static @Nullable String neighbourAt(long place, Symbol function, Section section) {
        Map.Entry<Long, Symbol> last = section.named.floorEntry(place);
        if (last != null && last.getKey() == place) {
            return place == function.value() ? null : last.getValue().name();
        }
        boolean hasSymbol =
                last != null && place < last.getKey() + last.getValue().size();
        return hasSymbol || place < 0 || place >= section.size ? null : "";
    }

    private static long hashOf(byte[] bytes) {
        return ByteBuffer.wrap(Hash.of(bytes).bytes()).getLong();
    }
}
