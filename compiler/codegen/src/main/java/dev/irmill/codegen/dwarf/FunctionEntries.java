package dev.irmill.codegen.dwarf;

import dev.irmill.ir.MetadataNode;
import java.util.List;
import java.util.Objects;

/**
 * Adds one function's code to the entries: the addresses of its scopes and inlined calls, and its variables' locations.
 *
 * <p>A function that has code in one place only is described where it is declared. Of any other the declaration is
 * abstract, and each copy has entries that refer to it.
 */
final class FunctionEntries {
    private final Scopes scopes;
    private final Entries entries;
    private final Lists lists;
    private final DwarfSink sink;

    FunctionEntries(Scopes scopes, Entries entries, Lists lists, DwarfSink sink) {
        this.scopes = scopes;
        this.entries = entries;
        this.lists = lists;
        this.sink = sink;
    }

    void add(boolean isConcrete) {
        Scope root = scopes.root();
        for (MetadataNode retained : isConcrete ? Fields.list(root.node, "retainedNodes") : List.<MetadataNode>of()) {
            Scope scope = retained.kind().equals("DILocalVariable") ? scopes.known(retained) : null;
            if (scope != null) {
                scope.variable(retained);
            }
        }
        Entry function = isConcrete ? entries.of(root.node) : copyOf(root.node, Tags.SUBPROGRAM, entries.unit);
        if (!isConcrete) {
            TypeEntries.addEllipsis(root.node.nodeField("type"), function);
        }
        function.location(At.FRAME_BASE, new Location.Builder().frameAddress().build());
        describe(root, function, isConcrete);
    }

    private Entry copyOf(MetadataNode node, int tag, Entry parent) {
        return parent.add(new Entry(tag)).reference(At.ABSTRACT_ORIGIN, entries.of(node));
    }

    private void describe(Scope scope, Entry entry, boolean isConcrete) {
        if (scope.spans.size() == 1) {
            entry.code(scopes.function(), scope.spans.get(0));
        } else {
            List<Entry.Code> code = scope.spans.stream()
                    .map(span -> new Entry.Code(scopes.function(), span))
                    .toList();
            entry.sectionOffset(At.RANGES, lists.addRanges(code));
        }
        for (MetadataNode retained :
                scope.isFunction() ? Fields.list(scope.node, "retainedNodes") : List.<MetadataNode>of()) {
            if (retained.numberField("arg") > 0) {
                scope.variable(retained);
            }
        }
        scope.variables.forEach((variable, whereabouts) -> {
            Entry own = isConcrete ? entries.of(variable) : copyOf(variable, Entries.tagOf(variable), entry);
            own.rank = Declarations.rankOf(variable);
            locate(own, whereabouts, scope);
        });
        describeChildren(scope, entry, isConcrete);
    }

    private void describeChildren(Scope scope, Entry parent, boolean isConcrete) {
        for (Scope child : scope.children) {
            if (child.spans.isEmpty()) {
                continue;
            }
            if (child.isFunction()) {
                describe(child, inlinedCall(child, parent), false);
            } else if (!entries.declaresAny(child.node)) {
                describeChildren(child, parent, isConcrete);
            } else {
                describe(
                        child,
                        isConcrete ? entries.of(child.node) : copyOf(child.node, Tags.LEXICAL_BLOCK, parent),
                        isConcrete);
            }
        }
    }

    private Entry inlinedCall(Scope callee, Entry parent) {
        MetadataNode call = Objects.requireNonNull(callee.inlinedAt);
        MetadataNode scope = call.nodeField("scope");
        MetadataNode file = scope == null ? null : scope.nodeField("file");
        Entry entry = copyOf(callee.node, Tags.INLINED_SUBROUTINE, parent);
        if (file != null) {
            entry.number(At.CALL_FILE, sink.fileNumber(file)).number(At.CALL_LINE, call.numberField("line"));
        }
        return entry.unlessZero(At.CALL_COLUMN, call.numberField("column"));
    }

    private void locate(Entry variable, Scope.Whereabouts whereabouts, Scope scope) {
        List<Scope.Stay> stays = scope.joined(whereabouts.stays);
        if (whereabouts.home != null) {
            variable.location(At.LOCATION, whereabouts.home);
        } else if (stays.size() == 1 && scope.liesWithin(stays.get(0).span())) {
            variable.location(At.LOCATION, stays.get(0).location());
        } else if (!stays.isEmpty()) {
            variable.sectionOffset(At.LOCATION, lists.addLocations(scopes.function(), stays));
        }
    }
}
