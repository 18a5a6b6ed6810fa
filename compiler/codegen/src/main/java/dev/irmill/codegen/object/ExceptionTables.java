package dev.irmill.codegen.object;

import dev.irmill.codegen.bytes.ByteSink;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.Constant;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Symbol;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Writes the tables from which a personality routine learns where a function's calls unwind to, and for which types.
 *
 * <p>A table has four parts: the call sites, each with its landing pad and first action; the actions, which are linked
 * lists of type numbers; the types, indexed backwards from their end; and the lists of the exception specifications. A
 * call that no site covers ends the program, so the code between invokes gets sites too, with no pad.
 */
final class ExceptionTables {
    /** A signed 32-bit distance from the field to the target. */
    static final int RELATIVE_ENCODING = 0x1b;

    /** The same, to a cell that holds the target's address. */
    static final int INDIRECT_ENCODING = 0x9b;

    private static final int OMITTED = 0xff;
    private static final int UDATA4_ENCODING = 0x03;

    private record Site(Label start, Label end, @Nullable Label pad, int action) {}

    private final Labels labels;
    private final Sections sections;
    private final Assembler out;
    private final Map<Label, Label> personalityCells = new LinkedHashMap<>();
    private final Map<Label, Label> typeCells = new LinkedHashMap<>();

    ExceptionTables(Labels labels, Sections sections, Assembler out) {
        this.labels = labels;
        this.sections = sections;
        this.out = out;
    }

    Label personalityCell(Constant routine, Function user) {
        if (!(routine instanceof Symbol)) {
            throw CompileException.unsupported("a personality that is not a function's name", user);
        }
        return personalityCells.computeIfAbsent(labels.of(routine), this::newPersonalityCell);
    }

    /** Objects share one cell for a routine that they can all name. */
    private Label newPersonalityCell(Label routine) {
        if (routine.binding == Elf.STB_LOCAL) {
            return labels.fresh("personality");
        }
        Label cell = new Label("DW.ref." + routine.name);
        cell.binding = Elf.STB_WEAK;
        cell.visibility = Elf.STV_HIDDEN;
        cell.type = Elf.STT_OBJECT;
        return cell;
    }

    void write(PlacedCode placed, Label table) {
        Function function = placed.code().function;
        Actions actions = new Actions(new TypeIds(function));
        List<Site> sites = sites(placed, actions);
        List<Constant> types = actions.ids.types();

        int sitesSize = 0;
        for (Site site : sites) {
            sitesSize += 3 * Integer.BYTES + lebSize(site.action());
        }
        ByteSink header = new ByteSink().u8(OMITTED);
        if (types.isEmpty() && actions.specifications.size() == 0) {
            header.u8(OMITTED);
        } else {
            int toEndOfTypes = 1 + lebSize(sitesSize) + sitesSize + actions.records.size();
            header.u8(INDIRECT_ENCODING).uleb128(toEndOfTypes + (long) Integer.BYTES * types.size());
        }
        header.u8(UDATA4_ENCODING).uleb128(sitesSize);

        out.section(sections.beside(function, Sections.Kind.EXCEPTIONS));
        out.define(table);
        out.bytes(header.toArray());
        for (Site site : sites) {
            out.reference(site.start(), placed.begin(), 0, Integer.BYTES);
            out.reference(site.end(), site.start(), 0, Integer.BYTES);
            out.reference(Objects.requireNonNullElse(site.pad(), placed.begin()), placed.begin(), 0, Integer.BYTES);
            out.bytes(new ByteSink().uleb128(site.action()).toArray());
        }
        out.bytes(actions.records.toArray());
        for (int i = types.size() - 1; i >= 0; i--) {
            writeType(types.get(i), function);
        }
        out.bytes(actions.specifications.toArray());
    }

    private List<Site> sites(PlacedCode placed, Actions actions) {
        FunctionCode code = placed.code();
        List<Site> sites = new ArrayList<>();
        Label covered = placed.begin();
        int coveredTo = 0;
        for (FunctionCode.Invoke invoke : code.invokes) {
            Label start = labels.temporary(code.labelName(invoke.start()));
            if (invoke.start() > coveredTo) {
                sites.add(new Site(covered, start, null, 0));
            }
            covered = labels.temporary(code.labelName(invoke.end()));
            coveredTo = invoke.end();
            Label pad = labels.temporary(code.labelName(invoke.pad()));
            sites.add(new Site(start, covered, pad, actions.of(invoke.landingPad())));
        }
        if (coveredTo < code.bytes.length) {
            sites.add(new Site(covered, placed.end(), null, 0));
        }
        return sites;
    }

    private void writeType(Constant type, Function user) {
        if (type.isZero()) {
            out.integer(0, Integer.BYTES);
            return;
        }
        if (!(type instanceof Symbol)) {
            throw CompileException.unsupported("a landingpad clause that is not a global's name", user);
        }
        Label field = labels.fresh("type");
        out.define(field);
        out.reference(typeCells.computeIfAbsent(labels.of(type), key -> labels.fresh("cell")), field, 0, Integer.BYTES);
    }

    /** The tables are read-only, so the addresses that the loader must fill in stand apart from them. */
    void writeCells() {
        personalityCells.forEach((routine, cell) -> {
            Section.Group group = cell.temporary ? null : new Section.Group(cell, true);
            writeCell(sections.get(Sections.Kind.DATA, "." + cell.name, group), cell, routine);
        });
        typeCells.forEach((type, cell) ->
                writeCell(sections.get(Sections.Kind.READ_ONLY_AFTER_RELOCATION, "", null), cell, type));
    }

    private void writeCell(Section section, Label cell, Label target) {
        out.section(section);
        out.declare(cell);
        out.align(Long.BYTES);
        out.define(cell);
        out.reference(target, null, 0, Long.BYTES);
        out.size(cell, Long.BYTES);
    }

    private static int lebSize(int value) {
        return new ByteSink().uleb128(value).size();
    }

    /** One function's action records and exception specifications. */
    private static final class Actions {
        final TypeIds ids;
        final ByteSink records = new ByteSink();
        final ByteSink specifications = new ByteSink();
        private final Map<List<Integer>, Integer> chains = new HashMap<>();
        private final Map<Constant, Integer> filters = new HashMap<>();

        Actions(TypeIds ids) {
            this.ids = ids;
        }

        /** One more than the offset of a pad's first record; 0 if it only cleans up. */
        int of(Instruction landingPad) {
            if (landingPad.operandCount() == 0) {
                return 0;
            }
            List<Integer> chain = new ArrayList<>();
            for (int i = 0; i < landingPad.operandCount(); i++) {
                Constant clause = (Constant) landingPad.operand(i);
                chain.add(clause.type().isAggregate() ? filters.computeIfAbsent(clause, this::add) : ids.idOf(clause));
            }
            if (landingPad.has(Flags.CLEANUP)) {
                chain.add(0);
            }
            return chains.computeIfAbsent(chain, this::add);
        }

        private int add(Constant filter) {
            int number = -1 - specifications.size();
            for (long i = 0; i < filter.type().elementCount(); i++) {
                specifications.uleb128(ids.idOf(Objects.requireNonNull(filter.element(i))));
            }
            specifications.u8(0);
            return number;
        }

        private int add(List<Integer> chain) {
            int first = records.size() + 1;
            for (int i = 0; i < chain.size(); i++) {
                // The link is the distance from its own byte to the next record.
                records.sleb128(chain.get(i)).u8(i + 1 < chain.size() ? 1 : 0);
            }
            return first;
        }
    }
}
