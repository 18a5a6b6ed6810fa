package dev.irmill.it.search.write;

import dev.irmill.ir.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** The memory that a function can reach, and addresses within it. Any two areas may overlap, unless one is loose. */
final class Areas {
    /** The bytes behind each pointer that a function takes. */
    static final int REACH = 256;

    enum Kind {
        FIRM,
        CONSTANT,
        /** It may hold poison, padding, and bytes that were never written. */
        LOOSE
    }

    record Area(Operand start, int bytes, int alignment, Kind kind) {}

    record Address(Operand pointer, int alignment) {}

    final List<Area> all = new ArrayList<>();
    private final Scope scope;

    Areas(Scope scope) {
        this.scope = scope;
    }

    /** Null if none has so many bytes. */
    Area pick(int bytes, Predicate<Kind> kind) {
        List<Area> fitting = all.stream()
                .filter(area -> area.bytes() >= bytes && kind.test(area.kind()))
                .toList();
        return fitting.isEmpty() ? null : scope.dice.pick(fitting);
    }

    Area readable(int bytes) {
        return pick(bytes, kind -> kind != Kind.LOOSE);
    }

    Area writable(int bytes) {
        return pick(bytes, kind -> kind == Kind.FIRM);
    }

    /** An address with so many bytes behind it. */
    Address within(Area area, int bytes) {
        Dice dice = scope.dice;
        Code code = scope.code;
        int room = area.bytes() - bytes;
        int step = dice.number(1, 2, 4, 4, 8, Math.min(Long.SIZE, Integer.highestOneBit(Math.max(1, bytes))));
        int alignment = Math.min(step, area.alignment());
        int steps = Math.min(room / step, dice.number(1, 3, 7, Integer.MAX_VALUE));
        if (steps == 0 || dice.oneIn(4)) {
            return new Address(area.start(), area.alignment());
        }
        if (!dice.oneIn(5)) {
            return new Address(code.offset(area.start(), (long) step * dice.between(1, steps)), alignment);
        }
        int bound = Integer.highestOneBit(steps + 1);
        Type element = scope.types.array(scope.types.i8(), step);
        Operand index = scope.index(bound);
        if (dice.oneIn(4)) {
            Operand last = code.offset(area.start(), (long) step * (bound - 1));
            Operand back = code.binary("sub", Literals.zero(index.type()), index);
            return new Address(code.element(element, last, back), alignment);
        }
        return new Address(code.element(element, area.start(), index), alignment);
    }

    /** Now and then the choice between two areas is made at run time. */
    Address address(int bytes, boolean written) {
        Address first = within(written ? writable(bytes) : readable(bytes), bytes);
        if (!scope.dice.oneIn(12)) {
            return first;
        }
        Address second = within(written ? writable(bytes) : readable(bytes), bytes);
        if (first.pointer().type() != second.pointer().type()) {
            return second;
        }
        Operand either = scope.code.select(scope.condition(0), first.pointer(), second.pointer());
        return new Address(either, Math.min(first.alignment(), second.alignment()));
    }

    /** Reads memory as a type that it was probably not written as. */
    Operand load(Type type) {
        Palette palette = scope.palette;
        int bytes = palette.sizeOf(type);
        boolean storable = palette.isDense(type) && bytes <= Palette.LARGEST;
        Area loose = scope.isLoose() && storable ? pick(bytes, kind -> kind == Kind.LOOSE) : null;
        if (!storable) {
            Type lane = scope.types.integer(scope.dice.number(8, 16));
            return scope.conversions.convert(load(type.isAggregate() ? lane : type.withScalar(lane)), type);
        }
        Address address = loose != null ? within(loose, bytes) : address(bytes, false);
        return scope.code.load(type, address.pointer(), address.alignment());
    }
}
