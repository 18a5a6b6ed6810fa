package dev.irmill.ir.interp;

import dev.irmill.ir.Alias;
import dev.irmill.ir.BlockAddress;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantExpr;
import dev.irmill.ir.ConstantFloat;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Global;
import dev.irmill.ir.Poison;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Type;
import dev.irmill.ir.Undef;
import dev.irmill.ir.fp.FloatValue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The state of one run, which all its activations share. */
final class Run {
    private static final int MOST_EVENTS = 20_000;

    /** The contents of every stack object whose function has returned. */
    static final Contents RELEASED = new Contents(0, Contents.UNDEF);

    static {
        RELEASED.alive = false;
    }

    final DataLayout layout;
    final Symbols symbols;
    final Choices choices;
    final World world;
    final Operations operations;
    final Promises promises = new Promises(this);
    final List<Event> events = new ArrayList<>();
    Map<Region, Contents> finalMemory = Map.of();

    /** The floating-point exceptions that constrained calls raised, and those of them that strict ones did. */
    int exceptions;

    int strictExceptions;
    long steps;
    int depth;

    @Nullable
    Watcher watcher;

    private long stepLimit;
    private @Nullable Memory memory;

    Run(DataLayout layout, Symbols symbols, Choices choices, World world, long stepLimit) {
        this.layout = layout;
        this.symbols = symbols;
        this.choices = choices;
        this.world = world;
        this.stepLimit = stepLimit;
        this.operations = new Operations(this);
    }

    Memory memory() {
        if (memory == null) {
            memory = new Memory(this);
        }
        return memory;
    }

    void spend(long cost) {
        steps += cost;
        if (steps > stepLimit) {
            throw new Halt(Outcome.Kind.LIMIT, "too many steps");
        }
    }

    void record(Event event) {
        if (events.size() == MOST_EVENTS) {
            throw new Halt(Outcome.Kind.LIMIT, "too many effects");
        }
        events.add(event);
    }

    void finish(Outcome.Kind kind) {
        stepLimit = Long.MAX_VALUE;
        if (memory != null && (kind == Outcome.Kind.RETURNED || kind == Outcome.Kind.UNWOUND)) {
            finalMemory = memory.snapshot(kind == Outcome.Kind.RETURNED);
        }
    }

    Datum valueOf(Constant constant) {
        if (constant instanceof ConstantInt number) {
            return number.width() <= Long.SIZE ? Scalar.of(number.unsigned()) : Scalar.of(number.bigUnsigned());
        }
        if (constant instanceof ConstantFloat real) {
            return Scalar.of(new FloatValue(real.format(), real.lowBits(), real.highBits()));
        }
        if (constant instanceof Symbol symbol) {
            return addressOf(symbol.global());
        }
        if (constant instanceof ConstantExpr expression) {
            Datum[] operands = new Datum[expression.operands().size()];
            Arrays.setAll(operands, i -> valueOf(expression.operand(i)));
            return expression.opcode().isPure()
                    ? operations.evaluate(expression.toInstruction(), operands)
                    : operands[0];
        }
        if (constant instanceof BlockAddress address) {
            return addressOf(address);
        }
        Type type = constant.type();
        if (Aggregate.isCompound(type)) {
            return Aggregate.of(type, i -> valueOf(Objects.requireNonNull(constant.element(i))));
        }
        if (constant instanceof Poison) {
            return Scalar.POISON;
        }
        return constant instanceof Undef ? Scalar.UNDEF : Scalar.ZERO;
    }

    private Datum addressOf(Global global) {
        if (global instanceof Alias alias) {
            if (alias.isIfunc()) {
                throw Halt.unsupported("an ifunc");
            }
            return valueOf(alias.target());
        }
        return symbols.regionOf(global, world).pointer(0);
    }

    /** Each block has an address just past its function's. */
    Scalar addressOf(BlockAddress address) {
        Region function = symbols.regionOf(address.function().global(), world);
        return Scalar.address(function.address + 1 + address.block().id(), choices.keepsAll() ? -1 : 0, function);
    }
}
