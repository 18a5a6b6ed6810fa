package dev.irmill.x86.select;

import dev.irmill.ir.FloatFormat;
import dev.irmill.ir.FloatType;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.Types;
import dev.irmill.ir.Value;
import org.jspecify.annotations.Nullable;

/** Converts between {@code half} and {@code float} with F16C, in whose registers the halves are integers. */
final class HalfFloats {
    private static final int CURRENT_ROUNDING = 4;

    private HalfFloats() {}

    /** What replaces an {@code fpext} or {@code fptrunc}; null if it is between other formats. */
    static @Nullable Value convert(IrBuilder builder, Instruction conversion) {
        Value input = conversion.operand(0);
        boolean widens = conversion.is(Opcode.FPEXT);
        Type half = widens ? input.type() : conversion.type();
        Type single = widens ? conversion.type() : input.type();
        boolean applies = half.scalar() instanceof FloatType narrow
                && narrow.format() == FloatFormat.HALF
                && single.scalarBits() == Float.SIZE;
        if (!applies) {
            return null;
        }
        Types types = builder.types();
        Type bits = half.withScalar(types.i16());
        Value source = widens ? builder.reinterpret(input, bits) : input;
        int length = half.isVector() ? (int) half.elementCount() : 2;
        if (!half.isVector()) {
            source = builder.insertElement(types.vector(source.type(), length).zero(), source, 0);
        }
        Type lanes = types.vector(widens ? types.f32() : types.i16(), length);
        Value result = widens
                ? builder.call("llvm.x86.vcvtph2ps." + Intrinsic.mangle(lanes), lanes, source)
                : builder.call(
                        "llvm.x86.vcvtps2ph." + Intrinsic.mangle(lanes),
                        lanes,
                        source,
                        types.i32().constant(CURRENT_ROUNDING));
        return builder.reinterpret(half.isVector() ? result : builder.extractElement(result, 0), conversion.type());
    }
}
