package dev.irmill.amdgpu.emit;

import dev.irmill.amdgpu.isa.Target;
import dev.irmill.codegen.bytes.ByteSink;
import dev.irmill.codegen.object.Elf;
import dev.irmill.codegen.object.ElfImage;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** The container of a code object: an ELF shared object with a fixed set of sections, and the tables that load it. */
final class SharedObject {
    private static final int EM_AMDGPU = 224;
    private static final int OSABI_HSA = 64;

    /** The code object version that the ELF header's ABI version 0 stands for. */
    private static final int FIRST_VERSION = 2;

    private static final int SHT_HASH = 5;
    private static final int SHT_DYNAMIC = 6;
    private static final int SHT_DYNSYM = 11;
    private static final int PT_LOAD = 1;
    private static final int PT_DYNAMIC = 2;
    private static final int PT_NOTE = 4;
    private static final int READ = 4;
    private static final int WRITE = 2;
    private static final int EXECUTE = 1;
    private static final int WRITABLE = Elf.SHF_ALLOC | Elf.SHF_WRITE;

    /** The sections in file order, each in the first, second or third loaded segment or in none. */
    enum Part {
        NOTE(Elf.SHT_NOTE, Elf.SHF_ALLOC, 0, 0),
        DYNSYM(SHT_DYNSYM, Elf.SHF_ALLOC, 0, Elf.SYMBOL_SIZE),
        HASH(SHT_HASH, Elf.SHF_ALLOC, 0, 4),
        DYNSTR(Elf.SHT_STRTAB, Elf.SHF_ALLOC, 0, 0),
        RELA_DYN(Elf.SHT_RELA, Elf.SHF_ALLOC, 0, Elf.RELOCATION_SIZE),
        RODATA(Elf.SHT_PROGBITS, Elf.SHF_ALLOC, 0, 0),
        TEXT(Elf.SHT_PROGBITS, Elf.SHF_ALLOC | Elf.SHF_EXECINSTR, 1, 0),
        DYNAMIC(SHT_DYNAMIC, WRITABLE, 2, 16),
        DATA(Elf.SHT_PROGBITS, WRITABLE, 2, 0),
        BSS(Elf.SHT_NOBITS, WRITABLE, 2, 0),
        SYMTAB(Elf.SHT_SYMTAB, 0, -1, Elf.SYMBOL_SIZE),
        STRTAB(Elf.SHT_STRTAB, 0, -1, 0),
        SHSTRTAB(Elf.SHT_STRTAB, 0, -1, 0);

        private final int type;
        private final int flags;
        private final int segment;
        private final int entrySize;

        Part(int type, int flags, int segment, int entrySize) {
            this.type = type;
            this.flags = flags;
            this.segment = segment;
            this.entrySize = entrySize;
        }

        int index() {
            return ordinal() + 1;
        }

        private int link() {
            return switch (this) {
                case DYNSYM, DYNAMIC -> DYNSTR.index();
                case HASH, RELA_DYN -> DYNSYM.index();
                case SYMTAB -> STRTAB.index();
                default -> 0;
            };
        }
    }

    private final ElfImage image = new ElfImage();
    private final Map<Part, ElfImage.Entry> sections = new EnumMap<>(Part.class);

    SharedObject() {
        ByteSink names = new ByteSink().u8(0);
        for (Part part : Part.values()) {
            ByteSink contents = part == Part.SHSTRTAB ? names : new ByteSink();
            ElfImage.Entry section = image.add(names.size(), part.type, part.flags, contents);
            section.alignment = part.entrySize >= Long.BYTES ? Long.BYTES : Integer.BYTES;
            section.entrySize = part.entrySize;
            section.link = part.link();
            sections.put(part, section);
            names.string("." + part.name().toLowerCase(Locale.ROOT).replace('_', '.'));
        }
    }

    ElfImage.Entry section(Part part) {
        return Objects.requireNonNull(sections.get(part));
    }

    /**
     * Gives the sections addresses. Their sizes are final from now on. Each segment is a page further than in the file.
     */
    void layOut() {
        ElfImage.Entry dynamic = section(Part.DYNAMIC);
        ElfImage.Entry note = section(Part.NOTE);
        image.addSegment(PT_LOAD, READ, null, section(Part.RODATA), ModuleData.PAGE);
        image.addSegment(PT_LOAD, READ | EXECUTE, section(Part.TEXT), section(Part.TEXT), ModuleData.PAGE);
        image.addSegment(PT_LOAD, READ | WRITE, dynamic, section(Part.BSS), ModuleData.PAGE);
        image.addSegment(PT_DYNAMIC, READ | WRITE, dynamic, dynamic, dynamic.alignment);
        image.addSegment(PT_NOTE, READ, note, note, note.alignment);
        image.layOut(section(Part.SHSTRTAB));
        sections.forEach((part, section) ->
                section.address = part.segment < 0 ? 0 : section.offset() + (long) part.segment * ModuleData.PAGE);
    }

    byte[] write(Target target) {
        int abiVersion = target.version() - FIRST_VERSION;
        return image.write(new ElfImage.Identity(Elf.ET_DYN, EM_AMDGPU, OSABI_HSA, abiVersion, target.elfFlags()));
    }
}
