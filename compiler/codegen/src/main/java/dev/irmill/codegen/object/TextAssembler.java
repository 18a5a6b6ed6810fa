package dev.irmill.codegen.object;

import dev.irmill.codegen.dwarf.Units;
import dev.irmill.ir.Names;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prints directives in the syntax of the GNU assembler. */
final class TextAssembler implements Assembler {
    private static final int BYTES_IN_A_LINE = 64;

    private final StringBuilder out = new StringBuilder();
    private final Labels labels;
    private final SourceLines source;
    private int declaredFiles;
    private @Nullable Section current;

    TextAssembler(@Nullable String sourceName, Labels labels, SourceLines source) {
        this.source = source;
        this.labels = labels;
        if (sourceName != null) {
            directive(".file", quote(sourceName));
        }
        Units units = source.units();
        if (!units.all().isEmpty() && units.isVersion5()) {
            // Only DWARF 5 has a file of this number, so it also tells the assembler the version.
            directive(".file", "0 " + quote(units.directory()) + " " + quote(units.fileName()));
        }
    }

    private void directive(String name, Object operands) {
        out.append('\t').append(name).append('\t').append(operands).append('\n');
    }

    @Override
    public void section(Section section) {
        if (section == current) {
            return;
        }
        current = section;
        StringBuilder operands = new StringBuilder(Label.spell(section.name));
        operands.append(",\"").append(flagsOf(section)).append("\",@").append(typeOf(section));
        if (section.has(Elf.SHF_MERGE)) {
            operands.append(',').append(section.entrySize);
        }
        if (section.has(Elf.SHF_LINK_ORDER)) {
            operands.append(',').append(section.link == null ? "0" : section.link.spelling());
        }
        if (section.group != null) {
            operands.append(',').append(section.group.signature.spelling());
            operands.append(section.group.deduplicated ? ",comdat" : "");
        }
        directive(".section", operands);
    }

    private static String flagsOf(Section section) {
        return (section.has(Elf.SHF_ALLOC) ? "a" : "")
                + (section.has(Elf.SHF_WRITE) ? "w" : "")
                + (section.has(Elf.SHF_EXECINSTR) ? "x" : "")
                + (section.has(Elf.SHF_X86_64_LARGE) ? "l" : "")
                + (section.has(Elf.SHF_MERGE) ? "M" : "")
                + (section.has(Elf.SHF_STRINGS) ? "S" : "")
                + (section.has(Elf.SHF_EXCLUDE) ? "e" : "")
                + (section.has(Elf.SHF_LINK_ORDER) ? "o" : "")
                + (section.has(Elf.SHF_GROUP) ? "G" : "")
                + (section.has(Elf.SHF_TLS) ? "T" : "")
                + (section.has(Elf.SHF_GNU_RETAIN) ? "R" : "");
    }

    private static String typeOf(Section section) {
        return switch (section.type) {
            case Elf.SHT_NOBITS -> "nobits";
            case Elf.SHT_NOTE -> "note";
            case Elf.SHT_INIT_ARRAY -> "init_array";
            case Elf.SHT_FINI_ARRAY -> "fini_array";
            case Elf.SHT_PREINIT_ARRAY -> "preinit_array";
            case Elf.SHT_PROGBITS -> "progbits";
            default -> "0x" + Integer.toHexString(section.type);
        };
    }

    @Override
    public void align(long bytes) {
        if (bytes > 1) {
            directive(".p2align", Long.numberOfTrailingZeros(bytes));
        }
    }

    @Override
    public void declare(Label label) {
        String name = label.spelling();
        if (label.binding != Elf.STB_LOCAL) {
            directive(label.binding == Elf.STB_WEAK ? ".weak" : ".globl", name);
        }
        declareKind(label);
    }

