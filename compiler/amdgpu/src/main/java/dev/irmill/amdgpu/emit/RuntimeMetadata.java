package dev.irmill.amdgpu.emit;

import dev.irmill.amdgpu.abi.KernelArguments;
import dev.irmill.amdgpu.abi.KernelInterface;
import dev.irmill.amdgpu.abi.KernelSettings;
import dev.irmill.amdgpu.isa.Target;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Function;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Metadata;
import dev.irmill.ir.MetadataNode;
import dev.irmill.ir.Names;
import dev.irmill.ir.Type;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.msgpack.core.MessageBufferPacker;
import org.msgpack.core.MessagePack;

/**
 * What the runtime is told of a module's kernels: one tree, written as MessagePack for the note and as YAML for text.
 */
final class RuntimeMetadata {
    private static final List<Integer> VERSION = List.of(1, 2);
    private static final String AXES = "xyz";
    private static final long UNBOUNDED = 0xffffffffL;
    private static final Map<Integer, String> INTEGER_NAMES = Map.of(8, "char", 16, "short", 32, "int", 64, "long");

    private final Map<String, Object> root = new TreeMap<>();

    RuntimeMetadata(List<KernelCode> kernels, Target target) {
        root.put(
                "amdhsa.kernels",
                kernels.stream()
                        .filter(code -> code.kernel().isKernel())
                        .map(RuntimeMetadata::describe)
                        .toList());
        root.put("amdhsa.target", target.id());
        root.put("amdhsa.version", VERSION);
        List<String> formats = kernels.isEmpty()
                ? List.of()
                : printfFormats(kernels.get(0).kernel().kernel().module());
        if (!formats.isEmpty()) {
            root.put("amdhsa.printf", formats);
        }
    }

    /** What the runtime needs to print the records that kernels leave in the printf buffer. */
    private static List<String> printfFormats(IrModule module) {
        List<String> formats = new ArrayList<>();
        for (MetadataNode node : module.namedMetadata().getOrDefault(KernelArguments.PRINTF_FORMATS, List.of())) {
            String format = node.operands().isEmpty() ? null : node.textAt(0);
            if (format != null) {
                formats.add(Names.display(format));
            }
        }
        return formats;
    }

    private static Map<String, Object> describe(KernelCode code) {
        KernelInterface kernel = code.kernel();
        Map<String, Object> entry = new TreeMap<>();
        entry.put(".name", Names.display(code.name()));
        entry.put(".symbol", Names.display(code.name()) + Descriptor.SUFFIX);
        entry.put(".args", kernel.arguments().descriptions());
        entry.put(".kernarg_segment_size", kernel.arguments().size());
        entry.put(".kernarg_segment_align", kernel.arguments().alignment());
        entry.put(".group_segment_fixed_size", kernel.ldsBytes());
        entry.put(".private_segment_fixed_size", code.privateBytes());
        entry.put(".max_flat_workgroup_size", kernel.settings().largestGroup());
        entry.put(".sgpr_count", code.sgprs());
        entry.put(".vgpr_count", code.vgprs());
        entry.put(".sgpr_spill_count", code.spills().scalar());
        entry.put(".vgpr_spill_count", code.spills().vector());
        entry.put(".uses_dynamic_stack", code.hasDynamicStack());
        entry.put(".wavefront_size", code.processor().waveSize());
        if (code.processor().generation().isCdna()) {
            entry.put(".agpr_count", code.spills().accumulators());
        } else {
            entry.put(".workgroup_processor_mode", kernel.settings().spansProcessor() ? 1 : 0);
        }
        describeSource(kernel.kernel(), entry);
        return entry;
    }

