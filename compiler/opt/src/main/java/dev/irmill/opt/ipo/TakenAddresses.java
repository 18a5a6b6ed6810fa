package dev.irmill.opt.ipo;

import dev.irmill.ir.Block;
import dev.irmill.ir.Function;
import dev.irmill.ir.Global;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Symbol;
import java.util.HashSet;
import java.util.Set;

/** Finds the functions that a module mentions other than as the callee of a call. */
public final class TakenAddresses {
    private TakenAddresses() {}

    public static Set<Function> in(IrModule module) {
        Set<Function> taken = new HashSet<>();
        SymbolUses uses = new SymbolUses(symbol -> {
            if (symbol.global() instanceof Function function) {
                taken.add(function);
            }
        });
        for (Global global : module.globals()) {
            uses.walkHeader(global);
        }
        for (Function function : module.definitions()) {
            for (Block block = function.firstBlock(); block != null; block = block.next()) {
                for (Instruction at = block.first(); at != null; at = at.next()) {
                    boolean direct = at.opcode().isCall() && at.callee() instanceof Symbol;
                    for (int i = 0; i < at.operandCount() - (direct ? 1 : 0); i++) {
                        uses.walk(at.operand(i));
                    }
                }
            }
        }
        return taken;
    }
}
