package dev.irmill.opt.check;

import dev.irmill.ir.Argument;
import dev.irmill.ir.Attachments;
import dev.irmill.ir.Attr;
import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.Block;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantFloat;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Type;
import dev.irmill.ir.interp.Aggregate;
import dev.irmill.ir.interp.Datum;
import dev.irmill.ir.interp.Region;
import dev.irmill.ir.interp.Samples;
import dev.irmill.ir.interp.Scalar;
import dev.irmill.ir.interp.World;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;

/** Makes up arguments for one function: values that its attributes allow, and that its constants make telling. */
final class Inputs {
    private static final int POISON_ONE_IN = 24;
    private static final int REPEAT_ONE_IN = 8;

    /** Pointers start this far into their memory, so that small negative indices stay inside. */
    private static final int MARGIN = 64;

    private final Function function;
    private final DataLayout layout;
    private final boolean pointersMayAlias;

    /** @param pointersMayAlias false if metadata may promise otherwise, which the interpreter does not check */
    Inputs(Function function, boolean pointersMayAlias) {
        this.function = function;
        this.layout = function.module().layout();
        this.pointersMayAlias = pointersMayAlias;
    }

    /** Whether any access in the module has type-based or scoped alias metadata. */
    static boolean hasAliasMetadata(IrModule module) {
        for (Function function : module.definitions()) {
            for (Block block : function.blocks()) {
                for (Instruction instruction : block) {
                    Attachments metadata = instruction.metadata();
                    if (metadata.has("tbaa") || metadata.has("noalias") || metadata.has("invariant.load")) {
                        return true;
                    }
                }
            }
        }
        return false;
    }

    Samples samples() {
        Set<Constant> hints = new LinkedHashSet<>();
        for (Block block : function.blocks()) {
            for (Instruction instruction : block) {
                for (int i = 0; i < instruction.operandCount(); i++) {
                    if (instruction.operand(i) instanceof Constant constant) {
                        hints.add(constant);
                        hints.addAll(constant.operands());
                    }
                }
            }
        }
        hints.removeIf(hint -> !(hint instanceof ConstantInt || hint instanceof ConstantFloat));
        return new Samples(List.copyOf(hints));
    }

    Datum[] make(World world) {
        SplittableRandom random = world.random("arguments", 0);
        Datum[] values = new Datum[function.arguments().size()];
        for (Argument argument : function.arguments()) {
            int index = argument.index();
            Argument earlier = function.argument(random.nextInt(index + 1));
            if (earlier != argument && random.nextInt(REPEAT_ONE_IN) == 0 && mayBeEqual(argument, earlier)) {
                values[index] = values[earlier.index()];
            } else if (argument.type().isPointer()) {
                values[index] = pointer(argument, world, random);
            } else {
                values[index] = number(argument, world, random);
            }
        }
        return values;
    }

    private boolean mayBeEqual(Argument one, Argument other) {
        if (one.type() != other.type()) {
            return false;
        }
        return !one.type().scalar().isPointer()
                || (pointersMayAlias && kindOf(one) == Region.Kind.SHARED && kindOf(other) == Region.Kind.SHARED);
    }

    private Datum number(Argument argument, World world, SplittableRandom random) {
        Type type = argument.type();
        if (type.scalarBits() != 0 && !argument.attributes().has(Attr.NOUNDEF) && random.nextInt(POISON_ONE_IN) == 0) {
            return Aggregate.filled(type, Scalar.POISON);
        }
        return world.value(type, "argument " + argument.index(), random, layout);
    }

    private Datum pointer(Argument argument, World world, SplittableRandom random) {
        AttributeSet attributes = argument.attributes();
        Region.Kind kind = kindOf(argument);
        long size = Math.max(attributes.number(Attr.DEREFERENCEABLE), attributes.number(Attr.DEREFERENCEABLE_OR_NULL));
        Type held = attributes.type(attributes.has(Attr.SRET) ? Attr.SRET : Attr.BYVAL);
        size = held == null ? size : Math.max(size, layout.allocSize(held));
        boolean mayBeNull = !attributes.has(Attr.NONNULL) && !attributes.has(Attr.DEREFERENCEABLE) && held == null;
        if (mayBeNull && random.nextInt(REPEAT_ONE_IN) == 0) {
            return Scalar.of(0);
        }
        long alignment = Math.max(1, attributes.number(Attr.ALIGN));
        long offset = Math.max(MARGIN, alignment);
        if (held == null && random.nextInt(REPEAT_ONE_IN) == 0) {
            offset += alignment << random.nextInt(4);
        }
        int width = (int) layout.sizeInBits(argument.type());
        return world.buffer("argument " + argument.index(), kind, offset + size, alignment, width)
                .pointer(offset);
    }

    private static Region.Kind kindOf(Argument argument) {
        AttributeSet attributes = argument.attributes();
        if (attributes.has(Attr.BYVAL) || attributes.find("dead_on_return", false) != null) {
            return Region.Kind.COPY;
        }
        return attributes.has(Attr.NOALIAS) || attributes.has(Attr.SRET) ? Region.Kind.EXCLUSIVE : Region.Kind.SHARED;
    }
}
