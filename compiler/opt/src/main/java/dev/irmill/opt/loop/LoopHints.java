package dev.irmill.opt.loop;

import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Metadata;
import dev.irmill.ir.MetadataNode;
import dev.irmill.ir.Types;
import dev.irmill.opt.recurrence.LoopBody;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A loop's {@code llvm.loop} metadata, which stands at its latch: what its pragmas and earlier passes say of it. */
public record LoopHints(@Nullable MetadataNode node) {
    public static final String KIND = "llvm.loop";

    /** What is looked for, and set. */
    public enum Hint {
        MUST_PROGRESS("mustprogress"),
        ONLY_IF_FORCED("disable_nonforced"),
        UNROLL("unroll.enable"),
        UNROLL_FULLY("unroll.full"),
        UNROLL_COUNT("unroll.count"),
        NO_UNROLL("unroll.disable"),
        NO_REMAINDER("unroll.runtime.disable"),
        VECTORIZE("vectorize.enable"),
        WIDTH("vectorize.width"),
        INTERLEAVE("interleave.count"),
        VECTORIZED("isvectorized"),
        NO_UNSWITCH("unswitch.nontrivial.disable");

        private final String key;

        Hint(String key) {
            this.key = KIND + "." + key;
        }
    }

    public static LoopHints of(LoopBody body) {
        return new LoopHints(body.latch().terminator().metadata().get(KIND));
    }

    public boolean has(Hint hint) {
        return find(hint) != null;
    }

    /** The hint's argument, or else the fallback. */
    public long number(Hint hint, long fallback) {
        MetadataNode entry = find(hint);
        ConstantInt argument = entry == null ? null : entry.intAt(1);
        return argument == null ? fallback : argument.unsigned();
    }

    private @Nullable MetadataNode find(Hint hint) {
        for (int i = 1; node != null && i < node.operands().size(); i++) {
            MetadataNode entry = node.nodeAt(i);
            if (entry != null && entry.isTuple() && hint.key.equals(entry.textAt(0))) {
                return entry;
            }
        }
        return null;
    }

    /** These hints and one more, for another loop. */
    public LoopHints with(Hint hint) {
        return has(hint) ? this : copy(List.of(MetadataNode.tuple(List.of(new Metadata.Text(hint.key)))));
    }

    /** These hints, for a loop that no vectorizer and no unroller by a factor should take again. */
    public LoopHints finished(Types types) {
        Metadata one = new Metadata.Wrapped(types.i32().constant(1));
        Metadata vectorized = MetadataNode.tuple(List.of(new Metadata.Text(Hint.VECTORIZED.key), one));
        return copy(List.of(vectorized)).with(Hint.NO_REMAINDER);
    }

    /** The same hints under a new identity. Source locations are left out, since they hold in one function only. */
    public LoopHints copy() {
        return copy(List.of());
    }

    private LoopHints copy(List<Metadata> added) {
        MetadataNode copy = MetadataNode.tuple(List.of());
        List<Metadata> entries = new ArrayList<>(List.of(copy));
        for (int i = 1; node != null && i < node.operands().size(); i++) {
            MetadataNode entry = node.nodeAt(i);
            if (entry != null && entry.isTuple() && !(entry.operands().size() > 1 && entry.nodeAt(1) != null)) {
                entries.add(entry);
            }
        }
        entries.addAll(added);
        return new LoopHints(copy.define("", true, List.of(), entries));
    }

    public void attachTo(Instruction branch) {
        branch.setMetadata(
                node == null
                        ? branch.metadata().without(KIND)
                        : branch.metadata().with(KIND, node));
    }
}
