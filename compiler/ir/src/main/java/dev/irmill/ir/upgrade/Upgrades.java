package dev.irmill.ir.upgrade;

import dev.irmill.ir.Block;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Symbol;
import org.jspecify.annotations.Nullable;

/** The upgrades of one module. A reader reports to it while reading, and {@link #finish} rewrites what needs it. */
public final class Upgrades {
    private final IrModule module = new IrModule();
    private final ExpressionUpgrades expressions = new ExpressionUpgrades();
    private final boolean layoutIsFixed;
    private boolean undeclaredIntrinsics;

    /** The layout, if one is given, is used whatever the module says. */
    public Upgrades(@Nullable String layout) {
        layoutIsFixed = layout != null;
        if (layout != null) {
            module.setLayout(DataLayout.parse(layout));
        }
    }

    public IrModule module() {
        return module;
    }

    public ExpressionUpgrades expressions() {
        return expressions;
    }

    public void setTriple(String triple) {
        module.setTriple(triple);
    }

    public void setLayout(String layout) {
        if (!layoutIsFixed) {
            module.setLayout(DataLayout.parse(layout));
        }
    }

    /** Notes that some calls are to {@code llvm.*} symbols that name nothing. */
    public void noteUndeclaredIntrinsics() {
        undeclaredIntrinsics = true;
    }

    public void finish() {
        if (!undeclaredIntrinsics) {
            return;
        }
        for (Function function : module.definitions()) {
            for (Block block : function.blocks()) {
                for (Instruction call : block) {
                    if (call.opcode().isCall() && call.callee() instanceof Symbol symbol && !symbol.isBound()) {
                        module.addFunction(symbol, call.callSite().type());
                    }
                }
            }
        }
    }
}
