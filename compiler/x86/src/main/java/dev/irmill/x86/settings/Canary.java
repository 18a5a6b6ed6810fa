package dev.irmill.x86.settings;

import dev.irmill.ir.Constant;
import dev.irmill.ir.Constants;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.PointerType;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Types;
import dev.irmill.x86.isa.Memory;

/** Finds where the stack protector's value is kept. */
final class Canary {
    /** Linux's C libraries keep it so far from the thread pointer. */
    private static final int LINUX_OFFSET = 0x28;

    private Canary() {}

    /** The value's address. If that is a variable's, the module gains its declaration. */
    static Constant addressIn(IrModule module) {
        String kind = module.flag("stack-protector-guard");
        if (kind == null ? !Triples.isLinux(module.triple()) : kind.equals("global")) {
            return declare(module, "__stack_chk_guard");
        }
        Types types = module.types();
        boolean gs = "gs".equals(module.flag("stack-protector-guard-reg"));
        PointerType inSegment = types.pointer(gs ? Memory.GS_SPACE : Memory.FS_SPACE);
        String symbol = module.flag("stack-protector-guard-symbol");
        if (symbol != null && !symbol.isEmpty()) {
            return Constants.cast(Opcode.ADDRSPACECAST, declare(module, symbol), inSegment);
        }
        String offset = module.flag("stack-protector-guard-offset");
        Constant distance = types.i64().constant(offset == null ? LINUX_OFFSET : Long.parseLong(offset));
        return Constants.cast(Opcode.INTTOPTR, distance, inSegment);
    }

    private static Symbol declare(IrModule module, String name) {
        Symbol known = module.findSymbol(name);
        return known != null
                ? known
                : module.addVariable(name, module.types().i64()).symbol();
    }
}
