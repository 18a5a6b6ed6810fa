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
    private MetadataEdits() {}

    /** One edit for all of it, since the verifier holds its parts to each other. */
    static List<Runnable> debugInformation(IrModule module) {
        if (!module.namedMetadata().containsKey("llvm.dbg.cu")) {
            return List.of();
        }
        return List.of(() -> {
            module.namedMetadata().remove("llvm.dbg.cu");
            module.globals()
                    .forEach(global -> global.setMetadata(global.metadata().without("dbg")));
            for (Instruction instruction : Uses.instructions(module)) {
                instruction.setLocation(null);
                instruction.setDebugRecords(List.of());
                instruction.setMetadata(
                        instruction.metadata().without("DIAssignID").without("heapallocsite"));
            }
        });
    }

    static List<Runnable> named(IrModule module) {
        List<Runnable> edits = new ArrayList<>();
        Map<String, List<MetadataNode>> named = module.namedMetadata();
        named.forEach((name, nodes) -> {
            if (nodes.isEmpty()) {
                edits.add(() -> named.remove(name));
            }
            for (MetadataNode node : nodes) {
                edits.add(() -> named.computeIfPresent(name, (unused, left) -> without(left, node)));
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
            for (Attachments.Entry entry : global.metadata().entries()) {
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
            if (instruction.location() != null) {
                edits.add(() -> instruction.setLocation(null));
            }
        }
        return edits;
    }
}
