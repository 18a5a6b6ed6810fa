package dev.irmill.x86;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.codegen.Artifacts;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.io.IrReader;
import dev.irmill.ir.log.PassLog;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Runs seeded statements with random constraints and clobbers, among more live values than there are registers. Each
 * destroys all that it may, as early as it may. Its caller checks every value, and the registers that must be preserved.
 */
class RandomConstraintsTest {
    private static final int FUNCTIONS = 300;
    private static final int VALUES = 16;
    private static final List<String> REGISTERS =
            List.of("rax", "rbx", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15");
    private static final List<String> FRAMES = List.of("", "", "\"frame-pointer\"=\"all\"", "\"stackrealign\"");

    /** Calls a function with known values in the preserved registers, and returns 0 if they come back. */
    private static final String CALLER = """
            guarded:
            .irp r, rbx, rbp, r12, r13, r14, r15
                push %\\r
                mov $0x5a5a, %\\r
            .endr
                push %rax
                call *%rdi
                pop %rcx
            .irp r, r15, r14, r13, r12, rbp, rbx
                xor $0x5a5a, %\\r
                or %\\r, %rax
                pop %\\r
            .endr
                ret
            """;

    @TempDir
    Path folder;

    private final Random random = new Random(19);

    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void everyValueArrives(int level) throws IOException {
        StringBuilder ir = new StringBuilder("@noted = internal global [32 x i64] zeroinitializer\n");
        ir.append("@given = global [" + VALUES + " x i64] [");
        ir.append(IntStream.range(0, VALUES).mapToObj(i -> "i64 " + valueOf(i)).collect(Collectors.joining(", ")));
        ir.append("]\n@one = global i64 1\ndeclare i64 @guarded(ptr)\ndeclare i32 @printf(ptr, ...)\n");
        ir.append("@format = constant [4 x i8] c\"%ld\\00\"\n");
        StringBuilder main = new StringBuilder("define i32 @main() {\n");
        for (int i = 0; i < FUNCTIONS; i++) {
            ir.append(new Statement().function("f" + i));
            main.append("%%wrong%d = call i64 @guarded(ptr @f%1$d)\n".formatted(i));
            main.append("call i32 (ptr, ...) @printf(ptr @format, i64 %%wrong%d)\n".formatted(i));
        }
        IrModule module =
                IrReader.parse(ir.append(main).append("ret i32 0\n}\n").toString());
        module.setInlineAsm(CALLER);
        Workbench bench = new Workbench(folder);
        Artifacts artifacts = Workbench.compile(module, level, true, new PassLog());

        assertThat(bench.run(bench.write("direct.o", artifacts.object()))).isEqualTo("0".repeat(FUNCTIONS));
        assertThat(bench.run(bench.assemble("text", artifacts))).isEqualTo("0".repeat(FUNCTIONS));
    }

    private static long valueOf(int index) {
        return 1000 + 7L * index;
    }

    /** The statement notes all its inputs in memory, and gives each output a number of its own. */
    private final class Statement {
        private final boolean branches = random.nextInt(4) == 0;
        private final String frame = FRAMES.get(random.nextInt(FRAMES.size()));
        private final List<String> unnamed = new ArrayList<>(REGISTERS);
        private final List<String> constraints = new ArrayList<>();
        private final List<String> arguments = new ArrayList<>();
        private final List<Integer> noted = new ArrayList<>();
        private final StringBuilder body = new StringBuilder();

        // The text's parts, in their order.
        private final StringBuilder early = new StringBuilder();
        private final StringBuilder reading = new StringBuilder();
        private final StringBuilder writing = new StringBuilder();

        /** How many more registers it may take. */
        private int registers = 2 + random.nextInt(12);

        private int checks;

        String function(String name) {
            Collections.shuffle(unnamed, random);
            boolean movesStack = random.nextInt(4) == 0;
            if (movesStack && frame.contains("realign")) {
                unnamed.remove("rbx");
            }
            body.append("%one = load volatile i64, ptr @one\n%wrong0 = add i64 0, 0\n");
            body.append(movesStack ? "%local = alloca i64, i64 %one\n" : "%local = alloca i64\n");
            for (int i = 0; i < VALUES; i++) {
                body.append(
                        "%%p%d = getelementptr i64, ptr @given, i64 %1$d\n%%v%1$d = load volatile i64, ptr %%p%1$d\n"
                                .formatted(i));
            }
            body.append("store i64 %v3, ptr %local\n%indexed = getelementptr i64, ptr %p4, i64 %one\n");
            int outputs = addOutputs();
            addInputs();
            call(outputs);
            for (int i = 0; i < VALUES; i++) {
                if (random.nextBoolean()) {
                    check("%v" + i, valueOf(i));
                }
            }
            for (int i = 0; i < noted.size(); i++) {
                body.append("%%n%d = load i64, ptr getelementptr (i64, ptr @noted, i64 %1$d)\n".formatted(i));
                check("%n" + i, valueOf(noted.get(i)));
            }
            return "define i64 @%s() %s {\n%sret i64 %%wrong%d\n}\n".formatted(name, frame, body, checks);
        }

        private String anyRegister() {
            registers--;
            return random.nextInt(3) == 0 ? "{" + unnamed.remove(0) + "}" : "r";
        }

        private int addOutputs() {
            int count = Math.min(registers, 2 + random.nextInt(6));
            List<Integer> tied = new ArrayList<>();
            for (int i = 0; i < count; i++) {
                int kind = random.nextInt(3);
                constraints.add((kind == 0 ? "=&" : "=") + anyRegister());
                if (kind == 0) {
                    early.append("movq $$-1, $%d;".formatted(i));
                } else if (kind == 1) {
                    tied.add(i);
                }
                writing.append("movq $$%d, $%d;".formatted(50 + i, i));
            }
            tied.forEach(output -> addInput(Integer.toString(output), "i64 %v", random.nextInt(VALUES)));
            return count;
        }

        private void addInputs() {
            while (registers > 0 && random.nextInt(8) > 0) {
                int kind = random.nextInt(6);
                if (kind < 2) {
                    registers--;
                    addInput("*m", "ptr elementtype(i64) " + (kind == 0 ? "%local" : "%indexed"), kind == 0 ? 3 : 5);
                } else {
                    addInput(anyRegister(), "i64 %v", random.nextInt(VALUES));
                }
            }
        }

        private void addInput(String constraint, String argument, int value) {
            reading.append("pushq $%d; popq noted+%d(%%rip);".formatted(constraints.size(), Long.BYTES * noted.size()));
            constraints.add(constraint);
            arguments.add(argument.endsWith("%v") ? argument + value : argument);
            noted.add(value);
        }

        private void call(int outputs) {
            String jump = branches && random.nextBoolean() ? "jmp ${" + constraints.size() + ":l}" : "";
            if (branches) {
                constraints.add("!i");
            }
            List<String> clobbers = new ArrayList<>(unnamed.subList(0, Math.min(unnamed.size(), registers)));
            if (!branches && random.nextInt(4) == 0) {
                clobbers.add("rbp");
            }
            for (String register : clobbers) {
                constraints.add("~{" + register + "}");
                early.append("movq $$-1, %" + register + ";");
            }
            String type = "{" + String.join(", ", Collections.nCopies(outputs, "i64")) + "}";
            body.append("%%all = %s %s asm sideeffect \"%s\", \"%s\"(%s)"
                    .formatted(
                            branches ? "callbr" : "call",
                            type,
                            "" + early + reading + writing + jump,
                            String.join(",", constraints),
                            String.join(", ", arguments)));
            body.append(branches ? " to label %on [label %away]\naway:\nbr label %on\non:\n" : "\n");
            for (int i = 0; i < outputs; i++) {
                body.append("%%o%d = extractvalue %s %%all, %1$d\n".formatted(i, type));
                check("%o" + i, 50 + i);
            }
        }

        private void check(String value, long expected) {
            body.append("%%differs%d = xor i64 %s, %d\n".formatted(checks, value, expected));
            body.append("%%wrong%d = or i64 %%wrong%d, %%differs%2$d\n".formatted(checks + 1, checks));
            checks++;
        }
    }
}
