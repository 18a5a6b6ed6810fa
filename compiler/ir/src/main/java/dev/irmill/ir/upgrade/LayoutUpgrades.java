package dev.irmill.ir.upgrade;

/** The data layout that LLVM 22 would use for a module, from what the module says. */
public final class LayoutUpgrades {
    private static final String X86_POINTERS = "-p270:32:32-p271:32:32-p272:64:64";
    private static final String X86_64_REST = X86_POINTERS + "-i64:64-i128:128-f80:128-n8:16:32:64-S128";
    private static final String AMDGPU = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32"
            + "-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128"
            + "-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9";

    private LayoutUpgrades() {}

    /** The layout of a module that gives none; empty for a target that has no back end here. */
    public static String implied(String triple) {
        if (triple.startsWith("amdgcn")) {
            return AMDGPU;
        }
        return triple.startsWith("x86_64") && !triple.endsWith("x32") ? "e-m:" + manglingOf(triple) + X86_64_REST : "";
    }

    /** Adds what later versions have added to the target's layout. LLVM does so for bitcode, and not for text. */
    static String modernized(String layout, String triple) {
        String architecture = triple.split("-", -1)[0];
        if (architecture.matches("x86_64h?|i[3-6]86")) {
            // Before LLVM 18, the layout gave i128 less alignment than the ABI does.
            String spaced = withX86Pointers(layout);
            return spaced.contains("-i128:")
                    ? spaced
                    : spaced.replaceFirst("^(e(-[mpi][^-]*+)*+)(?!.*-[mpi])", "$1-i128:128");
        }
        return switch (architecture) {
            case "amdgcn" -> modernizedAmdgpu(layout);
            case "aarch64", "arm64" -> withX86Pointers(withPart(layout, "Fn32", "Fn32"));
            case "riscv64", "loongarch64" -> layout.replace("-n64-", "-n32:64-");
            case "spir", "spir64", "r600" -> withPart(layout, "G", "G1");
            case "powerpc64", "powerpc64le", "wasm32", "wasm64", "sparcv9" ->
                layout.contains("-i128:") ? layout : layout.replace("-i64:64", "-i64:64-i128:128");
            default -> layout;
        };
    }

    private static String withX86Pointers(String layout) {
        return layout.contains(X86_POINTERS)
                ? layout
                : layout.replaceFirst("^([Ee]-m:[a-z](-p:32:32)?+)-", "$1" + X86_POINTERS + "-");
    }

    private static String modernizedAmdgpu(String old) {
        String layout = withPart(withPart(old, "G", "G1"), "ni", "ni:7").replaceFirst("ni:7(:8)?$", "ni:7:8:9");
        layout = withPart(layout, "p7", "p7:160:256:256:32");
        layout = withPart(layout, "p8", "p8:128:128").replaceFirst("p8:128:128(-|$)", "p8:128:128:128:48$1");
        layout = withPart(layout, "p9", "p9:192:256:256:32");
        return layout.contains("m:e") ? layout : "m:e-" + layout;
    }

    private static String withPart(String layout, String prefix, String part) {
        return ("-" + layout).contains("-" + prefix) ? layout : layout + "-" + part;
    }

    private static char manglingOf(String triple) {
        if (triple.contains("darwin") || triple.contains("macos") || triple.contains("ios")) {
            return 'o';
        }
        boolean windows = triple.contains("win") || triple.contains("mingw") || triple.contains("uefi");
        return windows && !triple.endsWith("elf") ? 'w' : 'e';
    }
}
