package dev.irmill.codegen.object;

import dev.irmill.codegen.bytes.ByteSink;
import dev.irmill.codegen.dwarf.DebugInfo;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.Names;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Fills sections with bytes, and notes the fields that depend on where labels end up. */
final class ElfAssembler implements Assembler {
    private static final int BREAKPOINT = 0xcc;

    private final @Nullable String sourceName;
    private final Labels labels;
    private final Sections sections;
    private final Assembled assembled;
    private final LineTable lines;
    private final List<Section> opened = new ArrayList<>();
    private final List<Label> declared = new ArrayList<>();
    private @Nullable UnwindTable unwind;
    private Section current;

    ElfAssembler(
            @Nullable String sourceName, Labels labels, Sections sections, Assembled assembled, SourceLines source) {
        this.lines = new LineTable(source);
        this.assembled = assembled;
        this.sourceName = sourceName;
        this.labels = labels;
        this.sections = sections;

        this.current = open(sections.get(Sections.Kind.TEXT, "", null));
    }

    private Section open(Section section) {
        if (!section.opened) {
            section.opened = true;
            opened.add(section);
        }
        return section;
    }

    @Override
    public void section(Section section) {
        current = open(section);
    }

    @Override
    public void align(long bytes) {
        current.alignment = Math.max(current.alignment, bytes);
        long padding = -current.size() & (bytes - 1);
        if (current.has(Elf.SHF_EXECINSTR)) {
            contents().fill(BREAKPOINT, padding);
        } else {
            zeros(padding);
        }
    }

    @Override
    public void declare(Label label) {
        if (!label.temporary && !label.listed) {
            label.listed = true;
            declared.add(label);
        }
    }

    @Override
    public void define(Label label) {
        label.section = current;
        label.value = current.size();
    }

    @Override
    public void equate(Label label, Label base, long offset) {
        label.section = base.section;
        label.value = base.value + offset;
        label.size = offset == 0 ? base.size : 0;
    }

    @Override
    public void common(Label label, long size, long alignment) {
        declare(label);
        label.common = true;
        label.size = size;
        label.value = alignment;
    }

    @Override
    public void size(Label label, long size) {
        label.size = size;
    }

    @Override
    public void bytes(byte[] bytes) {
        contents().bytes(bytes);
    }

    @Override
    public void integer(long value, int size) {
        contents().integer(value, size);
    }

    @Override
    public void zeros(long count) {
        if (current.type == Elf.SHT_NOBITS) {
            current.reservedSize += count;
        } else {
            contents().fill(0, count);
        }
    }

    @Override
    public void reference(Label target, @Nullable Label minus, long addend, int size) {
        field(Relocation.forData(size, minus != null), target, minus, addend);
    }

    @Override
    public void linkageReference(Label target, Label minus, long addend) {
        field(Relocation.PLT32, target, minus, addend);
    }

    @Override
    public void threadOffset(Label variable) {
        field(Relocation.DTPOFF64, variable, null, 0);
    }

    @Override
    public void codeAddress(PlacedCode placed, int offset) {
        reference(placed.begin(), null, offset, Long.BYTES);
    }

    @Override
    public void codeDistance(PlacedCode placed, int from, int to, int size) {
        if (size == 0) {
            contents().uleb128(to - from);
        } else {
            integer(to - from, size);
        }
    }

    private void field(Relocation kind, Label target, @Nullable Label minus, long addend) {
        current.references.add(new Section.Reference(contents().size(), kind, target, minus, addend));
        contents().fill(0, kind.size());
    }

    private ByteSink contents() {
        if (current.type == Elf.SHT_NOBITS) {
            throw CompileException.invalid("section " + Names.display(current.name) + " can hold only zeros");
        }
        return current.contents;
    }

    @Override
    public void code(PlacedCode placed) {
        FunctionCode code = placed.code();
        int start = contents().size();
        bytes(code.bytes);
        define(placed.end());
        size(placed.symbol(), code.bytes.length);
        for (int offset = code.labelled.nextSetBit(0); offset >= 0; offset = code.labelled.nextSetBit(offset + 1)) {
            equate(labels.temporary(code.labelName(offset)), placed.begin(), offset);
        }
        code.blockOffsets.forEach((block, offset) -> equate(labels.of(block), placed.begin(), offset));
        for (FunctionCode.Fixup fixup : code.fixups) {
            Label target = labels.inCode(fixup.target());
            current.references.add(
                    new Section.Reference(start + fixup.offset(), fixup.kind(), target, null, fixup.addend()));
        }
        for (FunctionCode.DatumFixup fixup : code.datumFixups) {
            Label target = labels.temporary(fixup.target().name);
            current.references.add(
                    new Section.Reference(start + fixup.offset(), Relocation.PC32, target, null, fixup.addend()));
        }
        Assembled.Piece body = assembled.bodies().get(code.function);
        if (body != null) {
            for (int i = 0; i < code.bytes.length; i++) {
                // Fields that the assembler could fill in only at the module's end.
                contents().patch(start + i, code.bytes[i] | body.bytes()[i], 1);
            }
            describe(body, start);
        }
        if (code.needsUnwindTable()) {
            unwindTable().add(placed);
        }
        lines.add(placed);
    }

    @Override
    public void moduleLevel(String text) {
        for (Assembled.Piece piece : assembled.pieces()) {
            section(sections.get(piece.section()));
            align(piece.alignment());
            long start = current.size();
            if (piece.bytes().length > 0) {
                bytes(piece.bytes());
            }
            zeros(piece.zeros());
            describe(piece, start);
        }
        assembled.frames().forEach(frame -> unwindTable().add(frame, labels));
    }

    /** Defines the labels of a piece of assembly, and notes its fields. */
    private void describe(Assembled.Piece piece, long start) {
        for (Assembled.Mark mark : piece.marks()) {
            Label label = labels.named(mark.name());
            label.section = current;
            label.value = start + mark.offset();
        }
        for (Assembled.Field field : piece.fields()) {
            Label target = field.target() == null ? Label.none() : labels.named(field.target());
            Label minus = field.minus() == null ? null : labels.named(field.minus());
            int offset = (int) start + field.offset();
            current.references.add(
                    new Section.Reference(offset, field.kind(), target, minus, field.addend(), field.demanded()));
        }
    }

    private UnwindTable unwindTable() {
        if (unwind == null) {
            unwind = new UnwindTable(open(sections.get(".eh_frame", Elf.SHT_PROGBITS, Elf.SHF_ALLOC, 0, null)));
        }
        return unwind;
    }

    @Override
    public void identify(String tool) {
        section(sections.strings(".comment", Elf.SHT_PROGBITS));
        bytes(Names.bytes(tool + '\0'));
    }

    @Override
    public byte[] finish() {
        new AssembledSymbols(assembled, labels, this).write();
        if (lines.isWanted()) {
            lines.writeTo(open(sections.unloaded(DebugInfo.LINE_SECTION)));
        }
        return new ElfFile(sourceName, opened, declared).write();
    }
}
