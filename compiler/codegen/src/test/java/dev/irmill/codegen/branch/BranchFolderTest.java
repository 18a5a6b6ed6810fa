package dev.irmill.codegen.branch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.codegen.mir.IntList;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.MemoryAnnotation;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.io.IrReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Folds code for a toy target, whose instructions are written {@code opcode operand}. A block is {@code bN}. */
class BranchFolderTest {
    private static final List<String> OPCODES =
            List.of("jump", "branch", "ret", "work", "test", "store1", "store4", "barrier", "invoke");

    private static final BranchTarget TARGET = new BranchTarget() {
        @Override
        public int jumpOpcode() {
            return OPCODES.indexOf("jump");
        }

        @Override
        public boolean isConditionalBranch(MachineFunction function, int instruction) {
            return function.opcode(instruction) == OPCODES.indexOf("branch");
        }

        @Override
        public int size(MachineFunction function, int instruction) {
            return function.opcode(instruction) == jumpOpcode() ? 2 : 4;
        }

        @Override
        public boolean mayMerge(MachineFunction function, int instruction) {
            return function.opcode(instruction) != OPCODES.indexOf("barrier");
        }

        @Override
        public boolean mayPrecede(MachineFunction function, int instruction, int branch) {
            return function.opcode(instruction) != OPCODES.indexOf("test");
        }
    };

    private static MachineFunction parse(String... blocks) {
        IrModule module = IrReader.parse("define void @f() optsize { ret void }");
        MachineFunction function = new MachineFunction(module.findFunction("f"));
        for (int i = 0; i < blocks.length; i++) {
            function.blocks().add(function.newBlock());
        }
        for (int i = 0; i < blocks.length; i++) {
            for (String line : blocks[i].split("; ", -1)) {
                String[] words = line.split(" ", -1);
                long operand = words[1].startsWith("b")
                        ? Operand.block(function.block(Integer.parseInt(words[1].substring(1))))
                        : Operand.immediate(Integer.parseInt(words[1]));
                function.block(i).code().add(function.create(OPCODES.indexOf(words[0]), operand));
            }
        }
        function.recomputeEdges();
        return function;
    }

    private static List<String> print(MachineFunction function) {
        List<String> blocks = new ArrayList<>();
        for (MachineBlock block : function.blocks()) {
            StringJoiner text = new StringJoiner("; ", block + ": ", "");
            for (int instruction : block.code().toArray()) {
                String operand = Operand.toString(function.operand(instruction, 0));
                text.add(OPCODES.get(function.opcode(instruction)) + " " + operand.replace("#", ""));
            }
            blocks.add(text.toString());
        }
        return blocks;
    }

    private static List<String> fold(MachineFunction function) {
        BranchFolder.run(function, TARGET);
        return print(function);
    }

    private static void assertUnchanged(MachineFunction function) {
        List<String> before = print(function);
        assertThat(fold(function)).isEqualTo(before);
    }

    @Test
    void mergesTheEndsOfReturningBlocks() {
        MachineFunction function = parse("branch b1; jump b2", "work 1; work 9; ret 0", "work 2; work 9; ret 0");

        assertThat(BranchFolder.run(function, TARGET).counts()).isEqualTo(Map.of("tails-merged", 1, "bytes-saved", 6));
        assertThat(print(function))
                .containsExactly(
                        "b0: branch b1; jump b2", "b1: work 1; jump b3", "b3: work 9; ret 0", "b2: work 2; jump b3");
    }

    @Test
    void theBlockThatFallsThroughKeepsTheTail() {
        assertThat(fold(parse("branch b1; jump b2", "work 1; work 9; jump b3", "work 2; work 9; jump b3", "ret 0")))
                .containsSequence("b1: work 1; jump b4", "b2: work 2; jump b4", "b4: work 9; jump b3");
    }

    @Test
    void keepsApartStoresOfDifferentWidths() {
        assertUnchanged(parse("branch b1; jump b2", "store1 7; jump b3", "store4 7; jump b3", "ret 0"));
    }

    @Test
    void keepsApartWhatIsConvergent() {
        assertUnchanged(parse("branch b1; jump b2", "barrier 0; jump b3", "barrier 0; jump b3", "ret 0"));
    }

    @Test
    void keepsApartCallsWithDifferentLandingPads() {
        MachineFunction function =
                parse("branch b1; jump b2", "invoke b4; jump b3", "invoke b5; jump b3", "ret 0", "jump b3", "jump b3");
        function.block(4).setLandingPad(true);
        function.block(5).setLandingPad(true);
        assertUnchanged(function);
    }