    private void declareKind(Label label) {
        String name = label.spelling();
        switch (label.visibility) {
            case Elf.STV_INTERNAL -> directive(".internal", name);
            case Elf.STV_HIDDEN -> directive(".hidden", name);
            case Elf.STV_PROTECTED -> directive(".protected", name);
            default -> {}
        }
        switch (label.type) {
            case Elf.STT_FUNC -> directive(".type", name + ",@function");
            case Elf.STT_OBJECT -> directive(".type", name + ",@object");
            case Elf.STT_TLS -> directive(".type", name + ",@tls_object");
            case Elf.STT_GNU_IFUNC -> directive(".type", name + ",@gnu_indirect_function");
            default -> {}
        }
    }

    @Override
    public void define(Label label) {
        out.append(label.spelling()).append(":\n");
    }

    @Override
    public void equate(Label label, Label base, long offset) {
        directive(".set", label.spelling() + ", " + base.spelling() + signed(offset));
    }

    @Override
    public void common(Label label, long size, long alignment) {
        declareKind(label);
        directive(".comm", label.spelling() + "," + size + "," + alignment);
    }

    @Override
    public void size(Label label, long size) {
        if (!label.temporary) {
            directive(".size", label.spelling() + ", " + size);
        }
    }

    @Override
    public void bytes(byte[] bytes) {
        for (int start = 0; start < bytes.length; start += BYTES_IN_A_LINE) {
            int count = Math.min(BYTES_IN_A_LINE, bytes.length - start);
            directive(".ascii", quote(new String(bytes, start, count, StandardCharsets.ISO_8859_1)));
        }
    }

    @Override
    public void integer(long value, int size) {
        directive(fieldDirective(size), size == Long.BYTES ? value : value & ((1L << (Byte.SIZE * size)) - 1));
    }

    @Override
    public void zeros(long count) {
        directive(".zero", count);
    }

    @Override
    public void reference(Label target, @Nullable Label minus, long addend, int size) {
        String subtracted = minus == null ? "" : "-" + minus.spelling();
        directive(fieldDirective(size), target.spelling() + subtracted + signed(addend));
    }

    @Override
    public void linkageReference(Label target, Label minus, long addend) {
        // The GNU assembler takes @PLT as relative to the field already, and cannot subtract from it.
        String distance = "(.-" + minus.spelling() + ")";
        directive(".reloc", "., R_X86_64_PLT32, " + target.spelling() + "+" + distance + signed(addend));
        directive(".long", 0);
    }

    @Override
    public void threadOffset(Label variable) {
        directive(".quad", variable.spelling() + "@dtpoff");
    }

    @Override
    public void codeAddress(PlacedCode placed, int offset) {
        directive(".quad", placeIn(placed, offset));
    }

    @Override
    public void codeDistance(PlacedCode placed, int from, int to, int size) {
        directive(size == 0 ? ".uleb128" : fieldDirective(size), placeIn(placed, to) + "-" + placeIn(placed, from));
    }

    private static String placeIn(PlacedCode placed, int offset) {
        FunctionCode code = placed.code();
        if (offset == 0 || offset == code.bytes.length) {
            return (offset == 0 ? placed.begin() : placed.end()).spelling();
        }
        int labelled = code.debugLabels.previousSetBit(offset);
        String base = labelled <= 0 ? placed.begin().spelling() : code.labelName(labelled);
        return labelled == offset ? base : "(" + base + signed(offset - Math.max(0, labelled)) + ")";
    }

    private static String fieldDirective(int size) {
        return switch (size) {
            case 1 -> ".byte";
            case 2 -> ".short";
            case 4 -> ".long";
            default -> ".quad";
        };
    }

    private static String signed(long addend) {
        if (addend > 0) {
            return "+" + addend;
        }
        return addend < 0 ? Long.toString(addend) : "";
    }

