package dev.irmill.opt;

import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.peephole.rules.RuleMatcher;
import java.util.SortedSet;
import java.util.TreeSet;

/** Every name under which the optimizer can count a rewrite in a pass log. */
public final class RewriteRegistry {
    private RewriteRegistry() {}

    /** Those of the hand-written rewrites and of the declared rules. A rule and a rewrite may share one. */
    public static SortedSet<String> names() {
        SortedSet<String> names = new TreeSet<>(RuleMatcher.ruleNames());
        for (Rewrite rewrite : Rewrite.values()) {
            names.add(rewrite.logName());
        }
        return names;
    }
}
