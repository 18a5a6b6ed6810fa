package dev.irmill.codegen.assembly;

import dev.irmill.codegen.object.Assembled;
import dev.irmill.ir.Function;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Assembles all the assembly of one module: first its module-level text, then its functions, in order. */
public final class ModuleAssembler {
    /** These ask for nothing that changes the program. */
    private static final Set<String> HARMLESS = Set.of(
            ".extern",
            ".cfi_sections",
            ".addrsig",
            ".addrsig_sym",
            ".arch",
            ".list",
            ".nolist",
            ".title",
            ".sbttl",
            ".psize",
            ".eject",
            ".print",
            ".line",
            ".func",
            ".endfunc");

    private static final Set<String> REFUSED = Set.of(
            ".include",
            ".incbin",
            ".loc",
            ".stabs",
            ".stabn",
            ".stabd",
            ".struct",
            ".offset",
            ".end",
            ".bundle_align_mode",
            ".bundle_lock",
            ".bundle_unlock",
            ".tfloat",
            ".cfi_label",
            ".cg_profile");

    private final InstructionSet target;
    private final Consumer<String> warnings;
    private final Output out;
    private final Expansion expansion;
    private final DataDirectives data;
    private final SectionDirectives sections;
    private final SymbolDirectives symbols;
    private final FrameDirectives frames;
    private final Map<Function, Subsection> bodies = new LinkedHashMap<>();

    public ModuleAssembler(InstructionSet target, Limits limits, Consumer<String> warnings) {
        this.target = target;
        this.warnings = warnings;
        out = new Output(new Subsection(Assembled.SectionName.usual(".text"), true, 0), limits);
        expansion = new Expansion(out, this::carryOut);
        data = new DataDirectives(out, target);
        sections = new SectionDirectives(out);
        symbols = new SymbolDirectives(out, sections);
        frames = new FrameDirectives(out, target);
    }

    /** Comes before any function. */
    public void assembleModuleLevel(String text) {
        read(text, "module-level assembly");
        out.settle();
    }

    /**
     * Starts on a function's code.
     *
     * @param prefixSize the bytes between the aligned start of its section's part and its entry
     */
    public FunctionBody begin(Function function, Assembled.SectionName section, long prefixSize) {
        Subsection body = new Subsection(section, false, prefixSize);
        bodies.put(function, body);
        sections.enterFunction(body);
        return new FunctionBody(this, out, body, frames.enterFunction(body), target);
    }

    /**
     * What the object file gets of it all.
     *
     * @param compiled whether compiled code or data defines a name
     */
    public Assembled finish(Predicate<String> compiled) {
        Resolution resolution = new Resolution(out, target);
        List<Assembled.Symbol> declared = resolution.symbols(compiled, symbols.weakReferences);
        resolution.placeRequests();
        List<Assembled.Piece> pieces =
                sections.all().stream().map(resolution::piece).toList();
        Map<Function, Assembled.Piece> functions = new HashMap<>();
        bodies.forEach((function, body) -> functions.put(function, resolution.piece(body)));
        return new Assembled(declared, symbols.versions, pieces, functions, frames.finish());
    }

    void read(String text, String owner) {
        expansion.runText(Statements.of(text, owner));
    }

    private void carryOut(Scanner in) {
        String directive = in.statement().directive();
        if (!defineSymbol(in)) {
            in.reset(directive.length());
            if (directive.isEmpty()) {
                target.assemble(in, out);
            } else if (!carryOutDirective(directive, in)) {
                throw in.error(0, "unknown directive '" + directive + "'");
            }
        }
        in.expectEnd();
    }

    /** Takes a label or an assignment, if the statement is one. */
    private boolean defineSymbol(Scanner in) {
        Statement place = in.statement();
        if (Scanner.isDigit(in.peek())) {
            String digits = in.word();
            if (!digits.matches("[0-9]{1,18}") || !in.accept(":")) {
                throw in.error(0, "expected an instruction, a directive or a label");
            }
            out.define(out.symbols.defineNumeric(Long.parseLong(digits), place));
            return true;
        }
        if (in.peek() != '"' && !Scanner.isNamePart(in.peek())) {
            return false;
        }
        String name = in.name();
        if (in.accept(":")) {
            out.define(out.symbols.define(name, place));
            return true;
        }
        if (in.accept("=")) {
            symbols.assign(name, in);
            return true;
        }
        return false;
    }

    private boolean carryOutDirective(String directive, Scanner in) {
        if (REFUSED.contains(directive) || (directive.equals(".file") && in.peek() != '"')) {
            throw in.unsupported("the directive " + directive);
        }
        if (directive.equals(".error") || directive.equals(".err") || directive.equals(".abort")) {
            throw in.error(0, in.peek() == '"' ? in.string() : "the assembly reports an error");
        }
        if (directive.equals(".warning")) {
            warnings.accept(
                    in.error(0, in.atEnd() ? "the assembly warns" : in.string()).getMessage());
            return true;
        }
        if (HARMLESS.contains(directive) || directive.equals(".file")) {
            in.rest();
            return true;
        }
        return data.carryOut(directive, in)
                || sections.carryOut(directive, in)
                || symbols.carryOut(directive, in)
                || frames.carryOut(directive, in)
                || target.directive(directive, in);
    }
}
