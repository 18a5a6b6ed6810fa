package dev.irmill.amdgpu.prepare;

import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Function;
import dev.irmill.ir.GepOffset;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Type;
import dev.irmill.ir.UseLists;
import dev.irmill.ir.Value;
import dev.irmill.opt.memory.Allocas;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Keeps a small private object out of scratch although it is indexed by a variable. Each such access becomes one at
 * every offset that it could have, chosen among by selects, after which scalar replacement takes the object apart.
 */
final class SmallArrays {
    /** An access costs two instructions for each place that it could reach. */
    private static final int MOST_PLACES = 32;

    private static final int LARGEST_OBJECT = 128;

    /** An access at {@code constant} plus the sum of the terms. */
    private record Indexed(Instruction access, long constant, List<GepOffset.Term> terms) {
        /** What all its offsets differ by a multiple of. */
        long stride() {
            BigInteger common = BigInteger.ZERO;
            for (GepOffset.Term term : terms) {
                common = common.gcd(BigInteger.valueOf(term.scale()));
            }
            return common.longValue();
        }
    }

    private final DataLayout layout;
    private final UseLists users;
    private final IrBuilder builder;

    private SmallArrays(Function function) {
        this.layout = function.module().layout();
        this.users = new UseLists(function);
        this.builder = IrBuilder.exact(function.module());
    }

    /** Returns whether anything changed. The objects together take no more than so many registers. */
    static boolean spread(Function function, int registers) {
        SmallArrays pass = new SmallArrays(function);
        Map<Instruction, List<Indexed>> chosen = new LinkedHashMap<>();
        long left = (long) Integer.BYTES * registers;
        for (Instruction at : function.entry()) {
            long size = Allocas.fixedSize(at, pass.layout);
            List<Indexed> accesses = new ArrayList<>();
            if (size > 0
                    && size <= Math.min(left, LARGEST_OBJECT)
                    && pass.collect(new Indexed(at, 0, List.of()), size, accesses)
                    && !accesses.isEmpty()) {
                chosen.put(at, accesses);
                left -= size;
            }
        }
        chosen.forEach((object, accesses) -> accesses.forEach(access -> pass.spread(object, access)));
        return !chosen.isEmpty();
    }

    /** Follows a pointer to its accesses. False if it has a use that would keep the object in memory anyway. */
    private boolean collect(Indexed pointer, long size, List<Indexed> found) {
        for (int i = 0; i < users.count(pointer.access); i++) {
            Instruction user = users.user(pointer.access, i);
            GepOffset step = user.is(Opcode.GEP) && !user.type().isVector() ? GepOffset.of(user, layout) : null;
            boolean plain = (user.is(Opcode.LOAD) || (user.is(Opcode.STORE) && user.operand(0) != pointer.access))
                    && user.isSimpleAccess();
            if (step != null) {
                List<GepOffset.Term> terms = new ArrayList<>(pointer.terms);
                terms.addAll(step.terms());
                if (!collect(new Indexed(user, pointer.constant + step.constant(), terms), size, found)) {
                    return false;
                }
            } else if (pointer.terms.isEmpty()) {
                if (!plain && !isWholesale(user)) {
                    return false;
                }
            } else if (plain && pointer.stride() > 0 && size / pointer.stride() <= MOST_PLACES) {
                found.add(new Indexed(user, pointer.constant, pointer.terms));
            } else {
                return false;
            }
        }
        return true;
    }

    private static boolean isWholesale(Instruction user) {
        Intrinsic intrinsic = user.is(Opcode.CALL) ? user.intrinsic() : Intrinsic.NONE;
        boolean block = (intrinsic.isMemoryCopy() || intrinsic.isMemorySet()) && user.operand(2) instanceof ConstantInt;
        return block || intrinsic.isLifetimeMarker();
    }

    private void spread(Instruction object, Indexed indexed) {
        Instruction access = indexed.access;
        Type type = access.accessType();
        long stride = indexed.stride();
        Value index = null;
        builder.before(access);
        for (GepOffset.Term term : indexed.terms) {
            Value steps = builder.binary(
                    Opcode.MUL, builder.resize(term.index(), builder.types().i32(), true), term.scale() / stride);
            index = index == null ? steps : builder.binary(Opcode.ADD, index, steps);
        }
        Value result = type.poison();
        long last = Allocas.fixedSize(object, layout) - layout.storeSize(type);
        for (long offset = Math.floorMod(indexed.constant, stride); offset <= last; offset += stride) {
            Value here =
                    builder.compare(Predicate.EQ, Objects.requireNonNull(index), (offset - indexed.constant) / stride);
            Value place = builder.offset(object, offset, Flags.INBOUNDS);
            long alignment = DataLayout.alignmentAt(object.alignment(), offset);
            Value old = builder.load(type, place, alignment);
            if (access.is(Opcode.STORE)) {
                builder.store(builder.select(here, access.operand(0), old), place, alignment);
            } else {
                result = builder.select(here, old, result);
            }
        }
        if (access.is(Opcode.STORE)) {
            access.erase();
        } else {
            access.replaceWith(result);
        }
    }
}
