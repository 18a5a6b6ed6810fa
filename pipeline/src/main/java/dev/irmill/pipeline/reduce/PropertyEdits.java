package dev.irmill.pipeline.reduce;

import dev.irmill.ir.Attribute;
import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.Attributes;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Function;
import dev.irmill.ir.Global;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Linkage;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Removes attributes and flags, and gives globals and the module their defaults. */
final class PropertyEdits {
    private PropertyEdits() {}

    /** An intrinsic's own attributes are left, since a reader would give them back. */
    static List<Runnable> attributes(IrModule module) {
        List<Runnable> edits = new ArrayList<>();
        for (Function function : module.functions()) {
            if (!function.name().startsWith("llvm.")) {
                addRemovals(function::attributes, function::setAttributes, edits);
            }
        }
        for (Instruction call : Uses.instructions(module)) {
            if (call.opcode().isCall()) {
                addRemovals(
                        () -> call.callSite().attributes(),
                        fewer -> call.setCallSite(call.callSite().withAttributes(fewer)),
                        edits);
            }
        }
        return edits;
    }

    private static void addRemovals(Supplier<Attributes> current, Consumer<Attributes> setter, List<Runnable> edits) {
        Attributes all = current.get();
        for (Attribute attribute : all.function().list()) {
            edits.add(() -> setter.accept(
                    current.get().withFunction(without(current.get().function(), attribute))));
        }
        for (Attribute attribute : all.result().list()) {
            edits.add(() ->
                    setter.accept(current.get().withResult(without(current.get().result(), attribute))));
        }
        for (int i = 0; i < all.parameters().size(); i++) {
            int index = i;
            for (Attribute attribute : all.parameter(i).list()) {
                edits.add(() -> setter.accept(
                        current.get().withParameter(index, without(current.get().parameter(index), attribute))));
            }
        }
    }

    private static AttributeSet without(AttributeSet set, Attribute attribute) {
        return set.without(attribute.name(), attribute.quoted());
    }

    static List<Runnable> flags(IrModule module) {
        List<Runnable> edits = new ArrayList<>();
        for (Instruction instruction : Uses.instructions(module)) {
            for (int flags : List.of(Flags.OPTIONAL, Flags.VOLATILE)) {
                addIf((instruction.flags() & flags) != 0, () -> instruction.clearFlags(flags), edits);
            }
        }
        return edits;
    }

    static List<Runnable> ofGlobals(IrModule module) {
        List<Runnable> edits = new ArrayList<>();
        boolean needsThreadLocals = declares(module, "llvm.threadlocal.");
        boolean needsCollectors = declares(module, "llvm.gc") || declares(module, "llvm.experimental.gc.");
        for (Global global : module.globals()) {
            addIf(global.linkage() != Linkage.EXTERNAL, () -> global.setLinkage(Linkage.EXTERNAL), edits);
            addIf(
                    global.visibility() != Global.Visibility.DEFAULT,
                    () -> global.setVisibility(Global.Visibility.DEFAULT),
                    edits);
            addIf(global.isDsoLocal(), () -> global.setDsoLocal(false), edits);
            addIf(
                    global.unnamedAddress() != Global.UnnamedAddress.NONE,
                    () -> global.setUnnamedAddress(Global.UnnamedAddress.NONE),
                    edits);
            addIf(
                    global.threadLocal() != Global.ThreadLocalMode.NONE && !needsThreadLocals,
                    () -> global.setThreadLocal(Global.ThreadLocalMode.NONE),
                    edits);
            addIf(global.alignment() != 0, () -> global.setAlignment(0), edits);
            addIf(global.section() != null, () -> global.setSection(null), edits);
            addIf(global.comdat() != null, () -> global.setComdat(null), edits);
            if (global instanceof Function function) {
                addIf(function.personality() != null, () -> function.setPersonality(null), edits);
                addIf(
                        function.garbageCollector() != null && !needsCollectors,
                        () -> function.setGarbageCollector(null),
                        edits);
            }
        }
        return edits;
    }

    private static boolean declares(IrModule module, String prefix) {
        return module.functions().stream().anyMatch(function -> function.name().startsWith(prefix));
    }

    /** The target stays, so that the result means the same to every tool and on every machine. */
    static List<Runnable> ofModule(IrModule module) {
        List<Runnable> edits = new ArrayList<>();
        addIf(module.sourceFileName() != null, () -> module.setSourceFileName(null), edits);
        addIf(!module.inlineAsm().isEmpty(), () -> module.setInlineAsm(""), edits);
        return edits;
    }

    private static void addIf(boolean applies, Runnable edit, List<Runnable> edits) {
        if (applies) {
            edits.add(edit);
        }
    }
}
