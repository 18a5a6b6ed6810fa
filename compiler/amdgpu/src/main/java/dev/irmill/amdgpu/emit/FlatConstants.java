package dev.irmill.amdgpu.emit;

import dev.irmill.amdgpu.isa.Space;
import dev.irmill.codegen.demand.Refusals;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantAggregate;
import dev.irmill.ir.ConstantExpr;
import dev.irmill.ir.Constants;
import dev.irmill.ir.Global;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.Types;
import java.util.ArrayList;
import java.util.List;

/** Takes the casts between address spaces out of an initializer, where the data writer knows none. */
final class FlatConstants {
    private final Global owner;
    private final Refusals refusals;

    FlatConstants(Global owner, Refusals refusals) {
        this.owner = owner;
        this.refusals = refusals;
    }

    Constant withoutCasts(Constant constant) {
        if (!(constant instanceof ConstantAggregate || constant instanceof ConstantExpr)) {
            return constant;
        }
        List<Constant> operands = new ArrayList<>(constant.operands());
        operands.replaceAll(this::withoutCasts);
        if (constant instanceof ConstantExpr cast && cast.opcode() == Opcode.ADDRSPACECAST) {
            return converted(operands.get(0), cast.type());
        }
        if (operands.equals(constant.operands())) {
            return constant;
        }
        if (!(constant instanceof ConstantExpr expression)) {
            return Constants.aggregate(constant.type(), operands);
        }
        return expression.opcode() == Opcode.GEP
                ? Constants.gep(expression.sourceType(), expression.flags(), operands, null)
                : Constants.expression(expression.opcode(), expression.type(), expression.flags(), operands);
    }

    /** Global and flat addresses are the same numbers. The windows of LDS and scratch are known only to a wave. */
    private Constant converted(Constant pointer, Type type) {
        Types types = type.types();
        Space from = type.isVector() ? null : Space.of(pointer.type());
        Space to = type.isVector() ? null : Space.of(type);
        if (from != null && to != null && !from.isSegment()) {
            if (!to.isSegment()) {
                return Constants.cast(Opcode.INTTOPTR, Constants.cast(Opcode.PTRTOINT, pointer, types.i64()), type);
            }
            if (pointer.isZero()) {
                return Constants.cast(Opcode.INTTOPTR, types.i32().constant(-1), type);
            }
        }
        refusals.add("an initializer with an addrspacecast from " + pointer.type() + " to " + type, owner, "");
        return type.zero();
    }
}
