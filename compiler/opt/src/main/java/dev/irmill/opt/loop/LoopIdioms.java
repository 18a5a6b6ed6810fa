package dev.irmill.opt.loop;

import dev.irmill.ir.Builtins;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IntType;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Linkage;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.Types;
import dev.irmill.ir.Value;
import dev.irmill.opt.machine.Machine;
import dev.irmill.opt.memory.AliasAnalysis;
import dev.irmill.opt.pass.FunctionPass;
import dev.irmill.opt.pass.PassContext;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.recurrence.Affine;
import dev.irmill.opt.recurrence.Evolution;
import dev.irmill.opt.recurrence.Expander;
import dev.irmill.opt.recurrence.LoopBody;
import dev.irmill.opt.recurrence.Sum;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The {@code loop-idiom} pass: turns a store that fills or copies an array into one {@code memset} or {@code memcpy}. */
public final class LoopIdioms implements FunctionPass, LoopPass {
    private static final int MAX_ACCESSES = 16;

    @Override
    public boolean run(Function function, PassContext context) {
        return !context.loops().innerFirst().isEmpty()
                && context.machine().kind() != Machine.Kind.GPU
                && LoopPass.run(this, context);
    }

    @Override
    public @Nullable Runnable plan(Evolution evolution, PassContext context) {
        LoopBody body = evolution.body();
        if (!body.endsOnlyAtLatch() || !body.canRepeat() || body.accesses().size() > MAX_ACCESSES) {
            return null;
        }
        List<Runnable> edits = new ArrayList<>();
        for (Instruction store : body.accesses()) {
            Runnable edit = store.is(Opcode.STORE) ? plan(store, evolution, context) : null;
            if (edit != null) {
                edits.add(edit);
            }
        }
        return edits.isEmpty() ? null : () -> edits.forEach(Runnable::run);
    }

    private static @Nullable Runnable plan(Instruction store, Evolution evolution, PassContext context) {
        LoopBody body = evolution.body();
        Value stored = store.operand(0);
        boolean copies = stored.is(Opcode.LOAD) && body.defines(stored);
        Value filler = copies || body.defines(stored) ? null : repeatedByte(stored, context.layout());
        if ((!copies && filler == null) || !mayCall(copies ? "memcpy" : "memset", context.function())) {
            return null;
        }
        Sum count = evolution.backEdges();
        Walk target = count == null ? null : denseWalk(store, evolution, context);
        if (count == null || target == null || !isUndisturbed(target, body, context)) {
            return null;
        }
        if (filler != null) {
            return () -> replace(target, null, filler, count, body, context);
        }
        Walk source = denseWalk((Instruction) stored, evolution, context);
        boolean alike = source != null && source.stride() == target.stride() && isUndisturbed(source, body, context);
        return alike ? () -> replace(target, source, null, count, body, context) : null;
    }

    /** In the module that implements the function, this very loop may be that implementation. */
    private static boolean mayCall(String name, Function function) {
        Function own = function.module().findFunction(name);
        boolean external = own == null || own.isDeclaration() || own.linkage() == Linkage.AVAILABLE_EXTERNALLY;
        return external && Builtins.isAllowedIn(function, name);
    }

    private static @Nullable Value repeatedByte(Value value, DataLayout layout) {
        Types types = value.type().types();
        if (value.type() == types.i8()) {
            return value;
        }
        if (value instanceof Constant constant && constant.isZero() && !layout.isNonIntegral(value.type())) {
            return types.i8().zero();
        }
        if (!(value instanceof ConstantInt number) || number.width() > Long.SIZE) {
            return null;
        }
        long repeated = (number.unsigned() & 0xff) * 0x0101_0101_0101_0101L;
        return number.intType().constant(repeated) == number ? types.i8().constant(repeated) : null;
    }

    private static @Nullable Walk denseWalk(Instruction access, Evolution evolution, PassContext context) {
        Walk walk = Walk.of(access, evolution, context);
        boolean dense = walk != null
                && walk.isDense(context.layout())
                && access.pointer().type() == access.type().types().ptr()
                && !access.accessType().isAggregate()
                && !access.metadata().has("nontemporal");
        return dense && evolution.body().runsEachIteration(access.block()) ? walk : null;
    }

    /** Whether nothing else in the loop writes the array, nor reads it if it is the one that is written. */
    private static boolean isUndisturbed(Walk walk, LoopBody body, PassContext context) {
        AliasAnalysis alias = context.get(AliasAnalysis.ANALYSIS);
        for (Instruction other : body.accesses()) {
            if (other != walk.access()
                    && (alias.mayWrite(other, walk.region())
                            || (walk.isStore() && alias.mayRead(other, walk.region())))) {
                return false;
            }
        }
        return true;
    }

    private static void replace(
            Walk target, @Nullable Walk source, @Nullable Value filler, Sum count, LoopBody body, PassContext context) {
        Expander expander = new Expander(body.entering().terminator());
        Value start = lowest(target, count, expander);
        IntType length = context.layout().indexType(start.type());
        Value bytes = expander.value(count.resized(length, false).plus(1).times(target.size()));
        Value from = source != null
                ? lowest(source, count, expander)
                : Objects.requireNonNull(filler).resolve();
        List<Type> overloads =
                source != null ? List.of(start.type(), from.type(), length) : List.of(start.type(), length);
        Types types = length.types();
        expander.builder()
                .intrinsic(
                        source != null ? Intrinsic.MEMCPY : Intrinsic.MEMSET,
                        overloads,
                        types.voidType(),
                        start,
                        from,
                        bytes,
                        types.bool(false));
        target.access().erase();
        context.fired(source != null ? Rewrite.LOOP_TO_MEMCPY : Rewrite.LOOP_TO_MEMSET);
        context.askForCleanup();
    }

    private static Value lowest(Walk walk, Sum count, Expander expander) {
        Affine address = Objects.requireNonNull(walk.address());
        return expander.value(address.base(), walk.stride() > 0 ? address.start() : address.at(count));
    }
}
