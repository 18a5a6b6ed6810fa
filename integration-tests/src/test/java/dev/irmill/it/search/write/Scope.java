package dev.irmill.it.search.write;

import dev.irmill.ir.Type;
import dev.irmill.ir.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * What the writers of one function share.
 *
 * <p>Values are of two kinds. A firm one is never poison and has no bit that the language leaves open, so a program can
 * branch on it. A loose one may be anything, and is only passed on and observed. Variables and memory keep the two
 * apart.
 */
final class Scope {
    /** It lives in an alloca, so that {@code sroa} supplies the phis. */
    record Variable(Operand slot, Type type, boolean loose) {}

    private record Known(Operand value, boolean loose) {}

    final Palette palette;
    final Dice dice;
    final Types types;
    final Code code = new Code();
    final Areas areas = new Areas(this);
    final Conversions conversions = new Conversions(this);
    final List<Variable> variables = new ArrayList<>();

    private final IntegerExpressions integers = new IntegerExpressions(this);
    private final FloatExpressions floats = new FloatExpressions(this);
    private final CompoundExpressions compounds = new CompoundExpressions(this);

    /** The values that dominate the place being written. */
    private final List<Known> known = new ArrayList<>();

    private boolean loose;

    Scope(Palette palette) {
        this.palette = palette;
        this.dice = palette.dice;
        this.types = palette.types;
    }

    boolean isLoose() {
        return loose;
    }

    Operand firm(Type type, int depth) {
        return with(false, () -> value(type, depth));
    }

    Operand loose(Type type, int depth) {
        return with(true, () -> value(type, depth));
    }

    Operand condition(int depth) {
        return with(false, () -> integers.condition(types.i1(), depth));
    }

    private Operand with(boolean wanted, Supplier<Operand> writer) {
        boolean before = loose;
        loose = wanted;
        Operand result = writer.get();
        loose = before;
        return result;
    }

    /** A firm integer below a power of two. */
    Operand index(int bound) {
        Type type = types.integer(dice.number(32, 64));
        return code.binary("and", firm(type, dice.number(0, 0, 1)), bound - 1);
    }

    /** Writes what a value of the present kind needs. */
    Operand value(Type type, int depth) {
        List<Known> earlier = known.stream()
                .filter(each -> each.value().type() == type && (loose || !each.loose()))
                .toList();
        if (!earlier.isEmpty() && dice.oneIn(depth <= 0 ? 2 : 6)) {
            return earlier.get(Math.max(dice.below(earlier.size()), dice.below(earlier.size())))
                    .value();
        }
        return remember(depth <= 0 ? leaf(type) : operation(type, depth - 1));
    }

    /** A second operand, which is often a constant. */
    Operand operand(Type type, int depth) {
        return dice.oneIn(2) ? literal(type) : value(type, dice.below(Math.max(0, depth) + 1));
    }

    Operand literal(Type type) {
        return palette.literals.any(type, loose);
    }

    Operand remember(Operand value) {
        if (value.name().startsWith("%")) {
            known.add(new Known(value, loose));
        }
        return value;
    }

    /** Writes code that does not dominate what follows it. */
    void nested(Runnable writer) {
        int size = known.size();
        writer.run();
        known.subList(size, known.size()).clear();
    }

    private Operand leaf(Type type) {
        List<Variable> usable = variables.stream()
                .filter(variable -> loose || !variable.loose())
                .toList();
        if (usable.isEmpty() || dice.oneIn(5)) {
            return areas.load(type);
        }
        List<Variable> alike =
                usable.stream().filter(variable -> variable.type() == type).toList();
        Variable variable = dice.pick(alike.isEmpty() || dice.oneIn(5) ? usable : alike);
        return conversions.convert(read(variable), type);
    }

    private Operand operation(Type type, int depth) {
        if (dice.oneIn(10)) {
            Type test = type.isVector() && !dice.oneIn(4) ? type.withScalar(types.i1()) : types.i1();
            return code.select(integers.condition(test, depth), value(type, depth), operand(type, depth));
        }
        if (dice.oneIn(loose ? 25 : 100)) {
            return code.value(type, "freeze " + value(type, depth));
        }
        if (type.isAggregate()) {
            return compounds.aggregate(type, depth);
        }
        if (type.isVector() && dice.oneIn(4)) {
            return compounds.vector(type, depth);
        }
        if (dice.oneIn(5)) {
            return conversions.convert(value(dice.oneIn(3) ? palette.any() : palette.like(type), depth), type);
        }
        return type.scalar().isFloat() ? floats.write(type, depth) : integers.write(type, depth);
    }

    Variable declare(Operand initial, boolean holdsLoose) {
        Type type = initial.type();
        Variable variable = new Variable(code.alloca(type, alignmentOf(type), palette.stackSpace), type, holdsLoose);
        write(variable, initial);
        return variable;
    }

    Operand read(Variable variable) {
        return code.load(variable.type(), variable.slot(), alignmentOf(variable.type()));
    }

    void write(Variable variable, Operand value) {
        code.store(value, variable.slot(), alignmentOf(variable.type()));
    }

    int alignmentOf(Type type) {
        return (int) palette.layout.abiAlignment(type);
    }

    /** Shows every bit of a value to the world. */
    void observe(Operand value) {
        Type type = value.type();
        if (type.isAggregate()) {
            for (int i = 0; i < type.elementCount(); i++) {
                observe(code.value(type.elementAt(i), "extractvalue " + value + ", " + i));
            }
        } else if (type.isVector() && (type.elementCount() <= 2 || (type.elementCount() <= 4 && dice.oneIn(2)))) {
            for (int i = 0; i < type.elementCount(); i++) {
                observe(code.extract(value, i));
            }
        } else if (type.isVector()) {
            observeInMemory(value);
        } else {
            Operand bits = code.cast("bitcast", value, types.integer(type.scalarBits()));
            for (int low = 0; low < type.scalarBits(); low += Long.SIZE) {
                Operand part = low == 0 ? bits : code.binary("lshr", bits, low);
                code.call(types.voidType(), "observe", code.resize(dice.word("zext sext"), part, types.i64()));
            }
        }
    }

    private void observeInMemory(Operand vector) {
        Operand whole = vector;
        if (!palette.isDense(vector.type())) {
            Type lane = types.integer((vector.type().scalarBits() + Byte.SIZE) & -Byte.SIZE);
            whole = code.resize(dice.word("zext sext"), vector, vector.type().withScalar(lane));
        }
        int alignment = dice.number(1, alignmentOf(whole.type()));
        Operand slot = code.alloca(whole.type(), alignment, palette.stackSpace);
        code.store(whole, slot, alignment);
        observeBytes(slot, palette.sizeOf(whole.type()));
    }

    void observeBytes(Operand address, int count) {
        code.call(types.voidType(), "show.i8", code.cast("addrspacecast", address, palette.pointer), "i32 " + count);
    }
}
