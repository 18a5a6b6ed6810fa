package dev.irmill.opt.recurrence;

import dev.irmill.ir.IntType;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Opcode;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A constant plus multiples of unknowns, modulo 2 to a width of at most 64. Equal unknowns are gathered, so the
 * difference of two sums tells whether they are a constant apart.
 *
 * @param constant sign-extended from the width, as each factor is
 */
public record Sum(IntType type, long constant, List<Term> terms) {
    public record Term(Atom atom, long factor) {

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Term that && atom.equals(that.atom) && factor == that.factor;
        }

        @Override
        public int hashCode() {
            return 31 * atom.hashCode() + Long.hashCode(factor);
        }
    }

    public static Sum of(IntType type, long constant) {
        return new Sum(type, wrap(constant, type), List.of());
    }

    static Sum of(IntType type, Atom atom) {
        return new Sum(type, 0, List.of(new Term(atom, wrap(1, type))));
    }

    private static long wrap(long value, IntType type) {
        int spare = Long.SIZE - type.width();
        return value << spare >> spare;
    }

    public boolean isConstant() {
        return terms.isEmpty();
    }

    public boolean is(long value) {
        return isConstant() && constant == value;
    }

    /** The constant, read as unsigned. */
    public long unsigned() {
        return constant & type.mask();
    }

    /** Whether all of the other's unknowns are among this one's, so that this is poison whenever that is. */
    public boolean hasUnknownsOf(Sum other) {
        return other.terms.stream()
                .allMatch(theirs -> terms.stream().anyMatch(own -> own.atom().equals(theirs.atom())));
    }

    /** This sum less its constant. */
    public Sum variablePart() {
        return constant == 0 ? this : new Sum(type, 0, terms);
    }

    public Sum plus(long addend) {
        return new Sum(type, wrap(constant + addend, type), terms);
    }

    public Sum plus(Sum other) {
        if (isConstant() || other.isConstant()) {
            return isConstant() ? other.plus(constant) : plus(other.constant);
        }
        List<Term> gathered = new ArrayList<>(terms);
        for (Term term : other.terms) {
            gather(term, gathered);
        }
        return new Sum(type, wrap(constant + other.constant, type), gathered);
    }

    private void gather(Term added, List<Term> gathered) {
        for (int i = 0; i < gathered.size(); i++) {
            if (gathered.get(i).atom().equals(added.atom())) {
                long factor = wrap(gathered.remove(i).factor() + added.factor(), type);
                if (factor != 0) {
                    gathered.add(i, new Term(added.atom(), factor));
                }
                return;
            }
        }
        gathered.add(added);
    }

    public Sum minus(Sum other) {
        return plus(other.times(-1));
    }

    public Sum times(long factor) {
        if (factor == 1) {
            return this;
        }
        List<Term> scaled = terms.isEmpty() ? List.of() : new ArrayList<>(terms.size());
        for (Term term : terms) {
            long product = wrap(term.factor() * factor, type);
            if (product != 0) {
                scaled.add(new Term(term.atom(), product));
            }
        }
        return new Sum(type, wrap(constant * factor, type), scaled);
    }

    public Sum times(Sum other) {
        if (isConstant() || other.isConstant()) {
            return isConstant() ? other.times(constant) : times(other.constant);
        }
        // The constants are multiplied out, so that (x + 1) * y and x * y are y apart.
        Sum product = of(type, new Atom.Binary(Opcode.MUL, variablePart(), other.variablePart()));
        return product.plus(other.times(constant)).plus(variablePart().times(other.constant));
    }

    /** The unsigned quotient. */
    Sum dividedBy(long divisor) {
        if (divisor == 1) {
            return this;
        }
        return isConstant()
                ? of(type, Long.divideUnsigned(unsigned(), divisor))
                : of(type, new Atom.Binary(Opcode.UDIV, this, of(type, divisor)));
    }

    /** The greater of the two, or the lesser. */
    public Sum extreme(Sum other, boolean signed, boolean greater) {
        if (isConstant() && other.isConstant()) {
            int order = signed
                    ? Long.compare(constant, other.constant)
                    : Long.compareUnsigned(unsigned(), other.unsigned());
            return (order > 0) == greater ? this : other;
        }
        Intrinsic greatest = signed ? Intrinsic.SMAX : Intrinsic.UMAX;
        Intrinsic least = signed ? Intrinsic.SMIN : Intrinsic.UMIN;
        return of(type, new Atom.Extreme(greater ? greatest : least, this, other));
    }

    /** The value extended or truncated. */
    public Sum resized(IntType result, boolean signed) {
        if (result == type) {
            return this;
        }
        if (isConstant()) {
            return of(result, signed ? constant : unsigned());
        }
        if (result.width() < type.width()) {
            return of(result, new Atom.Cast(Opcode.TRUNC, variablePart())).plus(constant);
        }
        return of(result, new Atom.Cast(signed ? Opcode.SEXT : Opcode.ZEXT, this));
    }

    /** The order of the terms does not count. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Sum sum
                && type == sum.type
                && constant == sum.constant
                && terms.size() == sum.terms.size()
                && terms.containsAll(sum.terms);
    }

    @Override
    public int hashCode() {
        int hash = Long.hashCode(constant);
        for (Term term : terms) {
            hash += term.hashCode();
        }
        return hash;
    }
}
