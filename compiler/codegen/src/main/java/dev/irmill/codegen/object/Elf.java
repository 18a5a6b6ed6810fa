package dev.irmill.codegen.object;

import dev.irmill.codegen.bytes.ByteSink;

/** The numbers and the fixed-size records of 64-bit little-endian ELF. */
public final class Elf {
    public static final int HEADER_SIZE = 64;
    public static final int PROGRAM_HEADER_SIZE = 56;
    public static final int SECTION_HEADER_SIZE = 64;
    public static final int SYMBOL_SIZE = 24;
    public static final int RELOCATION_SIZE = 24;

    public static final int ET_REL = 1;
    public static final int ET_DYN = 3;
    public static final int EM_X86_64 = 62;
    public static final int OSABI_NONE = 0;
    public static final int OSABI_GNU = 3;

    public static final int SHT_PROGBITS = 1;
    public static final int SHT_SYMTAB = 2;
    public static final int SHT_STRTAB = 3;
    public static final int SHT_RELA = 4;
    public static final int SHT_NOTE = 7;
    public static final int SHT_NOBITS = 8;
    public static final int SHT_INIT_ARRAY = 14;
    public static final int SHT_FINI_ARRAY = 15;
    public static final int SHT_PREINIT_ARRAY = 16;
    public static final int SHT_GROUP = 17;
    public static final int SHT_SYMTAB_SHNDX = 18;
    public static final int SHT_LOOS = 0x6000_0000;
    public static final int SHT_LLVM_DEPENDENT_LIBRARIES = 0x6fff_4c04;
    public static final int SHT_LLVM_OFFLOADING = 0x6fff_4c0b;
    public static final int SHT_LLVM_LTO = 0x6fff_4c0c;
    public static final int SHT_X86_64_UNWIND = 0x7000_0001;

    public static final int SHF_WRITE = 1;
    public static final int SHF_ALLOC = 2;
    public static final int SHF_EXECINSTR = 4;
    public static final int SHF_MERGE = 0x10;
    public static final int SHF_STRINGS = 0x20;
    public static final int SHF_INFO_LINK = 0x40;
    public static final int SHF_LINK_ORDER = 0x80;
    public static final int SHF_GROUP = 0x200;
    public static final int SHF_TLS = 0x400;
    public static final int SHF_GNU_RETAIN = 0x200000;
    public static final int SHF_X86_64_LARGE = 0x1000_0000;
    public static final int SHF_EXCLUDE = 0x8000_0000;
    public static final int GRP_COMDAT = 1;

    /** Section indices from here on are stored in a separate table. */
    public static final int SHN_LORESERVE = 0xff00;

    public static final int SHN_ABS = 0xfff1;
    public static final int SHN_COMMON = 0xfff2;
    public static final int SHN_XINDEX = 0xffff;

    public static final int STB_LOCAL = 0;
    public static final int STB_GLOBAL = 1;
    public static final int STB_WEAK = 2;
    public static final int STB_GNU_UNIQUE = 10;

    public static final int STT_NOTYPE = 0;
    public static final int STT_OBJECT = 1;
    public static final int STT_FUNC = 2;
    public static final int STT_SECTION = 3;
    public static final int STT_FILE = 4;
    public static final int STT_TLS = 6;
    public static final int STT_GNU_IFUNC = 10;

    public static final int STV_DEFAULT = 0;
    public static final int STV_INTERNAL = 1;
    public static final int STV_HIDDEN = 2;
    public static final int STV_PROTECTED = 3;

    static final byte[] IDENTIFICATION = {0x7f, 'E', 'L', 'F', 2, 1, 1};

    private Elf() {}

    /** One entry of a symbol table. The name is an offset into its string table. */
    public record SymbolEntry(int name, int binding, int type, int visibility, int section, long value, long size) {
        public void write(ByteSink out) {
            out.u32(name).u8(binding << 4 | type).u8(visibility).u16(section);
            out.u64(value).u64(size);
        }
    }

    public static void writeRelocation(ByteSink out, long offset, int symbol, int type, long addend) {
        out.u64(offset).u32(type).u32(symbol).u64(addend);
    }
}
