package dev.irmill.pipeline.elf;

import static dev.irmill.ir.StableHash.mix;

import dev.irmill.ir.StableHash;
import dev.irmill.pipeline.blob.Hash;
import dev.irmill.pipeline.elf.ObjectFile.Relocation;
import dev.irmill.pipeline.elf.ObjectFile.Section;
import dev.irmill.pipeline.elf.ObjectFile.Symbol;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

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
            file.symbols().stream()
                    .filter(Symbol::isFunction)
                    .forEach(function -> functions.put(function.name(), reader.codeOf(function)));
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
     * This clears each such distance, and returns a hash of where they led.
     */
    private static long takeOutNeighbours(Symbol function, Section section, byte[] bytes) {
        ByteBuffer code = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        long hash = 0;
        for (int field = 1; field + Integer.BYTES <= bytes.length; field++) {
            long place = function.value() + field;
            if (X86Fields.isDistance(bytes, field) && !section.relocations.containsKey(place)) {
                Symbol neighbour = section.named.get(place + Integer.BYTES + code.getInt(field));
                if (neighbour != null && neighbour.value() != function.value()) {
                    hash = mix(mix(hash, field), StableHash.of(neighbour.name()));
                    code.putInt(field, 0);
                }
            }
        }
        return hash;
    }

    private static long hashOf(byte[] bytes) {
        return ByteBuffer.wrap(Hash.of(bytes).bytes()).getLong();
    }
}
