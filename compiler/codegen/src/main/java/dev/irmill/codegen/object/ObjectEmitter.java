package dev.irmill.codegen.object;

import dev.irmill.codegen.demand.Refusals;
import dev.irmill.codegen.dwarf.Units;
import dev.irmill.ir.Function;
import dev.irmill.ir.Global;
import dev.irmill.ir.IrModule;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Collects the code of a module's functions, and makes an x86-64 ELF object or assembly text of the whole module. */
public final class ObjectEmitter {
    private final IrModule module;
    private final OwnSections own;
    private final SymbolNames names;
    private final Map<Function, FunctionCode> codes = new HashMap<>();

    /** Only answers {@link #sectionOf}. */
    private @Nullable Sections planned;

    public ObjectEmitter(IrModule module, boolean positionIndependent, OwnSections own) {
        this.module = module;
        this.own = own;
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

    /** The section that a function's inline assembly starts in. */
    public Assembled.SectionName sectionOf(Function function) {
        if (planned == null) {
            planned = new Sections(module, own, new Labels(names, codes, Assembled.NOTHING));
        }
        return planned.nameOf(function);
    }

    /** The names that compiled code and data define, once all code is made. */
    public Set<String> compiledNames() {
        Labels labels = new Labels(names, codes, Assembled.NOTHING);
        Set<String> defined = new HashSet<>();
        for (Global global : module.globals()) {
            if (labels.isDefined(global)) {
                defined.add(names.of(global));
                defined.add(names.inCode(global));
            }
        }
        codes.values().forEach(code -> defined.addAll(code.innerNames()));
        return defined;
    }

    /** The relocatable ELF file, which is of no use if anything is refused. */
    public byte[] object(Assembled assembled, Refusals refusals) {
        Labels labels = new Labels(names, codes, assembled);
        Sections sections = new Sections(module, own, labels);
        SourceLines source = new SourceLines(Units.of(module));
        Assembler out = new ElfAssembler(module.sourceFileName(), labels, sections, assembled, source);
        new ModuleWriter(module, codes, labels, sections, out, refusals).write("", source);
        return out.finish();
    }

    /**
     * The same as text for the GNU assembler. The functions must have been given their text.
     *
     * @param moduleLevelText the lines that stand for the module's own assembly
     */
    public byte[] assembly(Assembled assembled, String moduleLevelText, Refusals refusals) {
        Labels labels = new Labels(names, codes, assembled);
        Sections sections = new Sections(module, own, labels);
        SourceLines source = new SourceLines(Units.of(module));
        Assembler out = new TextAssembler(module.sourceFileName(), labels, source);
        new ModuleWriter(module, codes, labels, sections, out, refusals).write(moduleLevelText, source);
        return out.finish();
    }
}
