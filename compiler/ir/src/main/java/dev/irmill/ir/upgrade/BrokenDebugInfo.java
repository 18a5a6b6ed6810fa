package dev.irmill.ir.upgrade;

import dev.irmill.ir.Block;
import dev.irmill.ir.DebugRecord;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.MetadataNode;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Drops debug information whose locations cannot be followed, as LLVM does. In what is left, every location is a
 * {@code DILocation}, whose scopes end at a {@code DISubprogram} and whose chain of inlined calls ends too.
 */
final class BrokenDebugInfo {
    private static final int RECORD_OPERANDS = 4;

    private final Set<MetadataNode> sound = new HashSet<>();

    private BrokenDebugInfo() {}

    static void drop(IrModule module, boolean mayHaveLocations) {
        BrokenDebugInfo checker = new BrokenDebugInfo();
        for (Function function : module.definitions()) {
            boolean hasAny = mayHaveLocations || function.metadata().has("dbg");
            if (!hasSoundHeader(function) || (hasAny && !checker.isSound(function))) {
                dropAll(module);
                return;
            }
        }
    }

    private static boolean hasSoundHeader(Function function) {
        MetadataNode subprogram = function.metadata().get("dbg");
        return subprogram == null || subprogram.kind().equals("DISubprogram");
    }

    private boolean isSound(Function function) {
        for (Block block = function.firstBlock(); block != null; block = block.next()) {
            for (Instruction at = block.first(); at != null; at = at.next()) {
                MetadataNode location = at.location();
                if (location != null && !isSound(location)) {
                    return false;
                }
                List<DebugRecord> records = at.debugRecords();
                for (int i = 0; i < records.size(); i++) {
                    if (!isSound(records.get(i))) {
                        return false;
                    }
                }
            }
        }
        return true;
    }

    /** The verifier refuses one with too few operands. */
    private boolean isSound(DebugRecord record) {
        return record.operands().size() != RECORD_OPERANDS
                || !record.describesVariable()
                || (isSound(record.location())
                        && endsAtSubprogram(record.variable().node().nodeField("scope")));
    }

    /** The second of two walkers goes half as fast, so that they meet if the chain is a cycle. */
    private boolean isSound(MetadataNode location) {
        MetadataNode slow = location;
        MetadataNode at = location;
        for (int steps = 0; at.kind().equals("DILocation") && endsAtSubprogram(at.nodeField("scope")); steps++) {
            MetadataNode caller = at.nodeField("inlinedAt");
            if (caller == null || sound.contains(caller)) {
                markSound(location.nodeField("inlinedAt"), "inlinedAt");
                return true;
            }
            if (caller == slow) {
                return false;
            }
            at = caller;
            slow = steps % 2 == 0 ? slow : Objects.requireNonNull(slow.nodeField("inlinedAt"));
        }
        return false;
    }

    private boolean endsAtSubprogram(@Nullable MetadataNode scope) {
        if (scope == null || scope.kind().equals("DILocation")) {
            return false;
        }
        if (sound.contains(scope)) {
            return true;
        }
        Set<MetadataNode> path = new HashSet<>();
        MetadataNode at = scope;
        while (at != null && !sound.contains(at) && at.kind().startsWith("DILexicalBlock") && path.add(at)) {
            at = at.nodeField("scope");
        }
        if (at == null
                || at.kind().equals("DILocation")
                || !(sound.contains(at) || at.kind().equals("DISubprogram"))) {
            return false;
        }
        sound.add(at);
        sound.addAll(path);
        return true;
    }

    private void markSound(@Nullable MetadataNode first, String link) {
        MetadataNode at = first;
        while (at != null && sound.add(at)) {
            at = at.nodeField(link);
        }
    }

    private static void dropAll(IrModule module) {
        module.namedMetadata().keySet().removeIf(name -> name.startsWith("llvm.dbg."));
        module.globals().forEach(global -> global.setMetadata(global.metadata().without("dbg")));
        for (Function function : module.definitions()) {
            for (Block block : function.blocks()) {
                for (Instruction instruction : block) {
                    instruction.setLocation(null);
                    instruction.setDebugRecords(List.of());
                    instruction.setMetadata(instruction.metadata().without("DIAssignID"));
                }
            }
        }
    }
}
