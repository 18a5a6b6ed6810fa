package dev.irmill.prove.semantics;

/** Says that some code holds a construct that has no encoding, so that nothing is claimed about it. */
public final class Unsupported extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Unsupported(String construct) {
        super(construct, null, false, false);
    }
}
