package dev.irmill.ir;

/** A group of globals that the linker keeps or drops together. */
public final class Comdat {
    /** How the linker chooses among groups of one name. The keyword is the name in lower case. */
    public enum Selection {
        ANY,
        EXACTMATCH,
        LARGEST,
        NODEDUPLICATE,
        SAMESIZE
    }

    private final String name;
    private Selection selection = Selection.ANY;

    Comdat(String name) {
        this.name = name;
    }

    public String name() {
        return name;
    }

    public Selection selection() {
        return selection;
    }

    public void setSelection(Selection selection) {
        this.selection = selection;
    }
}
