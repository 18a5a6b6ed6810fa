package dev.irmill.amdgpu.select;

import dev.irmill.amdgpu.abi.Convention;
import dev.irmill.amdgpu.abi.Input;
import dev.irmill.amdgpu.abi.KernelInterface;
import dev.irmill.amdgpu.isa.Generation;
import dev.irmill.amdgpu.isa.Op;
import dev.irmill.amdgpu.isa.Operands;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** What the hardware gives a kernel in registers, and what a caller passes on of that. */
final class Inputs {
    private static final int ITEM_ID_BITS = 10;

    private final Emitter emit;
    private final Integers ints;
    private final Longs longs;
    private final KnownBits known;
    private final KernelInterface kernel;
    private final Map<Input, Words> words = new EnumMap<>(Input.class);

    /** Says where they are at the start. Nothing else may be emitted before all such registers are named. */
    Inputs(Units units, KernelInterface kernel) {
        this.emit = units.emit();
        this.ints = units.ints();
        this.longs = units.longs();
        this.known = units.known();
        this.kernel = kernel;
        for (Input input : Input.values()) {
            if (kernel.uses(input) && hasOwnRegister(input)) {
                int inKernel = input.isItemId() ? Operands.FIRST_VGPR : kernel.registerOf(input);
                long register = emit.wave()
                        .newPinned(
                                kernel.isKernel() ? inKernel : Convention.registerOf(input),
                                input.isUserSgpr() ? 2 : 1);
                emit.append(Op.DEFINE, Operands.written(register));
                words.put(input, Words.split(register));
            }
        }
    }

    /** Moves them out of those registers. */
    void take() {
        words.replaceAll((input, value) -> Words.split(emit.gather(input.isItemId(), value)));
    }

    private boolean hasOwnRegister(Input input) {
        return input != Input.SCRATCH_INIT && input.compareTo(Input.ITEM_X) <= 0 && !isInTrapRegister(input);
    }

    private boolean isInTrapRegister(Input input) {
        return emit.generation() == Generation.RDNA4 && !input.isUserSgpr() && !input.isItemId();
    }

    Words read(Input input) {
        if (isInTrapRegister(input)) {
            return Words.of(
                    switch (input) {
                        case GROUP_X -> Operands.TTMP9;
                        case GROUP_Y -> ints.extend(Operands.TTMP7, Short.SIZE, false);
                        default -> ints.shiftRight(Operands.TTMP7, Operands.word(Short.SIZE), false);
                    });
        }
        Words value = Objects.requireNonNull(words.get(input.isItemId() ? Input.ITEM_X : input));
        if (!input.isItemId()) {
            return value;
        }
        int axis = input.ordinal() - Input.ITEM_X.ordinal();
        int dimensions = kernel.isKernel() ? kernel.itemDimensions() : 3;
        long packed = known.notePossible(value.low(), (1 << (ITEM_ID_BITS * dimensions)) - 1);
        long id = ints.extend(ints.shiftRight(packed, Operands.word(ITEM_ID_BITS * axis), false), ITEM_ID_BITS, false);
        return Words.of(known.noteAtMost(id, kernel.settings().largestGroup() - 1));
    }

    /** What a callee gets, by its first register. */
    Map<Integer, Words> forCallee() {
        Map<Integer, Words> passed = new TreeMap<>();
        words.forEach((input, value) -> {
            boolean skipsDeclared = input == Input.KERNARG_PTR && kernel.isKernel();
            if (kernel.inputsOfCallees().contains(input)) {
                passed.put(
                        Convention.registerOf(input),
                        skipsDeclared
                                ? longs.add(
                                        value, Words.constant(kernel.arguments().hiddenOffset()))
                                : value);
            }
        });
        return passed;
    }
}
