package dev.irmill.codegen.legalize;

import static dev.irmill.codegen.legalize.LaneWise.withLength;

import dev.irmill.ir.Attr;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Poison;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A load or store under a mask: on whole registers, with a mask register or a wide mask, or else lane by lane. */
final class MaskedAccess {
    /** How an access is done: on registers of so many lanes. */
    private record Way(int length, boolean wideMask) {}

    private final Emitter emit;
    private final Instruction call;
    private final boolean loads;
    private final Value data;
    private final Value pointer;
    private final Value mask;

    MaskedAccess(Emitter emit, Instruction call) {
        this.emit = emit;
        this.call = call;
        loads = !call.type().isVoid();
        data = call.operand(loads ? 2 : 0);
        pointer = call.operand(loads ? 0 : 1);
        mask = call.operand(loads ? 1 : 2);
    }

    static boolean isOne(Intrinsic intrinsic) {
        return switch (intrinsic) {
            case MASKED_LOAD, MASKED_GATHER, MASKED_EXPANDLOAD, MASKED_STORE, MASKED_SCATTER, MASKED_COMPRESSSTORE ->
                true;
            default -> false;
        };
    }

    private boolean packs() {
        return call.intrinsic() == Intrinsic.MASKED_EXPANDLOAD || call.intrinsic() == Intrinsic.MASKED_COMPRESSSTORE;
    }

    private Instruction part(Value address, Value enabled, Value lanes) {
        return loads
                ? emit.intrinsicCall(call.intrinsic(), lanes.type(), address, enabled, lanes)
                : emit.intrinsicCall(call.intrinsic(), call.type(), lanes, address, enabled);
    }

    private @Nullable Way way() {
        int length = LaneWise.widestSelected(emit, call);
        if (length > 0) {
            // Where a later part begins would hang on the earlier one's mask.
            return packs() && length != LaneWise.lengthOf(call) ? null : new Way(length, false);
        }
        Type register = emit.registerFor(data.type());
        if (register == null || packs() || pointer.type().isVector()) {
            return null;
        }
        Instruction sample =
                part(pointer, WideMasks.signsOf(emit.bitsType(register).poison()), register.zero());
        return emit.target.selects(sample) ? new Way(Registers.length(register), true) : null;
    }

    /** Null if the call can stay until its vectors are split into registers. */
    @Nullable
    Value expand() {
        return way() == null ? laneByLane() : null;
    }

    /** The parts of the result. */
    Value[] onRegisters(VectorForms forms) {
        Way way = Objects.requireNonNull(way());
        Type register = withLength(data.type(), way.length());
        Value[] lanes = forms.packed(data, register);
        Value[] masks =
                forms.packed(mask, way.wideMask() ? emit.bitsType(register) : withLength(mask.type(), way.length()));
        Value[] result = new Value[lanes.length];
        for (int i = 0; i < result.length; i++) {
            Value address = pointer.type().isVector()
                    ? forms.packed(pointer, withLength(pointer.type(), way.length()))[i]
                    : emit.builder.offset(pointer, i * emit.layout.storeSize(register), 0);
            if (way.wideMask()) {
                Value signs = emit.builder.insert(WideMasks.signsOf(masks[i]));
                Value access = emit.builder.insert(part(address, signs, loads ? register.zero() : lanes[i]));
                boolean complete = !loads || Identities.isZero(lanes[i]) || lanes[i] instanceof Poison;
                result[i] = complete ? access : new WideMasks(emit, forms).blend(masks[i], access, lanes[i]);
            } else {
                result[i] = emit.builder.insert(part(address, masks[i], lanes[i]));
            }
        }
        return loads ? result : Splitter.NO_PARTS;
    }

    /** A lane that is masked off goes to a stack slot instead, which needs no branch. */
    private Value laneByLane() {
        Type laneType = data.type().scalar();
        long laneBits = emit.layout.sizeInBits(laneType);
        boolean scattered = pointer.type().isVector();
        if (!scattered && laneBits % Byte.SIZE != 0) {
            throw emit.refuse("the intrinsic " + call.callee());
        }
        long stride = laneBits / Byte.SIZE;
        long given = Math.max(
                1, call.callSite().attributes().parameter(loads ? 0 : 1).number(Attr.ALIGN));
        long alignment = Math.min(emit.layout.abiAlignment(laneType), DataLayout.alignmentAt(given, stride));
        Value spare = emit.cast(
                Opcode.ADDRSPACECAST, emit.scratch(laneType), pointer.type().scalar());
        Value place = pointer;
        Value result = data;
        for (int lane = 0; lane < data.type().elementCount(); lane++) {
            Value enabled = VectorIntrinsics.laneOf(emit, mask, lane);
            Value address = emit.select(enabled, VectorIntrinsics.laneOf(emit, place, lane), spare);
            Value own = VectorIntrinsics.laneOf(emit, data, lane);
            if (loads) {
                Value loaded = emit.builder.load(laneType, address, alignment);
                result = emit.builder.insertElement(result, emit.select(enabled, loaded, own), lane);
            } else {
                emit.builder.store(own, address, alignment);
            }
            if (!scattered) {
                Value next = emit.builder.offset(place, stride, 0);
                place = packs() ? emit.select(enabled, next, place) : next;
            }
        }
        return result;
    }
}
