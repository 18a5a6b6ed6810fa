package dev.irmill.codegen.variables;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Where a variable, or a part of it, is at some instruction.
 *
 * @param places for each of the formula's values that is in a virtual register, its place as {@link Contents} numbers it
 * @param needs the registers that it reads, and {@link #SLOTS} if it reads a spill slot
 */
record Piece(Tracked variable, Formula formula, int[] places, long needs) {
    static final long SLOTS = Long.MIN_VALUE;

    /** Null if the value is in no place. */
    static @Nullable Piece find(Binding binding, Contents contents) {
        Piece latest = binding.latest;
        if (latest != null && latest.isIn(contents)) {
            return latest;
        }
        for (Formula formula : Objects.requireNonNull(binding.formulas)) {
            Piece piece = find(binding.variable, formula, contents);
            if (piece != null) {
                binding.latest = piece;
                return piece;
            }
        }
        return null;
    }

    private static @Nullable Piece find(Tracked variable, Formula formula, Contents contents) {
        int[] places = new int[formula.homes().size()];
        long needs = 0;
        for (int i = 0; i < formula.homes().size(); i++) {
            int place = Contents.NOWHERE;
            if (formula.homes().get(i) instanceof Home.Register register) {
                place = contents.placeOf(register.virtual());
                if (place == Contents.NOWHERE) {
                    return null;
                }
                needs |= Contents.isSlot(place) ? SLOTS : 1L << place;
            }
            places[i] = place;
        }
        return new Piece(variable, formula, places, needs);
    }

    private boolean isIn(Contents contents) {
        for (int i = 0; i < places.length; i++) {
            if (formula.homes().get(i) instanceof Home.Register register
                    && !contents.holds(places[i], register.virtual())) {
                return false;
            }
        }
        return true;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof Piece that
                        && variable == that.variable
                        && Arrays.equals(places, that.places)
                        && formula.equals(that.formula));
    }

    @Override
    public int hashCode() {
        return variable.hashCode() + Arrays.hashCode(places);
    }
}
