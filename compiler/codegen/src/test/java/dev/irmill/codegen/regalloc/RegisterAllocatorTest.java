package dev.irmill.codegen.regalloc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.ir.IrModule;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Allocates random programs for a toy target with five registers, and has the checker judge each. */
class RegisterAllocatorTest {
    private static final int OPERATE = 0;
    private static final int CALL = 1;
    private static final int JUMP = 2;
    private static final int BRANCH = 3;
    private static final int VARIABLES = 7;

    private static final RegisterFile TOY = new RegisterFile() {
        @Override
        public long allocatable(int registerClass) {
            return 0b11111;
        }

        @Override
        public long[] banks() {
            return new long[] {0b11111};
        }

        @Override
        public long calleeSaved() {
            return 0b11000;
        }

        @Override
        public long clobbers(int opcode) {
            return opcode == CALL ? 0b00111 : 0;
        }

        @Override
        public boolean isCall(int opcode) {
            return opcode == CALL;
        }

        @Override
        public int spillSize(int registerClass) {
            return 8;
        }

        @Override
        public boolean canSwap(int registerClass) {
            return registerClass == 0;
        }

        @Override
        public int jumpOpcode() {
            return JUMP;
        }
    };

    private MachineFunction function;
    private Recipes recipes;

    @Test
    void everyOperandFindsItsValue() {
        int spills = 0;
        for (int seed = 0; seed < 400; seed++) {
            generate(seed);
            AllocationChecker checker = new AllocationChecker(function, TOY, recipes);
            spills += RegisterAllocator.run(function, TOY, recipes, true).spills();
            checker.check();
        }
        assertThat(spills).isGreaterThan(400);
    }

    @Test
    void theCheckerNoticesAnyMissingReload() {
        for (int seed = 0; seed < 20; seed++) {
            start();
            MachineBlock block = addBlock();
            int[] values = new int[VARIABLES];
            Arrays.setAll(values, i -> define(block));
            for (int i = 0; i < VARIABLES; i++) {
                block.code().add(function.create(OPERATE, Operand.use(values[(i + seed) % VARIABLES])));
            }
            AllocationChecker checker = new AllocationChecker(function, TOY, recipes);
            RegisterAllocator.run(function, TOY, recipes, true);
            int[] reloads = IntStream.range(0, block.code().size())
                    .filter(i -> isReload(block.code().get(i)))
                    .toArray();
            block.code().remove(reloads[seed % reloads.length]);
            assertThatThrownBy(checker::check).hasMessageContaining("an input is missing");
        }
    }

    @Test
    void aLoopThatFitsItsRegistersHasNoMoves() {
        start();
        MachineBlock entry = addBlock();
        MachineBlock loop = addBlock();
        MachineBlock exit = addBlock();
        loop.setFrequency(16);
        int[] unused = new int[VARIABLES];
        Arrays.setAll(unused, i -> define(entry));
        int counter = function.newRegister(0);
        int next = function.newRegister(0);
        loop.setParameters(new int[] {counter});
        jump(entry, loop, new int[] {define(entry)});
        for (int i = 0; i < 3; i++) {
            loop.code().add(function.create(OPERATE, Operand.use(define(loop)), Operand.use(define(loop))));
        }
        loop.code()
                .add(function.create(OPERATE, Operand.virtual(next, Operand.DEF | Operand.TIED), Operand.use(counter)));
        loop.code().add(function.create(BRANCH, Operand.block(loop)));
        loop.addSuccessor(loop, new int[] {next}, 15);
        jump(loop, exit, new int[0]);
        Arrays.stream(unused).forEach(value -> exit.code().add(function.create(OPERATE, Operand.use(value))));
        int length = loop.code().size();

        RegisterAllocator.run(function, TOY, recipes, true);

        assertThat(loop.code().size()).isEqualTo(length);
        assertThat(loop.successors()).contains(loop);
    }

    @Test
    void valuesPastTheLivenessBudgetStillArrive() {
        start();
        MachineBlock block = addBlock();
        int[] values = new int[1200];
        for (int i = 0; i < values.length; i++) {
            values[i] = define(block);
        }
        for (int i = 0; i < 1200; i++) {
            MachineBlock next = addBlock();
            jump(block, next, new int[0]);
            block = next;
        }
        for (int value : values) {
            block.code().add(function.create(OPERATE, Operand.use(value)));
        }
        assertThat(new Liveness(function, TOY, recipes).isHomebound(values[values.length - 1]))
                .isTrue();
        AllocationChecker checker = new AllocationChecker(function, TOY, recipes);
        RegisterAllocator.run(function, TOY, recipes, true);
        checker.check();
    }

