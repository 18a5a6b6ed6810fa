package dev.irmill.it.support;

import dev.irmill.testing.Command;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;

/** Makes modules that all differ, in the style of clang's unoptimized output. */
public final class Programs {
    /** The least text that each function is. */
    public static final int FUNCTION_BYTES = 670;

    private static final AtomicLong SEEDS = new AtomicLong(1);
    private static final int ROUNDS = 20;

    private static final String MAIN = """
            @format = private constant [4 x i8] c"%d\\0A\\00"

            declare i32 @printf(ptr, ...)

            define i32 @main(i32 %argc) {
              %value = call i32 @mix0(i32 %argc)
              %printed = call i32 (ptr, ...) @printf(ptr @format, i32 %value)
              ret i32 0
            }
            """;

    private Programs() {}

    /** A seed that no other module in this JVM has had, so that nothing of the module is in the cache. */
    public static int newSeed() {
        return Math.toIntExact(SEEDS.getAndIncrement());
    }

    /** A program that prints {@link #outputOf} its seed. */
    public static byte[] program(int seed, int functions) {
        StringBuilder text = new StringBuilder("target triple = \"x86_64-pc-linux-gnu\"\n\n");
        for (int i = 0; i < functions; i++) {
            text.append(function(i, seed + 7 * i));
        }
        return bytes(text + MAIN);
    }

    private static String function(int number, int constant) {
        return String.format(Locale.ROOT, """
            define i32 @mix%1$d(i32 %%start) {
            entry:
              %%sum = alloca i32, align 4
              %%i = alloca i32, align 4
              store i32 %%start, ptr %%sum, align 4
              store i32 0, ptr %%i, align 4
              br label %%test

            test:
              %%count = load i32, ptr %%i, align 4
              %%more = icmp slt i32 %%count, %3$d
              br i1 %%more, label %%body, label %%done

            body:
              %%old = load i32, ptr %%sum, align 4
              %%scaled = mul i32 %%old, 31
              %%part = udiv i32 %%old, 7
              %%mixed = xor i32 %%scaled, %%part
              %%new = add i32 %%mixed, %2$d
              store i32 %%new, ptr %%sum, align 4
              %%again = load i32, ptr %%i, align 4
              %%next = add nsw i32 %%again, 1
              store i32 %%next, ptr %%i, align 4
              br label %%test

            done:
              %%result = load i32, ptr %%sum, align 4
              ret i32 %%result
            }

            """, number, constant, ROUNDS);
    }

    public static String outputOf(int seed) {
        int sum = 1;
        for (int i = 0; i < ROUNDS; i++) {
            sum = ((sum * 31) ^ Integer.divideUnsigned(sum, 7)) + seed;
        }
        return sum + "\n";
    }

    public static String linkAndRun(byte[] object, Path folder) throws IOException {
        Path program = folder.resolve("program");
        Command.run("gcc", Files.write(folder.resolve("program.o"), object), "-o", program)
                .succeeded();
        return Command.run(program).succeeded().text();
    }

    public static byte[] kernel(int seed) {
        return bytes(String.format(Locale.ROOT, """
            target triple = "amdgcn-amd-amdhsa"

            define amdgpu_kernel void @fill(ptr addrspace(1) %%out) {
              store i32 %d, ptr addrspace(1) %%out, align 4
              ret void
            }
            """, seed));
    }

    /** New programs, named {@code m0.ll} and so on. */
    public static Map<String, byte[]> programs(int count, int functions) {
        Map<String, byte[]> modules = new TreeMap<>();
        for (int i = 0; i < count; i++) {
            modules.put("m" + i + ".ll", program(newSeed(), functions));
        }
        return modules;
    }

    public static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
