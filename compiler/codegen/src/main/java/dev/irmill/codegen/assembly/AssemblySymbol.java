package dev.irmill.codegen.assembly;

import dev.irmill.codegen.object.Elf;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A name as assembly knows it: a label, a symbol that equals an expression, or one that is defined elsewhere. */
public final class AssemblySymbol {
    final String name;

    /** Where it was defined, or else first named. */
    Statement place;

    /** A label's fragment, and its offset in that. */
    @Nullable
    Fragment fragment;

    int offset;

    @Nullable
    Expression value;

    /** Whether a later definition has taken its name. What referred to it until then still does. */
    boolean superseded;

    /** As ELF numbers them; null for what no directive has said. */
    @Nullable
    Integer binding;

    @Nullable
    Integer type;

    @Nullable
    Integer visibility;

    @Nullable
    Expression size;

    /** Not 0 for a common symbol. */
    long commonAlignment;

    /** How many times the text has named it. */
    int mentions;

    /** For a numeric label that is awaited: how the text spells it. */
    @Nullable
    String awaitedAs;

    AssemblySymbol(String name, Statement place) {
        this.name = name;
        this.place = place;
    }

    boolean isDefined() {
        return fragment != null || value != null || commonAlignment != 0;
    }

    /** Whether the linker may have references reach another definition, or none directly. */
    boolean isPreemptible() {
        return (binding != null && binding != Elf.STB_LOCAL) || (type != null && type == Elf.STT_GNU_IFUNC);
    }

    /** A label's offset in its subsection, as the fragments lie now. */
    long address() {
        return Objects.requireNonNull(fragment).offset + offset;
    }
}
