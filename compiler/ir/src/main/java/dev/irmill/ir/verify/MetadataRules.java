package dev.irmill.ir.verify;

import dev.irmill.ir.Attachments;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.DebugRecord;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Metadata;
import dev.irmill.ir.MetadataNode;
import dev.irmill.ir.Names;
import dev.irmill.ir.Opcode;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/** The metadata that passes draw conclusions from, and the module's own lists. */
final class MetadataRules {
    private static final int REQUIRE_BEHAVIOR = 3;
    private static final int LAST_FLAG_BEHAVIOR = 8;

    private final Set<MetadataNode> checkedScopes = Collections.newSetFromMap(new IdentityHashMap<>());

    void check(Instruction instruction) {
        List<Attachments.Entry> entries = instruction.metadata().entries();
        for (int i = 0; i < entries.size(); i++) {
            checkAttachment(instruction, entries.get(i).kind(), entries.get(i).node());
        }
        List<DebugRecord> records = instruction.debugRecords();
        for (int i = 0; i < records.size(); i++) {
            checkRecord(records.get(i));
        }
    }

    private void checkAttachment(Instruction instruction, String kind, MetadataNode node) {
        switch (kind) {
            case "tbaa" -> checkAccessTag(node);
            case "range" -> checkRange(instruction, node);
            case "nonnull" -> Require.that(loadsPointer(instruction), "!nonnull is for loads of pointers");
            case "align", "dereferenceable", "dereferenceable_or_null" -> {
                ConstantInt bytes = node.intAt(0);
                Require.that(
                        loadsPointer(instruction) || instruction.is(Opcode.INTTOPTR),
                        "!%s is for loads of pointers",
                        kind);
                Require.that(
                        bytes != null
                                && bytes.width() == Long.SIZE
                                && node.operands().size() == 1,
                        "!%s holds one i64",
                        kind);
            }
            case "alias.scope", "noalias" -> checkScopes(node);
            case "prof" -> Require.that(node.textAt(0) != null, "!prof starts with a string");
            case "annotation" -> Require.that(!node.operands().isEmpty(), "!annotation cannot be empty");
            default -> {}
        }
    }

    private static boolean loadsPointer(Instruction instruction) {
        return instruction.is(Opcode.LOAD) && instruction.type().isPointer();
    }

    /** A tag of the oldest form is a type alone, and starts with its name. */
    private static void checkAccessTag(MetadataNode tag) {
        if (tag.nodeAt(0) != null && tag.operands().size() >= 3) {
            Require.that(tag.nodeAt(1) != null && tag.intAt(2) != null, "a !tbaa tag holds two types and an offset");
        }
    }

    private static void checkRange(Instruction instruction, MetadataNode node) {
        Require.that(instruction.is(Opcode.LOAD) || instruction.opcode().isCall(), "!range is for loads and calls");
        int count = node.operands().size();
        Require.that(count > 0 && count % 2 == 0, "!range holds pairs of bounds");
        for (int i = 0; i < count; i++) {
            ConstantInt bound = node.intAt(i);
            Require.that(
                    bound != null && bound.type() == instruction.type().scalar(),
                    "the bounds of !range must be of the value's type");
            Require.that(i % 2 == 0 || bound != node.intAt(i - 1), "a range cannot be empty");
        }
    }

    private void checkScopes(MetadataNode list) {
        if (checkedScopes.add(list)) {
            for (Metadata operand : list.operands()) {
                Require.that(
                        operand instanceof MetadataNode scope && scope.nodeAt(1) != null,
                        "a scope list holds scopes, each with its domain");
            }
        }
    }

    private static void checkRecord(DebugRecord record) {
        int expected = switch (record.kind()) {
            case "label" -> 2;
            case "assign" -> 7;
            default -> 4;
        };
        List<Metadata> operands = record.operands();
        Require.that(operands.size() == expected, "#dbg_%s has the wrong number of operands", record.kind());
        Require.that(operands.get(expected - 1) instanceof MetadataNode, "#dbg_%s ends with a location", record.kind());
    }

    static void checkAttachments(Function function) {
        Set<String> kinds = new HashSet<>();
        for (Attachments.Entry entry : function.metadata().entries()) {
            String kind = entry.kind();
            boolean single = kind.equals("prof") || kind.equals("kcfi_type");
            Require.that(kinds.add(kind) || !single, "a function has at most one !%s", kind);
            Require.that(!kind.equals("prof") || !function.isDeclaration(), "a declaration cannot have !prof");
        }
    }

    static void checkNamed(IrModule module) {
        for (String name : List.of("llvm.ident", "llvm.commandline")) {
            for (MetadataNode entry : module.namedMetadata().getOrDefault(name, List.of())) {
                Require.that(
                        entry.operands().size() == 1 && entry.textAt(0) != null,
                        "each entry of !%s is one string",
                        name);
            }
        }
        Set<String> keys = new HashSet<>();
        for (MetadataNode flag : module.namedMetadata().getOrDefault("llvm.module.flags", List.of())) {
            ConstantInt behavior = flag.intAt(0);
            String key = flag.textAt(1);
            if (flag.operands().size() != 3 || behavior == null || key == null) {
                throw CompileException.invalid("a module flag holds a behavior, a name and a value");
            }
            String shown = Names.display(key);
            Require.that(
                    behavior.signed() >= 1 && behavior.signed() <= LAST_FLAG_BEHAVIOR,
                    "the module flag \"%s\" has an unknown behavior",
                    shown);
            Require.that(
                    behavior.signed() == REQUIRE_BEHAVIOR || keys.add(key),
                    "the module flag \"%s\" is given twice",
                    shown);
        }
    }
}
