package dev.irmill.amdgpu.emit;

import dev.irmill.amdgpu.isa.Target;
import dev.irmill.codegen.object.ByteSink;
import dev.irmill.codegen.object.Elf;
import dev.irmill.ir.DataLayout;
import java.util.Arrays;
import java.util.Locale;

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
    private static final int PROGRAM_HEADERS = 5;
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

    /** A section's contents and place. */
    static final class Section {
        final ByteSink bytes = new ByteSink();
        long alignment = 4;

        /** Beyond the bytes: only in .bss. */
        long zeros;

        /** For a symbol table, the index of its first global. */
        int info;

        private int name;
        private long offset;
        private long address;

        long size() {
            return bytes.size() + zeros;
        }

        long address() {
            return address;
        }
    }

    private final Section[] sections = new Section[Part.values().length];

    SharedObject() {
        Arrays.setAll(sections, index -> new Section());
        ByteSink names = section(Part.SHSTRTAB).bytes.u8(0);
        for (Part part : Part.values()) {
            section(part).name = names.size();
            section(part).alignment = part.entrySize >= Long.BYTES ? Long.BYTES : Integer.BYTES;
            names.string("." + part.name().toLowerCase(Locale.ROOT).replace('_', '.'));
        }
    }

    Section section(Part part) {
        return sections[part.ordinal()];
    }

    /**
     * Gives the sections addresses. Their sizes are final from now on. Each segment is a page further than in the file.
     */
    void layOut() {
        long offset = Elf.HEADER_SIZE + PROGRAM_HEADERS * Elf.PROGRAM_HEADER_SIZE;
        for (Part part : Part.values()) {
            Section section = section(part);
            section.offset = DataLayout.alignUp(offset, section.alignment);
            section.address = part.segment < 0 ? 0 : section.offset + (long) part.segment * ModuleData.PAGE;
            offset = section.offset + section.bytes.size();
        }
    }

    byte[] write(Target target) {
        Section last = section(Part.SHSTRTAB);
        long table = DataLayout.alignUp(last.offset + last.size(), Long.BYTES);
        ByteSink out = new ByteSink();
        new Elf.Header(
                        Elf.ET_DYN,
                        EM_AMDGPU,
                        OSABI_HSA,
                        target.version() - FIRST_VERSION,
                        target.processor().elfFlags(),
                        PROGRAM_HEADERS,
                        table,
                        sections.length + 1,
                        Part.SHSTRTAB.index())
                .write(out);
        programHeader(out, PT_LOAD, READ, new Section(), section(Part.RODATA));
        programHeader(out, PT_LOAD, READ | EXECUTE, section(Part.TEXT), section(Part.TEXT));
        programHeader(out, PT_LOAD, READ | WRITE, section(Part.DYNAMIC), section(Part.BSS));
        programHeader(out, PT_DYNAMIC, READ | WRITE, section(Part.DYNAMIC), section(Part.DYNAMIC));
        programHeader(out, PT_NOTE, READ, section(Part.NOTE), section(Part.NOTE));
        for (Section section : sections) {
            out.fill(0, section.offset - out.size()).bytes(section.bytes);
        }
        out.align(Long.BYTES).fill(0, Elf.SECTION_HEADER_SIZE);
        for (Part part : Part.values()) {
            Section section = section(part);
            new Elf.SectionHeader(
                            section.name,
                            part.type,
                            part.flags,
                            section.address,
                            section.offset,
                            section.size(),
                            part.link(),
                            section.info,
                            section.alignment,
                            part.entrySize)
                    .write(out);
        }
        return out.toArray();
    }

    private static void programHeader(ByteSink out, int type, int flags, Section first, Section last) {
        long inFile = last.offset + last.bytes.size() - first.offset;
        out.u32(type).u32(flags).u64(first.offset).u64(first.address).u64(first.address);
        out.u64(inFile).u64(inFile + last.zeros).u64(type == PT_LOAD ? ModuleData.PAGE : first.alignment);
    }
}
