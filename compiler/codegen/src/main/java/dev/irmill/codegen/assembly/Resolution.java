package dev.irmill.codegen.assembly;

import dev.irmill.codegen.object.Assembled;
import dev.irmill.codegen.object.Relocation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Turns settled fragments and symbols into what an object file is made of. */
final class Resolution {
    private final Output out;
    private final InstructionSet target;
    private final Evaluator evaluator;
    private final Map<Subsection, List<Assembled.Mark>> labels = new HashMap<>();
    private final Map<Subsection, List<Assembled.Field>> requested = new HashMap<>();

    Resolution(Output out, InstructionSet target) {
        this.out = out;
        this.target = target;
        evaluator = new Evaluator(out.limits, true);
    }

    /** Comes first, since it notes each subsection's labels. */
    List<Assembled.Symbol> symbols(Predicate<String> compiled, Set<AssemblySymbol> weakReferences) {
        List<Assembled.Symbol> all = new ArrayList<>();
        for (AssemblySymbol symbol : out.symbols.all()) {
            if (symbol.isDefined() && compiled.test(symbol.name)) {
                throw symbol.place.error("'" + symbol.name + "' is defined by compiled code too");
            }
            if (!symbol.isDefined()
                    && symbol.name.startsWith(Assembled.TEMPORARY_PREFIX)
                    && !compiled.test(symbol.name)) {
                throw symbol.place.error(
                        "'" + Objects.requireNonNullElse(symbol.awaitedAs, symbol.name) + "' is not defined");
            }
            if (symbol.fragment != null) {
                labels.computeIfAbsent(symbol.fragment.owner, key -> new ArrayList<>())
                        .add(new Assembled.Mark(symbol.name, symbol.address()));
            }
            if (!(symbol.value instanceof Expression.Register)) {
                Long size = symbol.size == null ? null : evaluator.constant(symbol.size, symbol.place);
                Assembled.Definition definition = definitionOf(symbol, weakReferences.contains(symbol));
                all.add(new Assembled.Symbol(
                        symbol.name, symbol.binding, symbol.type, symbol.visibility, size, definition));
            }
        }
        return all;
    }

    private Assembled.@Nullable Definition definitionOf(AssemblySymbol symbol, boolean weak) {
        if (symbol.value == null) {
            if (symbol.commonAlignment != 0) {
                return new Assembled.Common(symbol.commonAlignment);
            }
            return symbol.fragment != null ? new Assembled.Marked() : null;
        }
        Evaluator.Sum sum = evaluator.sum(symbol.value, symbol.place);
        if (sum.minus() != null || !sum.variant().isEmpty()) {
            // No symbol of the file can hold it, and the references to a local one have been given its value.
            if (symbol.isPreemptible()) {
                throw symbol.place.error("no symbol can have this value");
            }
            return new Assembled.Unlisted();
        }
        return new Assembled.Equal(
                nameOf(sum.plus()), sum.addend(), weak && sum.plus() != null && sum.plus().mentions == 1);
    }

    private static @Nullable String nameOf(@Nullable AssemblySymbol symbol) {
        return symbol == null ? null : symbol.name;
    }

    /** Finds the fields of the {@code .reloc} directives. */
    void placeRequests() {
        for (Output.Request request : out.requests) {
            Evaluator.Sum field = evaluator.sum(request.field(), request.place());
            Evaluator.Sum value = evaluator.sum(request.value(), request.place());
            AssemblySymbol label = field.plus();
            if (label == null || label.fragment == null || field.minus() != null || value.minus() != null) {
                throw request.place().error("expected a place relative to a label, and a symbol with an addend");
            }
            Subsection owner = label.fragment.owner;
            long offset = label.address() + field.addend();
            if (offset < 0 || offset > owner.size() - request.kind().size() || owner.takesNoRoom()) {
                throw request.place().error("the place is outside the assembly's bytes");
            }
            requested
                    .computeIfAbsent(owner, key -> new ArrayList<>())
                    .add(new Assembled.Field(
                            (int) offset, request.kind(), nameOf(value.plus()), null, value.addend(), true));
        }
    }

    Assembled.Piece piece(Subsection subsection) {
        byte[] bytes = subsection.takesNoRoom() ? new byte[0] : subsection.contents(target);
        List<Assembled.Field> fields = new ArrayList<>(requested.getOrDefault(subsection, List.of()));
        for (Fragment fragment : subsection.fragments) {
            for (Fragment.Pending pending : fragment.fixups()) {
                Assembled.Field field = resolve(fragment, pending, bytes);
                if (field != null) {
                    fields.add(field);
                }
            }
        }
        return new Assembled.Piece(
                subsection.section,
                subsection.alignment,
                bytes,
                subsection.size() - bytes.length,
                labels.getOrDefault(subsection, List.of()),
                fields);
    }

    /** Fills in a field; or returns it, if its value depends on more than its subsection. */
    private Assembled.@Nullable Field resolve(Fragment fragment, Fragment.Pending pending, byte[] bytes) {
        Fixup.Kind kind = pending.fixup().kind();
        int offset = (int) fragment.offset + pending.offset();
        Evaluator.Sum sum = evaluator.sum(pending.fixup().value(), pending.place());
        Long near = kind.isRelative() ? fragment.owner.offsetOf(sum) : null;
        if (near != null || (sum.isConstant() && !kind.isRelative())) {
            long value = near != null ? near - offset : sum.addend();
            if (!kind.holds(value)) {
                throw pending.place().error(value + " does not fit in " + Byte.SIZE * kind.size() + " bits");
            }
            for (int i = 0; i < kind.size(); i++) {
                bytes[offset + i] = (byte) (value >> (Byte.SIZE * i));
            }
            return null;
        }
        String symbol = nameOf(sum.plus());
        boolean relative = kind.isRelative() || sum.minus() != null;
        Relocation relocation = kind.relocation(Objects.requireNonNullElse(symbol, ""), sum.variant(), relative);
        if (relocation == null || (kind.isRelative() && sum.minus() != null)) {
            throw pending.place().error("no relocation can express the value");
        }
        return new Assembled.Field(offset, relocation, symbol, nameOf(sum.minus()), sum.addend(), false);
    }
}
