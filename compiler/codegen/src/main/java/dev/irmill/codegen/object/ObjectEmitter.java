package dev.irmill.codegen.object;

import dev.irmill.codegen.demand.Refusals;
import dev.irmill.ir.Function;
import dev.irmill.ir.IrModule;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** Collects the code of a module's functions, and makes an x86-64 ELF object or assembly text of the whole module. */
public final class ObjectEmitter {
    private final IrModule module;

    private final SymbolNames names;
    private final Map<Function, FunctionCode> codes = new HashMap<>();

    public ObjectEmitter(IrModule module, boolean positionIndependent) {
        this.module = module;

        this.names = new SymbolNames(module, positionIndependent);
        for (Function function : module.definitions()) {
            codes.put(function, new FunctionCode(function, codes.size(), names));
        }
    }

    /**
     * Where a defined function's code goes. Different threads may fill different functions'. Those that are {@code
     * available_externally} need none.
     */
    public FunctionCode begin(Function function) {
        return Objects.requireNonNull(codes.get(function), "the function has no body");
    }

    /** The relocatable ELF file, which is of no use if anything is refused. */
    public byte[] object(Refusals refusals) {
        Labels labels = new Labels(names, codes);
        Sections sections = new Sections(module, labels);

        return write(new ElfAssembler(module.sourceFileName(), labels, sections), labels, sections, refusals);
    }

    /** The same as text for the GNU assembler. The functions must have been given their text. */
    public byte[] assembly(Refusals refusals) {
        Labels labels = new Labels(names, codes);
        Sections sections = new Sections(module, labels);
        return write(new TextAssembler(module.sourceFileName(), labels), labels, sections, refusals);
    }

    private byte[] write(Assembler out, Labels labels, Sections sections, Refusals refusals) {
        new ModuleWriter(module, codes, labels, sections, out, refusals).write();
        return out.finish();
    }
}
