package dev.irmill.amdgpu.emit;

import dev.irmill.amdgpu.isa.Generation;
import dev.irmill.amdgpu.isa.Target;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.ir.Names;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;

/** Writes a module as text for LLVM's assembler. */
public final class AssemblyWriter {
    private static final int BYTES_PER_LINE = 16;

    private final StringBuilder text = new StringBuilder();
    private final ModuleData data;
    private final Generation generation;

    private AssemblyWriter(ModuleData data, Generation generation) {
        this.generation = generation;
        this.data = data;
    }

    public static byte[] write(List<KernelCode> kernels, ModuleData data, Target target) {
        AssemblyWriter writer = new AssemblyWriter(data, target.processor().generation());
        writer.line(".amdgcn_target \"" + target.id() + "\"");
        writer.line(".amdhsa_code_object_version " + target.version());
        writer.line(".text");
        for (int i = 0; i < kernels.size(); i++) {
            writer.kernel(kernels.get(i), i);
        }
        writer.alignCode();
        writer.line(".fill " + CodeObjectWriter.prefetchedBytes(writer.generation) / Integer.BYTES + ", 4, "
                + writer.padding());
        writer.line(".rodata");
        kernels.stream().filter(code -> code.kernel().isKernel()).forEach(writer::descriptor);
        for (ModuleData.Home home : ModuleData.Home.values()) {
            if (!data.in(home).isEmpty()) {
                writer.line(".section ." + home.name().toLowerCase(Locale.ROOT));
                data.in(home).forEach(writer::variable);
            }
        }
        data.synonyms().forEach(writer::synonym);
        writer.line(".amdgpu_metadata");
        writer.text.append(new RuntimeMetadata(kernels, target).yaml());
        writer.line(".end_amdgpu_metadata");
        return Names.bytes(writer.text.toString());
    }

    static String quoted(String name) {
        boolean register = name.matches("[vsa]\\d+|m0|null|off|scc|(vcc|exec|ttmp|src_|flat_scratch|xnack_mask).*");
        if (name.matches("[A-Za-z_.][\\w.]*") && !register) {
            return name;
        }
        return '"' + name.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + '"';
    }

    private void line(String line) {
        text.append('\t').append(line).append('\n');
    }

    private String padding() {
        return "0x" + Integer.toHexString(Encoder.padding(generation));
    }

    private void alignCode() {
        line(".p2alignl " + Integer.numberOfTrailingZeros(CodeObjectWriter.KERNEL_ALIGNMENT) + ", " + padding());
    }

    private void define(String name, String type, boolean exported) {
        declare(name, type, exported);
        text.append(name).append(":\n");
    }

    private void declare(String name, String type, boolean exported) {
        if (exported) {
            line(".globl " + name);
            line(".protected " + name);
        }
        line(".type " + name + ",@" + type);
    }

    private void kernel(KernelCode kernel, int number) {
        String name = quoted(data.nameOf(kernel));
        InstructionPrinter printer = new InstructionPrinter(kernel.code(), generation, ".LBB" + number + "_", data);
        alignCode();
        define(name, "function", kernel.kernel().isKernel());
        for (MachineBlock block : kernel.code().blocks()) {
            if (!block.predecessors().isEmpty()) {
                text.append(printer.label(block.id())).append(":\n");
            }
            for (int instruction : block.code().toArray()) {
                line(printer.print(instruction));
            }
        }
        line(".size " + name + ", " + kernel.bytes().length);
    }

    private void descriptor(KernelCode kernel) {
        line(".p2align " + Integer.numberOfTrailingZeros(Descriptor.SIZE));
        line(".amdhsa_kernel " + quoted(kernel.name()));
        for (Descriptor.Field field : new Descriptor(kernel).fields()) {
            line("\t.amdhsa_" + field.directive() + " " + field.value());
        }
        line(".end_amdhsa_kernel");
    }

    private void variable(ModuleData.Item item) {
        String name = quoted(item.name());
        line(".p2align " + Long.numberOfTrailingZeros(item.alignment()));
        define(name, "object", item.isExported());
        byte[] bytes = item.bytes().toArray();
        int done = 0;
        for (ModuleData.Pointer pointer : item.pointers()) {
            bytes(bytes, done, pointer.offset());
            line(".quad " + quoted(data.nameOf(pointer.target())) + (pointer.addend() < 0 ? "" : "+")
                    + pointer.addend());
            done = pointer.offset() + Long.BYTES;
        }
        bytes(bytes, done, bytes.length);
        if (item.home() == ModuleData.Home.BSS) {
            line(".zero " + item.size());
        }
        line(".size " + name + ", " + item.size());
    }

    private void synonym(ModuleData.Synonym synonym) {
        String name = quoted(synonym.name());
        declare(name, "object", true);
        line(".set " + name + ", " + quoted(synonym.item().name()) + "+" + synonym.offset());
        line(".size " + name + ", " + synonym.size());
    }

    private void bytes(byte[] bytes, int from, int to) {
        HexFormat format = HexFormat.ofDelimiter(", ").withPrefix("0x");
        for (int at = from; at < to; at += BYTES_PER_LINE) {
            line(".byte " + format.formatHex(bytes, at, Math.min(to, at + BYTES_PER_LINE)));
        }
    }
}