    private boolean isReload(int instruction) {
        return function.opcode(instruction) == Pseudo.MOVE
                && Operand.kind(function.operand(instruction, 1)) == Operand.SLOT;
    }

    private void start() {
        IrModule module = new IrModule();
        function = new MachineFunction(
                module.addFunction("toy", module.types().function(module.types().voidType())));
        recipes = new Recipes(function);
    }

    private MachineBlock addBlock() {
        MachineBlock block = function.newBlock();
        function.blocks().add(block);
        return block;
    }

    private int define(MachineBlock block) {
        int value = function.newRegister(0);
        block.code().add(function.create(OPERATE, Operand.def(value)));
        return value;
    }

    private void jump(MachineBlock from, MachineBlock to, int[] arguments) {
        from.code().add(function.create(JUMP, Operand.block(to)));
        from.addSuccessor(to, arguments, 1);
    }

    /** A chain of blocks with one more edge each, to anywhere. All pass every variable on, often in another order. */
    private void generate(int seed) {
        SplittableRandom random = new SplittableRandom(seed);
        int registerClass = seed % 2;
        start();
        int count = random.nextInt(2, 10);
        for (int i = 0; i < count; i++) {
            MachineBlock block = addBlock();
            block.setFrequency((float) Math.pow(4, random.nextInt(-2, 3)));
            block.setParameters(IntStream.range(0, i == 0 ? 0 : VARIABLES)
                    .map(k -> function.newRegister(registerClass))
                    .toArray());
        }
        List<MachineBlock> blocks = function.blocks();
        int[] invariants =
                IntStream.range(0, VARIABLES).map(k -> define(blocks.get(0))).toArray();
        for (int i = 0; i < count; i++) {
            MachineBlock block = blocks.get(i);
            int[] variables = (i == 0 ? invariants : block.parameters()).clone();
            for (int left = random.nextInt(6); left > 0; left--) {
                int other = random.nextBoolean() ? invariants[random.nextInt(2)] : variables[random.nextInt(VARIABLES)];
                int result = function.newRegister(registerClass);
                block.code().add(operation(random, result, variables[random.nextInt(VARIABLES)], other));
                variables[random.nextInt(VARIABLES)] = result;
            }
            MachineBlock target = blocks.get(random.nextInt(1, count));
            if (i + 1 < count && target != blocks.get(i + 1)) {
                block.code().add(function.create(BRANCH, Operand.block(target)));
                block.addSuccessor(target, arguments(random, variables), block.frequency() / 2);
            }
            if (i + 1 < count) {
                jump(block, blocks.get(i + 1), arguments(random, variables));
            }
        }
    }

    private int operation(SplittableRandom random, int result, int left, int right) {
        long foldable = Operand.virtual(right, Operand.USE | Operand.FOLDABLE);
        int tied = Operand.DEF | Operand.TIED;
        return switch (random.nextInt(5)) {
            case 0 ->
                function.create(
                        CALL,
                        Operand.fixed(Operand.def(result), 0),
                        Operand.fixed(Operand.use(left), 1),
                        Operand.fixed(Operand.use(right), 2));
            case 1 ->
                function.create(OPERATE, Operand.virtual(result, tied | Operand.COMMUTES), Operand.use(left), foldable);
            case 2 ->
                function.create(
                        OPERATE,
                        Operand.virtual(result, tied),
                        Operand.use(left),
                        Operand.fixed(Operand.use(right), 1));
            case 3 ->
                function.create(
                        OPERATE, Operand.virtual(result, Operand.DEF | Operand.EARLY), Operand.use(left), foldable);
            default ->
                function.create(
                        OPERATE, Operand.fixed(Operand.def(result), 0), Operand.fixed(Operand.use(left), 0), foldable);
        };
    }

    private int[] arguments(SplittableRandom random, int[] variables) {
        int[] arguments = variables.clone();
        for (int i = 0; i < arguments.length; i++) {
            switch (random.nextInt(12)) {
                case 0 -> arguments[i] = recipes.add(0, function.create(OPERATE, Operand.NONE), null);
                case 1 -> arguments[i] = recipes.addUndefined(0);
                case 2, 3, 4 -> arguments[i] = variables[random.nextInt(VARIABLES)];
                default -> {}
            }
        }
        return arguments;
    }
}
