package dev.irmill.amdgpu.machine;

import dev.irmill.amdgpu.emit.Encoder;
import dev.irmill.amdgpu.isa.Op;
import dev.irmill.amdgpu.isa.WaveCode;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A branch reaches 128 KB. One that must go further hops through relays, which unlike a long jump need no register. */
public final class BranchRelays {
    /** Short of the reach, to leave room for the relays that are added on the way. */
    private static final int SAFE_DISTANCE = 100_000;

    private static final int LONGEST_BLOCK = 1000;

    private final WaveCode wave;
    private final MachineFunction code;

    private BranchRelays(WaveCode wave) {
        this.wave = wave;
        this.code = wave.code();
    }

    public static void insert(WaveCode wave) {
        BranchRelays pass = new BranchRelays(wave);
        if (wave.code().size() * Encoder.LONGEST_INSTRUCTION > SAFE_DISTANCE) {
            pass.splitLongBlocks();
            pass.relay();
            wave.code().recomputeEdges();
        }
    }

    /** A relay can only stand between blocks. */
    private void splitLongBlocks() {
        List<MachineBlock> pieces = new ArrayList<>();
        for (MachineBlock block : code.blocks()) {
            int[] all = block.code().toArray();
            MachineBlock piece = block;
            piece.code().clear();
            for (int instruction : all) {
                if (piece.code().size() >= LONGEST_BLOCK
                        && !Op.of(code, instruction).isBranch()) {
                    MachineBlock rest = code.newBlock();
                    piece.code().add(wave.create(Op.S_BRANCH, Operand.block(rest)));
                    pieces.add(piece);
                    piece = rest;
                }
                piece.code().add(instruction);
            }
            pieces.add(piece);
        }
        code.setBlocks(pieces);
    }

    /** Cuts the code into stretches of half the safe distance, each of which starts with the relays that pass it. */
    private void relay() {
        int[] stretchOf = new int[code.blockCount()];
        List<Map<Long, MachineBlock>> relays = new ArrayList<>();
        int offset = 0;
        for (MachineBlock block : code.blocks()) {
            stretchOf[block.id()] = offset / (SAFE_DISTANCE / 2);
            if (stretchOf[block.id()] == relays.size()) {
                relays.add(new LinkedHashMap<>());
            }
            for (int instruction : block.code().toArray()) {
                offset += Encoder.sizeOf(code, wave.generation(), instruction);
            }
        }
        for (MachineBlock block : code.blocks()) {
            for (int instruction : block.code().toArray()) {
                if (Op.of(code, instruction).isBranch()) {
                    long target = code.operand(instruction, 0);
                    code.setOperand(
                            instruction,
                            0,
                            route(target, stretchOf[block.id()], stretchOf[Operand.index(target)], relays));
                }
            }
        }
        List<MachineBlock> placed = new ArrayList<>();
        for (MachineBlock block : code.blocks()) {
            placed.addAll(relays.get(stretchOf[block.id()]).values());
            relays.get(stretchOf[block.id()]).clear();
            placed.add(block);
        }
        code.setBlocks(placed);
    }

    /** The first hop towards a target. There is a relay in each stretch between the two ends. */
    private long route(long target, int from, int to, List<Map<Long, MachineBlock>> relays) {
        long hop = target;
        int step = Integer.signum(from - to);
        for (int stretch = to + step; stretch != from; stretch += step) {
            long next = hop;
            hop = Operand.block(relays.get(stretch).computeIfAbsent(target, key -> {
                MachineBlock relay = code.newBlock();
                relay.code().add(wave.create(Op.S_BRANCH, next));
                return relay;
            }));
        }
        return hop;
    }
}
