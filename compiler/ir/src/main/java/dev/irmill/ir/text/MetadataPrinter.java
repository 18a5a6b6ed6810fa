package dev.irmill.ir.text;

import dev.irmill.ir.Attachments;
import dev.irmill.ir.Metadata;
import dev.irmill.ir.MetadataNode;
import dev.irmill.ir.schema.DebugSchema;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** Prints metadata. A node is numbered when it is first mentioned, and those that it leads to right after it. */
final class MetadataPrinter {
    private final Output out;
    private final ValuePrinter values;
    private final NodeNumbers numbered = new NodeNumbers();
    private final Deque<MetadataNode> unvisited = new ArrayDeque<>();

    MetadataPrinter(Output out, ValuePrinter values) {
        this.out = out;
        this.values = values;
    }

    private static boolean isInline(MetadataNode node) {
        return node.kind().equals("DIExpression") || node.kind().equals("DIArgList");
    }

    /** Numbers a node and all that it leads to, and returns its number. */
    int number(MetadataNode root) {
        int known = numbered.numberOf(root);
        if (known != NodeNumbers.NONE) {
            return known;
        }
        int first = numbered.size();
        unvisited.push(root);
        while (!unvisited.isEmpty()) {
            MetadataNode node = unvisited.pop();
            if (isInline(node) || numbered.numberOf(node) != NodeNumbers.NONE) {
                continue;
            }
            numbered.add(node);
            for (int i = node.operandCount() - 1; i >= 0; i--) {
                if (node.operand(i) instanceof MetadataNode operand) {
                    unvisited.push(operand);
                }
            }
        }
        return first;
    }

    /** Prints an operand of a tuple, a record or a call. A value that no longer exists is poison. */
    void print(Metadata metadata) {
        if (metadata instanceof MetadataNode node) {
            if (isInline(node)) {
                printContents(node);
            } else {
                int number = number(node);
                out.put('!').number(number);
            }
        } else if (metadata instanceof Metadata.Text text) {
            out.put('!').quoted(text.text());
        } else if (metadata instanceof Metadata.Literal literal) {
            out.put(literal.spelling());
        } else {
            values.printTyped(((Metadata.Wrapped) metadata).valueIn(values.function()));
        }
    }

    void printList(List<? extends Metadata> operands) {
        for (int i = 0; i < operands.size(); i++) {
            if (i > 0) {
                out.comma();
            }
            print(operands.get(i));
        }
    }

    /** Prints each attachment after the separator. */
    void printAttachments(Attachments attachments, String separator) {
        List<Attachments.Entry> entries = attachments.entries();
        for (int i = 0; i < entries.size(); i++) {
            out.put(separator).metadataName(entries.get(i).kind()).put(' ');
            print(entries.get(i).node());
        }
    }

    void printDefinitions() {
        out.put(numbered.size() == 0 ? "" : "\n");
        for (int number = 0; number < numbered.size(); number++) {
            MetadataNode node = numbered.get(number);
            out.put('!').number(number).put(node.isDistinct() ? " = distinct " : " = ");
            printContents(node);
            out.put('\n');
        }
    }

    private void printContents(MetadataNode node) {
        out.put('!').put(node.kind()).put(node.isTuple() ? '{' : '(');
        List<String> names = node.fieldNames();
        List<Metadata> operands = node.survivingOperands();
        if (names.isEmpty()) {
            printList(operands);
        }
        for (int i = 0; i < names.size(); i++) {
            if (i > 0) {
                out.comma();
            }
            out.put(names.get(i)).put(':').put(' ');
            printField(node, names.get(i), operands.get(i));
        }
        out.put(node.isTuple() ? '}' : ')');
    }

    private void printField(MetadataNode owner, String name, Metadata value) {
        if (value instanceof Metadata.Text text) {
            out.put(DebugSchema.holdsString(owner.kind(), name) ? "" : "!").quoted(text.text());
        } else if (name.equals("operands") && value instanceof MetadataNode list) {
            out.put('{');
            printList(list.operands());
            out.put('}');
        } else {
            print(value);
        }
    }
}
