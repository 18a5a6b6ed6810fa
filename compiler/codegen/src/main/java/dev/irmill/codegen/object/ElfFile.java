package dev.irmill.codegen.object;

import dev.irmill.codegen.bytes.ByteSink;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.Names;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Lays finished sections out as a relocatable file, and turns their references into values or relocations. */
final class ElfFile {
    private static final int NAMES_INDEX = 1;
    private static final int SYMBOLS_INDEX = 2;
    private static final int SYMBOL_SECTIONS_INDEX = 3;

    private final @Nullable String sourceName;
    private final List<Section> sections;
    private final List<Label> symbols;
    private final Map<Section.Group, List<Section>> groups = new LinkedHashMap<>();
    private final Map<Section.Group, Integer> groupIndices = new HashMap<>();

    /** One string table serves both sections and symbols. */
    private final ByteSink names = new ByteSink().u8(0);

    private final ElfImage image = new ElfImage();
    private boolean usesGnuExtension;

    ElfFile(@Nullable String sourceName, List<Section> sections, List<Label> symbols) {
        this.sourceName = sourceName;
        this.sections = sections;
        this.symbols = symbols;
    }

    byte[] write() {
        for (Section section : sections) {
            resolve(section);
            if (section.group != null) {
                section.group.signature.replacedBy = null; // The group needs it listed.
                groups.computeIfAbsent(section.group, key -> new ArrayList<>()).add(section);
                list(section.group.signature);
            }
            usesGnuExtension |= section.has(Elf.SHF_GNU_RETAIN);
        }
        boolean extended = SYMBOL_SECTIONS_INDEX + groups.size() + 2 * sections.size() >= Elf.SHN_LORESERVE;
        number(extended ? SYMBOL_SECTIONS_INDEX + 1 : SYMBOL_SECTIONS_INDEX);
        ElfImage.Entry strings = image.add(0, Elf.SHT_STRTAB, 0, names);
        writeSymbols(extended);
        groups.forEach(this::writeGroup);
        sections.forEach(this::writeSection);
        strings.name = name(".strtab");

        image.layOut(strings);
        int osAbi = usesGnuExtension ? Elf.OSABI_GNU : Elf.OSABI_NONE;
        return image.write(new ElfImage.Identity(Elf.ET_REL, Elf.EM_X86_64, osAbi, 0, 0));
    }

    /** Groups come before their members, and relocations right after their section. */
    private void number(int first) {
        int next = first;
        for (Section.Group group : groups.keySet()) {
            groupIndices.put(group, next++);
        }
        for (Section section : sections) {
            section.index = next;
            next += section.references.isEmpty() ? 1 : 2;
        }
    }

    /** Fills in the fields whose value is known, and leaves the others with a target that is in the symbol table. */
    private void resolve(Section section) {
        List<Section.Reference> all = List.copyOf(section.references);
        section.references.clear();
        for (Section.Reference reference : all) {
            Label target = reference.target();
            Label minus = reference.minus();
            Relocation kind = reference.kind();
            long addend = reference.addend();
            for (; target.standsFor != null; target = target.standsFor) {
                addend += target.value;
            }
            target = Objects.requireNonNullElse(target.replacedBy, target);
            if (kind.isThreadLocal()) {
                target.type = Elf.STT_TLS;
            }
            if (target.temporary && target.section == null) {
                throw new IllegalStateException(target.name + " is not defined");
            }
            if (minus != null && minus.section != null && minus.section == target.section) {
                section.contents.patch(reference.offset(), target.value - minus.value + addend, kind.size());
                continue;
            }
            if (minus != null && minus.section != section) {
                throw CompileException.unsupported("no relocation can express the distance from "
                        + Names.display(minus.name) + " to " + Names.display(target.name));
            }
            if (minus != null) {
                addend += reference.offset() - minus.value;
            }
            boolean fixed = target.binding == Elf.STB_LOCAL && target.type != Elf.STT_GNU_IFUNC;
            if (fixed && target.section == section && kind.isRelative() && !reference.demanded()) {
                section.contents.patch(reference.offset(), target.value + addend - reference.offset(), kind.size());
                continue;
            }
            // The linker finds a piece of a merged section by the symbol alone, whatever the addend.
            boolean isPiece = target.section != null && target.section.has(Elf.SHF_MERGE);
            // Debug information names only the starts of its strings, and their offsets serve as well.
            boolean needsSymbol = isPiece && (section.has(Elf.SHF_ALLOC) || addend != 0);
            if (fixed && target.section != null && kind.isAddressOnly() && !needsSymbol) {
                addend += target.value;
                target = symbolOf(target.section);
                kind = kind == Relocation.PLT32 ? Relocation.PC32 : kind;
            }
            list(target);
            section.references.add(new Section.Reference(reference.offset(), kind, target, null, addend));
        }
    }

