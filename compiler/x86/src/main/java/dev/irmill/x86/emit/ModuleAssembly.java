package dev.irmill.x86.emit;

import dev.irmill.codegen.assembly.FunctionBody;
import dev.irmill.codegen.assembly.Limits;
import dev.irmill.codegen.assembly.ModuleAssembler;
import dev.irmill.codegen.object.Assembled;
import dev.irmill.codegen.object.FunctionCode;
import dev.irmill.codegen.object.ObjectEmitter;
import dev.irmill.ir.Function;
import dev.irmill.ir.Job;
import dev.irmill.ir.log.PassLog;
import dev.irmill.x86.assembler.X86InstructionSet;
import dev.irmill.x86.inline.OperandPrinter;
import dev.irmill.x86.inline.Template;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A module's inline and module-level assembly. It is for one thread, which takes the functions in the module's order, as
 * an assembler that read the listing would.
 */
public final class ModuleAssembly {
    private static final String TO_INTEL = ".intel_syntax noprefix";
    private static final String TO_ATT = ".att_syntax";

    private final ObjectEmitter emitter;
    private final PassLog log;
    private final Job job;
    private @Nullable X86InstructionSet instructions;
    private @Nullable ModuleAssembler assembler;
    private int statements;
    private String listing = "";

    public ModuleAssembly(ObjectEmitter emitter, PassLog log, Job job) {
        this.job = job;
        this.emitter = emitter;
        this.log = log;
    }

    private X86InstructionSet instructions() {
        instructions = instructions != null ? instructions : new X86InstructionSet();
        return instructions;
    }

    private ModuleAssembler assembler() {
        assembler = assembler != null
                ? assembler
                : new ModuleAssembler(instructions(), Limits.standard(job::poll), log::warn);
        return assembler;
    }

    /** Comes before any function. */
    public void assembleModuleLevel(String text) {
        if (!text.isBlank()) {
            assembler().assembleModuleLevel(text);
            listing = "\t#APP\n" + text + "\n" + (instructions().usesIntelSyntax() ? "\t" + TO_ATT + "\n" : "")
                    + "\t#NO_APP\n";
        }
    }

    /** The lines that stand for the module-level assembly. */
    public String listing() {
        return listing;
    }

    FunctionBody begin(Function function, FunctionCode code) {
        return assembler().begin(function, emitter.sectionOf(function), code.prefixSize());
    }

    /** Assembles one statement, and returns its lines for the listing. */
    String assemble(FunctionBody body, OperandPrinter printer, boolean intel, Function function) {
        String owner = Template.ownerOf(function);
        String text = printer.text(statements++);
        instructions().useIntelSyntax(false);
        body.assemble(String.join("\n", printer.before()), owner);
        instructions().useIntelSyntax(intel);
        body.assemble(text, owner);
        List<String> lines = new ArrayList<>(printer.before());
        lines.addAll(intel ? List.of("#APP", TO_INTEL, text.strip()) : List.of("#APP", text.strip()));
        lines.addAll(instructions().usesIntelSyntax() ? List.of(TO_ATT, "#NO_APP") : List.of("#NO_APP"));
        instructions().useIntelSyntax(false);
        body.assemble(String.join("\n", printer.after()), owner);
        lines.addAll(printer.after());
        return String.join("\n\t", lines);
    }

    /** Comes after all functions. */
    public Assembled finish() {
        return assembler == null ? Assembled.NOTHING : assembler.finish(emitter.compiledNames()::contains);
    }
}
