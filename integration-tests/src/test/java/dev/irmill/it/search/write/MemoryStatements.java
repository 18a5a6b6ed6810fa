package dev.irmill.it.search.write;

import dev.irmill.ir.Type;
import dev.irmill.it.search.write.Areas.Address;
import dev.irmill.it.search.write.Areas.Area;
import dev.irmill.it.search.write.Areas.Kind;

/** Statements that write memory: stores, copies, atomic updates, masked accesses and calls of C's library. */
final class MemoryStatements {
    private final Scope scope;
    private final Dice dice;
    private final Code code;
    private final Areas areas;
    private final Palette palette;

    MemoryStatements(Scope scope) {
        this.scope = scope;
        dice = scope.dice;
        code = scope.code;
        areas = scope.areas;
        palette = scope.palette;
    }

    void write() {
        switch (dice.below(palette.isKernel ? 12 : 16)) {
            case 0, 1, 2, 3 -> store();
            case 4, 5 -> storeLoose();
            case 6, 7 -> copy();
            case 8 -> copyLoose();
            case 9 -> fill();
            case 10, 11 -> storeRow();
            case 12 -> update();
            case 13, 14 -> mask();
            default -> callLibrary();
        }
    }

    private Operand firmBits(Type type, int depth) {
        return scope.conversions.withFirmBits(scope.firm(type, depth));
    }

    private void store() {
        Type type = palette.number();
        Operand value = firmBits(palette.isDense(type) ? type : palette.element(), dice.below(3));
        Address address = areas.address(palette.sizeOf(value.type()), true);
        String kind = dice.oneIn(20) ? "store volatile " : "store ";
        code.line(kind + value + ", " + address.pointer() + ", align " + address.alignment());
    }

    /** Of any type, with its padding, and perhaps read back as the same. */
    private void storeLoose() {
        Type type = palette.any();
        int bytes = palette.sizeOf(type);
        Area area = areas.pick(bytes, kind -> kind == Kind.LOOSE);
        if (area == null) {
            return;
        }
        Address address = areas.within(area, bytes);
        code.store(scope.loose(type, dice.below(3)), address.pointer(), address.alignment());
        if (dice.oneIn(3)) {
            Operand copy = code.alloca(type, scope.alignmentOf(type), palette.stackSpace);
            transfer("memcpy", copy, address.pointer(), "i64 " + bytes);
            scope.observe(code.load(type, copy, scope.alignmentOf(type)));
        }
    }

    private int length() {
        return dice.number(1, 2, 3, 4, 4, 7, 8, 8, 12, 16, 17, 24, 32, 33, 64, 100);
    }

    private Object lengthUpTo(int bytes) {
        return dice.oneIn(4) ? scope.index(Integer.highestOneBit(bytes)) : "i64 " + bytes;
    }

    private void transfer(String name, Operand to, Object from, Object length) {
        code.call(scope.types.voidType(), "llvm." + name, to, from, length, "i1 false");
    }

    private void copy() {
        int bytes = length();
        Operand from = areas.address(bytes, false).pointer();
        if (dice.oneIn(2)) {
            transfer("memmove", areas.address(bytes, true).pointer(), from, lengthUpTo(bytes));
            return;
        }
        Operand temporary = code.alloca(scope.types.array(scope.types.i8(), bytes), 8, palette.stackSpace);
        code.call(scope.types.voidType(), "llvm.lifetime.start", temporary);
        transfer("memcpy", temporary, from, "i64 " + bytes);
        if (dice.oneIn(2)) {
            Area own = new Area(temporary, bytes, 8, Kind.FIRM);
            areas.all.add(own);
            scope.nested(this::store);
            areas.all.remove(own);
        }
        transfer("memcpy", areas.address(bytes, true).pointer(), temporary, "i64 " + bytes);
        code.call(scope.types.voidType(), "llvm.lifetime.end", temporary);
    }

    private void copyLoose() {
        int bytes = length();
        Area to = areas.pick(bytes, kind -> kind == Kind.LOOSE);
        if (to != null) {
            Area from = areas.pick(bytes, kind -> true);
            String name = from.equals(to) ? "memmove" : "memcpy";
            transfer(
                    name,
                    areas.within(to, bytes).pointer(),
                    areas.within(from, bytes).pointer(),
                    "i64 " + bytes);
        }
    }

    private void fill() {
        int bytes = length();
        Operand value = dice.oneIn(2) ? scope.literal(scope.types.i8()) : scope.firm(scope.types.i8(), 0);
        transfer("memset", areas.address(bytes, true).pointer(), value, lengthUpTo(bytes));
    }

