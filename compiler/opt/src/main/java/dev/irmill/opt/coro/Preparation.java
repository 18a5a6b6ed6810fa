package dev.irmill.opt.coro;

import dev.irmill.ir.Argument;
import dev.irmill.ir.Attr;
import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.ir.cfg.CfgEdits;
import dev.irmill.opt.memory.Allocas;
import dev.irmill.opt.pass.PassContext;
import dev.irmill.opt.sroa.ScalarReplacement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Turns as many of an unsplit coroutine's locals as it can into values. Only for a value is it known exactly whether a
 * later call needs it, so this is done under {@code optnone} too.
 */
final class Preparation {
    private Preparation() {}

    static void run(Function function, PassContext context) {
        CfgEdits.removeUnreachable(function);
        Map<Value, Value> copies = new HashMap<>();
        for (Argument argument : function.arguments()) {
            Type type = argument.attributes().type(Attr.BYVAL);
            if (type != null && !argument.isUnused()) {
                long alignment = Math.max(
                        argument.attributes().number(Attr.ALIGN),
                        context.layout().abiAlignment(type));
                IrBuilder builder = IrBuilder.exact(function.module())
                        .before(function.entry().insertionPoint());
                copies.put(argument, builder.alloca(type, alignment));
            }
            // Later calls reach the same memory, and not through this parameter.
            AttributeSet shared = argument.attributes().without(Attr.NOALIAS);
            function.setAttributes(function.attributes().withParameter(argument.index(), shared));
        }
        List<Instruction> slots = new ArrayList<>();
        function.blocks().forEach(block -> block.forEach(at -> tidy(at, copies, slots, context)));
        // A suspension may split the entry block, and the slots must stay in its first half.
        Instruction start = function.entry().insertionPoint();
        while (start.is(Opcode.ALLOCA) && Allocas.fixedSize(start, context.layout()) >= 0) {
            slots.remove(start);
            start = Objects.requireNonNull(start.next());
        }
        for (Instruction slot : slots) {
            slot.moveBefore(start);
        }
        IrBuilder builder = IrBuilder.exact(function.module()).before(start);
        for (Argument argument : function.arguments()) {
            if (copies.get(argument) instanceof Instruction copy) {
                builder.copyBytes(copy, argument, Allocas.fixedSize(copy, context.layout()));
            }
        }
        ScalarReplacement.run(function, context);
    }

    private static void tidy(Instruction at, Map<Value, Value> copies, List<Instruction> slots, PassContext context) {
        at.setDebugRecords(List.of());
        for (int i = 0; i < at.operandCount(); i++) {
            at.setOperand(i, copies.getOrDefault(at.operand(i), at.operand(i)));
        }
        if (at.is(Opcode.BITCAST) && at.type() == at.operand(0).type()) {
            at.replaceWith(at.operand(0));
        } else if (Allocas.fixedSize(at, context.layout()) >= 0
                && context.loops().depth(at.block()) == 0) {
            slots.add(at);
        }
    }
}
