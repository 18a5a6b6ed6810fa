package dev.irmill.pipeline.elf;

import static dev.irmill.ir.StableHash.mix;

import dev.irmill.ir.StableHash;
import dev.irmill.pipeline.elf.ObjectFile.Relocation;
import dev.irmill.pipeline.elf.ObjectFile.Section;
import dev.irmill.pipeline.elf.ObjectFile.Symbol;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Hashes what a relocation in code refers to, by nothing that changes when other things in the file move.
 *
 * <p>An assembler turns a local symbol into a section and an offset. That place is turned back into the symbol that is
 * there, or else into its contents: a constant's bytes, or the places in the function that a jump table leads to.
 */
final class Targets {
    private static final int R_X86_64_PC32 = 2;
    private static final int R_X86_64_PLT32 = 4;
    private static final int R_AMDGPU_REL32_LO = 10;
    private static final int R_AMDGPU_REL32_HI = 11;

    // The two halves of an AMDGPU address stand so far past the place from which they count.
    private static final int LOW_HALF = 4;
    private static final int HIGH_HALF = 12;

    private final ObjectFile file;

    /** The places in each section that code refers to. Data without a name ends at the next of them. */
    private final Map<Section, NavigableSet<Long>> starts = new HashMap<>();

    Targets(ObjectFile file) {
        this.file = file;
        for (Section code : file.sections()) {
            if (code.isCode()) {
                code.relocations.values().forEach(relocation -> noteStart(code, relocation));
            }
        }
    }

    private void noteStart(Section code, Relocation relocation) {
        Section section = relocation.symbol().section();
        if (section != null) {
            startsIn(section).add(placeOf(code, relocation));
        }
    }

    private NavigableSet<Long> startsIn(Section section) {
        return starts.computeIfAbsent(section, unused -> new TreeSet<>());
    }

    private long placeOf(Section code, Relocation relocation) {
        Symbol symbol = relocation.symbol();
        if (!symbol.isSection()) {
            return symbol.value();
        }
        int type = relocation.type();
        if (file.isX86()) {
            boolean isRelative = type == R_X86_64_PC32 || type == R_X86_64_PLT32;
            byte[] before = file.bytes(code, Math.max(0, relocation.offset() - X86Fields.CONTEXT), relocation.offset());
            return relocation.addend()
                    + (isRelative ? Integer.BYTES + X86Fields.immediateAfter(before, before.length) : 0);
        }
        int past = switch (type) {
            case R_AMDGPU_REL32_LO -> LOW_HALF;
            case R_AMDGPU_REL32_HI -> HIGH_HALF;
            default -> 0;
        };
        return relocation.addend() - past;
    }

    long hash(Section code, Relocation relocation, Symbol function) {
        Symbol symbol = relocation.symbol();
        Section section = symbol.section();
        if (section == null || symbol.isNamed()) {
            return mix(StableHash.of(symbol.name()), relocation.addend());
        }
        long place = placeOf(code, relocation);
        Symbol named = namedAt(section, place);
        long hash = named == null
                ? contents(section, Math.max(0, place), function)
                : mix(StableHash.of(named.name()), place - named.value());
        return symbol.isSection() ? hash : mix(hash, relocation.addend());
    }

    private static @Nullable Symbol namedAt(Section section, long place) {
        Map.Entry<Long, Symbol> last = section.named.floorEntry(place);
        return last != null && place < last.getKey() + last.getValue().size() ? last.getValue() : null;
    }

    private long contents(Section section, long start, Symbol function) {
        long end = Math.min(section.size, endOf(section, start));
        if (!section.isConstant() || start >= end) {
            return 0;
        }
        byte[] bytes = file.bytes(section, start, end);
        int length = bytes.length;
        while (length > 0 && bytes[length - 1] == 0) {
            length--;
        }
        long hash = 1;
        for (int i = 0; i < length; i++) {
            hash = mix(hash, bytes[i]);
        }
        for (Relocation entry : section.relocations.subMap(start, end).values()) {
            hash = mix(hash, entryOf(entry, start, function));
        }
        return hash;
    }

    /** What lies between some data's true end and the next start is zeros, which {@link #contents} leaves out. */
    private long endOf(Section section, long start) {
        if (section.hasEntries() && !section.hasStrings()) {
            return start + section.entrySize;
        }
        long next = Objects.requireNonNullElse(startsIn(section).higher(start), section.size);
        long end = Math.min(next, Objects.requireNonNullElse(section.named.higherKey(start), next));
        if (section.hasStrings() && section.entrySize == 1 && start < end) {
            byte[] text = file.bytes(section, start, end);
            for (int i = 0; i < text.length; i++) {
                if (text[i] == 0) {
                    return start + i;
                }
            }
        }
        return end;
    }

    /** A jump table's entry holds the distance from the table's start to a place in the function. */
    private static long entryOf(Relocation entry, long table, Symbol function) {
        Symbol symbol = entry.symbol();
        long offset = symbol.value() + entry.addend() - (entry.offset() - table) - function.value();
        boolean isOwn =
                Objects.equals(symbol.section(), function.section()) && offset >= 0 && offset <= function.size();
        return isOwn ? offset : StableHash.of(symbol.isNamed() ? symbol.name() : "");
    }
}
