package dev.irmill.x86;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.codegen.Artifacts;
import dev.irmill.ir.CallSite;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.IntType;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.ir.VectorType;
import dev.irmill.ir.io.IrReader;
import dev.irmill.testing.Command;
import dev.irmill.testing.Llvm;
import dev.irmill.x86.rules.Rule;
import dev.irmill.x86.rules.RuleBook;
import dev.irmill.x86.rules.RuleMatcher;
import dev.irmill.x86.rules.Term;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Calls each {@code llvm.x86.*} intrinsic that there is a rule for, as LLVM declares it, and holds the result to LLVM's. */
class IntrinsicsTest {
    private static final int SEED = Integer.getInteger("irmill.seed", 0);

    /** An intrinsic is run with the first of these that has it, and with the last. */
    private static final List<String> LEVELS = List.of(
            "+mmx,+sse4.2,+aes,+pclmul,+sha,+gfni,+crc32,+clflushopt,+clwb",
            "+avx2,+fma,+f16c,+bmi,+bmi2,+vaes,+vpclmulqdq,+avxvnni",
            "+avx512vl,+avx512dq,+avx512cd,+avx512vbmi,+avx512vbmi2,+avx512bitalg,+avx512vnni,+avx512ifma",
            "+avxvnniint8,+avxvnniint16,+serialize,+cldemote,+pku,+xsaves,+fsgsbase,+xsavec,+xsaveopt,+rdrnd,+rdseed,+rdpid");

    /** What gives another result each time, changes the thread, or needs the kernel's rights. It is only compiled. */
    private static final Pattern UNREPEATABLE =
            Pattern.compile("llvm\\.x86\\.(rd|wr|xs|xr|fx|xget|sse3\\.m(onitor|wait)|sse\\.(ld|st)mxcsr).*");

    @TempDir
    Path folder;

    private final Random random = new Random(SEED);
    private final Set<Rule> applied = ConcurrentHashMap.newKeySet();

    private static String attributes(int level) {
        return "\"target-features\"=\"" + String.join(",", LEVELS.subList(0, level + 1)) + "\"";
    }

    @Test
    void eachAgreesWithLlvm() throws IOException {
        List<StringBuilder> byLevel =
                Stream.generate(StringBuilder::new).limit(LEVELS.size()).toList();
        StringBuilder unrepeatable = new StringBuilder();
        for (Function intrinsic : IrReader.parse(declarations()).functions()) {
            // We take a call whenever its instruction exists, and LLVM goes by the name.
            int lowest =
                    intrinsic.name().contains(".avx512.") ? 2 : intrinsic.name().contains(".avx") ? 1 : 0;
            for (int level = lowest; level < LEVELS.size(); level++) {
                Rule rule = ruleFor(intrinsic, level);
                if (rule != null) {
                    StringBuilder templates =
                            UNREPEATABLE.matcher(intrinsic.name()).matches() ? unrepeatable : byLevel.get(level);
                    templates.append(template(intrinsic, rule, false)).append(template(intrinsic, rule, true));
                    break;
                }
            }
        }
        int last = LEVELS.size() - 1;
        for (int level = 0; level < last; level++) {
            SideBySide both =
                    new SideBySide(folder, new OperationTable(byLevel.get(level).toString()), attributes(level));
            for (int own : new TreeSet<>(List.of(level, last - 1))) {
                both.assertAgrees(attributes(own), "verify", X86Backend.watchingRules(applied::add));
            }
        }
        OperationTable others =
                new OperationTable(unrepeatable.append(byLevel.get(last)).toString());
        Artifacts artifacts =
                SideBySide.compile(others, attributes(last), "verify", X86Backend.watchingRules(applied::add));
        Workbench bench = new Workbench(folder);
        Path assembled = folder.resolve("others.o");
        Command.run(
                        Llvm.tool("llvm-mc"),
                        "-filetype=obj",
                        "-o",
                        assembled,
                        bench.write("others.s", artifacts.assembly()))
                .succeeded();
        Disassembly.assertSameInstructions(bench.write("ours.o", artifacts.object()), assembled);
        assertThat(RuleBook.forIntrinsics().stream()
                        .filter(rule -> !applied.contains(rule))
                        .map(Rule::text))
                .as("the rules that no intrinsic reaches")
                .isEmpty();
    }

    /** Those of LLVM 22, and those of a file for the overloaded and the older ones. */
    private String declarations() throws IOException {
        Matcher library = Pattern.compile("/\\S*libLLVM\\S*")
                .matcher(Command.run("ldd", Llvm.tool("llc")).text());
        assertThat(library.find()).as("llc is linked with libLLVM").isTrue();
        String present = new Workbench(folder).run(Workbench.resource("operations/intrinsics.c"), library.group());
        return present.replaceAll("(?m)^.*x86_amx.*$| #\\d+$", "")
                + Files.readString(Workbench.resource("operations/other-intrinsics.ll"));
    }

