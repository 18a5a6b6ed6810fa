package dev.irmill.prove.functions;

import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Function;
import dev.irmill.ir.Global;
import dev.irmill.ir.GlobalVariable;
import dev.irmill.ir.Linkage;
import dev.irmill.prove.semantics.Lane;
import dev.irmill.prove.semantics.Unsupported;
import dev.irmill.prove.smt.Expr;
import dev.irmill.prove.smt.Op;
import dev.irmill.prove.smt.Pool;
import dev.irmill.prove.smt.Sort;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * The objects that both versions of a function can point to, each known by a number.
 *
 * <p>Zero is no object. The lower half of the numbers are <em>foreign</em>: globals and the caller's memory, which an
 * unknown pointer may lead to. The upper half are the function's own: allocas, and what {@code noalias} arguments point
 * to. Sizes and addresses are unknown functions of the number.
 */
final class Allocations {
    static final int NUMBER_BITS = 16;
    private static final int FIRST_OWN = 1 << (NUMBER_BITS - 1);

    private final Pool pool;
    private final boolean nullIsValid;
    private final Map<Object, Expr> numbers = new HashMap<>();
    private final Map<Expr, Expr> sizes = new HashMap<>();
    private final Map<Expr, Long> alignments = new HashMap<>();

    /** Objects whose place may coincide with another's. */
    private final Set<Expr> overlapping = new HashSet<>();

    private final Set<Extent> extents = new LinkedHashSet<>();
    private final Set<Expr> facts = new LinkedHashSet<>();
    private boolean addressesMatter;

    private record Extent(Expr object, Expr start, Expr size) {}

    /** @param nullIsValid whether an object may lie at address 0 */
    Allocations(Pool pool, boolean nullIsValid) {
        this.pool = pool;
        this.nullIsValid = nullIsValid;
    }

    boolean isNullValid() {
        return nullIsValid;
    }

    Expr none() {
        return pool.bits(NUMBER_BITS, 0);
    }

    /** An unknown foreign object, or none. */
    Expr foreign(String name, Expr... operands) {
        return pool.unknown(name, Sort.bits(NUMBER_BITS - 1), operands).resize(NUMBER_BITS, false);
    }

    static Expr isOwn(Expr object) {
        return byCases(object, each -> each.bit(NUMBER_BITS - 1));
    }

    private Expr number(Object key, int first) {
        Expr next = pool.bits(NUMBER_BITS, (long) first + numbers.size());
        return numbers.computeIfAbsent(key, unused -> next);
    }

    /** The object of a {@code noalias} argument. Another argument may show the same memory, if neither writes it. */
    Expr exclusive(int argument) {
        Expr object = number(argument, FIRST_OWN);
        overlapping.add(object);
        return object;
    }

    /** An alloca's object. Those of both versions that agree in all this are taken to lie at the same address. */
    Expr local(Expr size, long alignment, int ordinal) {
        Expr object = number(List.of(size, alignment, ordinal), FIRST_OWN);
        sizes.put(object, size);
        alignments.put(object, alignment);
        return object;
    }

    Expr global(Global global, int width) {
        if (global.name().isEmpty() || global.linkage() == Linkage.EXTERN_WEAK) {
            throw new Unsupported("a global that has no name or may be missing");
        }
        DataLayout layout = global.module().layout();
        boolean sized = global instanceof GlobalVariable && global.valueType().isSized();
        long size = sized ? layout.allocSize(global.valueType()) : global instanceof Function ? 1 : 0;
        long alignment =
                global.alignment() == 0 && sized ? layout.abiAlignment(global.valueType()) : global.alignment();
        Expr object = number(List.of(global.name(), size), 1);
        alignments.putIfAbsent(object, Math.max(1, alignment));
        if (global.unnamedAddress() == Global.UnnamedAddress.GLOBAL) {
            overlapping.add(object);
        }
        Expr unknownSize = pool.unknown("size", Sort.bits(width), object);
        if (global.isDeclaration() || global.isInterposable()) {
            facts.add(unknownSize.like(size).ule(unknownSize));
        } else {
            facts.add(unknownSize.eq(size));
            sizes.put(object, unknownSize.like(size));
        }
        boolean writable = global instanceof GlobalVariable variable && !variable.isConstant();
        facts.add(global.isDeclaration() ? pool.truth(true) : isWritable(object).eq(pool.truth(writable)));
        return object;
    }

