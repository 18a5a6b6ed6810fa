package dev.irmill.opt.loop;

import dev.irmill.ir.Block;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.opt.analysis.Pointers;
import dev.irmill.opt.loop.LoopHints.Hint;
import dev.irmill.opt.machine.Machine;
import dev.irmill.opt.pass.FunctionPass;
import dev.irmill.opt.pass.PassContext;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.recurrence.Affine;
import dev.irmill.opt.recurrence.Evolution;
import dev.irmill.opt.recurrence.LoopBody;
import dev.irmill.opt.recurrence.Sum;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The passes {@code loop-unroll-full} and {@code loop-unroll}: decide which loops to unroll, and how far.
 *
 * <p>The first runs before the vectorizer, and so takes only what helps other passes: a loop over a local array, which
 * then becomes scalars, and one of very few trips. The second takes what the vectorizer has left.
 *
 * @param late whether the vectorizer has run
 * @param budget the most instructions that a loop may become, unless a pragma asks for more
 */
public record Unroller(boolean late, int budget) implements FunctionPass, LoopPass {
    private static final int MAX_NESTING = 3;
    private static final int FEW_TRIPS = 4;
    private static final int MAX_TRIPS_OVER_ARRAY = 16;
    private static final int ARRAY_BONUS = 2;

    /** On a GPU a local array is in slow memory, and a branch costs more. */
    private static final int GPU_BONUS = 2;

    private static final int GPU_ARRAY_BONUS = 8;
    private static final int PRAGMA_BUDGET = 16_000;
    private static final int PRAGMA_FACTOR = 4;

    /** A loop's own count, test and branch. */
    private static final int OVERHEAD = 3;

    /** The parts of the budget that are for peeling, and for a body that is repeated with a remainder. */
    private static final int PEELING_SHARE = 4;

    private static final int REMAINDER_SHARE = 5;
    private static final int MAX_FACTOR = 4;

    /** In a larger function a small gain is not worth the cleanup of all of it. */
    private static final int MAX_FUNCTION_SIZE = 2_000;

    @Override
    public boolean run(Function function, PassContext context) {
        int rounds = 0;
        while (rounds < MAX_NESTING && LoopPass.run(this, context)) {
            context.askForCleanup();
            rounds++;
        }
        return rounds > 0;
    }

    @Override
    public @Nullable Runnable plan(Evolution evolution, PassContext context) {
        LoopBody body = evolution.body();
        LoopHints hints = LoopHints.of(body);
        long count = hints.number(Hint.UNROLL_COUNT, 0);
        if (hints.has(Hint.NO_UNROLL) || count == 1) {
            return null;
        }
        if (count > 0 || hints.has(Hint.UNROLL) || hints.has(Hint.UNROLL_FULLY)) {
            return planAsAsked(evolution, hints, count, context);
        }
        if (!body.canRepeat() || !body.isInnermost() || hints.has(Hint.ONLY_IF_FORCED)) {
            return null;
        }
        if (isWorthWritingOut(evolution, hints, context)) {
            return fully(evolution, context);
        }
        if (context.function().prefersSize() || isLarge(context) || body.hasCalls() || !body.canVersion()) {
            return null;
        }
        if (!late) {
            return isWorthPeeling(evolution) ? reporting(() -> Unrolling.peel(body), Rewrite.PEEL_LOOP, context) : null;
        }
        int factor = Math.min(
                MAX_FACTOR, Integer.highestOneBit(budget / REMAINDER_SHARE / Math.max(1, body.size() - OVERHEAD)));
        boolean straight = body.header() == body.latch() && context.machine().kind() == Machine.Kind.X86;
        return straight && factor > 1 && !hints.has(Hint.NO_REMAINDER)
                ? withRemainder(evolution, factor, context)
                : null;
    }

    private @Nullable Runnable planAsAsked(Evolution evolution, LoopHints hints, long count, PassContext context) {
        LoopBody body = evolution.body();
        int trips = evolution.constantTrips();
        boolean all = trips > 0 && (count == 0 || count >= trips) && (long) trips * body.size() <= PRAGMA_BUDGET;
        if (all && body.canRepeat()) {
            return fully(evolution, context);
        }
        if (!late) {
            return null;
        }
        long factor = count == 0 ? PRAGMA_FACTOR : count;
        if (!body.canRepeat() || hints.has(Hint.UNROLL_FULLY) || factor > PRAGMA_BUDGET / Math.max(1, body.size())) {
            context.missed(
                    body.latch().terminator(),
                    "UnrollAsDirected",
                    () ->
                            "the loop is not unrolled as asked: it is too large, cannot be copied, or has no constant count");
            return null;
        }
        Runnable counted = body.canVersion() && !hints.has(Hint.NO_REMAINDER)
                ? withRemainder(evolution, (int) factor, context)
                : null;
        if (counted != null || count == 0) {
            return counted;
        }
        return reporting(() -> Unrolling.withTests(body, (int) factor), Rewrite.UNROLL_WITH_TESTS, context);
    }

    private static Runnable fully(Evolution evolution, PassContext context) {
        int trips = evolution.constantTrips();
        return reporting(() -> Unrolling.fully(evolution.body(), trips), Rewrite.UNROLL_FULLY, context);
    }

