package dev.irmill.cli.clang;

import dev.irmill.cli.console.Refusal;
import dev.irmill.ir.Names;
import dev.irmill.pipeline.BatchOption;
import dev.irmill.pipeline.CompileOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The flags of clang's front end that leave no trace in the IR. Each becomes an option, or is refused by name. */
public final class BackEndFlags {
    private static final Pattern LEVEL = Pattern.compile("-O(\\d*|[sgz]|fast)");

    /** By the front end's spelling, the flag that a user gave. */
    private static final SortedMap<String, String> REFUSED = new TreeMap<>(Map.ofEntries(
            Map.entry("-exception-model=sjlj", "-fsjlj-exceptions"),
            Map.entry("-fbasic-block-address-map", "-fbasic-block-address-map"),
            Map.entry("-fbasic-block-sections=", "-fbasic-block-sections"),
            Map.entry("-femulated-tls", "-femulated-tls"),
            Map.entry("-fexperimental-call-graph-section", "-fexperimental-call-graph-section"),
            Map.entry("-fno-use-init-array", "-fno-use-init-array"),
            Map.entry("-fno-zero-initialized-in-bss", "-fno-zero-initialized-in-bss"),
            Map.entry("-fprofile-sample-use=", "-fprofile-sample-use"),
            Map.entry("-fpseudo-probe-for-profiling", "-fpseudo-probe-for-profiling"),
            Map.entry("-fseparate-named-sections", "-fseparate-named-sections"),
            Map.entry("-fsplit-machine-functions", "-fsplit-machine-functions"),
            Map.entry("-fstack-size-section", "-fstack-size-section"),
            Map.entry("-fthinlto-index=", "-fthinlto-index"),
            Map.entry("-mrelax-relocations=no", "-Wa,-mrelax-relocations=no"),
            Map.entry("-opt-record-file", "-fsave-optimization-record"),
            Map.entry("-stack-usage-file", "-fstack-usage")));

    /** What the driver passes to LLVM of its own accord, and what changes nothing in an object of irmill's. */
    private static final Set<String> HARMLESS_FOR_LLVM =
            Set.of("-treat-scalable-fixed-error-as-warning", "-generate-arange-section", "-x86-asm-syntax=att");

    private BackEndFlags() {}

    static boolean isLevel(String word) {
        return word.startsWith("-O") && LEVEL.matcher(word).matches();
    }

    /** As irmill spells it: {@code 0} to {@code 3}, {@code s} or {@code z}. */
    public static String levelOf(ClangJob job) {
        String level = "0";
        for (String word : job.words()) {
            level = isLevel(word) ? word.substring(2) : level;
        }
        return switch (level) {
            case "0", "1", "2", "s", "z" -> level;
            case "", "g" -> "1";
            default -> "3";
        };
    }

    /** @throws Refusal with all the flags that irmill cannot honour */
    public static CompileOptions optionsOf(ClangJob job) {
        List<String> refused = new ArrayList<>();
        REFUSED.forEach((own, given) -> {
            if (job.find(List.of(own)) != null) {
                refused.add(given);
            }
        });
        for (String option : job.values("-mllvm")) {
            if (option.equals("-x86-asm-syntax=intel")) {
                refused.addAll(job.writesAssembly() ? List.of("-masm=intel with -S") : List.of());
            } else if (!HARMLESS_FOR_LLVM.contains(option)) {
                refused.add("-mllvm " + Names.display(option));
            }
        }
        if (!job.value("-triple").startsWith("x86_64-")) {
            refused.add("the target " + job.value("-triple"));
        }
        if (!refused.isEmpty()) {
            throw new Refusal("irmill does not support " + String.join(", ", refused));
        }
        return CompileOptions.DEFAULT
                .with(BatchOption.OPT, levelOf(job))
                .with(BatchOption.EMIT, job.writesAssembly() ? "asm" : "obj")
                .with(BatchOption.PIC, !job.value("-mrelocation-model").equals("static"))
                .with(BatchOption.FUNCTION_SECTIONS, job.has("-ffunction-sections"))
                .with(BatchOption.DATA_SECTIONS, job.has("-fdata-sections"));
    }
}
