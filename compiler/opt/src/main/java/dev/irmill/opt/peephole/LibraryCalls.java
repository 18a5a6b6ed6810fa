package dev.irmill.opt.peephole;

import dev.irmill.ir.Attr;
import dev.irmill.ir.Attribute;
import dev.irmill.ir.CallingConventions;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import java.util.List;

/** Calls of the C library, where the caller lets the compiler assume that they do what the standard says. */
final class LibraryCalls {
    private LibraryCalls() {}

    /** The name of the external function that is called, if it may be taken for the C library's; otherwise empty. */
    static String nameOf(Instruction call) {
        Function callee = call.calledFunction();
        if (callee == null
                || !callee.isDeclaration()
                || callee.intrinsic() != Intrinsic.NONE
                || call.has(Flags.MUST_TAIL)
                || call.callSite().callingConvention() != CallingConventions.C
                || !call.callSite().bundles().isEmpty()
                || (call.callHas(Attr.NOBUILTIN) && !call.callHas(Attr.BUILTIN))) {
            return "";
        }
        return isBuiltin(callee.name(), call.function()) ? callee.name() : "";
    }

    static boolean isBuiltin(String name, Function caller) {
        List<Attribute> attributes = caller.attributes().function().list();
        for (int i = 0; i < attributes.size(); i++) {
            String key = attributes.get(i).name();
            if (key.startsWith("no-builtin") && (key.equals("no-builtins") || key.equals("no-builtin-" + name))) {
                return false;
            }
        }
        return true;
    }
}
