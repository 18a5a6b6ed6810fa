package dev.irmill.opt.ipo;

import dev.irmill.ir.Attr;
import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.Function;
import dev.irmill.ir.IrModule;
import dev.irmill.opt.pass.ModuleContext;
import dev.irmill.opt.pass.PassContext;
import dev.irmill.opt.pass.Rewrite;

/** The {@code forceattrs} pass: marks functions as clang's {@code -Os} and {@code -Oz} do, for all later passes. */
public final class SizeMarks {
    private SizeMarks() {}

    public static void preferSize(IrModule module, ModuleContext context) {
        module.definitions()
                .forEach(function -> context.change(function, (same, notes) -> mark(same, Attr.OPTSIZE, notes)));
    }

    public static void minimizeSize(IrModule module, ModuleContext context) {
        module.definitions()
                .forEach(function -> context.change(function, (same, notes) -> mark(same, Attr.MINSIZE, notes)));
    }

    private static boolean mark(Function function, Attr wish, PassContext context) {
        if (function.has(wish)
                || function.has(Attr.OPTNONE)
                || function.attributes().function().find("optdebug", false) != null) {
            return false;
        }
        AttributeSet marked =
                function.attributes().function().with(Attr.OPTSIZE).with(wish);
        function.setAttributes(function.attributes().withFunction(marked));
        context.fired(Rewrite.MARK_FOR_SIZE);
        return true;
    }
}
