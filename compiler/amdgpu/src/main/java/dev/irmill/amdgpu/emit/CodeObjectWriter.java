package dev.irmill.amdgpu.emit;

import dev.irmill.amdgpu.emit.SharedObject.Part;
import dev.irmill.amdgpu.isa.Generation;
import dev.irmill.amdgpu.isa.Target;
import dev.irmill.codegen.bytes.ByteSink;
import dev.irmill.codegen.object.Elf;
import dev.irmill.codegen.object.ElfImage;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Names;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Links a module's kernels and variables into a code object that an HSA runtime loads as it is. */
public final class CodeObjectWriter {
    static final int KERNEL_ALIGNMENT = 256;

    private static final String NOTE_OWNER = "AMDGPU";
    private static final int NT_AMDGPU_METADATA = 32;
    private static final int R_AMDGPU_RELATIVE64 = 13;
    private static final int DT_HASH = 4;
    private static final int DT_STRTAB = 5;
    private static final int DT_SYMTAB = 6;
    private static final int DT_RELA = 7;
    private static final int DT_RELASZ = 8;
    private static final int DT_RELAENT = 9;
    private static final int DT_STRSZ = 10;
    private static final int DT_SYMENT = 11;

    /** Something that stands in a section under a name. */
    private record Definition(String name, Part part, long offset, long size, boolean exported) {}

    private final SharedObject file = new SharedObject();
    private final ModuleData data;
    private final Generation generation;
    private final Map<String, Definition> definitions = new LinkedHashMap<>();

    private CodeObjectWriter(ModuleData data, Generation generation) {
        this.generation = generation;
        this.data = data;
    }

    public static byte[] write(List<KernelCode> kernels, ModuleData data, Target target) {
        CodeObjectWriter writer = new CodeObjectWriter(data, target.processor().generation());
        writer.note(new RuntimeMetadata(kernels, target).messagePack());
        writer.placeKernels(kernels);
        writer.placeVariables();
        // The tables hold addresses and also move them, so they are written once for their size and once for good.
        writer.tables();
        writer.file.layOut();
        writer.tables();
        kernels.forEach(writer::link);
        return writer.file.write(target);
    }

    /** The instruction cache fetches 16 lines of 64 bytes ahead, or three of 128, and must not run off the segment. */
    static int prefetchedBytes(Generation generation) {
        return generation.isCdna() ? 1024 : 384;
    }

    private ByteSink bytes(Part part) {
        return file.section(part).bytes;
    }

    private long addressOf(String name) {
        Definition definition = Objects.requireNonNull(definitions.get(name));
        return file.section(definition.part).address + definition.offset;
    }

    private void note(byte[] contents) {
        ByteSink note = bytes(Part.NOTE)
                .u32(NOTE_OWNER.length() + 1)
                .u32(contents.length)
                .u32(NT_AMDGPU_METADATA);
        note.string(NOTE_OWNER).align(Integer.BYTES).bytes(contents).align(Integer.BYTES);
    }

    /** Starts a definition, whose bytes the caller appends. */
    private void define(String name, Part part, long alignment, long size, boolean exported) {
        ElfImage.Entry section = file.section(part);
        section.alignment = Math.max(section.alignment, alignment);
        long offset = DataLayout.alignUp(section.size(), alignment);
        if (part == Part.BSS) {
            section.zeros = offset + size;
        } else {
            section.bytes.align(alignment);
        }
        add(new Definition(name, part, offset, size, exported));
    }

    private void add(Definition definition) {
        if (definitions.put(definition.name, definition) != null) {
            throw CompileException.invalid(
                    "the symbol " + Names.display(definition.name) + " is also the descriptor of a kernel");
        }
    }

    private void placeKernels(List<KernelCode> kernels) {
        ByteSink text = bytes(Part.TEXT);
        for (KernelCode kernel : kernels) {
            define(
                    data.nameOf(kernel),
                    Part.TEXT,
                    KERNEL_ALIGNMENT,
                    kernel.bytes().length,
                    kernel.kernel().isKernel());
            text.bytes(kernel.bytes());
            while (text.size() % KERNEL_ALIGNMENT != 0) {
                text.u32(Encoder.padding(generation));
            }
            if (kernel.kernel().isKernel()) {
                define(kernel.name() + Descriptor.SUFFIX, Part.RODATA, Descriptor.SIZE, Descriptor.SIZE, true);
                bytes(Part.RODATA).fill(0, Descriptor.SIZE);
            }
        }
        for (int i = 0; i < prefetchedBytes(generation); i += Integer.BYTES) {
            text.u32(Encoder.padding(generation));
        }
    }

