package dev.irmill.ir.interp;

import dev.irmill.ir.Global;
import dev.irmill.ir.GlobalVariable;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Type;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gives one module's globals their regions. Globals of one name and size get one region in all modules of a world. */
final class Symbols {
    /** The room given to a variable whose definition, and so whose size, is elsewhere. */
    private static final int DECLARED_SIZE = 256;

    private static final int LEAST_ALIGNMENT = 64;

    private final IrModule module;
    private final Map<Global, String> names = new HashMap<>();
    private final Map<String, Global> globals = new HashMap<>();

    Symbols(IrModule module) {
        this.module = module;
    }

    Region regionOf(Global global, World world) {
        if (!names.containsKey(global)) {
            nameAll();
        }
        long alignment = Math.max(LEAST_ALIGNMENT, global.alignment());
        int width = module.layout().pointerBits(global.symbol().addressSpace());
        return world.global(Objects.requireNonNull(names.get(global)), sizeOf(global), alignment, width, global);
    }

    @Nullable
    Global globalAt(Region region) {
        if (!globals.containsKey(region.name)) {
            nameAll();
        }
        Global global = globals.get(region.name);
        return global != null && sizeOf(global) == region.size ? global : null;
    }

    private long sizeOf(Global global) {
        Type type = global.valueType();
        long size = global instanceof GlobalVariable && type.isSized()
                ? module.layout().allocSize(type)
                : 1;
        return global instanceof GlobalVariable && global.isDeclaration() ? Math.max(size, DECLARED_SIZE) : size;
    }

    private void nameAll() {
        int numbered = 0;
        for (Global global : module.globals()) {
            String name = "@" + (global.name().isEmpty() ? "#" + numbered++ : global.name());
            names.put(global, name);
            globals.put(name, global);
        }
    }
}
