package dev.irmill.opt.coro;

import dev.irmill.ir.Attr;
import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.Attributes;
import dev.irmill.ir.Block;
import dev.irmill.ir.Constants;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.IntrinsicTrait;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.cfg.CfgEdits;
import dev.irmill.opt.memory.Captures;
import dev.irmill.opt.pass.ModuleContext;
import dev.irmill.opt.pass.PassContext;
import dev.irmill.opt.pass.Rewrite;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The {@code coro-split} pass. A coroutine becomes three functions: itself, which makes the frame and runs to the first
 * suspension, and one each to resume and to destroy it.
 *
 * <p>No other pass changes an unsplit coroutine. Its edges do not say that a suspension returns to the caller, so code
 * could be moved to where the frame is gone, or belongs to another thread.
 */
public final class CoroutineSplitter {
    /** What is true of a coroutine's first call, and need not be of the later ones. */
    private static final List<Attr> OF_THE_FIRST_CALL =
            List.of(Attr.ALLOCKIND, Attr.ALLOCSIZE, Attr.MEMORY, Attr.NORETURN, Attr.NOUNWIND, Attr.WILLRETURN);

    private final Coroutine coroutine;
    private final Function function;
    private final IrBuilder builder;
    private final Regions regions;

    private CoroutineSplitter(Coroutine coroutine) {
        this.coroutine = coroutine;
        this.function = coroutine.function;
        this.builder = IrBuilder.exact(function.module());
        this.regions = new Regions(coroutine);
    }

    public static void run(IrModule module, ModuleContext context) {
        for (Function function : module.definitions()) {
            if (function.has(Attr.PRESPLITCOROUTINE)) {
                List<Function> parts = new ArrayList<>();
                context.change(function, (whole, notes) -> split(whole, parts, notes));
                parts.forEach(context::added);
            }
        }
    }

    /** A coroutine of another ABI is left for the back end, which refuses its intrinsics. */
    private static boolean split(Function function, List<Function> parts, PassContext context) {
        boolean changed = CfgEdits.removeUnreachable(function);
        List<Instruction> ids = callsOf(function, Intrinsic.CORO_ID);
        List<Instruction> begins = callsOf(function, Intrinsic.CORO_BEGIN);
        if (ids.size() != 1 || begins.size() != 1) {
            return changed;
        }
        Preparation.run(function, context);
        parts.addAll(new CoroutineSplitter(new Coroutine(ids.get(0), begins.get(0))).split(context));
        context.fired(Rewrite.SPLIT_COROUTINE);
        return true;
    }

    private static List<Instruction> callsOf(Function function, Intrinsic intrinsic) {
        List<Instruction> calls = function.callsOf(IntrinsicTrait.COROUTINE);
        calls.removeIf(call -> call.intrinsic() != intrinsic);
        return calls;
    }

    private List<Function> split(PassContext context) {
        boolean framed = coroutine.suspensions.stream().allMatch(stop -> coroutine.hasFrameAt(stop.save()));
        if (!framed || regions.isResumed(coroutine.begin.block())) {
            throw coroutine.refuse("a suspension before llvm.coro.begin");
        }
        if (function.mayHaveBlockAddresses()) {
            throw coroutine.refuse("the address of a label");
        }
        function.setAttributes(function.attributes()
                .withFunction(function.attributes().function().without(Attr.PRESPLITCOROUTINE)));
        Frame frame = buildFrame(Captures.ANALYSIS.compute(context));
        Function resume = addPart(".resume");
        Function destroy = addPart(".destroy");
        builder.before(coroutine.begin);
        Handles.storePart(builder, frame.address(), Handles.RESUME, resume.symbol());
        Handles.storePart(builder, frame.address(), Handles.DESTROY, destroy.symbol());
        noteProgress(frame);
        coroutine.begin.replaceWith(frame.address());

        SortedMap<Integer, Block> resumed = new TreeMap<>();
        SortedMap<Integer, Block> destroyed = new TreeMap<>();
        for (Suspension suspension : coroutine.suspensions) {
            if (!suspension.isFinal()) {
                resumed.put(destroyed.size(), suspension.resumed());
            }
            destroyed.put(destroyed.size(), suspension.destroyed());
        }
        new PartCopier(coroutine, regions, frame, resume).copy(resumed);
        new PartCopier(coroutine, regions, frame, destroy).copy(destroyed);
        finishFirstCall();
        return List.of(resume, destroy);
    }

    private Frame buildFrame(Captures captures) {
        List<Instruction> locals = KeptLocals.find(coroutine, regions, captures);
        List<Instruction> withPromise = new ArrayList<>(locals);
        if (coroutine.promise != null) {
            withPromise.add(coroutine.promise);
        }
        EarlyUses.remove(coroutine, withPromise);
        KeptValues kept = new KeptValues(coroutine, regions);
        boolean allocatorAligns = !callsOf(function, Intrinsic.CORO_ALIGN).isEmpty();
        FrameLayout layout = new FrameLayout(coroutine, locals, kept.values(), allocatorAligns);
        Frame frame = new Frame(coroutine, layout);
        withPromise.forEach(frame::takeIn);
        kept.moveInto(frame);
        for (Instruction call : function.callsOf(IntrinsicTrait.COROUTINE)) {
            switch (call.intrinsic()) {
                case CORO_SIZE -> call.replaceWith(Constants.integer(call.type(), layout.bytesToAllocate()));
                case CORO_ALIGN -> call.replaceWith(Constants.integer(call.type(), layout.alignment()));
                case CORO_FREE -> call.replaceWith(frame.memoryOf(builder.before(call), call.operand(1)));
                default -> {}
            }
        }
        return frame;
    }

    private Function addPart(String suffix) {
        Function part = Handles.addPart(function.module(), function.name() + suffix);
        AttributeSet attributes = function.attributes().function();
        for (Attr attribute : OF_THE_FIRST_CALL) {
            attributes = attributes.without(attribute);
        }
        part.setAttributes(Attributes.EMPTY.withFunction(attributes));
        part.setPersonality(function.personality());
        part.setSection(function.section());
        return part;
    }

    /** An exception that leaves the coroutine counts as reaching its final suspension. */
    private void noteProgress(Frame frame) {
        int last = -1;
        for (int index = 0; index < coroutine.suspensions.size(); index++) {
            Suspension suspension = coroutine.suspensions.get(index);
            frame.storeIndex(builder.before(suspension.save()), index);
            if (suspension.isFinal()) {
                frame.markDone(builder);
                last = index;
            }
        }
        for (Instruction end : callsOf(function, Intrinsic.CORO_END)) {
            if (Coroutine.isUnwinding(end) && coroutine.hasFrameAt(end)) {
                frame.markDone(builder.before(end));
                if (last >= 0) {
                    frame.storeIndex(builder, last);
                }
            }
        }
        callsOf(function, Intrinsic.CORO_SAVE)
                .forEach(save -> save.replaceWith(save.type().zero()));
    }

    private void finishFirstCall() {
        coroutine.suspensions.forEach(stop -> CfgEdits.keepOnlyEdge(stop.block(), Suspension.SUSPENDING));
        for (Instruction end : callsOf(function, Intrinsic.CORO_END)) {
            end.replaceWith(function.types().bool(false));
        }
        for (Instruction question : callsOf(function, Intrinsic.CORO_IS_IN_RAMP)) {
            question.replaceWith(function.types().bool(true));
        }
        CfgEdits.removeUnreachable(function);
    }
}
