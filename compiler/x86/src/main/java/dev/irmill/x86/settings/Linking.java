package dev.irmill.x86.settings;

import dev.irmill.codegen.object.CodeModel;
import dev.irmill.codegen.object.FunctionCode.CellKind;
import dev.irmill.ir.Alias;
import dev.irmill.ir.Attr;
import dev.irmill.ir.CallingConventions;
import dev.irmill.ir.Constant;
import dev.irmill.ir.Function;
import dev.irmill.ir.Global;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Linkage;
import dev.irmill.ir.Symbol;
import dev.irmill.x86.isa.Memory;
import org.jspecify.annotations.Nullable;

/** How the code of one module may refer to symbols. */
public final class Linking {
    private final boolean positionIndependent;
    private final boolean executable;
    private final boolean sharedLibrary;
    private final boolean threadLocals;
    private final boolean avoidsLinkageTable;
    private final CodeModel model;

    Linking(IrModule module, boolean positionIndependent) {
        this.positionIndependent = positionIndependent;
        executable = module.isFlagOn("PIE Level") || !positionIndependent;
        sharedLibrary = !executable && module.isFlagOn("PIC Level");
        model = CodeModel.of(module);
        avoidsLinkageTable = module.isFlagOn("RtLibUseGOT");
        threadLocals = module.globals().stream().anyMatch(Linking::isThreadLocal);
    }

    public static boolean isThreadLocal(Global global) {
        return global.threadLocal() != Global.ThreadLocalMode.NONE;
    }

    public boolean hasThreadLocals() {
        return threadLocals;
    }

    /** Whether an address is within reach of {@code rip}, rather than found in the global offset table. */
    public boolean isDirect(Constant address) {
        return isResolvedByLinker(address) && !model.isFar(address);
    }

    /** The cell through which code reaches an address; null if a 32-bit distance does, to it or to its table entry. */
    public Memory.@Nullable Cell cellFor(Constant address) {
        if (!model.isFar(address)) {
            return null;
        }
        if (!model.large()) {
            // Not the table's entry, since linkers turn a load of that into a 32-bit distance.
            return new Memory.Cell(CellKind.ADDRESS, address);
        }
        return new Memory.Cell(isResolvedByLinker(address) ? CellKind.DISTANCE : CellKind.DISTANCE_TO_ADDRESS, address);
    }

    /** Whether every call goes through a register. */
    public boolean hasFarCalls() {
        return model.large();
    }

    /** Whether the address is at a fixed distance from the code. */
    private boolean isResolvedByLinker(Constant address) {
        if (!(address instanceof Symbol symbol)) {
            return true;
        }
        Global global = symbol.global();
        if (global.linkage() == Linkage.EXTERN_WEAK
                || global.metadata().has("absolute_symbol")
                || (global instanceof Alias alias && alias.isResolvedByLoader())) {
            return false;
        }
        boolean definedHere = !global.isDeclaration() && global.linkage() != Linkage.AVAILABLE_EXTERNALLY;
        if (!definedHere && global instanceof Function && global.visibility() == Global.Visibility.DEFAULT) {
            // Even if it is dso_local it may be a shared library's, and a relative address would be its stub's.
            return false;
        }
        if (sharedLibrary && global.visibility() == Global.Visibility.DEFAULT) {
            // A linker refuses a relative address of what the library exports, even under -fno-semantic-interposition.
            return global.linkage().isLocal();
        }
        return global.isDsoLocal() || (!positionIndependent && definedHere);
    }

    /** How a call refers to its callee: {@link Memory#GOT} under {@code -fno-plt}, if it may be in another object. */
    public int callModifier(Symbol callee) {
        Global global = callee.global();
        boolean eager = avoidsLinkageTable || (global instanceof Function function && bindsEagerly(function));
        boolean far = (eager && !global.isDsoLocal()) || global.metadata().has("absolute_symbol");
        return far ? Memory.GOT : Memory.DIRECT;
    }

    /** Under {@code preserve_none} an argument may be in {@code r11}, which lazy binding destroys. */
    private static boolean bindsEagerly(Function function) {
        return function.has(Attr.NONLAZYBIND) || function.callingConvention() == CallingConventions.PRESERVE_NONE;
    }

    /** How a call refers to {@code __tls_get_addr}. */
    public int resolverModifier() {
        return avoidsLinkageTable ? Memory.GOT : Memory.DIRECT;
    }

    /** The fastest model that is right for a variable, or a faster one that the module asks for. */
    public Global.ThreadLocalMode threadLocalModel(Global global) {
        Global.ThreadLocalMode fastest = Global.ThreadLocalMode.GENERAL_DYNAMIC;
        if (executable) {
            fastest = isResolvedByLinker(global.symbol())
                    ? Global.ThreadLocalMode.LOCAL_EXEC
                    : Global.ThreadLocalMode.INITIAL_EXEC;
        }
        return global.threadLocal().compareTo(fastest) > 0 ? global.threadLocal() : fastest;
    }
}
