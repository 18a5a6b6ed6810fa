package dev.irmill.codegen.object;

import dev.irmill.ir.Function;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the assembler has made of a module's inline and module-level assembly. All symbols are known by their names.
 *
 * @param pieces those outside functions, in the order in which they are written
 * @param bodies of the functions that hold assembly, with zeros for their compiled code
 */
public record Assembled(
        List<Symbol> symbols,
        List<Version> versions,
        List<Piece> pieces,
        Map<Function, Piece> bodies,
        List<Frame> frames) {
    public static final Assembled NOTHING = new Assembled(List.of(), List.of(), List.of(), Map.of(), List.of());

    /** Names that start so are not listed in the object file. */
    public static final String TEMPORARY_PREFIX = ".L";

    /** A name that the assembly mentions. What it does not say of it is null. */
    public record Symbol(
            String name,
            @Nullable Integer binding,
            @Nullable Integer type,
            @Nullable Integer visibility,
            @Nullable Long size,
            @Nullable Definition definition) {}

    public sealed interface Definition {}

    /** It is a {@link Mark} of some piece. */
    public record Marked() implements Definition {}

    public record Common(long alignment) implements Definition {}

    /**
     * It is another symbol plus a number, or that number alone.
     *
     * @param weak whether the other need not exist
     */
    public record Equal(@Nullable String base, long addend, boolean weak) implements Definition {}

    /** Its value is one that only the assembler can use. */
    public record Unlisted() implements Definition {}

    /** A {@code .symver} directive. */
    public record Version(String name, String versioned, boolean removes) {}

    public record Group(String signature, boolean deduplicated) {}

    /** @param link under {@link Elf#SHF_LINK_ORDER}: a symbol in the section that this one is kept with */
    public record SectionName(
            String name,
            int type,
            int flags,
            int entrySize,
            @Nullable Group group,
            @Nullable String link,
            long unique) {
        public static final long NOT_UNIQUE = -1;

        /** The section of a name, with the type and flags that the GNU tools give it. */
        public static SectionName usual(String name) {
            return Sections.usual(name);
        }

        /** Equal for two mentions of the same section. */
        public Object identity() {
            return Arrays.asList(name, group == null ? null : group.signature(), link, unique);
        }
    }

    /** @param zeros the bytes that take no room in the file */
    public record Piece(
            SectionName section, long alignment, byte[] bytes, long zeros, List<Mark> marks, List<Field> fields) {}

    public record Mark(String name, long offset) {}

    /**
     * A field that holds {@code target - minus + addend}.
     *
     * @param demanded whether it must reach the linker even if its value is known
     */
    public record Field(
            int offset,
            Relocation kind,
            @Nullable String target,
            @Nullable String minus,
            long addend,
            boolean demanded) {}

    /** An entry of the unwind table, for the code from a symbol on. */
    public record Frame(
            String begin,
            long size,
            List<FrameSteps.Step> steps,
            FrameKind kind,
            @Nullable Pointer personality,
            @Nullable Pointer table) {}

    /** @param simple whether it lacks the steps that hold at any function's entry */
    public record FrameKind(boolean simple, boolean signal, int returnColumn) {
        static final FrameKind USUAL = new FrameKind(false, false, FrameSteps.RETURN_ADDRESS);
    }

    /** An address in an unwind table, in one of DWARF's encodings. */
    public record Pointer(int encoding, String symbol) {}
}
