package dev.irmill.opt.ipo;

import dev.irmill.ir.Comdat;
import dev.irmill.ir.Function;
import dev.irmill.ir.Global;
import dev.irmill.ir.IrModule;
import dev.irmill.opt.pass.ModuleContext;
import dev.irmill.opt.pass.PassContext;
import dev.irmill.opt.pass.Rewrite;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The {@code globaldce} pass: removes the functions and variables that nothing visible from outside can reach. */
public final class DeadGlobals {
    private final Set<Global> live = new HashSet<>();
    private final Deque<Global> work = new ArrayDeque<>();
    private final Map<Comdat, List<Global>> groups = new HashMap<>();

    private DeadGlobals() {}

    public static void run(IrModule module, ModuleContext context) {
        List<Global> globals = module.globals();
        Set<Global> live = new DeadGlobals().findLive(module, globals);
        Set<Global> dead = new HashSet<>();
        for (Global global : globals) {
            if (live.contains(global)) {
                continue;
            }
            dead.add(global);
            if (global instanceof Function function && !function.isDeclaration()) {
                context.change(function, DeadGlobals::delete);
            } else {
                context.fired(global.isDeclaration() ? Rewrite.UNUSED_DECLARATION : Rewrite.UNUSED_VARIABLE);
            }
        }
        module.remove(dead);
    }

    private static boolean delete(Function function, PassContext context) {
        function.deleteBody();
        context.fired(Rewrite.UNUSED_FUNCTION);
        return true;
    }

    private Set<Global> findLive(IrModule module, List<Global> globals) {
        for (Global global : globals) {
            Comdat comdat = global.comdat();
            if (comdat != null) {
                groups.computeIfAbsent(comdat, unused -> new ArrayList<>()).add(global);
            }
            boolean namedByAssembly =
                    !module.inlineAsm().isEmpty() && module.inlineAsm().contains(global.name());
            if ((!global.isDeclaration() && !global.linkage().isDiscardable()) || namedByAssembly) {
                mark(global);
            }
        }
        SymbolUses uses = new SymbolUses(symbol -> mark(symbol.global()));
        while (!work.isEmpty()) {
            Global global = work.pop();
            List<Global> group = groups.remove(global.comdat());
            if (group != null) {
                group.forEach(this::mark);
            }
            uses.walkHeader(global);
            if (global instanceof Function function) {
                uses.walkBody(function);
            }
        }
        return live;
    }

    private void mark(Global global) {
        if (live.add(global)) {
            work.push(global);
        }
    }
}
