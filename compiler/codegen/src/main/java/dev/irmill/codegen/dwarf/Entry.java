package dev.irmill.codegen.dwarf;

import dev.irmill.ir.Function;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A debugging information entry, while the tree is being built. */
final class Entry {
    /** The rank of all whose order does not matter. */
    static final int LAST = Integer.MAX_VALUE;

    /** @param value what the form needs beside the number: a string, an entry, a location or some code */
    record Attribute(
            At name, Form form, long number, @Nullable Object value) {}

    record Code(Function function, Scope.Span span) {}

    final int tag;
    final List<Attribute> attributes = new ArrayList<>();
    final List<Entry> children = new ArrayList<>(0);

    /** Entries stand among their siblings by this, and then in the order in which they were added. */
    int rank = LAST;

    // Set as the unit is laid out.
    int offset;
    int abbreviation;

    private @Nullable Entry parent;

    Entry(int tag) {
        this.tag = tag;
    }

    /** Returns the child. */
    Entry add(Entry child) {
        child.parent = this;
        children.add(child);
        return child;
    }

    boolean isWithin(Entry other) {
        Entry at = this;
        while (at != null && at != other) {
            at = at.parent;
        }
        return at != null;
    }

    Entry number(At name, long number) {
        return put(name, Form.UDATA, number, null);
    }

    Entry unlessZero(At name, long number) {
        return number == 0 ? this : number(name, number);
    }

    /** A number of either sign. One that needs more than 64 bits is left out. */
    Entry constant(At name, BigInteger number) {
        boolean fits = number.bitLength() < Long.SIZE + (number.signum() < 0 ? 0 : 1);
        return fits ? put(name, number.signum() < 0 ? Form.SDATA : Form.UDATA, number.longValue(), null) : this;
    }

    Entry flag(At name, boolean set) {
        return set ? put(name, Form.FLAG_PRESENT, 0, null) : this;
    }

    /** An empty text is left out. */
    Entry text(At name, String text) {
        return text.isEmpty() ? this : put(name, Form.STRP, 0, text);
    }

    Entry reference(At name, @Nullable Entry target) {
        return target == null ? this : put(name, Form.REF4, 0, target);
    }

    Entry location(At name, Location location) {
        return put(name, Form.EXPRLOC, 0, location);
    }

    Entry sectionOffset(At name, int mark) {
        return put(name, Form.SEC_OFFSET, mark, null);
    }

    Entry code(Function function, Scope.Span span) {
        Code code = new Code(function, span);
        return put(At.LOW_PC, Form.ADDR, 0, code).put(At.HIGH_PC, Form.DATA4, 0, code);
    }

    Entry put(At name, Form form, long number, @Nullable Object value) {
        attributes.add(new Attribute(name, form, number, value));
        return this;
    }
}
