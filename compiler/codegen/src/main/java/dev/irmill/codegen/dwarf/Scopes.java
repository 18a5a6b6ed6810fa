package dev.irmill.codegen.dwarf;

import dev.irmill.ir.DebugRecord;
import dev.irmill.ir.Function;
import dev.irmill.ir.MetadataNode;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The tree of one function's scopes, which grows as locations and variables are looked up in it. */
public final class Scopes {
    private record Key(MetadataNode node, @Nullable MetadataNode inlinedAt) {}

    private final Function function;
    private final Scope root;
    private final Map<Key, Scope> scopes = new LinkedHashMap<>();

    /** Neighbouring instructions mostly share their location. */
    private @Nullable MetadataNode latestLocation;

    private Scope latestScope;

    private Scopes(Function function, MetadataNode subprogram) {
        this.function = function;
        root = new Scope(subprogram, null, null);
        latestScope = root;
        scopes.put(new Key(subprogram, null), root);
    }

    /** Null unless the function's unit asks for debug information. */
    public static @Nullable Scopes of(Function function) {
        MetadataNode subprogram = subprogramOf(function);
        return subprogram == null ? null : new Scopes(function, subprogram);
    }

    /** The function's {@code DISubprogram}, if its unit asks for debug information. */
    public static @Nullable MetadataNode subprogramOf(Function function) {
        MetadataNode subprogram = function.metadata().get("dbg");
        MetadataNode unit = subprogram == null ? null : subprogram.nodeField("unit");
        return unit != null && Units.isWanted(unit) ? subprogram : null;
    }

    /** A function may have no byte of code, and is then not described. */
    public boolean hasCode() {
        return !root.spans.isEmpty();
    }

    Function function() {
        return function;
    }

    public Scope root() {
        return root;
    }

    Collection<Scope> all() {
        return scopes.values();
    }

    /** Code from another function that says it was not inlined counts as this function's own. */
    public Scope of(@Nullable MetadataNode location) {
        if (location != latestLocation) {
            Scope scope = location == null ? null : find(location.nodeField("scope"), location.nodeField("inlinedAt"));
            latestLocation = location;
            latestScope = Objects.requireNonNullElse(scope, root);
        }
        return latestScope;
    }

    /** Null if the variable is another function's. */
    public @Nullable Scope of(DebugRecord.Variable variable) {
        return find(variable.node().nodeField("scope"), variable.inlinedAt());
    }

    /** The reader has made sure that chains of scopes and of inlined calls end. */
    private @Nullable Scope find(@Nullable MetadataNode start, @Nullable MetadataNode inlinedAt) {
        MetadataNode node = start;
        while (node != null && node.kind().equals("DILexicalBlockFile")) {
            node = node.nodeField("scope");
        }
        Scope scope = node == null ? null : scopes.get(new Key(node, inlinedAt));
        if (node == null || scope != null) {
            return scope;
        }
        Scope parent;
        if (node.kind().equals("DISubprogram")) {
            parent = inlinedAt == null ? null : of(inlinedAt);
        } else {
            parent = find(node.nodeField("scope"), inlinedAt);
        }
        if (parent != null) {
            scope = new Scope(node, inlinedAt, parent);
            scopes.put(new Key(node, inlinedAt), scope);
        }
        return scope;
    }

    /** The scope of one of the function's own variables, if any code has been looked up in it. */
    @Nullable
    Scope known(MetadataNode variable) {
        MetadataNode node = variable.nodeField("scope");
        return node == null ? null : scopes.get(new Key(node, null));
    }
}
