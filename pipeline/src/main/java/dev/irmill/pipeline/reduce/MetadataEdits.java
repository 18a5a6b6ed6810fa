package dev.irmill.pipeline.reduce;

import dev.irmill.ir.Attachments;
import dev.irmill.ir.Global;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.MetadataNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Removes metadata. A node goes by itself once nothing refers to it. */
final class MetadataEdits {
    private static final String UNITS = "llvm.dbg.cu";
    private static final String LOCATION = "dbg";

    private MetadataEdits() {}

    /** One edit for all of it, since LLVM's verifier holds its parts to each other. No other edit removes any. */
    static List<Runnable> debugInformation(IrModule module) {
        if (!module.namedMetadata().containsKey(UNITS)) {
            return List.of();
        }
        return List.of(() -> {
            module.namedMetadata()
                    .values()
                    .removeIf(nodes -> nodes.stream().anyMatch(MetadataEdits::leadsToDebugInformation));
            module.namedMetadata().remove(UNITS);
            module.globals().forEach(global -> global.setMetadata(withoutDebugInformation(global.metadata())));
            for (Instruction instruction : Uses.instructions(module)) {
                instruction.setLocation(null);
                instruction.setDebugRecords(List.of());
                instruction.setMetadata(withoutDebugInformation(instruction.metadata()));
            }
        });
    }

    private static Attachments withoutDebugInformation(Attachments attachments) {
        return new Attachments(attachments.entries().stream()
                .filter(entry -> !leadsToDebugInformation(entry.node()))
                .toList());
    }

    /** A loop's node does, with the loop's place in the source. */
    private static boolean leadsToDebugInformation(MetadataNode node) {
        return !node.isTuple()
                || node.operands().stream()
                        .anyMatch(operand -> operand instanceof MetadataNode inner && !inner.isTuple());
    }

    static List<Runnable> named(IrModule module) {
        List<Runnable> edits = new ArrayList<>();
        Map<String, List<MetadataNode>> named = module.namedMetadata();
        named.forEach((name, nodes) -> {
            if (nodes.isEmpty()) {
                edits.add(() -> named.remove(name));
            }
            for (MetadataNode node : nodes) {
                boolean isNeeded =
                        name.equals(UNITS) || (named.containsKey(UNITS) && "Debug Info Version".equals(node.textAt(1)));
                if (!isNeeded) {
                    edits.add(() -> named.computeIfPresent(name, (unused, left) -> without(left, node)));
                }
            }
        });
        return edits;
    }

    /** Null if that leaves none. */
    private static @Nullable List<MetadataNode> without(List<MetadataNode> nodes, MetadataNode node) {
        List<MetadataNode> rest = new ArrayList<>(nodes);
        rest.remove(node);
        return rest.isEmpty() ? null : rest;
    }

    static List<Runnable> attachments(IrModule module) {
        List<Runnable> edits = new ArrayList<>();
        for (Global global : module.globals()) {
            for (Attachments.Entry entry : global.metadata().without(LOCATION).entries()) {
                edits.add(() -> global.setMetadata(global.metadata().without(entry.kind())));
            }
        }
        for (Instruction instruction : Uses.instructions(module)) {
            for (Attachments.Entry entry : instruction.metadata().entries()) {
                edits.add(() -> instruction.setMetadata(instruction.metadata().without(entry.kind())));
            }
            if (!instruction.debugRecords().isEmpty()) {
                edits.add(() -> instruction.setDebugRecords(List.of()));
            }
        }
        return edits;
    }
}
