package dev.irmill.codegen.dwarf;

import dev.irmill.ir.MetadataNode;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Gives each node of debug metadata one entry, within that of its scope. An entry is made empty when it is first named,
 * and described later from a queue, since types refer to each other in chains of any length.
 */
final class Entries {
    private static final int MOST_SKIPPED_SCOPES = 1 << 16;

    final Entry unit = new Entry(Tags.COMPILE_UNIT);

    private final DwarfSink sink;
    private final Map<MetadataNode, Entry> entries = new HashMap<>();
    private final Deque<MetadataNode> undescribed = new ArrayDeque<>();

    /** The lexical blocks that get entries. The others declare nothing. */
    private final Set<MetadataNode> declaring = new HashSet<>();

    Entries(DwarfSink sink) {
        this.sink = sink;
    }

    /** Call it before the entry of anything in the variable's function is asked for. */
    void noteVariable(MetadataNode variable) {
        declaring.add(variable.nodeField("scope"));
    }

    boolean declaresAny(MetadataNode block) {
        return declaring.contains(block);
    }

    /** The entry of the node in a field; null if there is none. */
    @Nullable
    Entry of(MetadataNode owner, String field) {
        MetadataNode node = owner.nodeField(field);
        return node == null ? null : of(node);
    }

    Entry of(MetadataNode node) {
        Entry known = entries.get(node);
        if (known != null) {
            return known;
        }
        Entry entry = make(node);
        Entry parent = contextOf(node);
        return (parent.isWithin(entry) ? unit : parent).add(entry);
    }

    /** The entry of a node that has no scope of its own, or whose scope is sure to be this. */
    Entry within(Entry parent, MetadataNode node) {
        Entry known = entries.get(node);
        return known != null ? known : parent.add(make(node));
    }

    private Entry make(MetadataNode node) {
        Entry entry = new Entry(tagOf(node));
        entries.put(node, entry);
        undescribed.add(node);
        return entry;
    }

    static int tagOf(MetadataNode node) {
        return switch (node.kind()) {
            case "DIBasicType", "DIFixedPointType" -> Fields.tagOf(node, Tags.BASE_TYPE);
            case "DISubroutineType" -> Tags.SUBROUTINE_TYPE;
            case "DISubrangeType" -> Tags.SUBRANGE_TYPE;
            case "DINamespace" -> Tags.NAMESPACE;
            case "DIModule" -> Tags.MODULE;
            case "DISubprogram" -> Tags.SUBPROGRAM;
            case "DILexicalBlock" -> Tags.LEXICAL_BLOCK;
            case "DIGlobalVariable" -> Tags.VARIABLE;
            case "DILocalVariable" -> node.numberField("arg") > 0 ? Tags.FORMAL_PARAMETER : Tags.VARIABLE;
            default -> Fields.tagOf(node, Tags.UNSPECIFIED_TYPE);
        };
    }

    /** Only blocks and local variables stand in a block. A method's definition stands apart from its class. */
    private Entry contextOf(MetadataNode node) {
        if (node.kind().equals("DISubprogram") && node.nodeField("declaration") != null) {
            return unit;
        }
        boolean isLocal = node.kind().equals("DILocalVariable") || node.kind().equals("DILexicalBlock");
        MetadataNode scope = node.nodeField("scope");
        for (int skipped = 0; scope != null && scope.kind().startsWith("DILexicalBlock"); skipped++) {
            if (isLocal && scope.kind().equals("DILexicalBlock") && declaring.contains(scope)) {
                return of(scope);
            }
            scope = skipped < MOST_SKIPPED_SCOPES ? scope.nodeField("scope") : null;
        }
        return scope == null || scope.kind().equals("DIFile") || scope.kind().equals("DICompileUnit")
                ? unit
                : of(scope);
    }

    /** Describes each node that has an entry, until doing so names no new one. */
    void describeAll(BiConsumer<MetadataNode, Entry> describer) {
        while (!undescribed.isEmpty()) {
            MetadataNode node = undescribed.poll();
            describer.accept(node, of(node));
        }
    }

    /** Gives an entry its name, and the place of its declaration. */
    Entry declare(Entry entry, MetadataNode node) {
        MetadataNode file = node.nodeField("file");
        entry.text(At.NAME, node.textField("name"));
        if (file != null && node.numberField("line") > 0) {
            entry.number(At.DECL_FILE, sink.fileNumber(file)).number(At.DECL_LINE, node.numberField("line"));
        }
        return entry;
    }
}
