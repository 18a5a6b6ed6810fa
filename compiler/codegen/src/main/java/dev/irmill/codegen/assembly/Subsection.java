package dev.irmill.codegen.assembly;

import dev.irmill.codegen.bytes.ByteSink;
import dev.irmill.codegen.object.Assembled;
import dev.irmill.codegen.object.Elf;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Fragments that lie one after another: a subsection of the assembly's own, or the body of a function. */
final class Subsection {
    final Assembled.SectionName section;

    /** Whether offsets in it are offsets in its section. */
    final boolean startsSection;

    /** How far its start lies past a multiple of its alignment. */
    final long origin;

    final List<Fragment> fragments = new ArrayList<>();

    /** How many of the fragments are settled. */
    int settled;

    long alignment = 1;

    Subsection(Assembled.SectionName section, boolean startsSection, long origin) {
        this.section = section;
        this.startsSection = startsSection;
        this.origin = origin;
    }

    boolean takesNoRoom() {
        return section.type() == Elf.SHT_NOBITS;
    }

    List<Fragment> unsettled() {
        return fragments.subList(settled, fragments.size());
    }

    /** The size of its settled part. */
    long size() {
        return settled == 0 ? 0 : fragments.get(settled - 1).offset + fragments.get(settled - 1).size;
    }

    /** Where in it an address lies; null if elsewhere, or if that is the linker's to say. */
    @Nullable
    Long offsetOf(Evaluator.Sum address) {
        AssemblySymbol label = address.plus();
        boolean plain = address.minus() == null
                && (address.variant().isEmpty() || address.variant().equals("PLT"));
        if (!plain || label == null || label.fragment == null || label.fragment.owner != this) {
            return null;
        }
        return label.isPreemptible() ? null : label.address() + address.addend();
    }

    byte[] contents(InstructionSet target) {
        ByteSink out = new ByteSink();
        fragments.forEach(fragment -> fragment.write(out, target));
        return out.toArray();
    }
}
