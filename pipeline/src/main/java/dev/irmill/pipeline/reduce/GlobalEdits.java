package dev.irmill.pipeline.reduce;

import dev.irmill.ir.Alias;
import dev.irmill.ir.Attachments;
import dev.irmill.ir.Constant;
import dev.irmill.ir.Function;
import dev.irmill.ir.FunctionType;
import dev.irmill.ir.Global;
import dev.irmill.ir.GlobalVariable;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Linkage;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Turns definitions into declarations, and removes what nothing uses. */
final class GlobalEdits {
    private GlobalEdits() {}

    static List<Runnable> bodies(IrModule module) {
        List<Runnable> edits = new ArrayList<>();
        for (Function function : module.definitions()) {
            edits.add(() -> {
                function.deleteBody();
                function.setPrefixData(null);
                function.setPrologueData(null);
                declare(function);
            });
        }
        return edits;
    }

    static List<Runnable> initializers(IrModule module) {
        List<Runnable> edits = new ArrayList<>();
        for (GlobalVariable variable : module.variables()) {
            if (variable.linkage() == Linkage.APPENDING) {
                edits.add(() -> module.remove(Set.of(variable)));
            } else if (!variable.isDeclaration()) {
                edits.add(() -> {
                    variable.setInitializer(null);
                    declare(variable);
                });
            }
        }
        return edits;
    }

    private static void declare(Global global) {
        global.setLinkage(Linkage.EXTERNAL);
        global.setComdat(null);
        global.setMetadata(Attachments.NONE);
    }

    static List<Runnable> aliases(IrModule module) {
        List<Runnable> edits = new ArrayList<>();
        for (Alias alias : module.aliases()) {
            edits.add(() -> {
                module.remove(Set.of(alias));
                if (alias.valueType() instanceof FunctionType type) {
                    module.addFunction(alias.symbol(), type);
                } else {
                    module.addVariable(alias.symbol(), alias.valueType());
                }
            });
        }
        return edits;
    }

    static List<Runnable> unused(IrModule module) {
        Set<Constant> used = Uses.constants(module);
        List<Runnable> edits = new ArrayList<>();
        for (Global global : module.globals()) {
            if (!used.contains(global.symbol())) {
                edits.add(() -> module.remove(Set.of(global)));
            }
        }
        return edits;
    }
}
