package dev.irmill.ir.text;

import dev.irmill.ir.Alias;
import dev.irmill.ir.Argument;
import dev.irmill.ir.CallingConventions;
import dev.irmill.ir.Comdat;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantExpr;
import dev.irmill.ir.Function;
import dev.irmill.ir.Global;
import dev.irmill.ir.GlobalVariable;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Linkage;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.schema.ConventionNames;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Prints IR as text that LLVM 22 reads, spelled as LLVM spells it but without its comments. It changes nothing. */
public final class IrPrinter {
    private static final int BYTES_PER_INSTRUCTION = 64;
    private static final int LARGEST_FIRST_BUFFER = 1 << 28;

    private final IrModule module;
    private final Output out;
    private final TypePrinter types;
    private final ValuePrinter values;
    private final MetadataPrinter metadata;
    private final BodyPrinter bodies;

    private IrPrinter(IrModule module, List<Function> functions) {
        long expected = 1024;
        for (Function function : functions) {
            expected += (function.instructionCount() + 4L) * BYTES_PER_INSTRUCTION;
        }
        this.module = module;
        this.out = new Output((int) Math.min(expected, LARGEST_FIRST_BUFFER));
        this.types = new TypePrinter(out, module.types());
        this.values = new ValuePrinter(out, module, types);
        this.metadata = new MetadataPrinter(out, values);
        this.bodies = new BodyPrinter(out, module.layout(), types, values, metadata);
    }

    public static byte[] print(IrModule module) {
        IrPrinter printer = new IrPrinter(module, module.functions());
        printer.printModule();
        return printer.out.since(0);
    }

    public static String toText(IrModule module) {
        return new String(print(module), StandardCharsets.UTF_8);
    }

    /** One function alone. The numbers of its attribute groups and metadata are its own, and are not explained. */
    public static String toText(Function function) {
        IrPrinter printer = new IrPrinter(function.module(), List.of(function));
        printer.printFunction(function);
        return new String(printer.out.since(0), StandardCharsets.UTF_8);
    }

    /** Variables, aliases, ifuncs and functions. */
    static List<Global> inPrintedOrder(IrModule module) {
        List<Global> globals = new ArrayList<>(module.variables());
        List<Alias> aliases = module.aliases();
        aliases.sort((a, b) -> Boolean.compare(a.isIfunc(), b.isIfunc()));
        globals.addAll(aliases);
        globals.addAll(module.functions());
        return globals;
    }

    private void printModule() {
        List<Global> globals = inPrintedOrder(module);
        numberAsLlvmDoes();
        printHeader();
        types.printDefinitions();
        printComdats(globals);
        Global previous = null;
        for (Global global : globals) {
            if (previous == null
                    || global instanceof Function
                    || previous instanceof Alias != global instanceof Alias) {
                out.put('\n');
            }
            if (global instanceof Function function) {
                printFunction(function);
            } else if (global instanceof GlobalVariable variable) {
                printVariable(variable);
            } else {
                printAlias((Alias) global);
            }
            previous = global;
        }
        types.printGroups();
        out.put(module.namedMetadata().isEmpty() ? "" : "\n");
        module.namedMetadata().forEach((name, nodes) -> {
            out.metadataName(name).put(" = !{");
            metadata.printList(nodes);
            out.put("}\n");
        });
        metadata.printDefinitions();
    }

    /** What belongs to globals has lower numbers than what is mentioned in bodies. */
    private void numberAsLlvmDoes() {
        for (GlobalVariable variable : module.variables()) {
            variable.metadata().entries().forEach(entry -> metadata.number(entry.node()));
            if (!variable.attributes().isEmpty()) {
                types.groupOf(variable.attributes());
            }
        }
        module.namedMetadata().values().forEach(nodes -> nodes.forEach(metadata::number));
        for (Function function : module.functions()) {
            if (!function.attributes().function().isEmpty()) {
                types.groupOf(function.attributes().function());
            }
        }
    }

    private void printHeader() {
        String source = module.sourceFileName();
        if (source != null) {
            out.put("source_filename = ").quoted(source).put('\n');
        }
        if (!module.layout().text().isEmpty()) {
            out.put("target datalayout = ").quoted(module.layout().text()).put('\n');
        }
        if (!module.triple().isEmpty()) {
            out.put("target triple = ").quoted(module.triple()).put('\n');
        }
        String asm = module.inlineAsm();
        out.put(asm.isEmpty() ? "" : "\n");
        int start = 0;
        while (start < asm.length()) {
            int newline = asm.indexOf('\n', start);
            int end = newline < 0 ? asm.length() : newline;
            out.put("module asm ").quoted(asm.substring(start, end)).put('\n');
            start = end + 1;
        }
    }

    private void printComdats(List<Global> globals) {
        Set<Comdat> printed = new HashSet<>();
        for (Global global : globals) {
            Comdat comdat = global.comdat();
            if (comdat != null && printed.add(comdat)) {
                out.put("\n$").name(comdat.name()).put(" = comdat ");
                out.put(Keyword.spell(comdat.selection())).put('\n');
            }
        }
    }

