package dev.irmill.pipeline.stage;

import static dev.irmill.ir.StableHash.mix;

import dev.irmill.ir.Alias;
import dev.irmill.ir.Constant;
import dev.irmill.ir.Function;
import dev.irmill.ir.Global;
import dev.irmill.ir.GlobalVariable;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.StableHash;

/**
 * A hash of what a pass can learn from a module beside its functions' bodies. It tells a source whose values were
 * renamed from one whose table was changed, even if the table is folded away. It is stored, so it must not change.
 */
public final class InputDigest {
    private InputDigest() {}

    public static long of(IrModule module) {
        long digest = mix(
                StableHash.of(module.triple()), StableHash.of(module.layout().text()));
        for (Global global : module.globals()) {
            digest += mix(
                    mix(
                            StableHash.of(global.symbol()),
                            StableHash.of(global.linkage().name())),
                    contentsOf(global));
        }
        return digest;
    }

    private static long contentsOf(Global global) {
        if (global instanceof Function function) {
            return StableHash.of(function.attributes());
        }
        if (global instanceof Alias alias) {
            return StableHash.of(alias.target());
        }
        GlobalVariable variable = (GlobalVariable) global;
        Constant initializer = variable.initializer();
        long contents = initializer == null ? StableHash.of(variable.valueType()) : StableHash.of(initializer);
        return mix(mix(contents, variable.alignment()), variable.isConstant() ? 1 : 0);
    }
}
