package dev.irmill.codegen.object;

import dev.irmill.codegen.bytes.ByteSink;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One section of the output. */
final class Section {
    /** The sections that the linker keeps or drops together. */
    static final class Group {
        final Label signature;
        final boolean deduplicated;

        Group(Label signature, boolean deduplicated) {
            this.signature = signature;
            this.deduplicated = deduplicated;
        }
    }

    /** A field that cannot be filled until all labels are placed: {@code target - minus + addend}. */
    record Reference(
            int offset,
            Relocation kind,
            Label target,
            @Nullable Label minus,
            long addend,
            boolean demanded) {
        Reference(int offset, Relocation kind, Label target, @Nullable Label minus, long addend) {
            this(offset, kind, target, minus, addend, false);
        }
    }

    final String name;
    final int entrySize;
    final @Nullable Group group;
    int type;
    int flags;

    /** Under {@link Elf#SHF_LINK_ORDER}: a label in the section that the linker keeps or drops this one with. */
    @Nullable
    Label link;

    // What the ELF assembler has put here.
    final ByteSink contents = new ByteSink();
    final List<Reference> references = new ArrayList<>();
    long alignment = 1;
    long reservedSize;
    boolean opened;
    int index;

    @Nullable
    Label symbol;

    Section(String name, int type, int flags, int entrySize, @Nullable Group group) {
        this.name = name;
        this.type = type;
        this.flags = group == null ? flags : flags | Elf.SHF_GROUP;
        this.entrySize = entrySize;
        this.group = group;
    }

    boolean has(int flag) {
        return (flags & flag) != 0;
    }

    long size() {
        return type == Elf.SHT_NOBITS ? reservedSize : contents.size();
    }
}
