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
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A module's inline and module-level assembly. It is for one thread, which takes the functions in the module's order, as
 * an assembler that read the listing would.
 */
public final class ModuleAssembly {
    private static final String TO_INTEL = ".intel_syntax noprefix";
    private static final String TO_ATT = ".att_syntax";

    /** As rustc writes it. The GNU assembler would want percent signs after it. */
    private static final Pattern BARE_INTEL = Pattern.compile("(?m)\\.intel_syntax(?=[ \\t]*+(;|$))");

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
            listing = "\t" + listed(text) + "\n";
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
        lines.add(listed(intel ? TO_INTEL + "\n\t" + text.strip() : text));
        instructions().useIntelSyntax(false);
        body.assemble(String.join("\n", printer.after()), owner);
        lines.addAll(printer.after());
        return String.join("\n\t", lines);
    }

    /** A text that has just been assembled, so that other assemblers read it alike and are left as they were. */
    private String listed(String text) {
        return "#APP\n\t"
                + BARE_INTEL.matcher(text.strip()).replaceAll(TO_INTEL)
                + (instructions().usesIntelSyntax() ? "\n\t" + TO_ATT : "")
                + (text.contains(".altmacro") ? "\n\t.noaltmacro" : "")
                + "\n\t#NO_APP";
    }

    /** Comes after all functions. */
    public Assembled finish() {
        return assembler == null ? Assembled.NOTHING : assembler.finish(emitter.compiledNames()::contains);
    }
}
