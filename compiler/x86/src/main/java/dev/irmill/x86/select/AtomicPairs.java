package dev.irmill.x86.select;

import dev.irmill.ir.Attribute;
import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.Attributes;
import dev.irmill.ir.CallSite;
import dev.irmill.ir.FunctionType;
import dev.irmill.ir.InlineAsm;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.Types;
import dev.irmill.ir.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * The atomic accesses of 16 bytes. They are written as inline assembly, whose selector knows what to do if the frame
 * needs {@code rbx} too, and with the constraints that {@code AssemblyLowering} would leave. Each method gives the {@code i128} that was in memory.
 */
final class AtomicPairs {
    private AtomicPairs() {}

    /** Processors with AVX promise that this instruction reads its bytes at once. */
    static Value load(IrBuilder builder, Instruction load) {
        Type vector = builder.types().vector(builder.types().i64(), 2);
        Value bytes = assemble(builder, "vmovdqa $1, $0", "=x,*m", vector, List.of(load.pointer()));
        return builder.reinterpret(bytes, load.type());
    }

    /** A load puts zero in place of zero. */
    static Value compareAndExchange(IrBuilder builder, Instruction access) {
        Type pair = access.accessType();
        Type word = builder.types().i64();
        List<Value> arguments = new ArrayList<>(List.of(access.pointer()));
        for (int i = 1; i <= 2; i++) {
            Value value = access.is(Opcode.LOAD) ? pair.zero() : access.operand(i);
            arguments.add(builder.resize(value, word, false));
            arguments.add(builder.resize(builder.binary(Opcode.LSHR, value, Long.SIZE), word, false));
        }
        String constraints = "={ax},={dx},*m,0,1,{bx},{cx}";
        Value halves = assemble(
                builder, "lock cmpxchg16b $2", constraints, builder.types().struct(word, word), arguments);
        Value low = builder.resize(builder.extractValue(halves, 0), pair, false);
        Value high = builder.resize(builder.extractValue(halves, 1), pair, false);
        return builder.binary(Opcode.OR, low, builder.binary(Opcode.SHL, high, Long.SIZE));
    }

    /** The first argument is the address. */
    private static Value assemble(
            IrBuilder builder, String text, String constraints, Type result, List<Value> arguments) {
        Types types = builder.types();
        FunctionType type =
                types.function(result, arguments.stream().map(Value::type).toList(), false);
        AttributeSet address =
                AttributeSet.of(List.of(new Attribute("elementtype", false, "", types.integer(2 * Long.SIZE))));
        CallSite site = CallSite.of(type).withAttributes(Attributes.EMPTY.withParameter(0, address));
        InlineAsm assembly = new InlineAsm(types.ptr(), text, constraints, Set.of(InlineAsm.Option.SIDEEFFECT));
        return builder.insert(Instructions.call(site, assembly, arguments));
    }
}