    private void placeVariables() {
        for (ModuleData.Home home : ModuleData.Home.values()) {
            Part part = Part.valueOf(home.name());
            for (ModuleData.Item item : data.in(home)) {
                define(item.name(), part, item.alignment(), item.size(), item.isExported());
                bytes(part).bytes(item.bytes());
            }
        }
        for (ModuleData.Synonym synonym : data.synonyms()) {
            Definition whole =
                    Objects.requireNonNull(definitions.get(synonym.item().name()));
            add(new Definition(synonym.name(), whole.part, whole.offset + synonym.offset(), synonym.size(), true));
        }
    }

    private void tables() {
        List<Definition> exported =
                definitions.values().stream().filter(Definition::exported).toList();
        List<Definition> all = new ArrayList<>(definitions.values());
        all.sort(Comparator.comparing(Definition::exported));
        symbols(Part.DYNSYM, Part.DYNSTR, exported, 0);
        symbols(Part.SYMTAB, Part.STRTAB, all, all.size() - exported.size());
        // With one bucket, each name's search is a walk along all symbols.
        ByteSink hash = new ByteSink()
                .u32(1)
                .u32(exported.size() + 1)
                .u32(exported.size())
                .u32(0);
        for (int index = 1; index <= exported.size(); index++) {
            hash.u32(index - 1);
        }
        fill(Part.HASH, hash);
        ByteSink relocations = new ByteSink();
        for (ModuleData.Item item : data.in(ModuleData.Home.DATA)) {
            for (ModuleData.Pointer pointer : item.pointers()) {
                long target = addressOf(data.nameOf(pointer.target())) + pointer.addend();
                Elf.writeRelocation(
                        relocations, addressOf(item.name()) + pointer.offset(), 0, R_AMDGPU_RELATIVE64, target);
            }
        }
        fill(Part.RELA_DYN, relocations);
        fill(Part.DYNAMIC, dynamic());
    }

    private ByteSink dynamic() {
        ByteSink entries = new ByteSink();
        entries.u64(DT_SYMTAB)
                .u64(file.section(Part.DYNSYM).address)
                .u64(DT_SYMENT)
                .u64(Elf.SYMBOL_SIZE);
        entries.u64(DT_STRTAB)
                .u64(file.section(Part.DYNSTR).address)
                .u64(DT_STRSZ)
                .u64(bytes(Part.DYNSTR).size());
        entries.u64(DT_HASH).u64(file.section(Part.HASH).address);
        if (bytes(Part.RELA_DYN).size() > 0) {
            entries.u64(DT_RELA)
                    .u64(file.section(Part.RELA_DYN).address)
                    .u64(DT_RELASZ)
                    .u64(bytes(Part.RELA_DYN).size());
            entries.u64(DT_RELAENT).u64(Elf.RELOCATION_SIZE);
        }
        return entries.u64(0).u64(0);
    }

    private void symbols(Part table, Part strings, List<Definition> listed, int locals) {
        ByteSink entries = new ByteSink().fill(0, Elf.SYMBOL_SIZE);
        ByteSink names = new ByteSink().u8(0);
        for (Definition definition : listed) {
            int binding = definition.exported ? Elf.STB_GLOBAL : Elf.STB_LOCAL;
            int type = definition.part == Part.TEXT ? Elf.STT_FUNC : Elf.STT_OBJECT;
            int visibility = definition.exported ? Elf.STV_PROTECTED : Elf.STV_DEFAULT;
            new Elf.SymbolEntry(
                            names.size(),
                            binding,
                            type,
                            visibility,
                            definition.part.index(),
                            addressOf(definition.name),
                            definition.size)
                    .write(entries);
            names.string(definition.name);
        }
        file.section(table).info = locals + 1;
        fill(table, entries);
        fill(strings, names);
    }

    /** Sets a section's contents, or overwrites them by as many bytes. */
    private void fill(Part part, ByteSink contents) {
        bytes(part).fill(0, contents.size() - bytes(part).size());
        patch(part, file.section(part).address, contents.toArray());
    }

    private void patch(Part part, long address, byte[] contents) {
        int offset = (int) (address - file.section(part).address);
        for (int i = 0; i < contents.length; i++) {
            bytes(part).patch(offset + i, contents[i], 1);
        }
    }

    private void link(KernelCode kernel) {
        long entry = addressOf(data.nameOf(kernel));
        if (kernel.kernel().isKernel()) {
            long descriptor = addressOf(kernel.name() + Descriptor.SUFFIX);
            patch(Part.RODATA, descriptor, new Descriptor(kernel).encode(entry - descriptor));
        }
        for (KernelCode.Reference reference : kernel.references()) {
            long place = entry + reference.offset();
            long distance = addressOf(data.nameOf(reference.symbol())) - (place + Encoder.DISTANCE_ORIGIN);
            patch(
                    Part.TEXT,
                    place + Encoder.distanceField(generation, false),
                    new ByteSink().u32(distance).toArray());
            patch(
                    Part.TEXT,
                    place + Encoder.distanceField(generation, true),
                    new ByteSink().u32(distance >> Integer.SIZE).toArray());
        }
    }
}
