package dev.irmill.codegen.object;

import dev.irmill.ir.Alias;
import dev.irmill.ir.Block;
import dev.irmill.ir.BlockAddress;
import dev.irmill.ir.Function;
import dev.irmill.ir.Global;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Linkage;
import dev.irmill.ir.Symbol;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gives each global its name in the object file. Safe from any thread. */
final class SymbolNames {
    private static final char VERBATIM = '\1';

    private final Map<Symbol, String> numbered = new HashMap<>();
    private final Map<BlockAddress, String> blocks = new HashMap<>();
    private final boolean sharedLibrary;
    private final IrModule module;
    private @Nullable Map<String, Global> byName;

    SymbolNames(IrModule module, boolean positionIndependent) {
        this.module = module;
        for (Global global : module.globals()) {
            if (global.name().isEmpty()) {
                numbered.put(global.symbol(), "__unnamed_" + (numbered.size() + 1));
            }
        }
        for (Function function : module.definitions()) {
            for (BlockAddress address : takenAddresses(function)) {
                blocks.put(address, Label.TEMPORARY_PREFIX + "block$" + blocks.size());
            }
        }
        sharedLibrary = positionIndependent && module.isFlagOn("PIC Level") && !module.isFlagOn("PIE Level");
    }

    static List<BlockAddress> takenAddresses(Function function) {
        if (!function.mayHaveBlockAddresses()) {
            return List.of();
        }
        List<BlockAddress> addresses = new ArrayList<>();
        for (Block block = function.firstBlock(); block != null; block = block.next()) {
            if (block.isAddressTaken()) {
                addresses.add(block.address(function.symbol()));
            }
        }
        return addresses;
    }

    /** A block's label; null if the block was deleted. Nothing may jump there then, and its function stands in. */
    @Nullable
    String of(BlockAddress address) {
        return blocks.get(address);
    }

    String of(Global global) {
        String name = global.name().isEmpty() ? Objects.requireNonNull(numbered.get(global.symbol())) : global.name();
        if (name.charAt(0) == VERBATIM) {
            return name.substring(1);
        }
        return global.linkage() == Linkage.PRIVATE ? Label.TEMPORARY_PREFIX + name : name;
    }

    /** The global that has this name in the object file, a definition before a declaration. Only after all code is made. */
    synchronized @Nullable Global globalNamed(String name) {
        if (byName == null) {
            byName = new HashMap<>();
            for (Global global : module.globals()) {
                byName.merge(of(global), global, (first, second) -> first.isDeclaration() ? second : first);
            }
        }
        return byName.get(name);
    }

    /**
     * Whether code must reach the global through a local twin. A shared library's code may address a {@code dso_local}
     * definition directly, which the linker would refuse for a symbol that it takes to be preemptible.
     */
    boolean hasLocalTwin(Global global) {
        return sharedLibrary
                && global.isDsoLocal()
                && global.linkage() == Linkage.EXTERNAL
                && global.visibility() == Global.Visibility.DEFAULT
                && global.threadLocal() == Global.ThreadLocalMode.NONE
                && global.comdat() == null
                && !global.isDeclaration()
                && !(global instanceof Alias alias && alias.isResolvedByLoader());
    }

    /** The name by which code refers to the global. */
    String inCode(Global global) {
        return hasLocalTwin(global) ? Label.TEMPORARY_PREFIX + of(global) + "$local" : of(global);
    }
}
