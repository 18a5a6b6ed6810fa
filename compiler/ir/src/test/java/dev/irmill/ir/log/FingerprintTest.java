package dev.irmill.ir.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.ir.Attr;
import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.Attributes;
import dev.irmill.ir.Block;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IntType;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.io.IrReader;
import dev.irmill.ir.text.IrPrinter;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FingerprintTest {
    private static final String FUNCTION = """
            define i32 @f(i32 %x) nounwind {
            entry:
              %sum = add nuw i32 %x, 1
              %less = icmp ult i32 %sum, 9
              br i1 %less, label %yes, label %no
            yes:
              ret i32 %sum
            no:
              ret i32 %x
            }
            """;

    private static long of(String text) {
        return Fingerprint.of(IrReader.parse(text).definitions().get(0));
    }

    @Test
    void ignoresLocalNames() {
        assertThat(of(FUNCTION.replace("sum", "total").replace("yes", "then"))).isEqualTo(of(FUNCTION));
    }

    @Test
    void followsEveryEditOfAFunctionThatWasHashedBefore() {
        Function function = IrReader.parse("""
                        declare void @g(i1)
                        define i32 @f(ptr %p) {
                          %x = load i32, ptr %p
                          %sum = add i32 %x, 1
                          %less = icmp ult i32 %sum, 9
                          call void @g(i1 %less)
                          ret i32 %sum
                        }
                        """).definitions().get(0);
        Instruction load = function.entry().first();
        Instruction sum = load.next();
        Instruction compare = sum.next();
        Instruction call = compare.next();
        IntType i32 = function.types().i32();
        Attributes cold = Attributes.EMPTY.withFunction(AttributeSet.EMPTY.with(Attr.COLD));
        List<Runnable> edits = List.of(
                () -> load.setAlignment(16),
                () -> sum.addFlags(Flags.NUW),
                () -> sum.setOperand(1, i32.constant(2)),
                () -> compare.setPredicate(Predicate.SLT),
                () -> call.setCallSite(call.callSite().withAttributes(cold)),
                () -> compare.replaceWith(function.types().bool(true)));
        for (Runnable edit : edits) {
            long before = Fingerprint.of(function);
            edit.run();
            assertThat(Fingerprint.of(function))
                    .isNotEqualTo(before)
                    .isEqualTo(of(IrPrinter.toText(function.module())));
        }
    }

    @Test
    void readsAFunctionWhoseIdsAreOutOfOrderAndLeavesThem() {
        Function function = IrReader.parse(FUNCTION).definitions().get(0);
        Block yes = function.entry().next();
        Block no = yes.next();
        yes.placeAfter(no);
        Instruction sum = function.entry().first();
        Instruction copy = sum.copy().insertBefore(sum);
        sum.replaceWith(copy);
        List<Integer> ids = List.of(yes.id(), no.id(), copy.id(), function.valueCount());

        assertThat(Fingerprint.of(function)).isEqualTo(of(IrPrinter.toText(function.module())));
        assertThat(List.of(yes.id(), no.id(), copy.id(), function.valueCount())).isEqualTo(ids);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "add nuw|add",
                "%x, 1|%x, 2",
                "ult|slt",
                "nounwind|cold",
                "ret i32 %x|ret i32 %sum",
                "label %yes, label %no|label %no, label %yes"
            })
    void respectsAllElse(String from, String to) {
        assertThat(of(FUNCTION.replace(from, to))).isNotEqualTo(of(FUNCTION));
    }
}
