package dev.irmill.x86;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.codegen.Artifacts;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.io.IrReader;
import dev.irmill.ir.log.PassLog;
import dev.irmill.opt.Optimizer;
import dev.irmill.opt.PassList;
import dev.irmill.testing.Command;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Calls functions with seeded random signatures from irmill's code into another compiler's, and the other way. */
class CallingConventionTest {
    private static final int FUNCTIONS = Integer.getInteger("irmill.functions", 60);
    private static final int MOST_PARAMETERS = 14;
    private static final List<String> C_SCALARS = List.of(
            "signed char", "unsigned short", "int", "long", "__int128", "float", "double", "long double", "_Float16");
    private static final List<String> C_UNSTRUCTURED = List.of("_Bool", "__float128", "floats4", "ints2");
    private static final List<String> IR_TYPES = List.of(
            "i1",
            "i8",
            "i24",
            "i64",
            "i64",
            "i128",
            "i128",
            "i104",
            "i256",
            "float",
            "double",
            "half",
            "fp128",
            "x86_fp80",
            "<4 x i32>",
            "<4 x i8>",
            "<8 x float>",
            "<3 x float>",
            "<1 x i64>",
            "<4 x i1>",
            "<2 x i64>",
            "<16 x i32>",
            "<32 x i8>",
            "<6 x float>",
            "<2 x float>",
            "<32 x i1>",
            "<64 x i1>",
            "<64 x i8>");

    /** A type, with the paths to its scalars and the values that they get. */
    private record Sample(String type, Map<String, String> values) {}

    private final SplittableRandom random = new SplittableRandom(20);
    private final StringBuilder shared = new StringBuilder();
    private final StringBuilder callees = new StringBuilder();
    private final StringBuilder callers = new StringBuilder();

