package dev.irmill.x86.settings;

import java.util.List;
import java.util.Set;

/** Tells the triples apart whose code is System V's in an ELF object with 64-bit pointers. */
final class Triples {
    private static final Set<String> ARCHITECTURES = Set.of("x86_64", "amd64");

    /** The parts that name neither an operating system nor another ABI or object format. */
    private static final Set<String> NEUTRAL = Set.of("", "unknown", "pc", "none", "elf", "gnu", "musl");

    private Triples() {}

    static boolean isSupported(String triple) {
        List<String> parts = List.of(triple.split("-", -1));
        // Any vendor may stand before "linux".
        int rest = Math.max(0, linuxAt(parts)) + 1;
        return triple.isEmpty()
                || (ARCHITECTURES.contains(parts.get(0)) && NEUTRAL.containsAll(parts.subList(rest, parts.size())));
    }

    /** A module without a triple is for Linux. */
    static boolean isLinux(String triple) {
        return triple.isEmpty() || linuxAt(List.of(triple.split("-", -1))) > 0;
    }

    private static int linuxAt(List<String> parts) {
        for (int i = 1; i < Math.min(3, parts.size()); i++) {
            if (parts.get(i).startsWith("linux")) {
                return i;
            }
        }
        return -1;
    }
}