    /** Applies a function to each object that an expression can choose, so that known ones stay known. */
    static Expr byCases(Expr object, UnaryOperator<Expr> function) {
        return byCases(object, function, new HashMap<>());
    }

    private static Expr byCases(Expr object, UnaryOperator<Expr> function, Map<Expr, Expr> known) {
        Expr result = known.get(object);
        if (result == null) {
            result = object.op() != Op.ITE
                    ? function.apply(object)
                    : object.operand(0)
                            .pick(
                                    byCases(object.operand(1), function, known),
                                    byCases(object.operand(2), function, known));
            known.put(object, result);
        }
        return result;
    }

    /** Whether an object is an alloca's. */
    Expr isLocal(Expr object) {
        return byCases(object, each -> isOwn(each).and(pool.truth(sizes.containsKey(each))));
    }

    Expr isWritable(Expr object) {
        return byCases(object, each -> isLocal(each).or(pool.unknown("writable", Sort.BOOL, each)));
    }

    /** An object's size, or else the largest number. */
    Expr sizeIfKnown(Expr object) {
        return sizes.getOrDefault(object, pool.bits(Long.SIZE, -1));
    }

    Expr size(Expr object, int width) {
        return byCases(object, each -> extent(each, width).size());
    }

    Expr start(Expr object, int width) {
        return byCases(object, each -> extent(each, width).start());
    }

    Expr address(Lane pointer) {
        return start(pointer.pointee(), pointer.width()).add(pointer.bits());
    }

    /** An address that the code computes with, so that it matters that objects lie apart. */
    Expr exposedAddress(Lane pointer) {
        addressesMatter = true;
        return address(pointer);
    }

    private Extent extent(Expr object, int width) {
        Expr zero = pool.bits(width, 0);
        if (object.isFalse()) {
            return new Extent(object, zero, zero);
        }
        Expr start = pool.unknown("start", zero.sort(), object);
        Expr size = sizes.getOrDefault(object, pool.unknown("size", zero.sort(), object))
                .resize(width, false);
        Extent extent = new Extent(object, start, size);
        if (extents.add(extent)) {
            Expr placed = nullIsValid ? pool.truth(true) : start.eq(0).not();
            facts.add(object.eq(0).pick(start.eq(0).and(size.eq(0)), placed));
            facts.add(size.isNegative().or(start.add(size).ult(start)).not());
            facts.add(isMultiple(start, alignments.getOrDefault(object, 1L)));
        }
        return extent;
    }

    private static Expr isMultiple(Expr number, long powerOfTwo) {
        int zeros = Math.min(Long.numberOfTrailingZeros(powerOfTwo), number.width());
        return zeros == 0 ? number.pool().truth(true) : number.extract(0, zeros).eq(0);
    }

    Expr isAligned(Lane pointer, long alignment) {
        boolean known = alignments.getOrDefault(pointer.pointee(), 1L) >= alignment;
        return isMultiple(known ? pointer.bits() : address(pointer), alignment);
    }

    /** Whether so many bytes from a pointer on lie in its object. */
    Expr contains(Lane pointer, Expr length) {
        Expr size = size(pointer.pointee(), pointer.width());
        int width = Math.max(length.width(), size.width());
        Expr room = size.sub(pointer.bits()).resize(width, false);
        return pointer.bits().ule(size).and(length.resize(width, false).ule(room));
    }

    /** All that is true of the objects that have been asked about. */
    Expr facts() {
        Expr all = pool.all(facts);
        List<Extent> apart = extents.stream()
                .filter(extent -> addressesMatter && !overlapping.contains(extent.object()))
                .toList();
        for (int i = 0; i < apart.size(); i++) {
            for (Extent other : apart.subList(0, i)) {
                all = all.and(areApart(apart.get(i), other));
            }
        }
        return all;
    }

    private Expr areApart(Extent one, Extent other) {
        if (one.start().width() != other.start().width()) {
            return pool.truth(true);
        }
        return one.object()
                .eq(other.object())
                .or(one.start().add(one.size()).ule(other.start()))
                .or(other.start().add(other.size()).ule(one.start()));
    }
}
