package dev.irmill.ir.interp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.ir.IrModule;
import dev.irmill.ir.io.IrReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InterpreterTest {
    /** Each body is that of a function with an {@code i8 %x} of 100. Semicolons separate its lines. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            %r = add i8 %x, %x                                                   | returned 0xc8
            %r = add nsw i8 %x, %x                                               | returned poison
            %r = shl i8 1, %x                                                    | returned poison
            %r = and i8 undef, 15                                                | returned 0x0 with undef bits 0xf
            %r = freeze i8 poison                                                | returned any
            %r = select i1 true, i8 %x, i8 poison                                | returned 0x64
            %r = udiv i8 %x, 0                                                   | undefined behavior (division by zero)
            %r = sdiv i8 -128, -1                                                | undefined behavior (signed division
            %r = add i8 0, 0; br i1 poison, label %a, label %a; a:               | undefined behavior (a branch's
            %c = freeze i1 undef; br i1 %c, label %a, label %a; a:; %r = or i8 0, 0 | undetermined
            %p = freeze ptr undef; indirectbr ptr %p, [label %a]; a:; %r = or i8 0, 0 | undetermined
            %p = alloca i8; %r = load i8, ptr %p                                 | returned 0x0 with undef bits 0xff
            %p = alloca i16; store i16 513, ptr %p; %r = load i8, ptr %p         | returned 0x1
            %p = alloca i8; %q = getelementptr i8, ptr %p, i8 1; %r = load i8, ptr %q | undefined behavior (an access outside
            %p = alloca i8; %r = load i8, ptr %p, align 2                        | undefined behavior (an access to stack that
            store i8 1, ptr @fixed; %r = load i8, ptr @fixed                     | undefined behavior (a write to the constant
            %p = call ptr @dangling(); %r = load i8, ptr %p                      | undefined behavior (an access to a dead
            %r = load i8, ptr @fixed, !range !{i8 0, i8 7}                       | returned poison
            %r = fptoui float 256.0 to i8                                        | returned poison
            %r = call i8 @f(i8 %x)                                               | limit (calls nest
            %r = or i8 0, 0; br label %a; a:; br label %a; b:                    | limit (too many steps)
            """)
    void knowsWhatIsDefined(String body, String expected) {
        IrModule module = IrReader.parse("""
                @fixed = constant i8 7
                define ptr @dangling() {
                  %p = alloca i8
                  ret ptr %p
                }
                """ + "define i8 @f(i8 %x) {\n" + body.replace(';', '\n') + "\nret i8 %r\n}");
        Outcome outcome =
                Interpreter.ofAllOutcomes(module).run(module.findFunction("f"), new World(1), 5_000, Scalar.of(100));
        assertThat(outcome.toString()).startsWith(expected);
    }

    @Test
    void phisTakeTheirValuesAtOnce() {
        IrModule module = IrReader.parse("""
                define i64 @fibonacci(i64 %n) {
                entry:
                  br label %loop
                loop:
                  %b = phi i64 [ 1, %entry ], [ %sum, %loop ]
                  %a = phi i64 [ 0, %entry ], [ %b, %loop ]
                  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
                  %sum = add i64 %a, %b
                  %next = add i64 %i, 1
                  %more = icmp ult i64 %i, %n
                  br i1 %more, label %loop, label %done
                done:
                  ret i64 %a
                }
                """);
        Outcome outcome = Interpreter.ofOneOutcome(module, 1).run(module.findFunction("fibonacci"), Scalar.of(50));
        assertThat(((Scalar) outcome.value()).bits()).isEqualTo(12_586_269_025L);
    }
}
