package dev.irmill.opt.memory;

import dev.irmill.ir.Block;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.MetadataNode;
import dev.irmill.ir.MetadataValue;
import dev.irmill.ir.cfg.Dominators;
import dev.irmill.opt.pass.PassContext;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An access's {@code !alias.scope} and {@code !noalias} lists.
 *
 * @param own the scopes that it is in
 * @param avoided the scopes whose accesses it does not overlap, less those that hold for one iteration of a loop only
 */
public record Scopes(List<MetadataNode> own, List<MetadataNode> avoided) {
    /** Reads the lists of one function's accesses. */
    static final class Reader {
        private final PassContext context;
        private @Nullable Set<MetadataNode> renewed;

        Reader(PassContext context) {
            this.context = context;
        }

        /** Null if the access has neither list. */
        @Nullable
        Scopes of(Instruction access) {
            MetadataNode own = access.metadata().get("alias.scope");
            MetadataNode avoided = access.metadata().get("noalias");
            if (own == null && avoided == null) {
                return null;
            }
            if (renewed == null) {
                renewed = declaredInCycles(context.dominators());
            }
            List<MetadataNode> lasting = members(avoided);
            lasting.removeAll(renewed);
            return new Scopes(members(own), lasting);
        }
    }

    /** A scope starts anew each time its declaration runs. Any block that a retreating edge spans may run again. */
    private static Set<MetadataNode> declaredInCycles(Dominators dominators) {
        Set<MetadataNode> scopes = new HashSet<>();
        int lastInCycle = -1;
        for (Block block : dominators.reversePostOrder()) {
            for (Block source : block.predecessors()) {
                lastInCycle =
                        Math.max(lastInCycle, dominators.isReachable(source) ? dominators.orderIndex(source) : -1);
            }
            for (Instruction at = block.first();
                    at != null && dominators.orderIndex(block) <= lastInCycle;
                    at = at.next()) {
                if (at.intrinsic() == Intrinsic.EXPERIMENTAL_NOALIAS_SCOPE_DECL
                        && at.operand(0) instanceof MetadataValue argument
                        && argument.metadata() instanceof MetadataNode list) {
                    scopes.addAll(members(list));
                }
            }
        }
        return scopes;
    }

    private static List<MetadataNode> members(@Nullable MetadataNode list) {
        List<MetadataNode> members = new ArrayList<>();
        for (int i = 0; list != null && i < list.operands().size(); i++) {
            if (list.operands().get(i) instanceof MetadataNode scope) {
                members.add(scope);
            }
        }
        return members;
    }

    /** Whether, in some domain, this access avoids all of the scopes that the other is in. */
    boolean avoids(Scopes other) {
        for (MetadataNode scope : other.own) {
            MetadataNode domain = scope.nodeAt(1);
            if (domain != null
                    && other.own.stream().allMatch(peer -> !domain.equals(peer.nodeAt(1)) || avoided.contains(peer))) {
                return true;
            }
        }
        return false;
    }
}
