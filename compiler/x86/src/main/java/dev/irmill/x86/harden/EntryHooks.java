package dev.irmill.x86.harden;

import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.codegen.object.FunctionCode;
import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.Function;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Types;
import dev.irmill.x86.isa.Op;
import dev.irmill.x86.isa.Sequence;
import dev.irmill.x86.settings.ModuleSettings;

/** Writes what stands before the prologue: {@code endbr64}, room for a patcher, and the call of {@code __fentry__}. */
public final class EntryHooks {
    private static final int ENDBR64_BYTES = 4;

    private EntryHooks() {}

    /** Runs after the prologue is written. */
    public static void run(MachineFunction function, ModuleSettings settings, FunctionCode code) {
        Function source = function.source();
        AttributeSet attributes = source.attributes().function();
        Sequence hooks = new Sequence(function, 0);
        function.setCurrentLocation(null);

        boolean marked = settings.tracksBranches()
                && (settings.isExposed(source) || settings.linking().hasFarCalls())
                && attributes.find("nocf_check", false) == null;
        if (marked) {
            hooks.add(function.create(Op.ENDBR64.code()));
        }
        int nops = count(attributes, "patchable-function-entry");
        for (int i = 0; i < nops; i++) {
            hooks.add(function.create(Op.NOP.code()));
        }
        int nopsBefore = count(attributes, "patchable-function-prefix");
        if (nopsBefore > 0) {
            code.setPatchArea(-nopsBefore);
        } else if (nops > 0) {
            code.setPatchArea(marked ? ENDBR64_BYTES : 0);
        }
        if ("true".equals(attributes.string("fentry-call"))) {
            Types types = source.types();
            Symbol hook = source.module().declare("__fentry__", types.function(types.voidType()));
            long target = function.reference(hook, settings.linking().callModifier(hook));
            hooks.add(Op.CALL.code(), target, Operand.NONE, Operand.NONE);
        }

        if (!hooks.code().isEmpty()) {
            MachineBlock entry = function.blocks().get(0);
            hooks.code().addAll(entry.code());
            entry.setCode(hooks.code());
        }
    }

    private static int count(AttributeSet attributes, String name) {
        String value = attributes.string(name);
        return value == null ? 0 : Integer.parseInt(value);
    }
}
