package dev.irmill.prove.functions;

import dev.irmill.ir.Argument;
import dev.irmill.ir.Function;
import dev.irmill.ir.Type;
import dev.irmill.ir.interp.Aggregate;
import dev.irmill.ir.interp.Datum;
import dev.irmill.ir.interp.Interpreter;
import dev.irmill.ir.interp.Outcome;
import dev.irmill.ir.interp.Region;
import dev.irmill.ir.interp.Samples;
import dev.irmill.ir.interp.Scalar;
import dev.irmill.ir.interp.World;
import dev.irmill.prove.semantics.Lane;
import dev.irmill.prove.smt.Answer;
import dev.irmill.prove.smt.Expr;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns the solver's input into one for the interpreter, and runs both versions on it: the arguments, the numbers in the
 * memory that they point to, and the numbers that calls return.
 */
final class Witness {
    private static final int ATTEMPTS = 8;
    private static final int STEP_LIMIT = 100_000;

    /** The first pointer into an object is placed about this far into the interpreter's, which is twice as large. */
    private static final int MARGIN = 1024;

    private static final int ALIGNMENT = 256;

    private final Refinement refinement;
    private final Function before;
    private final Function after;

    private final Map<Memory.Place, Lane> bytes = new LinkedHashMap<>();
    private final Map<Lane, Expr> addresses = new HashMap<>();

    /** An object of the solver's in the interpreter, and what to add to its offsets. */
    private record Placement(Region region, long shift) {}

    Witness(Refinement refinement) {
        this.refinement = refinement;
        this.before = refinement.before.function;
        this.after = refinement.after.function;

        for (Trace trace : List.of(refinement.before.trace, refinement.after.trace)) {
            trace.memory.firstReads().stream()
                    .filter(place -> !trace.allocations.isLocal(place.object()).isTrue())
                    .forEach(place -> bytes.put(place, trace.memory.callersByte(place)));
        }
        refinement.arguments.stream()
                .flatMap(List::stream)
                .filter(lane -> lane.object() != null)
                .forEach(pointer -> addresses.put(pointer, refinement.before.trace.allocations.address(pointer)));
    }

    /** The expressions whose values make up the input. */
    Set<Expr> wanted() {
        Set<Expr> wanted = new LinkedHashSet<>(addresses.values());
        refinement.arguments.forEach(argument -> argument.forEach(lane -> wanted.addAll(lane.parts())));
        bytes.forEach(
                (place, value) -> wanted.addAll(List.of(place.object(), place.offset(), value.bits(), value.poison())));
        for (Event event : refinement.before.trace.events) {
            if (isNumber(event.result())) {
                wanted.addAll(List.of(event.happens(), event.time()));
                wanted.addAll(event.result().get(0).parts());
            }
        }
        return wanted;
    }

    private static boolean isNumber(List<Lane> value) {
        return value.size() == 1 && value.get(0).object() == null;
    }

    /** The input and the difference in words, or null if the interpreter sees none. */
    @Nullable
    String confirm(Answer input, boolean wholeModule) {
        for (int seed = 0; seed < ATTEMPTS; seed++) {
            Attempt attempt = new Attempt(input, new World(seed, new Samples(List.of()), !wholeModule));
            Outcome expected =
                    Interpreter.ofAllOutcomes(before.module()).run(before, attempt.world, STEP_LIMIT, attempt::prepare);
            if (expected.isConclusive()) {
                Outcome actual = Interpreter.ofOneOutcome(after.module(), seed)
                        .run(after, attempt.world, STEP_LIMIT, attempt::prepare);
                String difference = actual.differenceFrom(expected);
                if (difference != null) {
                    return "on " + Arrays.toString(attempt.prepare()) + attempt.circumstances() + ", " + difference;
                }
            }
        }
        return null;
    }

    /** The input in one world, whose seed decides all else. */
    private final class Attempt {
        final World world;
        private final Answer input;
        private final Map<Expr, Placement> placements = new HashMap<>();
        private final Set<String> notes = new LinkedHashSet<>();

        Attempt(Answer input, World world) {
            this.input = input;
            this.world = world;
        }

        String circumstances() {
            return notes.isEmpty() ? "" : " with " + String.join(", ", notes);
        }

        Datum[] prepare() {
            Datum[] arguments = new Datum[before.arguments().size()];
            for (Argument argument : before.arguments()) {
                arguments[argument.index()] = argument.index() == refinement.undefArgument
                        ? Aggregate.filled(argument.type(), Scalar.UNDEF)
                        : datum(
                                argument.type(),
                                refinement.arguments.get(argument.index()).iterator());
            }
            bytes.forEach(this::preset);
            for (Event event : refinement.before.trace.events) {
                if (isNumber(event.result()) && input.valueOf(event.happens()).isTrue()) {
                    Scalar result = scalar(event.result().get(0));
                    world.presetResult((int) number(event.time()), result);
                    notes.add("call " + (number(event.time()) + 1) + " giving " + result);
                }
            }
            return arguments;
        }

        private void preset(Memory.Place place, Lane value) {
            Placement placement = placements.get(input.valueOf(place.object()));
            if (placement != null) {
                long offset = number(place.offset()) + placement.shift();
                if (world.presetByte(placement.region(), offset, scalar(value))) {
                    notes.add(scalar(value) + " at " + placement.region().pointer(offset));
                }
            }
        }

        private long number(Expr expression) {
            return input.valueOf(expression).number().longValue();
        }

        private Datum datum(Type type, Iterator<Lane> lanes) {
            if (type.isVector() || type.isAggregate()) {
                return Aggregate.of(type, i -> datum(type.elementAt(i), lanes));
            }
            return type.isPointer() || type.scalarBits() != 0 ? scalar(lanes.next()) : Scalar.of(0);
        }

        private Scalar scalar(Lane lane) {
            if (input.valueOf(lane.poison()).isTrue()) {
                return Scalar.POISON;
            }
            Expr address = addresses.get(lane);
            if (address == null || number(lane.pointee()) == 0) {
                return Scalar.of(input.valueOf(lane.bits()).number());
            }
            long offset = number(lane.bits());
            String name = "object " + (placements.size() + 1);
            Placement placement = placements.computeIfAbsent(
                    input.valueOf(lane.pointee()),
                    unused -> new Placement(
                            world.buffer(name, Region.Kind.SHARED, 2L * MARGIN, ALIGNMENT, lane.width()),
                            MARGIN + Math.floorMod(number(address), ALIGNMENT) - offset));
            return placement.region().pointer(offset + placement.shift());
        }
    }
}
