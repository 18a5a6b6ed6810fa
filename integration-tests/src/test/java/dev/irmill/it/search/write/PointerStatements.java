package dev.irmill.it.search.write;

import dev.irmill.ir.Type;
import dev.irmill.it.search.write.Areas.Area;
import dev.irmill.it.search.write.Scope.Variable;

/** Statements that compute with pointers: walks, differences, compares, fields, and stack memory of unknown size. */
final class PointerStatements {
    private static final int BYTES = 128;

    private final Scope scope;
    private final Dice dice;
    private final Code code;

    PointerStatements(Scope scope) {
        this.scope = scope;
        dice = scope.dice;
        code = scope.code;
    }

    void write() {
        switch (dice.below(scope.palette.isKernel ? 5 : 6)) {
            case 0, 1 -> walk();
            case 2 -> compare();
            case 3, 4 -> fields();
            default -> allocate();
        }
    }

    /** Copies or sums up to an end pointer, upwards or downwards. */
    private void walk() {
        Type type = scope.types.integer(dice.number(8, 16, 32, 64));
        int step = dice.number(1, 1, -1) * scope.palette.sizeOf(type);
        Operand low = scope.areas.address(BYTES, true).pointer();
        Operand count = scope.index(BYTES / Math.abs(step));
        Operand high = code.element(type, low, count);
        Variable to = scope.declare(step > 0 ? low : high, false);
        Variable from = scope.declare(scope.areas.address(BYTES, false).pointer(), false);
        Variable sum = scope.declare(Literals.zero(type), false);
        String header = code.label();
        String body = code.label();
        String exit = code.label();
        code.enter(header);
        Operand at = scope.read(to);
        code.branch(code.compare("ne", at, step > 0 ? high : low), body, exit);
        code.open(body);
        Operand source = scope.read(from);
        Operand value = code.load(type, source, 1);
        scope.write(sum, code.binary(dice.word("add xor"), scope.read(sum), value));
        if (!dice.oneIn(4)) {
            code.store(dice.oneIn(2) ? value : dice.oneIn(2) ? scope.literal(type) : scope.read(sum), at, 1);
        }
        scope.write(to, code.offset(at, step));
        scope.write(from, code.offset(source, Math.abs(step)));
        Operand goesOn =
                dice.oneIn(3) ? code.compare("ne", value, scope.literal(type)) : Literals.integer(scope.types.i1(), 1);
        code.branch(goesOn, header, exit);
        code.open(exit);
        if (dice.oneIn(2)) {
            scope.observe(scope.read(sum));
            scope.observe(difference(scope.read(to), low));
        }
    }

    private Operand difference(Operand left, Operand right) {
        Type type = scope.palette.layout.intPtrType(left.type());
        return code.binary("sub", code.cast("ptrtoint", left, type), code.cast("ptrtoint", right, type));
    }

    private void compare() {
        Area area = scope.areas.writable(BYTES);
        Operand left = scope.areas.within(area, 1).pointer();
        Operand right = scope.areas.within(area, 1).pointer();
        scope.observe(dice.oneIn(3) ? difference(left, right) : code.compare(dice.word("eq ne ult uge"), left, right));
    }

    /** Writes a field of one struct of an array, and reads a field of one that may be the same. */
    private void fields() {
        Type inner = scope.types.array(scope.types.i16(), 4);
        Type struct = scope.types.struct(scope.types.i8(), scope.types.i32(), inner, scope.types.i64());
        Operand array = scope.areas.address(BYTES, true).pointer();
        for (int i = 0; i < 4; i++) {
            int field = dice.below((int) struct.elementCount());
            Object element = dice.oneIn(2) ? scope.index(4) : "i64 " + dice.below(4);
            String path = element + ", i32 " + field + (struct.elementAt(field) == inner ? ", " + scope.index(4) : "");
            Type type = struct.elementAt(field).isInt() ? struct.elementAt(field) : inner.elementAt(0);
            Operand address = code.value(array.type(), "getelementptr " + struct + ", " + array + ", " + path);
            if (i < 2) {
                code.store(scope.firm(type, 0), address, 1);
            } else {
                scope.observe(code.load(type, address, 1));
            }
        }
    }

    private void allocate() {
        Type none = scope.types.voidType();
        Operand saved = code.call(scope.types.ptr(), "llvm.stacksave");
        Operand size = code.binary("add", scope.index(Long.SIZE), Long.BYTES);
        Operand block = code.value(scope.types.ptr(), "alloca i8, " + size + ", align " + dice.number(1, 16, 64));
        code.call(none, "llvm.memcpy", block, scope.areas.address(BYTES, false).pointer(), size, "i1 false");
        scope.observe(scope.firm(scope.palette.any(), 1));
        scope.observeBytes(block, Long.BYTES);
        code.call(none, "llvm.stackrestore", saved);
    }
}
