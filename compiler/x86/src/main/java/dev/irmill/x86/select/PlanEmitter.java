package dev.irmill.x86.select;

import dev.irmill.ir.Constant;
import dev.irmill.ir.Constants;
import dev.irmill.ir.IntType;
import dev.irmill.ir.Types;
import dev.irmill.ir.Value;
import dev.irmill.x86.isa.Registers;
import dev.irmill.x86.isa.Shape;
import dev.irmill.x86.plan.Source;
import dev.irmill.x86.plan.Source.Arithmetic;
import dev.irmill.x86.plan.Source.Flag;
import dev.irmill.x86.plan.Source.Given;
import dev.irmill.x86.plan.Source.Immediate;
import dev.irmill.x86.plan.Source.Left;
import dev.irmill.x86.plan.Source.Repeated;
import dev.irmill.x86.plan.Source.Resized;
import dev.irmill.x86.plan.Source.Step;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes the instructions of one plan after another, each part of a plan once. */
final class PlanEmitter {
    /** A register with the value of a part of the plan, or with what that has left in a physical register. */
    private record Computed(Source source, int physical, int register) {}

    private static final int OWN_RESULT = -1;

    private final Selection selection;
    private final Values values;
    private final Extensions extensions;
    private final BaseEmitter base;
    private final ListedEmitter listed;
    private final Emitter out;
    private final List<Computed> computed = new ArrayList<>();
    private Source whole = new Immediate(0);

    PlanEmitter(
            Selection selection,
            Values values,
            Extensions extensions,
            Addresses addresses,
            Accesses accesses,
            Conditions conditions) {
        this.selection = selection;
        this.values = values;
        this.extensions = extensions;
        base = new BaseEmitter(this, selection, values, accesses, conditions);
        listed = new ListedEmitter(this, selection, values, addresses);
        out = selection.out;
    }

    void begin(Source plan) {
        whole = plan;
        computed.clear();
    }

    /** Writes a whole plan, which may be in the middle of another. */
    void insert(Source plan) {
        Source outer = whole;
        List<Computed> known = List.copyOf(computed);
        begin(plan);
        register(plan);
        begin(outer);
        computed.addAll(known);
    }

    /** The register of a part of the plan, or {@link Values#NONE} if it has none. */
    int register(Source source) {
        if (source instanceof Given given) {
            return values.register(given.value());
        }
        Computed known = find(source, OWN_RESULT);
        if (known != null) {
            return known.register();
        }
        int register = compute(source);
        leave(source, OWN_RESULT, register);
        return register;
    }

    void leave(Source source, int physical, int register) {
        computed.add(new Computed(source, physical, register));
    }

    @SuppressWarnings("ReferenceEquality") // two instructions that look alike may give different results
    private @Nullable Computed find(Source source, int physical) {
        for (int i = 0; i < computed.size(); i++) {
            if (computed.get(i).source() == source && computed.get(i).physical() == physical) {
                return computed.get(i);
            }
        }
        return null;
    }

    private int compute(Source source) {
        if (source instanceof Arithmetic arithmetic) {
            return base.emit(arithmetic);
        }
        if (source instanceof Source.Extended narrow) {
            int size = narrow.shape().ordinal();
            return narrow.signed()
                    ? extensions.signExtended(narrow.value(), size)
                    : extensions.zeroExtended(narrow.value(), size);
        }
        if (source instanceof Source.Choice choice) {
            return base.emit(choice);
        }
        if (source instanceof Source.Sum sum) {
            return base.emit(sum);
        }
        if (source instanceof Source.Product product) {
            int input = values.register(product.value());
            return Multiplication.byConstant(out, values, product.shape().ordinal(), input, product.factor());
        }
        if (source instanceof Step step) {
            return listed.emit(step);
        }
        if (source instanceof Repeated constant) {
            return values.register(constantOf(constant));
        }
        return source instanceof Immediate number ? values.number(number.value()) : afterInputs(source);
    }

    private int afterInputs(Source source) {
        int last = Values.NONE;
        for (Source input : source.inputs()) {
            last = register(input);
        }
        if (source instanceof Flag flag) {
            return out.materialize(flag.condition());
        }
        if (source instanceof Left left) {
            return Objects.requireNonNull(find(left.step(), left.register())).register();
        }
        int bytes = source.shape().bytes();
        boolean widens = source instanceof Resized && bytes > Shape.XMM.bytes() && bytes > bytesIn(last);
        return widens ? out.copy(last, Registers.classOf(source.shape())) : last;
    }

    /** How often the plan reads a value. */
    int readsOf(Value value) {
        return readsOf(value, whole, Collections.newSetFromMap(new IdentityHashMap<>()));
    }

    private static int readsOf(Value value, Source source, Set<Source> seen) {
        if (source instanceof Given given) {
            return given.value() == value ? 1 : 0;
        }
        int reads = 0;
        for (Source input : seen.add(source) ? source.inputs() : List.<Source>of()) {
            reads += readsOf(value, input, seen);
        }
        return reads;
    }

    int bytesIn(int register) {
        return Registers.bytesOf(selection.function.registerClass(register));
    }

    Constant constantOf(Repeated constant) {
        Types types = selection.source.types();
        IntType lane = types.integer(constant.laneBytes() * Byte.SIZE);
        List<Constant> lanes = new ArrayList<>();
        for (int i = 0; i < constant.shape().bytes() / constant.laneBytes(); i++) {
            lanes.add(lane.constant(constant.lanes().get(i % constant.lanes().size())));
        }
        return Constants.aggregate(types.vector(lane, lanes.size()), lanes);
    }
}
