package dev.irmill.x86.assembler;

import dev.irmill.codegen.CodegenOptions;
import dev.irmill.codegen.assembly.Limits;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.FailureKind;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.io.IrReader;
import dev.irmill.ir.log.PassLog;
import dev.irmill.opt.Tracing;
import dev.irmill.x86.X86Backend;
import dev.irmill.x86.inline.Constraint;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;

/** What holds for any text: it ends in an object and a listing, or in a diagnostic that blames the input. */
final class AssemblerContract {
    private static final String TRIPLE = "target triple = \"x86_64-linux\"\n";
    private static final List<String> TYPES = List.of(
            "i64",
            "i32",
            "ptr",
            "double",
            "i8",
            "<4 x i32>",
            "x86_fp80",
            "i128",
            "i1",
            "float",
            "{i8, i8}",
            "<2 x i8>");

    private AssemblerContract() {}

    /** A first line that starts with a comma has the constraints of an inline statement. Returns whether it compiled. */
    static boolean acceptsOrDiagnoses(String input) {
        boolean inline = input.startsWith(",") && input.contains("\n");
        String text = inline ? input.substring(input.indexOf('\n') + 1) : input;
        try {
            if (isLong(text)) {
                return false;
            }
            IrModule module = IrReader.parse(inline ? caller(input.substring(1, input.indexOf('\n')), text) : TRIPLE);
            module.setInlineAsm(inline ? "" : text);
            CodegenOptions options = new CodegenOptions(2, "", true, true, true);
            new X86Backend()
                    .compile(module, options, new PassLog(), Job.UNLIMITED, new Tracing(true, Tracing.NO_LIMIT, null));
            return true;
        } catch (CompileException failure) {
            if (failure.kind() == FailureKind.INTERNAL_ERROR || failure.getCause() instanceof StackOverflowError) {
                throw new AssertionError(failure.getMessage() + ", for:\n" + input, failure);
            }
            return false;
        }
    }

    /** Whether it passes limits far below the real ones, which take seconds to reach. */
    private static boolean isLong(String text) {
        try {
            Assembly.of(text, new Limits(10_000, 1 << 20, () -> {}));
            return false;
        } catch (CompileException failure) {
            return failure.kind() == FailureKind.LIMIT;
        }
    }

    /** A function whose call fits the constraints, with types that depend on them. */
    private static String caller(String constraints, String text) {
        Random random = new Random(constraints.hashCode());
        List<String> results = new ArrayList<>();
        List<String> parameters = new ArrayList<>();
        List<String> arguments = new ArrayList<>();
        List<String> labels = new ArrayList<>();
        for (Constraint constraint : Constraint.parseAll(constraints)) {
            String type = TYPES.get(random.nextInt(1 + random.nextInt(TYPES.size())));
            String name = "%a" + parameters.size();
            if (constraint.hasArgument()) {
                parameters.add((constraint.indirect() ? "ptr" : type) + " " + name);
                arguments.add(
                        constraint.indirect()
                                ? "ptr elementtype(" + type + ") " + name
                                : type + (random.nextInt(4) == 0 ? " zeroinitializer" : " " + name));
            } else if (constraint.role() == Constraint.Role.OUTPUT) {
                results.add(type);
            } else if (constraint.role() == Constraint.Role.LABEL) {
                labels.add("label %done");
            }
        }
        String result = results.isEmpty()
                ? "void"
                : results.size() == 1 ? results.get(0) : "{" + String.join(", ", results) + "}";
        String call = "%s asm \"%s\", \"%s\"(%s)"
                .formatted(result, escaped(text), escaped(constraints), String.join(", ", arguments));
        return TRIPLE
                + "define %s @f(%s) {\n%s %s\ndone:\nret %s\n}\n"
                        .formatted(
                                result,
                                String.join(", ", parameters),
                                results.isEmpty() ? "" : "%r =",
                                labels.isEmpty()
                                        ? "call " + call + "\nbr label %done"
                                        : "callbr " + call + " to label %done " + labels,
                                results.isEmpty() ? "void" : result + " %r");
    }

    private static String escaped(String text) {
        return HexFormat.of().withPrefix("\\").formatHex(text.getBytes(StandardCharsets.ISO_8859_1));
    }
}