    /** The same operation on neighbouring elements, for the vectorizer of straight code. */
    private void storeRow() {
        Type type = palette.element();
        int size = palette.sizeOf(type);
        int count = dice.number(2, 3, 4, 4, 8);
        Operand to = areas.address(size * count, true).pointer();
        Operand from = areas.address(size * count, false).pointer();
        String operation = dice.word(type.isInt() ? "add sub mul xor and" : "fadd fmul");
        Operand common = scope.firm(type, 0);
        boolean constants = dice.oneIn(2);
        int flip = dice.number(0, 0, 1);
        Operand[] results = new Operand[count];
        boolean loadsFirst = dice.oneIn(2);
        for (int i = 0; i < count; i++) {
            Operand loaded = code.load(type, code.offset(from, (long) size * ((i ^ flip) % count)), 1);
            Operand result = code.binary(operation, loaded, constants ? scope.literal(type) : common);
            results[i] = scope.conversions.withFirmBits(result);
            if (!loadsFirst) {
                code.store(results[i], code.offset(to, (long) size * i), 1);
            }
        }
        for (int i = 0; loadsFirst && i < count; i++) {
            code.store(results[i], code.offset(to, (long) size * i), 1);
        }
    }

    private void update() {
        Type type = scope.types.integer(dice.number(8, 16, 32, 64));
        int size = palette.sizeOf(type);
        Address address = areas.address(size, true);
        if (address.alignment() < size) {
            return;
        }
        Operand value = scope.firm(type, 1);
        String ordering = " " + dice.word("monotonic seq_cst") + ", align " + size;
        Operand old = switch (dice.below(4)) {
            case 0 -> {
                Operand expected = dice.oneIn(2) ? code.load(type, address.pointer(), size) : scope.firm(type, 0);
                String operands = address.pointer() + ", " + expected + ", " + value;
                yield code.value(
                        scope.types.struct(type, scope.types.i1()), "cmpxchg " + operands + " seq_cst" + ordering);
            }
            case 1 -> {
                code.line("store atomic " + value + ", " + address.pointer() + ordering);
                yield code.value(type, "load atomic " + type + ", " + address.pointer() + ordering);
            }
            default -> {
                String operation = dice.word("xchg add sub and nand or xor max min umax umin usub_sat");
                yield code.value(type, "atomicrmw " + operation + " " + address.pointer() + ", " + value + ordering);
            }
        };
        if (dice.oneIn(2)) {
            scope.observe(old);
        }
    }

    private void mask() {
        Type lane = palette.element();
        int most = Palette.LARGEST / palette.sizeOf(lane);
        Type type = scope.types.vector(lane, Math.min(Math.min(most, Short.SIZE), palette.newLength()));
        Operand mask = scope.firm(type.withScalar(scope.types.i1()), 1);
        Operand value = firmBits(type, 1);
        int form = dice.below(3);
        Operand address = areas.address(Palette.LARGEST, true).pointer();
        if (form == 0) {
            Operand indices = scope.firm(type.withScalar(scope.types.integer(dice.number(32, 64))), 0);
            address = code.element(lane, address, code.binary("and", indices, most - 1));
        }
        if (dice.oneIn(2)) {
            String name = form == 0 ? "gather" : form == 1 ? "load" : "expandload";
            scope.observe(scope.remember(code.call(type, "llvm.masked." + name, address, mask, value)));
        } else {
            String name = form == 0 ? "scatter" : form == 1 ? "store" : "compressstore";
            code.call(scope.types.voidType(), "llvm.masked." + name, value, address, mask);
        }
    }

    private void callLibrary() {
        int bytes = length();
        Operand first = areas.address(bytes, false).pointer();
        Operand second = areas.address(bytes, true).pointer();
        switch (dice.below(3)) {
            case 0 -> {
                String name = dice.word("memcmp bcmp strncmp");
                Operand order = code.call(scope.types.i32(), name, first, second, "i64 " + bytes);
                String predicate = name.equals("bcmp") ? "eq" : dice.word("eq ne slt sgt");
                scope.observe(code.compare(predicate, order, Literals.zero(order.type())));
            }
            case 1 -> scope.observe(code.call(scope.types.i64(), "strnlen", first, "i64 " + bytes));
            default -> {
                Operand block = code.call(scope.types.ptr(), "calloc", "i64 1", "i64 " + bytes);
                Area own = new Area(block, bytes, 1, Kind.FIRM);
                areas.all.add(own);
                store();
                transfer("memmove", second, block, lengthUpTo(bytes));
                areas.all.remove(own);
                code.call(scope.types.voidType(), "free", block);
            }
        }
    }
}
