package dev.irmill.codegen.regalloc;

import dev.irmill.codegen.mir.IntList;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import java.util.Arrays;

/**
 * Puts moves that happen at once into an order in which none overwrites what another has yet to read.
 *
 * <p>A place is a register, or {@link #slotPlace}; a source may also be {@link #recipePlace}. Cycles are broken by
 * swaps where they can be, and through a scratch slot otherwise.
 */
final class ParallelMove {
    private static final int FIRST_SLOT = Long.SIZE;
    private static final int NONE = -1;

    private final MachineFunction function;
    private final RegisterFile file;
    private final IntList destinations = new IntList();
    private final IntList sources = new IntList();
    private final IntList classes = new IntList();

    /** By place: how many pending moves read it, and which one writes it. */
    private final int[] readers;

    private final int[] writers;
    private int scratch = NONE;
    private int stores;
    private int loads;

    ParallelMove(MachineFunction function, RegisterFile file) {
        this.function = function;
        this.file = file;
        readers = new int[FIRST_SLOT + function.frame().slotCount()];
        writers = new int[readers.length];
        Arrays.fill(writers, NONE);
    }

    static int slotPlace(int slot) {
        return FIRST_SLOT + slot;
    }

    static int recipePlace(int value) {
        return ~value;
    }

    int stores() {
        return stores;
    }

    int loads() {
        return loads;
    }

    void add(int to, int from, int registerClass) {
        if (to == from) {
            return;
        }
        assert writers[to] == NONE;
        writers[to] = destinations.size();
        destinations.add(to);
        sources.add(from);
        classes.add(registerClass);
        if (from >= 0) {
            readers[from]++;
        }
    }

    /** Appends the moves that were added, and forgets them. */
    void emit(IntList code) {
        for (int move = 0; move < destinations.size(); move++) {
            emitChain(destinations.get(move), code);
        }
        for (int move = 0; move < destinations.size(); move++) {
            if (writers[destinations.get(move)] != NONE) {
                emitCycle(destinations.get(move), code);
            }
        }
        destinations.clear();
        sources.clear();
        classes.clear();
    }

    /** Writes a place if nothing reads it any more, then its source if that has become free, and so on. */
    private void emitChain(int start, IntList code) {
        int place = start;
        while (place >= 0 && readers[place] == 0 && writers[place] != NONE) {
            int move = writers[place];
            writers[place] = NONE;
            emitOne(place, sources.get(move), classes.get(move), code);
            place = sources.get(move);
            if (place >= 0) {
                readers[place]--;
            }
        }
    }

    private void emitCycle(int start, IntList code) {
        boolean swaps = true;
        int lastClass;
        int place = start;
        do {
            lastClass = classes.get(writers[place]);
            swaps &= place < FIRST_SLOT && file.canSwap(lastClass);
            place = sources.get(writers[place]);
        } while (place != start);
        if (!swaps) {
            int size = file.spillSize(lastClass);
            scratch = scratch != NONE ? scratch : function.frame().addSlot(size, size);
            function.frame().widen(scratch, size, size);
            emitOne(slotPlace(scratch), start, lastClass, code);
        }
        do {
            int move = writers[place];
            int source = sources.get(move);
            if (!swaps) {
                emitOne(place, source == start ? slotPlace(scratch) : source, classes.get(move), code);
            } else if (source != start) {
                int both = Operand.USE | Operand.DEF;
                code.add(function.create(Pseudo.SWAP, Operand.physical(place, both), Operand.physical(source, both)));
            }
            writers[place] = NONE;
            readers[place] = 0;
            place = source;
        } while (place != start);
    }

    private void emitOne(int to, int from, int registerClass, IntList code) {
        stores += to >= FIRST_SLOT ? 1 : 0;
        loads += from >= FIRST_SLOT ? 1 : 0;
        long destination = operand(to, Operand.DEF);
        if (from < 0) {
            code.add(function.create(Pseudo.REMAKE, destination, Operand.immediate(~from)));
        } else {
            long source = operand(from, Operand.USE);
            code.add(function.create(Pseudo.MOVE, destination, source, Operand.immediate(registerClass)));
        }
    }

    private static long operand(int place, int role) {
        return place < FIRST_SLOT ? Operand.physical(place, role) : Operand.slot(place - FIRST_SLOT);
    }
}