    private static @Nullable Runnable withRemainder(Evolution evolution, int factor, PassContext context) {
        LoopBody body = evolution.body();
        Sum count = body.endsOnlyAtLatch() ? evolution.backEdges() : null;
        if (count == null) {
            return null;
        }
        Map<Instruction, Affine> counters = new LinkedHashMap<>();
        body.header().phis().forEach(phi -> counters.computeIfAbsent(phi, evolution::of));
        return reporting(
                () -> Unrolling.withRemainder(body, count, counters, factor), Rewrite.UNROLL_BY_FACTOR, context);
    }

    private static Runnable reporting(Runnable edit, Rewrite rewrite, PassContext context) {
        return () -> {
            edit.run();
            context.fired(rewrite);
        };
    }

    private boolean isWorthWritingOut(Evolution evolution, LoopHints hints, PassContext context) {
        LoopBody body = evolution.body();
        int trips = evolution.constantTrips();
        if (trips <= 1) {
            return trips == 1;
        }
        if (!late && hints.number(Hint.VECTORIZE, 0) == 1) {
            return false;
        }
        long size = (long) trips * Math.max(1, sizeOfIteration(evolution));
        if (context.function().prefersSize() || body.hasCalls()) {
            return size <= body.size() + (context.function().prefersSize() ? 0 : budget / REMAINDER_SHARE);
        }
        boolean overArray = indexesLocalArray(evolution);
        if (context.machine().kind() == Machine.Kind.GPU) {
            return size <= (long) budget * (overArray ? GPU_ARRAY_BONUS : GPU_BONUS);
        }
        if (overArray && trips <= MAX_TRIPS_OVER_ARRAY) {
            return size <= (long) budget * ARRAY_BONUS;
        }
        return (late || (trips <= FEW_TRIPS && !isLarge(context))) && size <= budget;
    }

    private static boolean isLarge(PassContext context) {
        return context.function().instructionCount() > MAX_FUNCTION_SIZE;
    }

    /** What is left of an iteration once its counters are constants, and addresses constant offsets. */
    private static int sizeOfIteration(Evolution evolution) {
        LoopBody body = evolution.body();
        Set<Value> folding = new HashSet<>();
        int size = 0;
        for (Block block : body.blocks()) {
            for (Instruction at = block.first(); at != null; at = at.next()) {
                Affine affine = at.type().isPointer() || at.is(Opcode.PHI) ? evolution.of(at) : null;
                boolean steps = affine != null && affine.step().isConstant();
                if (affine != null
                        && steps
                        && affine.base() == null
                        && affine.start().isConstant()) {
                    folding.add(at);
                } else if (!at.is(Opcode.PHI) && !steps && folds(at, folding)) {
                    folding.add(at);
                } else if (!at.is(Opcode.PHI) && !steps && at != body.latch().terminator()) {
                    size++;
                }
            }
        }
        return size;
    }

    private static boolean folds(Instruction at, Set<Value> folding) {
        if (!at.opcode().isPure() && !at.isTerminator()) {
            return false;
        }
        for (int i = 0; i < at.operandCount(); i++) {
            if (!(at.operand(i) instanceof Constant) && !folding.contains(at.operand(i))) {
                return false;
            }
        }
        return true;
    }

    /** Whether an access to a stack slot moves by constants, or would if the loops around were unrolled too. */
    private static boolean indexesLocalArray(Evolution evolution) {
        for (Instruction access : evolution.body().accesses()) {
            Affine address = access.is(Opcode.LOAD) || access.is(Opcode.STORE) ? evolution.of(access.pointer()) : null;
            Value base = address == null || address.isInvariant() ? null : address.base();
            if (base != null && Pointers.underlyingObject(base).is(Opcode.ALLOCA)) {
                return true;
            }
        }
        return false;
    }

    /** Whether the first iteration alone differs: a phi is invariant after it, or a test is for it. */
    private boolean isWorthPeeling(Evolution evolution) {
        LoopBody body = evolution.body();
        if (body.size() > budget / PEELING_SHARE || body.latchExit() == null) {
            return false;
        }
        for (Instruction phi : body.header().phis()) {
            Value later = phi.incomingValue(body.latch());
            if (!body.defines(later) && later != phi.incomingValue(body.entering()) && !phi.isUnused()) {
                return true;
            }
        }
        return body.blocks().stream()
                .anyMatch(block -> block != body.latch() && testsForFirst(block.terminator(), body));
    }

    private static boolean testsForFirst(Instruction branch, LoopBody body) {
        if (!branch.is(Opcode.COND_BR) || !(branch.operand(0) instanceof Instruction test) || !test.is(Opcode.ICMP)) {
            return false;
        }
        if (!test.predicate().isEquality() || !body.isHeaderPhi(test.operand(0))) {
            return false;
        }
        Instruction phi = (Instruction) test.operand(0);
        return phi.incomingValue(body.entering()) instanceof ConstantInt first
                && first.isZero()
                && test.operand(1) == first
                && phi.incomingValue(body.latch()) instanceof Instruction next
                && next.is(Opcode.ADD)
                && next.has(Flags.NUW)
                && next.operand(1) instanceof ConstantInt;
    }
}
