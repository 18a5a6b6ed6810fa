package dev.irmill.ir.upgrade;

/** The data layout that LLVM 22 would use for a module, from what the module says. */
final class LayoutUpgrades {
    private static final String X86_POINTERS = "-p270:32:32-p271:32:32-p272:64:64";
    private static final String X86_64_REST = X86_POINTERS + "-i64:64-i128:128-f80:128-n8:16:32:64-S128";
    private static final String AMDGPU = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32"
            + "-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128"
            + "-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9";

    private LayoutUpgrades() {}

    static String upgrade(String layout, String triple) {
        boolean x86 = triple.startsWith("x86_64") && !triple.endsWith("x32");
        if (!layout.isEmpty()) {
            // Before LLVM 18, x86's layout gave i128 less alignment than its ABI does.
            return x86 && !layout.contains("-i128:") && layout.startsWith("e-")
                    ? layout.replace("-i64:64-f80:", "-i64:64-i128:128-f80:")
                    : layout;
        }
        if (triple.startsWith("amdgcn")) {
            return AMDGPU;
        }
        return x86 ? "e-m:" + manglingOf(triple) + X86_64_REST : layout;
    }

    private static char manglingOf(String triple) {
        if (triple.contains("darwin") || triple.contains("macos") || triple.contains("ios")) {
            return 'o';
        }
        boolean windows = triple.contains("win") || triple.contains("mingw") || triple.contains("uefi");
        return windows && !triple.endsWith("elf") ? 'w' : 'e';
    }
}