    @TempDir
    Path folder;

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    @Test
    void agreesWithGccOnC() throws IOException {
        shared.append("#include <assert.h>\ntypedef float floats4 __attribute__((vector_size(16)));\n");
        shared.append("typedef int ints2 __attribute__((vector_size(8)));\n");
        for (int function = 0; function < FUNCTIONS; function++) {
            addCFunction("f" + function);
        }
        Workbench bench = new Workbench(folder);
        Path callee = bench.write("callee.c", shared.toString() + callees);
        Path caller = bench.write("caller.c", shared + "int main(void) {\n" + callers + "}\n");
        for (List<Path> sides : List.of(List.of(callee, caller), List.of(caller, callee))) {
            Artifacts ours = Workbench.compile(Workbench.irOf(sides.get(0), "-O1"), 2);
            bench.run(bench.write("ours.o", ours.object()), "-w", "-Wno-psabi", sides.get(1));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void agreesWithLlvmOnPreserveNone(int level) throws IOException {
        Workbench bench = new Workbench(folder);
        Path source = Workbench.resource("conventions/unpreserved.cpp");
        String callee = Workbench.irOf(source, "-O" + level, "-DCALLEES");
        String caller = Workbench.irOf(source, "-O" + level);
        Path ourCallee =
                bench.write("callee.o", Workbench.compile(callee, level).object());
        Path ourCaller =
                bench.write("caller.o", Workbench.compile(caller, level).object());
        bench.run(ourCallee, ourCaller, "-lstdc++");
        bench.run(ourCallee, bench.compileWithLlvm("theirs", caller), "-lstdc++");
        // LLVM probes the stack with r11, which carries an argument, and has no register left for an indirect jump.
        String unprobed = Workbench.irOf(source, "-O" + level, "-DCALLEES", "-DDIRECT", "-fno-stack-clash-protection");
        bench.run(bench.compileWithLlvm("theirs", unprobed), ourCaller, "-lstdc++");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void fetchesAndForwardsGccsVariableArguments(int level) throws IOException {
        Workbench bench = new Workbench(folder);
        Artifacts ours = Workbench.compile(Workbench.irOf(Workbench.resource("conventions/variadic.ll")), level);
        bench.run(bench.write("ours.o", ours.object()), Workbench.resource("conventions/variadic.c"));
    }

    @Test
    void agreesWithLlvmOnMicrosoftsConvention() throws IOException {
        Workbench bench = new Workbench(folder);
        Path source = Workbench.resource("conventions/microsoft.c");
        String callee = Workbench.irOf(source, "-O1", "-DCALLEES");
        String caller = Workbench.irOf(source, "-O1");
        for (List<String> sides : List.of(List.of(callee, caller), List.of(caller, callee))) {
            Path ours = bench.write("ours.o", Workbench.compile(sides.get(0), 2).object());
            bench.run(ours, bench.compileWithLlvm("theirs", sides.get(1)));
        }
    }

    /** LLVM's object shows that the collector reads the maps as they are meant. */
    @Test
    void aCollectorFindsItsRootsAsInLlvmsCode() throws IOException {
        Workbench bench = new Workbench(folder);
        String ir = Workbench.irOf(Workbench.resource("conventions/statepoints.ll"));
        IrModule optimized = IrReader.parse(ir);
        Optimizer.run(optimized, PassList.level(2), new PassLog(), Job.UNLIMITED, Workbench.VERIFYING);
        List<Path> objects = List.of(
                bench.compileWithLlvm("theirs", ir),
                bench.write(
                        "ours.o",
                        Workbench.compile(optimized, 2, true, new PassLog()).object()),
                bench.assemble("text", Workbench.compile(ir, 0)));
        for (Path object : objects) {
            Command.run("objcopy", "--rename-section", ".llvm_stackmaps=stackmaps,alloc,load,contents,data", object)
                    .succeeded();
            bench.run(object, Workbench.resource("conventions/collector.cpp"), "-lstdc++");
        }
    }

    private Sample cSample() {
        Map<String, String> values = new LinkedHashMap<>();
        if (random.nextInt(3) > 0) {
            String type = pick(random.nextInt(4) == 0 ? C_UNSTRUCTURED : C_SCALARS);
            values.put(
                    Character.isDigit(type.charAt(type.length() - 1)) && type.contains("s") ? "[1]" : "", cValue(type));
            return new Sample(type, values);
        }
        String name = "struct s" + shared.length();
        shared.append(name).append(" {");
        for (int field = random.nextInt(4); field >= 0; field--) {
            String type = pick(C_SCALARS.subList(0, C_SCALARS.size() - 1));
            shared.append(" %s m%d;".formatted(type, field));
            values.put(".m" + field, cValue(type));
        }
        shared.append(" };\n");
        return new Sample(name, values);
    }

    private String cValue(String type) {
        int number = random.nextInt(-100, 100);
        return switch (type) {
            case "__int128" -> "((__int128) %d << 64 | 77)".formatted(number);
            case "floats4", "ints2" -> Integer.toString(number);
            default -> "(%s) %d".formatted(type, number);
        };
    }

    private static String cDefinition(String name, Sample sample) {
        StringBuilder text = new StringBuilder("%s %s = {0};".formatted(sample.type(), name));
        sample.values().forEach((path, value) -> text.append(" %s%s = %s;".formatted(name, path, value)));
        return text + "\n";
    }

    private static String cCheck(String name, Sample sample) {
        StringBuilder text = new StringBuilder();
        sample.values().forEach((path, value) -> text.append("assert(%s%s == %s);\n".formatted(name, path, value)));
        return text.toString();
    }

    private void addCFunction(String name) {
        Sample result = cSample();
        StringJoiner parameters = new StringJoiner(", ");
        StringJoiner arguments = new StringJoiner(", ");
        StringBuilder checks = new StringBuilder();
        callers.append("{\n");
        for (int i = random.nextInt(MOST_PARAMETERS); i >= 0; i--) {
            Sample parameter = cSample();
            parameters.add(parameter.type() + " p" + i);
            arguments.add("p" + i);
            callers.append(cDefinition("p" + i, parameter));
            checks.append(cCheck("p" + i, parameter));
        }
        String head = "%s %s(%s)".formatted(result.type(), name, parameters);
        shared.append(head).append(";\n");
        callees.append("%s {\n%s%sreturn r;\n}\n".formatted(head, checks, cDefinition("r", result)));
        callers.append("%s r = %s(%s);\n%s}\n".formatted(result.type(), name, arguments, cCheck("r", result)));
    }

    /** Rust and optimized IR pass types that no C signature leads to. */
    @ParameterizedTest
    @ValueSource(strings = {"", "+avx", "+avx512f", "+avx512bw,+avx512vl"})
    void agreesWithLlvmOnIr(String features) throws IOException {
        String attributes = "\"target-features\"=\"" + features + "\"";
        if (!SideBySide.runsHere(attributes)) {
            return;
        }
        shared.append("target triple = \"x86_64-pc-linux-gnu\"\ndeclare void @check(i1 zeroext, i32)\n");
        StringBuilder declarations = new StringBuilder();
        for (int function = 0; function < FUNCTIONS; function++) {
            declarations.append(addIrFunction(function));
        }
        String callee = (shared.toString() + callees).replace(") {\n", ") " + attributes + " {\n");
        String caller = shared.toString() + declarations + "define i32 @main() " + attributes + " {\n" + callers
                + "ret i32 0\n}\n";
        Workbench bench = new Workbench(folder);
        Path check = bench.write("check.c", """
                #include <stdio.h>
                void check(_Bool same, int function) { if (!same) printf("f%d ", function); }
                """);
        for (List<String> sides : List.of(List.of(callee, caller), List.of(caller, callee))) {
            Path ours = bench.write("ours.o", Workbench.compile(sides.get(0), 2).object());
            assertThat(bench.run(check, ours, bench.compileWithLlvm("theirs", sides.get(1))))
                    .as("the functions that got or gave a wrong value, of %s", declarations)
                    .isEmpty();
        }
    }

    private static int bitsOf(String type) {
        Matcher vector = Pattern.compile("<(\\d+) x (.*)>").matcher(type);
        if (vector.matches()) {
            return Integer.parseInt(vector.group(1)) * bitsOf(vector.group(2));
        }
        return switch (type) {
            case "half" -> 16;
            case "float" -> 32;
            case "double" -> 64;
            case "x86_fp80" -> 80;
            default -> Integer.parseInt(type.replaceAll("\\D", ""));
        };
    }

    /** Random bits that are no NaN in any floating-point type, and a normal number as {@code x86_fp80}. */
    private String irBits(String type) {
        BigInteger bits = BigInteger.ZERO;
        for (int i = 0; i < bitsOf(type); i += Byte.SIZE) {
            bits = bits.shiftLeft(Byte.SIZE).or(BigInteger.valueOf(random.nextInt(0x80, 0xc0)));
        }
        return bits.mod(BigInteger.ONE.shiftLeft(bitsOf(type))).toString();
    }

    private static String irMake(String name, String type, String bits) {
        return "%s = bitcast i%d %s to %s\n".formatted(name, bitsOf(type), bits, type);
    }

    private static String irCheck(String name, String type, String bits, int function) {
        return """
                NAME.bits = bitcast %s NAME to INTEGER
                NAME.same = icmp eq INTEGER NAME.bits, %s
                call void @check(i1 zeroext NAME.same, i32 %d)
                """.formatted(type, bits, function).replace("NAME", name).replace("INTEGER", "i" + bitsOf(type));
    }

    private String addIrFunction(int function) {
        StringJoiner parameters = new StringJoiner(", ");
        StringBuilder body = new StringBuilder();
        for (int i = random.nextInt(MOST_PARAMETERS); i >= 0; i--) {
            String type = pick(IR_TYPES);
            String name = "%p" + function + "." + i;
            String bits = irBits(type);
            parameters.add(type + " " + name);
            callers.append(irMake(name, type, bits));
            body.append(irCheck(name, type, bits, function));
        }
        List<String> fields = Stream.generate(() -> pick(IR_TYPES))
                .limit(random.nextInt(1, 5))
                .toList();
        String result = "{" + String.join(", ", fields) + "}";
        String head = "%s @f%d(%s)".formatted(result, function, parameters);
        callers.append("%%r%d = call %s\n".formatted(function, head));
        String built = "poison";
        for (int i = 0; i < fields.size(); i++) {
            String type = fields.get(i);
            String name = "%r" + function + "." + i;
            String bits = irBits(type);
            body.append(irMake(name, type, bits));
            body.append("%s.in = insertvalue %s %s, %s %s, %d\n".formatted(name, result, built, type, name, i));
            built = name + ".in";
            callers.append("%s = extractvalue %s %%r%d, %d\n".formatted(name, result, function, i));
            callers.append(irCheck(name, type, bits, function));
        }
        callees.append("define %s {\n%sret %s %s\n}\n".formatted(head, body, result, built));
        return "declare " + head + "\n";
    }
}
