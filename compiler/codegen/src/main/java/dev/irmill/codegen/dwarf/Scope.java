package dev.irmill.codegen.dwarf;

import dev.irmill.ir.MetadataNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A function, an inlined call or a block of the source, with the code and the variables that it has in one function. */
public final class Scope {
    /** The bytes of a function's code from one offset up to another. */
    public record Span(int start, int end) {}

    /** Where a variable is during some of the code. */
    public record Stay(Span span, Location location) {}

    /** What is known of one variable. */
    public static final class Whereabouts {
        final List<Stay> stays = new ArrayList<>();

        /** Where it is in all of its scope, if it never moves. */
        @Nullable
        Location home;

        public void setHome(Location home) {
            this.home = home;
        }

        /** In the order of the code. */
        public void add(Stay stay) {
            stays.add(stay);
        }
    }

    /** A {@code DISubprogram} or a {@code DILexicalBlock}. */
    final MetadataNode node;

    /** The location of the call through which it came here, if it is inlined. */
    final @Nullable MetadataNode inlinedAt;

    final List<Scope> children = new ArrayList<>(0);
    final List<Span> spans = new ArrayList<>(1);
    final Map<MetadataNode, Whereabouts> variables = new LinkedHashMap<>();
    private final @Nullable Scope parent;

    Scope(MetadataNode node, @Nullable MetadataNode inlinedAt, @Nullable Scope parent) {
        this.node = node;
        this.inlinedAt = inlinedAt;
        this.parent = parent;
        if (parent != null) {
            parent.children.add(this);
        }
    }

    public @Nullable Scope parent() {
        return parent;
    }

    boolean isFunction() {
        return node.kind().equals("DISubprogram");
    }

    /** Gives code to this scope and those around it, in the order of the code. */
    public void cover(int start, int end) {
        for (Scope scope = this; scope != null; scope = scope.parent) {
            int last = scope.spans.size() - 1;
            if (last >= 0 && scope.spans.get(last).end() == start) {
                scope.spans.set(last, new Span(scope.spans.get(last).start(), end));
            } else {
                scope.spans.add(new Span(start, end));
            }
        }
    }

    public Whereabouts variable(MetadataNode variable) {
        return variables.computeIfAbsent(variable, key -> new Whereabouts());
    }

    /** A variable's stays, of which two alike are one if none of this scope's code lies between them. */
    List<Stay> joined(List<Stay> stays) {
        List<Stay> joined = new ArrayList<>();
        int span = 0;
        for (Stay stay : stays) {
            Stay last = joined.isEmpty() ? null : joined.get(joined.size() - 1);
            while (last != null
                    && span < spans.size()
                    && spans.get(span).end() <= last.span().end()) {
                span++;
            }
            int nextCode = last == null || span == spans.size()
                    ? Integer.MAX_VALUE
                    : Math.max(last.span().end(), spans.get(span).start());
            if (last != null
                    && nextCode >= stay.span().start()
                    && last.location().equals(stay.location())) {
                joined.set(
                        joined.size() - 1,
                        new Stay(new Span(last.span().start(), stay.span().end()), stay.location()));
            } else {
                joined.add(stay);
            }
        }
        return joined;
    }

    boolean liesWithin(Span span) {
        return span.start() <= spans.get(0).start()
                && spans.get(spans.size() - 1).end() <= span.end();
    }
}
