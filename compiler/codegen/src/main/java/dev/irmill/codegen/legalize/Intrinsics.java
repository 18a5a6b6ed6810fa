package dev.irmill.codegen.legalize;

import dev.irmill.codegen.object.TypeIds;
import dev.irmill.ir.Constant;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.IntrinsicTrait;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import org.jspecify.annotations.Nullable;

/** Decides what becomes of each call of an intrinsic, and resolves those that are only hints. */
final class Intrinsics {
    private final Emitter emit;
    private @Nullable TypeIds typeIds;

    Intrinsics(Emitter emit) {
        this.emit = emit;
    }

    /** What replaces the call, or null if it stays. */
    @Nullable
    Value expand(Instruction call) {
        Intrinsic intrinsic = call.intrinsic();
        Value resolved = resolveHint(call, intrinsic);
        if (resolved != null) {
            return resolved;
        }
        Value handled = callTrapHandler(call, intrinsic);
        if (handled != null) {
            return handled;
        }
        if (MaskedAccess.isOne(intrinsic)) {
            return VectorIntrinsics.expand(emit, call);
        }
        if ((intrinsic == Intrinsic.OTHER || hasLegalTypes(call)) && emit.target.selects(call)) {
            return null;
        }
        if (intrinsic == Intrinsic.EXPERIMENTAL_CONSTRAINED) {
            return ConstrainedCalls.expand(emit, call);
        }
        if (intrinsic.isMemoryCopy() || intrinsic.isMemorySet()) {
            return BlockMemory.expand(emit, call);
        }
        Value expanded = RareIntrinsics.expand(emit, call);
        if (expanded != null) {
            return expanded;
        }
        if (intrinsic == Intrinsic.OTHER) {
            throw emit.refuse("the intrinsic " + call.callee());
        }
        if (VectorIntrinsics.involvesVectors(call)) {
            return VectorIntrinsics.expand(emit, call);
        }
        expanded = IntegerIntrinsics.expand(emit, call);
        expanded = expanded != null ? expanded : FloatIntrinsics.expand(emit, call);
        return expanded != null ? expanded : expandOther(call, intrinsic);
    }

    /** Null unless the call is a trap that names a function to call in its place. */
    private @Nullable Value callTrapHandler(Instruction call, Intrinsic intrinsic) {
        boolean traps = intrinsic == Intrinsic.TRAP || intrinsic == Intrinsic.DEBUGTRAP;
        if (!traps && intrinsic != Intrinsic.UBSANTRAP) {
            return null;
        }
        String handler = call.callSite().attributes().function().string("trap-func-name");
        if (handler == null || handler.isEmpty()) {
            return null;
        }
        Value[] arguments = traps ? new Value[0] : new Value[] {emit.resize(call.operand(0), Integer.SIZE, false)};
        return emit.library("the attribute \"trap-func-name\"", handler, emit.types.voidType(), arguments);
    }

    private boolean hasLegalTypes(Instruction call) {
        for (int i = 0; i < call.argumentCount(); i++) {
            Type type = call.operand(i).type();
            if (!emit.isLegal(type) || emit.isSoft(type)) {
                return false;
            }
        }
        return call.type().isAggregate() ? !call.type().elementAt(0).isVector() : emit.isLegal(call.type());
    }

    private @Nullable Value resolveHint(Instruction call, Intrinsic intrinsic) {
        if (intrinsic.has(IntrinsicTrait.NO_CODE)) {
            return call.callee();
        }
        if (intrinsic.has(IntrinsicTrait.IDENTITY)) {
            return call.operand(0);
        }
        return switch (intrinsic) {
            case ALLOW_RUNTIME_CHECK, ALLOW_UBSAN_CHECK -> emit.types.bool(true);
            case INVARIANT_START -> call.type().zero();
            case EH_TYPEID_FOR -> typeId(call);
            default -> null;
        };
    }

    private Value typeId(Instruction call) {
        if (!(call.operand(0) instanceof Constant type)) {
            throw emit.refuse("llvm.eh.typeid.for of what is not a global's name");
        }
        if (typeIds == null) {
            typeIds = new TypeIds(emit.function);
        }
        int id = typeIds.idOf(type);
        typeIds.save();
        return Emitter.number(call.type(), id);
    }

    private Value expandOther(Instruction call, Intrinsic intrinsic) {
        return switch (intrinsic) {
            case PREFETCH, LIFETIME_START, LIFETIME_END -> call.callee();
            case PTRMASK -> {
                Value address = emit.bits(call.operand(0));
                Value cleared = emit.and(address, emit.unsigned(emit.not(call.operand(1)), address.type()));
                yield emit.builder.gep(emit.types.i8(), 0, call.operand(0), emit.negate(cleared));
            }
            case LOAD_RELATIVE -> {
                Value entry = emit.builder.gep(emit.types.i8(), 0, call.operand(0), call.operand(1));
                yield emit.builder.gep(emit.types.i8(), 0, call.operand(0), emit.load(emit.types.i32(), entry));
            }
            default -> throw emit.refuse("the intrinsic " + call.callee());
        };
    }
}
