package dev.irmill.ir;

import java.util.List;

/** Tells whether a call may be taken for the C library's function of its name. */
public final class Builtins {
    private Builtins() {}

    /** The name of the external function that is called, if it may be taken for the library's; otherwise empty. */
    public static String nameOf(Instruction call) {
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
        return isAllowedAt(call, callee.name()) ? callee.name() : "";
    }

    /** Whether neither the call nor its function, if it stands in one, turns this builtin off. */
    public static boolean isAllowedAt(Instruction call, String name) {
        return allows(call.callSite().attributes().function(), name)
                && (call.isErased() || allows(call.function().attributes().function(), name));
    }

    /** Whether a pass may add a call of this function of the C library. */
    public static boolean isAllowedIn(Function function, String name) {
        return allows(function.attributes().function(), name);
    }

    private static boolean allows(AttributeSet set, String name) {
        List<Attribute> attributes = set.list();
        for (int i = 0; i < attributes.size(); i++) {
            String key = attributes.get(i).name();
            if (key.startsWith("no-builtin") && (key.equals("no-builtins") || key.equals("no-builtin-" + name))) {
                return false;
            }
        }
        return true;
    }
}