    private static String quote(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c < ' ' || c > '~' || c == '"' || c == '\\') {
                quoted.append('\\').append(c >> 6).append(c >> 3 & 7).append(c & 7);
            } else {
                quoted.append(c);
            }
        }
        return quoted.append('"').toString();
    }

    /** A line of a function's text. Those at one offset stand in the order of their ranks. */
    private record Line(int offset, int rank, String text) {
        static final int FRAME = 0;
        static final int LABEL = 1;
        static final int SOURCE = 2;
        static final int INSTRUCTION = 3;
    }

    @Override
    public void code(PlacedCode placed) {
        FunctionCode code = placed.code();
        List<Line> lines = new ArrayList<>();
        if (code.needsUnwindTable()) {
            beginUnwindTable(placed, lines);
        }
        BitSet labelled = (BitSet) code.labelled.clone();
        labelled.or(code.debugLabels);
        labelled.stream().forEach(at -> lines.add(new Line(at, Line.LABEL, code.labelName(at) + ":")));
        code.blockOffsets.forEach((block, at) ->
                lines.add(new Line(at, Line.LABEL, labels.of(block).spelling() + ":")));
        addSourceLines(code, lines);
        for (FunctionCode.Text text : code.text) {
            lines.add(new Line(text.offset(), Line.INSTRUCTION, "\t" + text.text()));
        }
        lines.sort(Comparator.comparingInt(Line::offset).thenComparingInt(Line::rank));
        for (Line line : lines) {
            out.append(line.text()).append('\n');
        }
        for (FunctionCode.Fixup fixup : code.fixups) {
            labels.of(fixup.target()); // So that it is declared, if it is weak or hidden.
        }
        define(placed.end());
        String name = placed.symbol().spelling();
        directive(".size", name + ", " + placed.end().spelling() + "-" + name);
        if (code.needsUnwindTable()) {
            out.append("\t.cfi_endproc\n");
        }
    }

    private void beginUnwindTable(PlacedCode placed, List<Line> lines) {
        out.append("\t.cfi_startproc\n");
        if (placed.personality() != null && placed.exceptionTable() != null) {
            directive(
                    ".cfi_personality",
                    ExceptionTables.INDIRECT_ENCODING + ", "
                            + placed.personality().spelling());
            directive(
                    ".cfi_lsda",
                    ExceptionTables.RELATIVE_ENCODING + ", "
                            + placed.exceptionTable().spelling());
        }
        for (FrameSteps.Step step : placed.code().frame().steps) {
            if (!step.written()) {
                lines.add(new Line(step.offset(), Line.FRAME, "\t" + spell(step)));
            }
        }
    }

    private void addSourceLines(FunctionCode code, List<Line> lines) {
        for (SourceLines.Row row : source.rows(code)) {
            String position = row.file() + " " + row.line() + " " + row.column();
            String text = "\t.loc\t" + position + (row.endsPrologue() ? " prologue_end" : "");
            lines.add(new Line(row.offset(), Line.SOURCE, text));
        }
        declareFiles();
    }

    private void declareFiles() {
        while (declaredFiles < source.files().size()) {
            String path = source.files().get(declaredFiles++);
            directive(".file", declaredFiles + " " + quote(path));
        }
    }

    private static String spell(FrameSteps.Step step) {
        return switch (step.kind()) {
            case DEFINE -> ".cfi_def_cfa " + step.register() + ", " + step.distance();
            case DEFINE_OFFSET -> ".cfi_def_cfa_offset " + step.distance();
            case DEFINE_REGISTER -> ".cfi_def_cfa_register " + step.register();
            case SAVED -> ".cfi_offset " + step.register() + ", " + step.distance();
            case RESTORED -> ".cfi_restore " + step.register();
            case REMEMBER -> ".cfi_remember_state";
            case RECALL -> ".cfi_restore_state";
            case ADJUST_OFFSET, SAVED_ABOVE_REGISTER, ENCODED ->
                throw new IllegalArgumentException("only inline assembly has the step " + step.kind());
        };
    }

    @Override
    public void moduleLevel(String text) {
        out.append(text);
        current = null;
    }

    @Override
    public void identify(String tool) {
        directive(".ident", quote(tool));
    }

    @Override
    public byte[] finish() {
        declareFiles();
        return Names.bytes(out.toString());
    }
}