    /** The rule for a call with constant integers and unknown vectors; null if none applies at this level. */
    private static Rule ruleFor(Function intrinsic, int level) {
        List<Value> arguments = new ArrayList<>();
        for (Type type : intrinsic.type().parameters()) {
            if (type instanceof VectorType vector && vector.length() == 1) {
                return null; // MMX
            }
            arguments.add(type instanceof IntType integer ? integer.constant(4) : type.poison());
        }
        Instruction call = Instructions.call(CallSite.of(intrinsic.type()), intrinsic.symbol(), arguments);
        RuleMatcher matcher = new RuleMatcher(SideBySide.subtarget(attributes(level)), value -> null);
        return matcher.plan(call) == null ? null : matcher.lastRule();
    }

    /** With {@code folding}, operands come straight from memory, and integers and masks are often constant. */
    private String template(Function intrinsic, Rule rule, boolean folding) {
        StringBuilder body = new StringBuilder();
        body.append("%far = getelementptr i8, ptr %out, i64 256\n");
        body.append("%filling = load <128 x i8>, ptr %pc\nstore <128 x i8> %filling, ptr %far\n");
        StringJoiner arguments = new StringJoiner(", ");
        List<Type> parameters = intrinsic.type().parameters();
        for (int i = 0; i < parameters.size(); i++) {
            Term term = i < rule.written().operands().size()
                    ? rule.written().operands().get(i)
                    : null;
            arguments.add(
                    parameters.get(i) + " " + argument(intrinsic, i, term == null ? "" : term.word(), folding, body));
        }
        Type result = intrinsic.type().result();
        String call = "call %s @%s(%s)\n".formatted(result, intrinsic.name(), arguments);
        if (result.isVoid()) {
            body.append(call).append("%r = add i8 0, 0\n");
        } else if (result.isAggregate()) {
            body.append("%both = ").append(call).append("%%r = extractvalue %s %%both, 0\n".formatted(result));
            body.append("%%second = extractvalue %s %%both, 1\n".formatted(result));
            body.append("store %s %%second, ptr %%far\n".formatted(result.elementAt(1)));
        } else {
            body.append("%r = ").append(call);
        }
        Type shown = result.isAggregate() ? result.elementAt(0) : result;
        Type input = parameters.stream()
                .filter(type -> type.isVector() || type.isFloat())
                .findFirst()
                .orElse(null);
        String lanes = input == null || input.scalarBits() == 1 ? "i64" : suffixOf(input);
        return "== T: %s; R: %s; NAME: %s\n%s"
                .formatted(lanes, shown.isVoid() ? "i8" : suffixOf(shown), intrinsic.name(), body);
    }

    private static String suffixOf(Type type) {
        return type.isVector() ? Intrinsic.mangle(type) : type.toString();
    }

    private String argument(Function intrinsic, int index, String role, boolean folding, StringBuilder body) {
        Type type = intrinsic.type().parameters().get(index);
        String name = intrinsic.name();
        if (type.isPointer()) {
            return "%far";
        }
        if (intrinsic.attributes().parameter(index).find("immarg", false) != null) {
            return Integer.toString(immediate(name, role, folding));
        }
        if (type.isInt() && folding) {
            return role.equals("k") ? "-1" : role.equals("c") ? "0" : Integer.toString(random.nextInt(40));
        }
        if (role.equals("s") && folding) {
            return "zeroinitializer";
        }
        String source = "%p" + "abc".charAt(index % 3);
        body.append("%%raw%d = load %s%s, ptr %s\n".formatted(index, folding ? "" : "volatile ", type, source));
        boolean isIndex = role.equals("i") && name.matches(".*(gather|scatter).*");
        boolean isCount = name.matches(".*\\.ps[lr][la].*") && index == 1 && !folding;
        if (!isIndex && !isCount) {
            return "%raw" + index;
        }
        String limit = type.isVector() ? "splat (" + type.scalar() + " 15)" : "63";
        body.append("%%small%d = and %s %%raw%d, %s\n".formatted(index, type, index, limit));
        return "%small" + index;
    }

    private int immediate(String name, String role, boolean folding) {
        if (role.startsWith("R")) {
            boolean rounds = !name.matches(
                    ".*(cvtt|min|max|cmp|comi|getexp|getmant|range|reduce|rndscale|fixup|ps2pd|ss2sd|ph2ps).*");
            return folding ? 4 : 8 + (rounds ? random.nextInt(4) : 0);
        }
        if (role.equals("S")) {
            return 1 << random.nextInt(4);
        }
        if (name.matches(".*(cmp\\.|comi).*")) {
            return random.nextInt(name.contains(".sse") ? 8 : 32);
        }
        return random.nextInt(name.matches(".*(round|getmant|range|ps2ph).*") ? 8 : name.contains("rnds4") ? 4 : 128);
    }
}
