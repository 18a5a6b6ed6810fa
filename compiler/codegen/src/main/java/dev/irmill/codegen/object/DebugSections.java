package dev.irmill.codegen.object;

import dev.irmill.codegen.dwarf.DebugInfo;
import dev.irmill.codegen.dwarf.DwarfSink;
import dev.irmill.codegen.dwarf.Scopes;
import dev.irmill.ir.Function;
import dev.irmill.ir.Global;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.MetadataNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Takes DWARF to an assembler, with labels for its marks and for places in the code. */
final class DebugSections implements DwarfSink {
    private final Labels labels;
    private final Sections sections;
    private final Assembler out;
    private final SourceLines source;
    private final Map<Function, PlacedCode> placed = new HashMap<>();
    private final List<Label> marks = new ArrayList<>();

    DebugSections(Labels labels, Sections sections, Assembler out, SourceLines source) {
        this.labels = labels;
        this.sections = sections;
        this.out = out;
        this.source = source;
    }

    void write(IrModule module, List<PlacedCode> functions) {
        if (source.units().all().isEmpty()) {
            return;
        }
        List<Scopes> described = new ArrayList<>();
        for (PlacedCode function : functions) {
            Scopes scopes = function.code().scopes;
            if (scopes != null && scopes.hasCode()) {
                described.add(scopes);
                placed.put(function.code().function, function);
            }
        }
        new DebugInfo(source.units(), this).write(module, described);
    }

    @Override
    public void section(String name) {
        out.section(name.equals(".debug_str") ? sections.strings(name, Elf.SHT_PROGBITS) : sections.unloaded(name));
    }

    @Override
    public void bytes(byte[] bytes) {
        out.bytes(bytes);
    }

    @Override
    public int newMark() {
        marks.add(labels.fresh("debug"));
        return marks.size() - 1;
    }

    @Override
    public void define(int mark) {
        out.define(marks.get(mark));
    }

    @Override
    public void offsetOf(int mark) {
        out.reference(marks.get(mark), null, 0, Integer.BYTES);
    }

    @Override
    public void distance(int from, int to) {
        out.reference(marks.get(to), marks.get(from), 0, Integer.BYTES);
    }

    @Override
    public void codeAddress(Function function, int offset) {
        out.codeAddress(Objects.requireNonNull(placed.get(function)), offset);
    }

    @Override
    public void codeDistance(Function function, int from, int to, int size) {
        out.codeDistance(Objects.requireNonNull(placed.get(function)), from, to, size);
    }

    @Override
    public boolean isDefined(Global global) {
        return labels.isDefined(global);
    }

    @Override
    public void address(Global global) {
        if (global.threadLocal() == Global.ThreadLocalMode.NONE) {
            out.reference(labels.of(global.symbol()), null, 0, Long.BYTES);
        } else {
            out.threadOffset(labels.of(global.symbol()));
        }
    }

    @Override
    public int fileNumber(MetadataNode file) {
        return source.numberOf(file);
    }
}
