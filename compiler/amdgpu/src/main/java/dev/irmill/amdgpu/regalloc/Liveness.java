package dev.irmill.amdgpu.regalloc;

import dev.irmill.amdgpu.isa.Op;
import dev.irmill.amdgpu.isa.WaveCode;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The live range of each word of one bank's virtual registers, along that bank's control-flow graph.
 *
 * <p>Instruction {@code i} of the layout reads at position {@code 2i} and writes at {@code 2i + 1}. A copy of a word
 * that is written only once holds the same value as that word, so the two do not interfere.
 */
final class Liveness {
    /** A read, or a write of a value. */
    private record Touch(MachineBlock block, int position, boolean writes, int value) {}

    /** The reads and writes of one word, in order. */
    private static final class Word {
        final List<Touch> touches = new ArrayList<>();
        int writes;
        int firstValue;
    }

    private final WaveCode wave;
    private final MachineFunction code;
    private final boolean vector;
    private final int[] firstWord;
    private final Word[] words;
    private final int[] blockStart;
    private final int[] blockEnd;

    /** For each block, the last word that was found live at its entry, and the last write to the current word in it. */
    private final int[] liveIn;

    private final @Nullable Touch[] lastWrite;
    private int values;

    Liveness(WaveCode wave, boolean vector) {
        this.wave = wave;
        this.code = wave.code();
        this.vector = vector;
        firstWord = new int[code.registerCount() + 1];
        for (int register = 0; register < code.registerCount(); register++) {
            firstWord[register + 1] =
                    firstWord[register] + (wave.isVectorRegister(register) == vector ? wave.widthOf(register) : 0);
        }
        words = new Word[firstWord[code.registerCount()]];
        Arrays.setAll(words, index -> new Word());
        blockStart = new int[code.blockCount()];
        blockEnd = new int[code.blockCount()];
        liveIn = new int[code.blockCount()];
        lastWrite = new Touch[code.blockCount()];
        Arrays.fill(liveIn, -1);
        code.blocks().forEach(this::countWrites);
        int position = 0;
        for (MachineBlock block : code.blocks()) {
            blockStart[block.id()] = position;
            for (int instruction : block.code().toArray()) {
                record(block, instruction, position);
                position += 2;
            }
            blockEnd[block.id()] = position;
        }
    }

    /** Whether the operand is a virtual register of this bank. */
    boolean covers(long operand) {
        return Operand.isVirtual(operand) && wave.isVector(operand) == vector;
    }

    private Word wordOf(long operand, int lane) {
        return words[firstWord[Operand.index(operand)] + Operand.lane(operand) + lane];
    }

    private void countWrites(MachineBlock block) {
        for (int instruction : block.code().toArray()) {
            for (int i = 0; i < code.operandCount(instruction); i++) {
                long operand = code.operand(instruction, i);
                for (int lane = 0;
                        covers(operand) && Operand.isDef(operand) && lane < Operand.length(operand);
                        lane++) {
                    wordOf(operand, lane).writes++;
                }
            }
        }
    }

    /** Results stand first among the operands, so this goes backwards to see the sources before them. */
    private void record(MachineBlock block, int instruction, int position) {
        for (int i = code.operandCount(instruction) - 1; i >= 0; i--) {
            long operand = code.operand(instruction, i);
            for (int lane = 0; covers(operand) && lane < Operand.length(operand); lane++) {
                Word word = wordOf(operand, lane);
                if (Operand.isDef(operand)) {
                    int value = valueWritten(instruction);
                    word.firstValue = word.firstValue == 0 ? value : word.firstValue;
                    word.touches.add(
                            new Touch(block, position + (Operand.has(operand, Operand.EARLY) ? 0 : 1), true, value));
                } else {
                    word.touches.add(new Touch(block, position, false, 0));
                }
            }
        }
    }

    private int valueWritten(int instruction) {
        if (Op.of(code, instruction) == Op.COPY && covers(code.operand(instruction, 1))) {
            Word source = wordOf(code.operand(instruction, 1), 0);
            if (source.writes == 1 && source.firstValue != 0) {
                return source.firstValue;
            }
        }
        return ++values;
    }

    /** Works a range out, by walking back from each read to the writes that reach it. */
    LiveRange rangeOf(int register, int lane) {
        int index = firstWord[register] + lane;
        Word word = words[index];
        int incoming = word.writes == 1 ? word.firstValue : ++values;
        LiveRange range = new LiveRange();
        Deque<MachineBlock> entered = new ArrayDeque<>();
        for (Touch touch : word.touches) {
            if (touch.writes) {
                lastWrite[touch.block.id()] = touch;
            }
            extend(range, touch.block, touch.position + 1, index, incoming, entered);
        }
        while (!entered.isEmpty()) {
            for (MachineBlock source : wave.predecessors(entered.pop(), vector)) {
                extend(range, source, blockEnd[source.id()], index, incoming, entered);
            }
        }
        word.touches.forEach(touch -> lastWrite[touch.block.id()] = null);
        return range;
    }

    private void extend(
            LiveRange range, MachineBlock block, int end, int word, int incoming, Deque<MachineBlock> entered) {
        Touch write = lastWrite[block.id()];
        if (write != null) {
            range.add(new LiveRange.Segment(write.position, end, write.value));
            return;
        }
        range.add(new LiveRange.Segment(blockStart[block.id()], end, incoming));
        if (liveIn[block.id()] != word) {
            liveIn[block.id()] = word;
            entered.push(block);
        }
    }
}
