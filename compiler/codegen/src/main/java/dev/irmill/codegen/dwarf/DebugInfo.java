package dev.irmill.codegen.dwarf;

import dev.irmill.ir.Attachments;
import dev.irmill.ir.GlobalVariable;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Metadata;
import dev.irmill.ir.MetadataNode;
import dev.irmill.ir.debug.Expression;
import dev.irmill.ir.schema.DwarfNames;
import java.math.BigInteger;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes all of a module's DWARF but the line table, which the assembler makes. */
public final class DebugInfo {
    public static final String LINE_SECTION = ".debug_line";

    private static final int LANGUAGE_C_PLUS_PLUS = 0x04;
    private static final int LANGUAGE_C99 = 0x0c;
    private static final int ADDRESS_INDEX_VERSION = 2;

    private final Units units;
    private final DwarfSink sink;
    private final Output out;
    private final Entries entries;
    private final Lists lists;

    public DebugInfo(Units units, DwarfSink sink) {
        this.units = units;
        this.sink = sink;
        this.out = new Output(sink);
        this.entries = new Entries(sink);
        this.lists = new Lists(out, units);
    }

    /** @param functions the scopes of those that have code */
    public void write(IrModule module, List<Scopes> functions) {
        int lines = sink.newMark();
        sink.section(LINE_SECTION);
        sink.define(lines);
        List<Entry.Code> code = functions.stream()
                .map(scopes ->
                        new Entry.Code(scopes.function(), scopes.root().spans.get(0)))
                .toList();
        describeUnit(lines, code);

        Set<MetadataNode> concrete = survey(functions);
        addGlobals(module);
        for (Scopes function : functions) {
            new FunctionEntries(function, entries, lists, sink).add(concrete.contains(function.root().node));
        }
        for (MetadataNode unit : units.all()) {
            for (String field : List.of("enums", "retainedTypes", "imports")) {
                Fields.list(unit, field).stream()
                        .filter(Declarations::isDeclaredAlways)
                        .forEach(entries::of);
            }
        }
        entries.describeAll(new Declarations(entries, concrete)::describe);

        int start = new InfoSection(out, units).write(entries.unit);
        lists.write();
        writeAddressIndex(code, start);
    }

    private void describeUnit(int lines, List<Entry.Code> code) {
        MetadataNode first = units.all().get(0);
        // A debugger goes by the front end's name, as it does for where a prologue ends.
        String producer = first.textField("producer");
        entries.unit.text(At.PRODUCER, producer.isEmpty() ? "irmill" : producer + " with irmill");
        entries.unit.number(At.LANGUAGE, languageOf(first));
        entries.unit.text(At.NAME, units.fileName()).text(At.COMP_DIR, units.directory());
        entries.unit.sectionOffset(At.STMT_LIST, lines);
        if (!code.isEmpty()) {
            entries.unit.put(At.LOW_PC, Form.ADDR, 0, null).sectionOffset(At.RANGES, lists.addRanges(code));
        }
    }

    private static long languageOf(MetadataNode unit) {
        long language = DwarfNames.LANGUAGES.numberOf(unit.field("language"));
        boolean isCxx = unit.field("sourceLanguageName") instanceof Metadata.Literal name
                && name.spelling().contains("plus_plus");
        if (language != 0) {
            return language;
        }
        return isCxx ? LANGUAGE_C_PLUS_PLUS : LANGUAGE_C99;
    }

    /** Notes every local variable, and returns the functions that have code in one place only. */
    private Set<MetadataNode> survey(List<Scopes> functions) {
        Set<MetadataNode> seen = new HashSet<>();
        Set<MetadataNode> concrete = new HashSet<>();
        for (Scopes function : functions) {
            for (Scope scope : function.all()) {
                scope.variables.keySet().forEach(entries::noteVariable);
                if (!scope.isFunction() || scope.spans.isEmpty()) {
                    continue;
                }
                boolean isFirst = seen.add(scope.node);
                if (isFirst) {
                    Fields.list(scope.node, "retainedNodes").stream()
                            .filter(retained -> retained.kind().equals("DILocalVariable"))
                            .forEach(entries::noteVariable);
                }
                if (isFirst && scope == function.root()) {
                    concrete.add(scope.node);
                } else {
                    concrete.remove(scope.node);
                }
            }
        }
        return concrete;
    }

    private void addGlobals(IrModule module) {
        Set<MetadataNode> located = new HashSet<>();
        for (GlobalVariable global : module.variables()) {
            for (Attachments.Entry attachment : global.metadata().entries()) {
                if (attachment.kind().equals("dbg") && sink.isDefined(global)) {
                    addGlobal(attachment.node(), global, located);
                }
            }
        }
        units.all().forEach(unit -> Fields.list(unit, "globals").forEach(listed -> addGlobal(listed, null, located)));
    }

    /** A variable that has no global is a constant, or is optimized out. String literals have no name. */
    private void addGlobal(MetadataNode pair, @Nullable GlobalVariable global, Set<MetadataNode> located) {
        MetadataNode variable = pair.nodeField("var");
        MetadataNode words = pair.nodeField("expr");
        if (variable == null || words == null || variable.textField("name").isEmpty()) {
            return;
        }
        Entry entry = entries.of(variable);
        Expression expression = Expression.of(words);
        if (expression == null || expression.fragment() != null || (global == null && !expression.computed())) {
            return;
        }
        List<Expression.Operation> steps =
                expression.operations().subList(1, expression.operations().size());
        if (steps.stream().anyMatch(step -> step.code() >= Expression.FRAGMENT) || !located.add(variable)) {
            return;
        }
        if (global != null) {
            Location.Builder location = new Location.Builder().address(global);
            steps.forEach(location::operation);
            entry.location(
                    At.LOCATION,
                    (expression.computed() ? location.operation(Expression.STACK_VALUE) : location).build());
        } else if (steps.size() == 1 && steps.get(0).argumentCount() == 1) {
            entry.constant(At.CONST_VALUE, BigInteger.valueOf(steps.get(0).first()));
        }
    }

    /** Elfutils, and so perf, look an address up here and nowhere else. */
    private void writeAddressIndex(List<Entry.Code> code, int unit) {
        out.sink().section(".debug_aranges");
        int end = out.openTable();
        out.bytes().u16(ADDRESS_INDEX_VERSION);
        out.sink().offsetOf(unit);
        out.bytes().u8(Long.BYTES).u8(0).u32(0); // No segments, and padding up to a pair of addresses.
        for (Entry.Code function : code) {
            out.sink().codeAddress(function.function(), 0);
            out.sink().codeDistance(function.function(), 0, function.span().end(), Long.BYTES);
        }
        out.bytes().u64(0).u64(0);
        out.sink().define(end);
    }
}
