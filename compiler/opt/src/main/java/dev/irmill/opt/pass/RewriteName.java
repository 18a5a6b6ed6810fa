package dev.irmill.opt.pass;

/** What the pass log counts: a hand-written {@link Rewrite}, or a declared rule. */
public interface RewriteName {
    String logName();
}