    @Test
    void keepsABlockWhoseAddressIsTaken() {
        MachineFunction function = parse("jump b1", "jump b2", "ret 0", "ret 1");
        function.block(1).setAddressTaken(true);
        function.block(3).setAddressTaken(true);
        assertUnchanged(function);
    }

    @Test
    void threadsJumpsAndRemovesWhatIsLeft() {
        assertThat(fold(parse("branch b1; jump b2", "jump b2", "jump b3", "ret 0", "work 1; jump b3")))
                .containsExactly("b0: jump b3", "b3: ret 0");
    }

    @Test
    void anEmptyLoopStays() {
        assertThat(fold(parse("jump b1", "jump b2", "jump b1"))).containsExactly("b0: jump b1", "b1: jump b1");
    }

    @Test
    void hoistsUpToWhatTheBranchReads() {
        assertThat(fold(parse("branch b1; jump b2", "work 5; test 0; ret 1", "work 5; test 0; ret 2")))
                .containsExactly("b0: work 5; branch b1; jump b2", "b1: test 0; ret 1", "b2: test 0; ret 2");
    }

    @Test
    void aMergedAccessKeepsWhatIsTrueOfBothInEitherOrder() {
        MemoryAnnotation precise = new MemoryAnnotation(16, true, null);
        MemoryAnnotation plain = MemoryAnnotation.plain(4);
        for (String end : List.of("ret 0", "ret 1")) {
            assertThat(mergedAnnotation(end, precise, plain)).isEqualTo(plain);
            assertThat(mergedAnnotation(end, plain, precise)).isEqualTo(plain);
            assertThat(mergedAnnotation(end, precise, null)).isNull();
            assertThat(mergedAnnotation(end, null, precise)).isNull();
        }
    }

    /** With equal ends the stores are merged as tails; otherwise they are hoisted. */
    private static MemoryAnnotation mergedAnnotation(String end, MemoryAnnotation first, MemoryAnnotation second) {
        MachineFunction function = parse("branch b1; jump b2", "store4 7; ret 0", "store4 7; " + end);
        function.setAnnotation(function.block(1).code().get(0), first);
        function.setAnnotation(function.block(2).code().get(0), second);
        BranchFolder.run(function, TARGET);
        int[] stores = function.blocks().stream()
                .flatMapToInt(block -> IntStream.of(block.code().toArray()))
                .filter(instruction -> function.opcode(instruction) == OPCODES.indexOf("store4"))
                .toArray();
        assertThat(stores).hasSize(1);
        return function.annotation(stores[0]);
    }

    @Test
    void randomFunctionsDoTheSameAfterwards() {
        SplittableRandom random = new SplittableRandom(3);
        int merges = 0;
        for (int round = 0; round < 2000; round++) {
            String[] blocks = new String[random.nextInt(2, 9)];
            Arrays.setAll(blocks, i -> randomBlock(random, blocks.length));
            MachineFunction function = parse(blocks);
            List<Long> before = trace(function, round);
            merges += BranchFolder.run(function, TARGET).tailsMerged();
            assertThat(trace(function, round)).as("%s", List.of(blocks)).isEqualTo(before);
        }
        assertThat(merges).isGreaterThan(100);
    }

    private static String randomBlock(SplittableRandom random, int count) {
        StringBuilder text = new StringBuilder();
        for (int i = random.nextInt(4); i > 0; i--) {
            text.append(random.nextInt(4) == 0 ? "test " : "work ")
                    .append(random.nextInt(2))
                    .append("; ");
        }
        if (random.nextInt(5) == 0) {
            return text + "ret 0";
        }
        text.append(random.nextBoolean() ? "branch b" + random.nextInt(1, count) + "; " : "");
        return text + "jump b" + random.nextInt(1, count);
    }

    /** The first operands of the work that is done. A test draws the next condition. */
    private static List<Long> trace(MachineFunction function, int seed) {
        SplittableRandom conditions = new SplittableRandom(seed);
        boolean condition = conditions.nextBoolean();
        List<Long> done = new ArrayList<>();
        IntList code = function.blocks().get(0).code();
        int position = 0;
        for (int step = 0; step < 2000 && done.size() < 30; step++) {
            int instruction = code.get(position++);
            long operand = function.operand(instruction, 0);
            String opcode = OPCODES.get(function.opcode(instruction));
            if (opcode.equals("ret")) {
                break;
            } else if (opcode.equals("test")) {
                condition = conditions.nextBoolean();
            } else if (opcode.equals("work")) {
                done.add(operand);
            } else if (opcode.equals("jump") || condition) {
                code = function.block(Operand.index(operand)).code();
                position = 0;
            }
        }
        return done;
    }
}
