package dev.irmill.amdgpu.emulator;

import java.util.List;
import java.util.Map;

/** The processor that a code object names in its ELF header, with the numbers of LLVM's AMDGPU guide. */
record Chip(String name, boolean replaysFaults) {
    private static final Map<Integer, String> NAMES = Map.ofEntries(
            Map.entry(0x3f, "gfx90a"),
            Map.entry(0x4c, "gfx942"),
            Map.entry(0x4f, "gfx950"),
            Map.entry(0x41, "gfx1100"),
            Map.entry(0x46, "gfx1101"),
            Map.entry(0x47, "gfx1102"),
            Map.entry(0x44, "gfx1103"),
            Map.entry(0x43, "gfx1150"),
            Map.entry(0x4a, "gfx1151"),
            Map.entry(0x55, "gfx1152"),
            Map.entry(0x58, "gfx1153"),
            Map.entry(0x54, "gfx11-generic"),
            Map.entry(0x48, "gfx1200"),
            Map.entry(0x4e, "gfx1201"),
            Map.entry(0x59, "gfx12-generic"));

    static Chip of(int elfFlags) {
        String name = NAMES.get(elfFlags & 0xff);
        Fault.unless(name != null, "an unknown processor");
        Fault.unless(name.endsWith("generic") == (elfFlags >>> 24 == 1), "a wrong generic version");
        return new Chip(name, (elfFlags & 0x100) != 0);
    }

    boolean isGfx9() {
        return name.startsWith("gfx9");
    }

    boolean isGfx90a() {
        return name.equals("gfx90a");
    }

    boolean isGfx11() {
        return name.startsWith("gfx11");
    }

    boolean isGfx12() {
        return name.startsWith("gfx12");
    }

    /** Whether it has the errata of the first processors of gfx11. */
    boolean isEarlyGfx11() {
        return name.startsWith("gfx110") || name.equals("gfx11-generic");
    }

    boolean needs16InitialSgprs() {
        return List.of("gfx1100", "gfx1102", "gfx11-generic").contains(name);
    }

    int lanes() {
        return isGfx9() ? 64 : 32;
    }
}
