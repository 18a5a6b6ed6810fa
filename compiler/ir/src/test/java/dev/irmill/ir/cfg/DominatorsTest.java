package dev.irmill.ir.cfg;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.ir.Block;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Types;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Sets dominators and loops against their definitions, on seeded random graphs. */
class DominatorsTest {
    private static Function randomGraph(SplittableRandom random) {
        IrModule module = new IrModule();
        Types types = module.types();
        Function function = module.addFunction("f", types.function(types.voidType(), types.i32()));
        int size = random.nextInt(2, 14);
        List<Block> blocks =
                Stream.generate(() -> function.addBlock(null)).limit(size).toList();
        for (Block block : blocks) {
            Instruction choice = Instructions.switchOn(function.argument(0), blocks.get(random.nextInt(1, size)));
            for (int label = random.nextInt(3); label > 0; label--) {
                choice.addCase(types.i32().constant(label), blocks.get(random.nextInt(1, size)));
            }
            block.append(choice);
        }
        return function;
    }

    private static Set<Block> reachable(Block from, Block avoided) {
        Set<Block> seen = new HashSet<>();
        Deque<Block> work = new ArrayDeque<>(List.of(from));
        while (!work.isEmpty()) {
            Block block = work.pop();
            if (block != avoided && seen.add(block)) {
                IntStream.range(0, block.successorCount()).forEach(slot -> work.push(block.successor(slot)));
            }
        }
        return seen;
    }

    @Test
    void aBlockDominatesWhatCannotBeReachedWithoutIt() {
        SplittableRandom random = new SplittableRandom(1);
        for (int round = 0; round < 500; round++) {
            Function function = randomGraph(random);
            Dominators dominators = new Dominators(function);
            Set<Block> all = reachable(function.entry(), null);
            for (Block above : function.blocks()) {
                Set<Block> without = reachable(function.entry(), above);
                for (Block below : function.blocks()) {
                    assertThat(dominators.dominates(above, below))
                            .isEqualTo(all.contains(below) && !without.contains(below));
                }
            }
        }
    }

    @Test
    void aLoopHoldsWhatReachesALatchWithoutPassingTheHeader() {
        SplittableRandom random = new SplittableRandom(2);
        for (int round = 0; round < 500; round++) {
            Dominators dominators = new Dominators(randomGraph(random));
            Loops loops = new Loops(dominators);
            for (Loop loop : loops.innerFirst()) {
                Block header = loop.header();
                List<Block> latches = header.predecessors().stream()
                        .filter(source -> dominators.dominates(header, source))
                        .toList();
                List<Block> expected = dominators.reversePostOrder().stream()
                        .filter(block -> block == header || !Collections.disjoint(reachable(block, header), latches))
                        .toList();
                assertThat(loops.blocksOf(loop))
                        .containsExactlyInAnyOrderElementsOf(expected)
                        .startsWith(header);
            }
        }
    }

    @Test
    void predecessorsFollowEveryEdit() {
        SplittableRandom random = new SplittableRandom(3);
        for (int round = 0; round < 200; round++) {
            List<Block> blocks = randomGraph(random).blocks();
            for (Block block : blocks) {
                Instruction choice = block.terminator();
                choice.setSuccessor(random.nextInt(choice.successorCount()), blocks.get(random.nextInt(blocks.size())));
                if (choice.successorCount() > 1) {
                    choice.removeCase(1);
                }
            }
            for (Block target : blocks) {
                List<Block> sources = new ArrayList<>();
                for (Block block : blocks) {
                    IntStream.range(0, block.successorCount())
                            .filter(slot -> block.successor(slot) == target)
                            .forEach(slot -> sources.add(block));
                }
                assertThat(target.predecessors()).containsExactlyInAnyOrderElementsOf(sources);
            }
        }
    }
}
