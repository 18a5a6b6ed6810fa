package dev.irmill.pipeline.demangle;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A part of a C++ name. A type is written around what it declares, as in {@code int (*)[3]}, so each has a left and a
 * right half.
 */
interface Node {
    void left(NodeWriter out);

    default void right(NodeWriter out) {}

    /** What it stands for where it is being written. */
    default Node resolved(NodeWriter out) {
        return this;
    }

    /** Whether a pointer to it needs parentheses, as one to a function or an array does. */
    default boolean bindsTighter(NodeWriter out) {
        return false;
    }

    default boolean hasRight(NodeWriter out) {
        return bindsTighter(out);
    }

    /** What a class of this name calls its constructors. */
    default String baseName() {
        return "";
    }

    /** Strings and nodes, one after another. */
    static Node of(Object... parts) {
        return new Name("", List.of(parts));
    }

    static Node named(String baseName, Object... parts) {
        return new Name(baseName, List.of(parts));
    }

    record Name(@Override String baseName, List<Object> parts) implements Node {
        @Override
        public void left(NodeWriter out) {
            for (Object part : parts) {
                if (part instanceof Node node) {
                    out.whole(node);
                } else {
                    out.text(part.toString());
                }
            }
        }
    }

    /** Nodes with commas between them. An empty pack leaves none. */
    record Listed(List<Node> items) implements Node {
        @Override
        public void left(NodeWriter out) {
            out.list(items.size(), index -> out.whole(items.get(index)));
        }
    }

    record Qualified(Node type, String qualifiers) implements Node {
        @Override
        public void left(NodeWriter out) {
            out.left(type);
            out.text(qualifiers);
        }

        @Override
        public void right(NodeWriter out) {
            out.right(type);
        }

        @Override
        public boolean bindsTighter(NodeWriter out) {
            return out.ask(type, node -> node.bindsTighter(out));
        }

        @Override
        public boolean hasRight(NodeWriter out) {
            return out.ask(type, node -> node.hasRight(out));
        }
    }

    /** @param owner the class, for a pointer to a member */
    record Pointer(Node target, String sign, @Nullable Node owner) implements Node {
        @Override
        public void left(NodeWriter out) {
            Pointer shown = collapsed(out);
            out.left(shown.target);
            if (out.ask(shown.target, node -> node.bindsTighter(out))) {
                out.text(out.endsWith(' ') ? "(" : " (");
            } else if (owner != null) {
                out.text(" ");
            }
            if (owner != null) {
                out.whole(owner);
            }
            out.text(shown.sign);
        }

        @Override
        public void right(NodeWriter out) {
            Node shown = collapsed(out).target;
            out.text(out.ask(shown, node -> node.bindsTighter(out)) ? ")" : "");
            out.right(shown);
        }

        /** A reference to a reference is one reference, and to an rvalue only if both are. */
        private Pointer collapsed(NodeWriter out) {
            if (sign.startsWith("&") && target.resolved(out) instanceof Pointer inner && inner.sign.startsWith("&")) {
                return new Pointer(inner.target, sign.equals(inner.sign) ? sign : "&", null);
            }
            return this;
        }

        @Override
        public boolean hasRight(NodeWriter out) {
            return out.ask(target, node -> node.hasRight(out));
        }
    }

    record Array(Node element, Node length) implements Node {
        @Override
        public void left(NodeWriter out) {
            out.left(element);
        }

        @Override
        public void right(NodeWriter out) {
            out.whole(Node.of(out.endsWith(']') ? "[" : " [", length, "]"));
            out.right(element);
        }

        @Override
        public boolean bindsTighter(NodeWriter out) {
            return true;
        }
    }

    /** A function's type, or with a name a function. */
    record Signature(@Nullable Node result, @Nullable Node name, Node parameters, Node qualifiers) implements Node {
        @Override
        public void left(NodeWriter out) {
            if (result != null) {
                out.left(result);
                out.text(name != null && out.ask(result, node -> node.hasRight(out)) ? "" : " ");
            }
            if (name != null) {
                out.whole(name);
            }
        }

        @Override
        public void right(NodeWriter out) {
            out.whole(Node.of("(", parameters, ")"));
            if (result != null) {
                out.right(result);
            }
            out.whole(qualifiers);
        }

        @Override
        public boolean bindsTighter(NodeWriter out) {
            return true;
        }
    }

    /** A template's parameter. Its argument may come later in the name, so it is looked up when it is written. */
    record Parameter(List<Node> arguments, int index) implements Node {
        @Override
        public Node resolved(NodeWriter out) {
            Mangled.require(index < arguments.size());
            Node argument = arguments.get(index);
            return argument instanceof Listed pack ? out.currentOf(pack.items()) : argument;
        }

        @Override
        public void left(NodeWriter out) {
            out.left(resolved(out));
        }

        @Override
        public void right(NodeWriter out) {
            out.right(resolved(out));
        }

        @Override
        public boolean bindsTighter(NodeWriter out) {
            return out.ask(resolved(out), node -> node.bindsTighter(out));
        }

        @Override
        public boolean hasRight(NodeWriter out) {
            return out.ask(resolved(out), node -> node.hasRight(out));
        }
    }

    /** A pattern that is written once for each element of the pack that it names. */
    record Expansion(Node pattern) implements Node {
        @Override
        public void left(NodeWriter out) {
            out.expand(pattern);
        }
    }
}
