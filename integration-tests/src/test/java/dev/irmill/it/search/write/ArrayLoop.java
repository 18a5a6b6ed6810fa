package dev.irmill.it.search.write;

import dev.irmill.ir.Type;
import dev.irmill.it.search.write.Areas.Area;
import dev.irmill.it.search.write.Scope.Variable;
import java.util.ArrayList;
import java.util.List;

/** A counted loop over arrays that may overlap, of the kinds that loop passes and the vectorizer look for. */
final class ArrayLoop {
    /** An array's element {@code stride * i + offset}. */
    private record Walk(Operand base, Type element, int stride, int offset, int alignment) {}

    private final Scope scope;
    private final Dice dice;
    private final Code code;
    private final Type counter;
    private final int mostTrips;
    private final List<Walk> read = new ArrayList<>();
    private final List<Walk> written = new ArrayList<>();
    private Operand index;

    ArrayLoop(Scope scope) {
        this.scope = scope;
        dice = scope.dice;
        code = scope.code;
        counter = scope.types.integer(dice.number(8, 16, 32, 32, 32, 64, 64));
        Type element = scope.palette.element();
        int stride = dice.number(1, 1, 1, 1, 2, 3);
        mostTrips = Math.min(dice.number(4, 20, 40, 100), Areas.REACH * 3 / 4 / scope.palette.sizeOf(element) / stride);
        for (int i = dice.between(1, 2); i > 0; i--) {
            written.add(walk(element, stride, true));
        }
        for (int i = dice.between(1, 3); i > 0; i--) {
            boolean narrower = element.isInt() && dice.oneIn(4);
            read.add(walk(narrower ? scope.types.i8() : element, dice.number(1, stride), false));
        }
    }

    private Walk walk(Type element, int stride, boolean writes) {
        int size = scope.palette.sizeOf(element);
        int offset = dice.number(0, 0, 0, 1, 2, 4);
        if (!writes && dice.oneIn(4) && written.get(0).element() == element) {
            Walk same = written.get(0);
            return new Walk(same.base(), element, same.stride(), offset, same.alignment());
        }
        int bytes = size * (stride * mostTrips + 5);
        Area area = writes ? scope.areas.writable(bytes) : scope.areas.readable(bytes);
        Areas.Address start = scope.areas.within(area, bytes);
        return new Walk(start.pointer(), element, stride, offset, Math.min(size, start.alignment()));
    }

    void write() {
        Operand trips = dice.oneIn(3)
                ? Literals.integer(counter, dice.between(1, mostTrips))
                : code.binary("urem", scope.firm(counter, 0), mostTrips + 1);
        Operand invariant =
                scope.conversions.withFirmBits(scope.firm(written.get(0).element(), 0));
        Variable count = scope.declare(Literals.zero(counter), false);
        Variable total = scope.declare(invariant, false);
        boolean downwards = dice.oneIn(5);
        int step = dice.number(1, 1, 1, 1, 2);
        String header = code.label();
        String body = code.label();
        String exit = code.label();
        code.enter(header);
        Operand done = scope.read(count);
        code.branch(code.compare(dice.word(step == 1 ? "slt ult ne" : "slt ult"), done, trips), body, exit);
        code.open(body);
        index = downwards ? code.binary("sub", code.binary("add", trips, -1), done) : done;
        scope.nested(() -> {
            for (int i = dice.number(1, 1, 2, 3); i > 0; i--) {
                statement(total, invariant, exit);
            }
        });
        scope.write(count, code.binary(dice.oneIn(3) ? "add" : "add nsw", done, step));
        code.jump(header);
        code.open(exit);
        scope.observe(scope.read(total));
        if (dice.oneIn(3)) {
            scope.observe(scope.read(count));
        }
    }

    private void statement(Variable total, Operand invariant, String exit) {
        Type type = total.type();
        switch (dice.below(12)) {
            case 0 -> store(invariant);
            case 1 -> store(load(type));
            case 2, 3 -> scope.write(total, combine(scope.read(total), term(invariant)));
            case 4 -> {
                store(combine(load(type), scope.read(total)));
                scope.write(total, load(type));
            }
            case 5, 6 -> {
                String then = code.label();
                String after = code.label();
                Operand subject = dice.oneIn(4) ? scope.literal(type) : load(type);
                code.branch(code.compare(type.isInt() ? "slt" : "olt", subject, invariant), then, after);
                code.open(then);
                scope.nested(() -> statement(total, invariant, exit));
                code.jump(dice.oneIn(6) ? exit : after);
                code.open(after);
            }
            default -> store(combine(term(invariant), term(invariant)));
        }
    }

    private Operand term(Operand invariant) {
        Type type = invariant.type();
        return switch (dice.below(8)) {
            case 0 -> invariant;
            case 1 -> scope.literal(type);
            case 2 -> scope.conversions.convert(index, type);
            case 3 -> combine(load(type), term(invariant));
            case 4 -> dice.oneIn(2) ? scope.firm(type, 1) : average(load(type), load(type));
            default -> load(type);
        };
    }

    /** Computes in a wider type, as C does. */
    private Operand average(Operand left, Operand right) {
        if (!left.type().isInt()) {
            return left;
        }
        Type wide = scope.types.integer(
                Math.max(Integer.SIZE, dice.number(1, 2) * left.type().scalarBits()));
        String extension = dice.word("zext sext");
        Operand sum = combine(code.resize(extension, left, wide), code.resize(extension, right, wide));
        Operand shifted = code.binary(
                dice.word("lshr ashr"), sum, dice.number(1, left.type().scalarBits() - 1));
        return code.cast("trunc", shifted, left.type());
    }

    private Operand combine(Operand left, Operand right) {
        if (!left.type().isInt()) {
            return code.binary(dice.word("fadd fadd fsub fmul"), left, right);
        }
        if (dice.oneIn(4)) {
            return code.select(code.compare(dice.word("slt sgt ult ugt"), left, right), left, right);
        }
        return code.binary(dice.word("add add add sub mul and or xor"), left, right);
    }

    private Operand load(Type type) {
        Walk walk = dice.pick(read);
        return scope.conversions.convert(code.load(walk.element(), addressOf(walk), walk.alignment()), type);
    }

    private void store(Operand value) {
        Walk walk = dice.pick(written);
        code.store(scope.conversions.withFirmBits(value), addressOf(walk), walk.alignment());
    }

    private Operand addressOf(Walk walk) {
        Operand position = index;
        if (counter.scalarBits() < Integer.SIZE) {
            position = code.resize(dice.word("zext sext"), position, scope.types.i32());
        }
        String flags = dice.oneIn(4) ? "" : " nsw";
        position = walk.stride() == 1 ? position : code.binary("mul" + flags, position, walk.stride());
        int offset = walk.stride() > 1 ? dice.below(walk.stride()) : walk.offset();
        position = offset == 0 ? position : code.binary("add" + flags, position, offset);
        Operand wide = code.resize(dice.word("zext sext sext"), position, scope.types.i64());
        String element = "getelementptr inbounds " + walk.element() + ", " + walk.base() + ", " + wide;
        return code.value(walk.base().type(), element);
    }
}