    /** Prints linkage, preemption, visibility and storage class, with a space before each. */
    private void printBinding(Global global) {
        Linkage linkage = global.linkage();
        if (linkage != Linkage.EXTERNAL || (global instanceof GlobalVariable && global.isDeclaration())) {
            out.put(' ').put(Keyword.spell(linkage));
        }
        boolean visible = global.visibility() == Global.Visibility.DEFAULT;
        if (global.isDsoLocal() && !linkage.isLocal() && (visible || linkage == Linkage.EXTERN_WEAK)) {
            out.put(" dso_local");
        }
        if (!visible) {
            out.put(' ').put(Keyword.spell(global.visibility()));
        }
        if (global.dllStorage() != Global.DllStorage.NONE) {
            out.put(' ').put(Keyword.spell(global.dllStorage()));
        }
    }

    private void printUnnamedAddress(Global global) {
        out.put(
                switch (global.unnamedAddress()) {
                    case NONE -> "";
                    case LOCAL -> " local_unnamed_addr";
                    case GLOBAL -> " unnamed_addr";
                });
    }

    private void printStartOfData(Global global) {
        values.print(global.symbol()).put(" =");
        printBinding(global);
        out.put(
                switch (global.threadLocal()) {
                    case NONE -> "";
                    case GENERAL_DYNAMIC -> " thread_local";
                    case LOCAL_DYNAMIC -> " thread_local(localdynamic)";
                    case INITIAL_EXEC -> " thread_local(initialexec)";
                    case LOCAL_EXEC -> " thread_local(localexec)";
                });
        printUnnamedAddress(global);
    }

    private void printVariable(GlobalVariable variable) {
        printStartOfData(variable);
        if (variable.symbol().addressSpace() != 0) {
            out.put(" addrspace(").number(variable.symbol().addressSpace()).put(')');
        }
        out.put(variable.isExternallyInitialized() ? " externally_initialized" : "");
        out.put(variable.isConstant() ? " constant " : " global ");
        Constant initializer = variable.initializer();
        if (initializer == null) {
            types.print(variable.valueType());
        } else {
            values.printTyped(initializer);
        }
        printString(", section ", variable.section());
        printString(", partition ", variable.partition());
        printString(", code_model ", variable.codeModel());
        variable.sanitizers().forEach(keyword -> out.comma().put(keyword));
        printComdatAndAlignment(variable, ", ");
        metadata.printAttachments(variable.metadata(), ", ");
        types.printGroupOf(variable.attributes());
        out.put('\n');
    }

    private void printAlias(Alias alias) {
        printStartOfData(alias);
        out.put(alias.isIfunc() ? " ifunc " : " alias ");
        types.print(alias.valueType()).comma();
        if (alias.target() instanceof ConstantExpr expression
                && (expression.opcode() == Opcode.GEP || expression.opcode().isCast())) {
            values.print(expression);
        } else {
            values.printTyped(alias.target());
        }
        printString(", partition ", alias.partition());
        metadata.printAttachments(alias.metadata(), ", ");
        out.put('\n');
    }

    private void printString(String keyword, @Nullable String text) {
        if (text != null) {
            out.put(keyword).quoted(text);
        }
    }

    private void printConstant(String keyword, @Nullable Constant constant) {
        if (constant != null) {
            out.put(keyword);
            values.printTyped(constant);
        }
    }

    private void printComdatAndAlignment(Global global, String separator) {
        Comdat comdat = global.comdat();
        if (comdat != null) {
            out.put(separator).put("comdat");
            if (!comdat.name().equals(global.name())) {
                out.put("($").name(comdat.name()).put(')');
            }
        }
        if (global.alignment() != 0) {
            out.put(separator).put("align ").number(global.alignment());
        }
    }

    private void printFunction(Function function) {
        if (function.isDeclaration()) {
            out.put("declare");
            metadata.printAttachments(function.metadata(), " ");
            printSignature(function);
            out.put('\n');
            return;
        }
        values.enter(function);
        out.put("define");
        printSignature(function);
        metadata.printAttachments(function.metadata(), " ");
        out.put(" {\n");
        bodies.print(function);
        out.put("}\n");
    }

    private void printSignature(Function function) {
        printBinding(function);
        if (function.callingConvention() != CallingConventions.C) {
            out.put(' ').put(ConventionNames.spelling(function.callingConvention()));
        }
        types.print(function.attributes().result());
        out.put(' ');
        types.print(function.type().result()).put(' ');
        values.print(function.symbol()).put('(');
        printParameters(function);
        out.put(')');
        printUnnamedAddress(function);
        if (function.symbol().addressSpace() != 0 || module.layout().programAddressSpace() != 0) {
            out.put(" addrspace(").number(function.symbol().addressSpace()).put(')');
        }
        types.printGroupOf(function.attributes().function());
        printString(" section ", function.section());
        printString(" partition ", function.partition());
        printComdatAndAlignment(function, " ");
        printString(" gc ", function.garbageCollector());
        printConstant(" prefix ", function.prefixData());
        printConstant(" prologue ", function.prologueData());
        printConstant(" personality ", function.personality());
    }

    private void printParameters(Function function) {
        for (Argument argument : function.arguments()) {
            if (argument.index() > 0) {
                out.comma();
            }
            types.print(argument.type());
            types.print(argument.attributes());
            if (!function.isDeclaration()) {
                out.put(' ');
                values.print(argument);
            }
        }
        if (function.type().isVarArgs()) {
            out.put(function.arguments().isEmpty() ? "..." : ", ...");
        }
    }
}