    /** What the front end says of a kernel, for the runtime to check a launch by or to report. */
    private static void describeSource(Function function, Map<String, Object> entry) {
        List<Long> groups = KernelSettings.numbers(function, "amdgpu-max-num-workgroups");
        for (int axis = 0; axis < Math.min(groups.size(), AXES.length()); axis++) {
            if (groups.get(axis) > 0 && groups.get(axis) < UNBOUNDED) {
                entry.put(".max_num_workgroups_" + AXES.charAt(axis), groups.get(axis));
            }
        }
        for (String kind : List.of("fini", "init")) {
            if (function.attributes().function().string("device-" + kind) != null) {
                entry.put(".kind", kind);
            }
        }
        MetadataNode hint = function.metadata().get("vec_type_hint");
        if (hint != null && hint.operands().size() == 2 && hint.operands().get(0) instanceof Metadata.Wrapped sample) {
            ConstantInt signed = hint.intAt(1);
            entry.put(".vec_type_hint", openClName(sample.value().type(), signed != null && !signed.isZero()));
        }
        if ("true".equals(function.attributes().function().string("uniform-work-group-size"))) {
            entry.put(".uniform_work_group_size", 1);
        }
        putNumbers(entry, ".reqd_workgroup_size", function.metadata().get("reqd_work_group_size"), 3);
        putNumbers(entry, ".workgroup_size_hint", function.metadata().get("work_group_size_hint"), 3);
        List<MetadataNode> versions = function.module().namedMetadata().getOrDefault("opencl.ocl.version", List.of());
        if (!versions.isEmpty()) {
            entry.put(".language", "OpenCL C");
            putNumbers(entry, ".language_version", versions.get(0), 2);
        }
    }

    private static String openClName(Type type, boolean signed) {
        if (type.isVector()) {
            return openClName(type.scalar(), signed) + type.elementCount();
        }
        if (!type.isInt()) {
            return type.toString();
        }
        return (signed ? "" : "u") + INTEGER_NAMES.getOrDefault(type.scalarBits(), type.toString());
    }

    private static void putNumbers(Map<String, Object> entry, String key, @Nullable MetadataNode node, int count) {
        List<Long> numbers = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            ConstantInt number = node == null ? null : node.intAt(i);
            if (number == null) {
                return;
            }
            numbers.add(number.unsigned());
        }
        entry.put(key, numbers);
    }

    byte[] messagePack() {
        try (MessageBufferPacker packer = MessagePack.newDefaultBufferPacker()) {
            pack(root, packer);
            return packer.toByteArray();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void pack(Object node, MessageBufferPacker packer) throws IOException {
        if (node instanceof Map<?, ?> map) {
            packer.packMapHeader(map.size());
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                pack(entry.getKey(), packer);
                pack(entry.getValue(), packer);
            }
        } else if (node instanceof List<?> list) {
            packer.packArrayHeader(list.size());
            for (Object item : list) {
                pack(item, packer);
            }
        } else if (node instanceof Number number) {
            packer.packLong(number.longValue());
        } else if (node instanceof Boolean flag) {
            packer.packBoolean(flag);
        } else {
            packer.packString(node.toString());
        }
    }

    String yaml() {
        return "---" + yaml(root, "\n") + "\n...\n";
    }

    private static String yaml(Object node, String lineStart) {
        StringBuilder text = new StringBuilder();
        if (node instanceof Map<?, ?> map) {
            map.forEach((key, value) ->
                    text.append(lineStart).append(key).append(':').append(yaml(value, lineStart + "  ")));
        } else if (node instanceof List<?> list) {
            list.forEach(item -> text.append(lineStart)
                    .append("- ")
                    .append(yaml(item, lineStart + "  ").stripLeading()));
            text.append(list.isEmpty() ? " []" : "");
        } else {
            text.append(' ').append(node instanceof String string ? yamlString(string) : node);
        }
        return text.toString();
    }

    /** Without its tag, the assembler takes a string such as {@code "n"} or {@code "12"} for another type. */
    private static String yamlString(String string) {
        StringBuilder text = new StringBuilder("!str \"");
        string.codePoints().forEach(point -> {
            boolean plain = point >= ' ' && point <= '~' && "\"\\;#/".indexOf(point) < 0;
            text.append(plain ? Character.toString(point) : String.format("\\U%08x", point));
        });
        return text.append('"').toString();
    }
}
