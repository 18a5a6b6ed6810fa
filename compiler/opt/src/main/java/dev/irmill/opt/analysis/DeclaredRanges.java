package dev.irmill.opt.analysis;

import dev.irmill.ir.Attachments;
import dev.irmill.ir.Attr;
import dev.irmill.ir.Attribute;
import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.MetadataNode;

/** The facts that {@code range} attributes and {@code !range} metadata state. */
final class DeclaredRanges {
    private DeclaredRanges() {}

    static IntFacts ofResult(Instruction call, int width) {
        IntFacts facts = of(call.callSite().attributes().result(), width).and(of(call.metadata(), width));
        Function callee = call.calledFunction();
        return callee == null ? facts : facts.and(of(callee.attributes().result(), width));
    }

    static IntFacts of(AttributeSet attributes, int width) {
        Attribute range = attributes.get(Attr.RANGE);
        if (range == null) {
            return IntFacts.unknown(width);
        }
        // Such as "i32 0, 10".
        String text = range.argument();
        int comma = text.indexOf(',');
        long first = bound(text.substring(text.indexOf(' '), comma));
        return Range.of(width, first, bound(text.substring(comma + 1)) - 1).toFacts();
    }

    private static long bound(String text) {
        String word = text.strip();
        return switch (word) {
            case "true" -> 1;
            case "false" -> 0;
            default -> word.startsWith("-") ? Long.parseLong(word) : Long.parseUnsignedLong(word);
        };
    }

    static IntFacts of(Attachments metadata, int width) {
        MetadataNode pairs = metadata.get("range");
        IntFacts facts = null;
        for (int i = 0; pairs != null && i < pairs.operands().size(); i += 2) {
            ConstantInt first = pairs.intAt(i);
            ConstantInt end = pairs.intAt(i + 1);
            if (first == null || end == null || first.width() != width) {
                return IntFacts.unknown(width);
            }
            IntFacts next = Range.of(width, first.signed(), end.signed() - 1).toFacts();
            facts = facts == null ? next : facts.or(next);
        }
        return facts == null ? IntFacts.unknown(width) : facts;
    }
}
