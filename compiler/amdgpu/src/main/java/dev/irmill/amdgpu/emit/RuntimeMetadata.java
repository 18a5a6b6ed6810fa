package dev.irmill.amdgpu.emit;

import dev.irmill.amdgpu.abi.KernelInterface;
import dev.irmill.amdgpu.isa.Processor;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Function;
import dev.irmill.ir.MetadataNode;
import dev.irmill.ir.Names;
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

    private final Map<String, Object> root = new TreeMap<>();

    RuntimeMetadata(List<KernelCode> kernels, Processor processor) {
        root.put(
                "amdhsa.kernels",
                kernels.stream().map(RuntimeMetadata::describe).toList());
        root.put("amdhsa.target", processor.targetId());
        root.put("amdhsa.version", VERSION);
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
        entry.put(".private_segment_fixed_size", kernel.privateBytes());
        entry.put(".max_flat_workgroup_size", kernel.largestGroup());
        entry.put(".sgpr_count", code.sgprs());
        entry.put(".vgpr_count", code.vgprs());
        entry.put(".sgpr_spill_count", code.spills().scalar());
        entry.put(".vgpr_spill_count", code.spills().vector());
        entry.put(".uses_dynamic_stack", false);
        entry.put(".wavefront_size", code.processor().waveSize());
        entry.put(".workgroup_processor_mode", 1);
        Function function = kernel.kernel();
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
        return entry;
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
