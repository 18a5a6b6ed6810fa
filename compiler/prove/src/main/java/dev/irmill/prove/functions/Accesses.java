package dev.irmill.prove.functions;

import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.MemoryEffects;
import dev.irmill.ir.Type;
import dev.irmill.prove.semantics.Lane;
import dev.irmill.prove.semantics.Unsupported;
import dev.irmill.prove.smt.Expr;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Allocas, loads, stores, copies and fills, with the conditions under which each is undefined. */
final class Accesses {
    private final Trace trace;
    private final Memory memory;
    private final Encodings encodings;
    private final DataLayout layout;
    private final Map<List<Object>, Integer> allocaCounts = new HashMap<>();

    /** For the allocas that have lifetime markers, whether they are outside them now. */
    private final Map<Expr, Expr> dead = new LinkedHashMap<>();

    Accesses(Trace trace) {
        this.trace = trace;
        this.memory = trace.memory;
        this.encodings = new Encodings(trace);
        this.layout = trace.shapes.layout();
    }

    /** @param marked whether its life only begins at a marker */
    Lane allocate(Instruction alloca, Lane count, boolean marked) {
        Expr zero = trace.pool.bits(trace.shapes.widthOf(alloca.type()), 0);
        if (alloca.sourceType().isScalable() || !count.bits().isConstant()) {
            throw new Unsupported("an alloca of unknown size");
        }
        BigInteger bytes = count.bits().number().multiply(BigInteger.valueOf(layout.allocSize(alloca.sourceType())));
        if (bytes.bitLength() > zero.width() / 2) {
            throw new Unsupported("a very large alloca");
        }
        Expr size = zero.like(bytes.longValue());
        int ordinal = allocaCounts.merge(List.of(size, alloca.alignment()), 1, Integer::sum);
        Expr object = trace.allocations.local(size, alloca.alignment(), ordinal);
        Lane pointer = new Lane(zero, count.poison(), object);
        trace.addOwnObject(object);
        memory.fill(Memory.Place.of(pointer), size, memory::undef);
        if (marked) {
            dead.put(object, trace.pool.truth(true));
        }
        return pointer;
    }

    void markLifetime(Lane pointer, boolean starts) {
        Expr object = pointer.pointee();
        if (pointer.poison().isTrue()) {
            return;
        }
        if (!object.isConstant() || !pointer.bits().isFalse()) {
            throw new Unsupported("a lifetime marker on something that is no alloca");
        }
        Expr before = dead.getOrDefault(object, trace.pool.truth(false));
        dead.put(object, trace.path.pick(trace.pool.truth(!starts), before));
        Lane poison = memory.plain(new Lane(trace.pool.bits(Byte.SIZE, 0), trace.pool.truth(true)));
        Expr size = trace.allocations.size(object, pointer.width());
        memory.fill(Memory.Place.of(pointer), size, starts ? memory::undef : () -> poison);
    }

    private Expr isDead(Lane pointer) {
        return Allocations.byCases(pointer.pointee(), each -> dead.getOrDefault(each, trace.pool.truth(false)));
    }

    /** The place of an access that takes place under a condition. */
    private Memory.Place check(Lane pointer, Expr length, long alignment, boolean writes, Expr condition) {
        Expr valid = trace.allocations.contains(pointer, length).and(trace.allocations.isAligned(pointer, alignment));
        valid = valid.and(trace.claims
                .forbidAccess(pointer, writes ? MemoryEffects.WRITE : MemoryEffects.READ, trace)
                .not());
        if (writes) {
            valid = valid.and(trace.allocations.isWritable(pointer.pointee()))
                    .and(isDead(pointer).not());
        }
        trace.undefinedIf(condition.and(trace.choices.isIllDefined(pointer).or(valid.not())));
        return Memory.Place.of(pointer);
    }

    private Memory.Place check(Lane pointer, Type type, long alignment, boolean writes) {
        trace.shapes.lanesOf(type);
        Expr length = trace.pool.bits(Long.SIZE, layout.storeSize(type));
        return check(pointer, length, alignment, writes, length.eq(0).not());
    }

    /** Outside its lifetime markers an alloca may still be read, which gives poison. */
    List<Lane> load(Lane pointer, Type type, long alignment) {
        List<Lane> value = encodings.load(check(pointer, type, alignment, false), type);
        return trace.choices.use(value).stream()
                .map(lane -> lane.poisonedIf(isDead(pointer)))
                .toList();
    }

    void store(Lane pointer, List<Lane> value, Type type, long alignment) {
        Memory.Place place = check(pointer, type, alignment, true);
        value.forEach(trace::capture);
        value.forEach(trace::escape);
        if (layout.storeSize(type) > 0) {
            memory.store(place, encodings.bytesOf(value, type));
        }
    }

    void fill(Lane pointer, Lane value, Lane length) {
        trace.requireDefined(List.of(length));
        Memory.Place place =
                check(pointer, length.bits(), 1, true, length.bits().eq(0).not());
        memory.fill(
                place,
                length.bits(),
                () -> memory.plain(trace.choices.use(List.of(value)).get(0)));
    }

    void copy(Lane to, Lane from, Lane length, boolean mayOverlap) {
        trace.requireDefined(List.of(length));
        Expr any = length.bits().eq(0).not();
        Memory.Place source = check(from, length.bits(), 1, false, any);
        Memory.Place target = check(to, length.bits(), 1, true, any);
        if (!mayOverlap) {
            Expr distance = source.offset().sub(target.offset());
            Expr bytes = length.bits().resize(Memory.OFFSET_BITS, false);
            Expr near = distance.ult(bytes).or(distance.like(0).sub(distance).ult(bytes));
            trace.undefinedIf(source.object()
                    .eq(target.object())
                    .and(distance.eq(0).not())
                    .and(near));
        }
        memory.copy(target, source, length.bits());
    }
}
