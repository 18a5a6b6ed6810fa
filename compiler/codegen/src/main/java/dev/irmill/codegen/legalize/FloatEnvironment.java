package dev.irmill.codegen.legalize;

import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import org.jspecify.annotations.Nullable;

/** Expands the intrinsics on the floating-point environment and modes to calls of {@code fenv.h}. */
final class FloatEnvironment {
    /** More than any C library's {@code fenv_t}, whatever width the module gives it. */
    private static final int ROOM = 64;

    private FloatEnvironment() {}

    /** Null if the call is of none of them. */
    static @Nullable Value expand(Emitter emit, Instruction call) {
        return switch (call.intrinsic()) {
            case GET_FPENV -> get(emit, call, "fegetenv");
            case GET_FPMODE -> get(emit, call, "fegetmode");
            case SET_FPENV -> call(emit, call, "fesetenv", stored(emit, call.operand(0)));
            case SET_FPMODE -> call(emit, call, "fesetmode", stored(emit, call.operand(0)));
            case RESET_FPENV -> call(emit, call, "fesetenv", defaults(emit));
            case RESET_FPMODE -> call(emit, call, "fesetmode", defaults(emit));
            default -> null;
        };
    }

    private static Value get(Emitter emit, Instruction call, String name) {
        Value slot = stored(emit, call.type().zero());
        call(emit, call, name, slot);
        return emit.builder.load(call.type(), slot, 1);
    }

    private static Value stored(Emitter emit, Value state) {
        long size = Math.max(ROOM, emit.layout.storeSize(state.type()));
        Value slot = emit.slot(emit.types.array(emit.types.i64(), (size + Long.BYTES - 1) / Long.BYTES));
        emit.builder.store(state, slot, 1);
        return slot;
    }

    /** {@code FE_DFL_ENV} and {@code FE_DFL_MODE}. */
    private static Value defaults(Emitter emit) {
        return emit.cast(Opcode.INTTOPTR, emit.types.i64().constant(-1), emit.types.ptr());
    }

    private static Value call(Emitter emit, Instruction call, String name, Value state) {
        return emit.library("the intrinsic " + call.callee(), name, emit.types.i32(), state);
    }
}
