package dev.irmill.x86.select;

import dev.irmill.ir.Alias;
import dev.irmill.ir.Constant;
import dev.irmill.ir.Global;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Linkage;
import dev.irmill.ir.MetadataNode;
import dev.irmill.ir.Symbol;
import java.util.List;

/** How the code of one module may refer to symbols. */
public final class Linking {
    private final boolean positionIndependent;
    private final boolean executable;
    private final boolean threadLocals;

    public Linking(IrModule module, boolean positionIndependent) {
        this.positionIndependent = positionIndependent;
        boolean pie = false;
        for (MetadataNode flag : module.namedMetadata().getOrDefault("llvm.module.flags", List.of())) {
            pie |= "PIE Level".equals(flag.textAt(1));
        }
        executable = pie || !positionIndependent;
        threadLocals = module.globals().stream().anyMatch(Linking::isThreadLocal);
    }

    static boolean isThreadLocal(Global global) {
        return global.threadLocal() != Global.ThreadLocalMode.NONE;
    }

    boolean hasThreadLocals() {
        return threadLocals;
    }

    /** Whether an address is within reach of {@code rip}, rather than found in the global offset table. */
    boolean isDirect(Constant address) {
        if (!(address instanceof Symbol symbol)) {
            return true;
        }
        Global global = symbol.global();
        if (global.linkage() == Linkage.EXTERN_WEAK || (global instanceof Alias alias && alias.isIfunc())) {
            return false;
        }
        boolean definedHere = !global.isDeclaration() && global.linkage() != Linkage.AVAILABLE_EXTERNALLY;
        return global.isDsoLocal() || (!positionIndependent && definedHere);
    }

    /** The fastest model that is right for a variable, or a faster one that the module asks for. */
    Global.ThreadLocalMode threadLocalModel(Global global) {
        Global.ThreadLocalMode model = Global.ThreadLocalMode.GENERAL_DYNAMIC;
        if (executable) {
            model = isDirect(global.symbol()) ? Global.ThreadLocalMode.LOCAL_EXEC : Global.ThreadLocalMode.INITIAL_EXEC;
        }
        return global.threadLocal().compareTo(model) > 0 ? global.threadLocal() : model;
    }
}