    private static Label symbolOf(Section section) {
        if (section.symbol == null) {
            section.symbol = new Label("");
            section.symbol.type = Elf.STT_SECTION;
            section.symbol.section = section;
        }
        return section.symbol;
    }

    private void list(Label label) {
        if (!label.listed) {
            label.listed = true;
            symbols.add(label);
        }
    }

    private void writeSymbols(boolean extended) {
        ByteSink table = new ByteSink().fill(0, Elf.SYMBOL_SIZE);
        ByteSink wideIndices = new ByteSink().u32(0);
        if (sourceName != null) {
            new Elf.SymbolEntry(name(sourceName), Elf.STB_LOCAL, Elf.STT_FILE, 0, Elf.SHN_ABS, 0, 0).write(table);
            wideIndices.u32(0);
        }
        groups.forEach((group, members) -> {
            // A group's name that is no global's still needs a symbol, which must not look like a reference.
            if (group.signature.binding == Elf.STB_LOCAL && !group.signature.isDefined()) {
                group.signature.section = members.get(0);
            }
        });
        writeSymbols(true, table, wideIndices);
        int firstGlobal = table.size() / Elf.SYMBOL_SIZE;
        writeSymbols(false, table, wideIndices);
        writeTable(".symtab", Elf.SHT_SYMTAB, 0, table, NAMES_INDEX, firstGlobal, Elf.SYMBOL_SIZE);
        if (extended) {
            writeTable(".symtab_shndx", Elf.SHT_SYMTAB_SHNDX, 0, wideIndices, SYMBOLS_INDEX, 0, Integer.BYTES);
        }
    }

    private void writeSymbols(boolean local, ByteSink table, ByteSink wideIndices) {
        for (Label label : symbols) {
            if ((label.binding == Elf.STB_LOCAL) != local || label.standsFor != null || label.replacedBy != null) {
                continue;
            }
            label.index = table.size() / Elf.SYMBOL_SIZE;
            int index = label.section == null ? 0 : label.section.index;
            boolean wide = index >= Elf.SHN_LORESERVE;
            int field = label.common ? Elf.SHN_COMMON : label.absolute ? Elf.SHN_ABS : wide ? Elf.SHN_XINDEX : index;
            int name = name(label.name);
            new Elf.SymbolEntry(name, label.binding, label.type, label.visibility, field, label.value, label.size)
                    .write(table);
            wideIndices.u32(wide ? index : 0);
            usesGnuExtension |= label.type == Elf.STT_GNU_IFUNC || label.binding == Elf.STB_GNU_UNIQUE;
        }
    }

    private void writeGroup(Section.Group group, List<Section> members) {
        ByteSink table = new ByteSink().u32(group.deduplicated ? Elf.GRP_COMDAT : 0);
        for (Section member : members) {
            table.u32(member.index);
            if (!member.references.isEmpty()) {
                table.u32(member.index + 1);
            }
        }
        writeTable(".group", Elf.SHT_GROUP, 0, table, SYMBOLS_INDEX, group.signature.index, Integer.BYTES);
    }

    private void writeSection(Section section) {
        boolean relocated = !section.references.isEmpty();
        String prefix = relocated ? ".rela" : "";
        int longName = name(prefix + section.name);
        ElfImage.Entry entry = image.add(longName + prefix.length(), section.type, section.flags, section.contents);
        entry.zeros = section.reservedSize;
        entry.link = section.link == null || section.link.section == null ? 0 : section.link.section.index;
        entry.alignment = section.alignment;
        entry.entrySize = section.entrySize;
        if (relocated) {
            ByteSink table = new ByteSink();
            section.references.sort(Comparator.comparingInt(Section.Reference::offset));
            for (Section.Reference reference : section.references) {
                int type = reference.kind().number();
                Elf.writeRelocation(table, reference.offset(), reference.target().index, type, reference.addend());
            }
            int flags = Elf.SHF_INFO_LINK | (section.flags & Elf.SHF_GROUP);
            writeTable(longName, Elf.SHT_RELA, flags, table, SYMBOLS_INDEX, section.index, Elf.RELOCATION_SIZE);
        }
    }

    private void writeTable(String name, int type, int flags, ByteSink table, int link, int info, int entrySize) {
        writeTable(name(name), type, flags, table, link, info, entrySize);
    }

    private void writeTable(int name, int type, int flags, ByteSink table, int link, int info, int entrySize) {
        ElfImage.Entry entry = image.add(name, type, flags, table);
        entry.link = link;
        entry.info = info;
        entry.alignment = Math.min(entrySize, Long.BYTES);
        entry.entrySize = entrySize;
    }

    private int name(String name) {
        if (name.isEmpty()) {
            return 0;
        }
        int offset = names.size();
        names.string(name);
        return offset;
    }
}
