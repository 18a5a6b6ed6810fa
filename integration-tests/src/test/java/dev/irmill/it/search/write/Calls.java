package dev.irmill.it.search.write;

import dev.irmill.ir.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Calls of generated functions, and the exceptions that pass through them. */
final class Calls {
    static final String PERSONALITY = " personality ptr @__gxx_personality_v0";

    private final Scope scope;
    private final Dice dice;
    private final Code code;

    Calls(Scope scope) {
        this.scope = scope;
        dice = scope.dice;
        code = scope.code;
    }

    /** The text of a call after its first word. */
    String prepare(Signature callee, String depth) {
        Palette palette = scope.palette;
        List<String> values = new ArrayList<>();
        for (int i = 0; i < 2; i++) {
            Operand pointer = scope.areas.address(Areas.REACH, true).pointer();
            if (i == 0 && callee.wantsOwnMemory()) {
                Operand copy = code.alloca(scope.types.array(scope.types.i8(), Areas.REACH), 1, palette.stackSpace);
                code.call(scope.types.voidType(), "llvm.memcpy", copy, pointer, "i64 " + Areas.REACH, "i1 false");
                pointer = copy;
            }
            values.add(code.cast("addrspacecast", pointer, palette.pointer).name());
        }
        values.add(depth);
        for (Signature.Parameter parameter : callee.parameters()) {
            Operand value = dice.oneIn(4) ? scope.literal(parameter.type()) : scope.firm(parameter.type(), 1);
            values.add((parameter.isInMemory() ? scope.declare(value, false).slot() : value).name());
        }
        String target = "@" + callee.name();
        if (dice.oneIn(8)) {
            Operand direct = new Operand(scope.types.ptr(), target);
            Operand slot = scope.declare(direct, false).slot();
            String kind = dice.oneIn(2) ? "load volatile" : "load";
            target = code.value(direct.type(), kind + " ptr, " + slot).name();
        }
        return callee.spell(target, values, palette);
    }

    /** Null for {@code void}. */
    Operand call(Type result, String call) {
        if (result.isVoid()) {
            code.line(call);
            return null;
        }
        return code.value(result, call);
    }

    /**
     * Makes a call, and goes on in a new block.
     *
     * @param use writes what happens with the result if the call returns
     * @param cleanup writes what happens if it throws
     * @param catches whether the exception ends here
     */
    void invoke(Type result, String call, Consumer<Operand> use, Runnable cleanup, boolean catches) {
        String normal = code.label();
        String pad = code.label();
        String after = code.label();
        Operand value = call(result, "invoke " + call + " to label %" + normal + " unwind label %" + pad);
        code.open(normal);
        scope.nested(() -> use.accept(value));
        code.jump(after);
        code.open(pad);
        Type pair = scope.types.struct(scope.types.ptr(), scope.types.i32());
        Operand exception = code.value(pair, "landingpad " + pair + (catches ? " catch ptr null" : " cleanup"));
        if (catches) {
            Operand object = code.value(scope.types.ptr(), "extractvalue " + exception + ", 0");
            code.call(scope.types.ptr(), "__cxa_begin_catch", object);
            code.call(scope.types.voidType(), "__cxa_end_catch");
        }
        scope.nested(cleanup);
        code.line(catches ? "br label %" + after : "resume " + exception);
        code.open(after);
    }
}
