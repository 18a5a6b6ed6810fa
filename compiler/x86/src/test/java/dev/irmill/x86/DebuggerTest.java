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
import dev.irmill.testing.Llvm;
import dev.irmill.testing.Tools;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Drives gdb through programs that were compiled with {@code -g}. */
class DebuggerTest {
    private static final String GONE = "<optimized out>";
    private static final Pattern FRAME = Pattern.compile("^#\\d+ +(?:0x\\w+ in )?(\\w+) \\((.*)\\)");
    private static final Pattern VALUE = Pattern.compile("(\\w+) = ?(-?\\d+|<optimized out>)");

    private static final String PROBES = """
            void probe(int id) {}
            unsigned opaque(unsigned value) { return value; }
            void touch(unsigned *value) { *value += 3; }
            """;

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"0, 5, false", "2, 5, false", "2, 4, false", "2, 5, true"})
    void showsArgumentsLocalsAndInlinedCalls(int level, int version, boolean throughText) throws IOException {
        Workbench bench = new Workbench(folder);
        Artifacts artifacts = compile(Workbench.resource("debug/points.c"), level, "-gdwarf-" + version);
        Path object = throughText ? bench.assemble("points", artifacts) : bench.write("points.o", artifacts.object());

        String session = debug(bench.link("points", object), """
                break points.c:21
                run
                continue
                print factor
                print sum
                print *p
                backtrace
                up
                print total
                print i
                print weight
                print counter
                print per_thread
                """);

        assertThat(session)
                .contains("$1 = 3\n", "$2 = 7\n", "$4 = 14\n", "$5 = 1\n", "$6 = 1.5\n", "$7 = 7\n", "$8 = 4\n")
                .containsPattern("\\$3 = \\{x = 3, y = 4, name = \\w+ \"origin\", shade = DARK, cells = \\{\"\\\\001")
                .containsPattern("""
                        #0 +scale \\(p=0x\\w+, factor=3\\) at .*points.c:21
                        #1 .*work \\(p=0x\\w+, turns=3, weight=1.5\\) at .*points.c:28
                        #2 .*main .* at .*points.c:35
                        """);
        String dump =
                Command.run(Llvm.tool("llvm-dwarfdump"), object).succeeded().text();
        assertThat(dump).contains("version = 0x000" + version);
        assertThat(dump.contains("DW_TAG_inlined_subroutine")).isEqualTo(level > 0);
        Command.run(Llvm.tool("llvm-dwarfdump"), "--verify", object).succeeded();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void showsClassesAndTemplates(int level) throws IOException {
        Workbench bench = new Workbench(folder);
        Path object = bench.write(
                "shapes.o",
                compile(Workbench.resource("debug/shapes.cpp"), level, "-g").object());

        String session = debug(bench.link("shapes", object, "-lstdc++"), """
                break shapes.cpp:18
                run
                print side
                print this->id
                print plane::Shape::SIDES
                ptype *this
                """);

        assertThat(session)
                .contains("plane::Square<short>::area (this=0x", "$1 = 5\n", "$2 = 11\n", "$3 = -4\n")
                .contains("[with Unit = short] : public plane::Shape", "private:", "virtual int area(void) const;");
        Command.run(Llvm.tool("llvm-dwarfdump"), "--verify", object).succeeded();
    }

    @Test
    void unoptimizedCodeShowsVariableLengthAndOverAlignedLocalsToTheirEnd() throws IOException {
        Workbench bench = new Workbench(folder);
        Path source = bench.write("frames.c", """
                int puts(const char *);
                int main(int count, char **words) {
                    _Alignas(64) int aligned = 5;
                    int varying[count + 1];
                    varying[0] = varying[1] = aligned + 1;
                    puts("");
                    return 0;
                }
                """);
        Path program = bench.link(
                "frames", bench.write("frames.o", compile(source, 0, "-g").object()));

        assertThat(debug(program, "break frames.c:7\nrun\ninfo locals\n")).contains("aligned = 5", "varying = {6, 6}");
    }

    static LongStream seeds() {
        return LongStream.range(Long.getLong("debug.first", 0), Long.getLong("debug.end", 3));
    }

    /** Unoptimized code has every variable in its slot, and so says what is true. */
    @ParameterizedTest
    @MethodSource("seeds")
    void anOptimizedVariableIsRightOrGoneAndTheCodeIsAsWithoutIt(long seed) throws IOException {
        Workbench bench = new Workbench(folder);
        Path source = bench.write("random.c", RandomVariables.program(seed));
        int level = Integer.getInteger("debug.level", 2);
        Path optimized = bench.write("optimized.o", compile(source, level, "-g").object());
        Map<String, String> truth =
                valuesAtProbes(bench.write("plain.o", compile(source, 0, "-g").object()));
        Map<String, String> shown = valuesAtProbes(optimized);

        shown.values().removeIf(GONE::equals);
        shown.keySet().retainAll(truth.keySet());
        assertThat(shown.size()).isGreaterThan(truth.size() / 5);
        shown.forEach((variable, value) -> assertThat(value).as(variable).isEqualTo(truth.get(variable)));
        Disassembly.assertSameInstructions(
                optimized, bench.write("bare.o", compile(source, level, "-g0").object()));
    }

    private Map<String, String> valuesAtProbes(Path object) throws IOException {
        Workbench bench = new Workbench(folder);
        String session = debug(bench.link("random", object, bench.write("probes.c", PROBES)), """
                set print frame-arguments all
                break probe
                run
                set $stops = 0
                while $_isvoid($_exitcode) && $stops++ < 100
                backtrace full
                continue
                end
                """);
        Map<String, String> values = new LinkedHashMap<>();
        int stop = 0;
        String function = "";
        for (String line : session.lines().toList()) {
            Matcher frame = FRAME.matcher(line);
            boolean isFrame = frame.find();
            stop += line.startsWith("#0") ? 1 : 0;
            function = isFrame ? frame.group(1) : function;
            Matcher value = VALUE.matcher(isFrame ? frame.group(2).replace("=", " = ") : line);
            while ((isFrame || line.startsWith("    ")) && value.find()) {
                values.putIfAbsent("stop " + stop + ", " + function + ": " + value.group(1), value.group(2));
            }
        }
        return values;
    }

    private static Artifacts compile(Path source, int level, String debugFlag) throws IOException {
        IrModule module =
                IrReader.parse(Workbench.irOf(source, "-O" + level, "-Xclang", "-disable-llvm-passes", debugFlag));
        if (level > 0) {
            Optimizer.run(module, PassList.level(level), new PassLog(), Job.UNLIMITED, Workbench.VERIFYING);
        }
        return Workbench.compile(module, level, true, new PassLog());
    }

    private String debug(Path program, String commands) throws IOException {
        Path script = new Workbench(folder).write("commands", commands);
        return Command.run(
                        Tools.find("gdb"), "-nx", "-batch", "-iex", "set debuginfod enabled off", "-x", script, program)
                .succeeded()
                .text();
    }
}
