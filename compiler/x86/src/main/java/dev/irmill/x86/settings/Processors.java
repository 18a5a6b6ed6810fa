package dev.irmill.x86.settings;

import java.util.List;
import java.util.Set;

/** The names of x86-64 processors, and how wide their vector registers are. */
final class Processors {
    /** The features that turn AVX on with them. A name that ends in {@code *} stands for all that begin so. */
    static final String NEEDING_AVX = "avx*, f16c, fma, fma4, sha512, sm3, sm4, vaes, vpclmulqdq, xop";

    private static final Set<String> WITH_SSE = names("""
            amdfam10 athlon-fx athlon64 athlon64-sse3 atom atom_sse4_2 atom_sse4_2_movbe barcelona bonnell btver1 core2
            core_2_duo_sse4_1 core_2_duo_ssse3 core_aes_pclmulqdq core_i7_sse4_2 corei7 generic goldmont goldmont-plus
            goldmont_plus k8 k8-sse3 nehalem nocona opteron opteron-sse3 penryn silvermont slm tremont westmere x86-64
            x86-64-v2
            """);
    private static final Set<String> WITH_AVX = names("""
            alderlake arrowlake arrowlake-s arrowlake_s bdver1 bdver2 bdver3 bdver4 broadwell btver2 clearwaterforest
            core-avx-i core-avx2 core_2nd_gen_avx core_3rd_gen_avx core_4th_gen_avx core_4th_gen_avx_tsx
            core_5th_gen_avx core_5th_gen_avx_tsx corei7-avx gracemont grandridge haswell ivybridge lunarlake meteorlake
            pantherlake raptorlake sandybridge sierraforest skylake wildcatlake x86-64-v3 znver1 znver2 znver3
            """);

    /** {@code native} may be any processor, so it counts as the widest. */
    private static final Set<String> WITH_AVX512 = names("""
            cannonlake cascadelake cooperlake diamondrapids emeraldrapids graniterapids graniterapids-d graniterapids_d
            icelake-client icelake-server icelake_client icelake_server knl knm mic_avx512 native novalake rocketlake
            sapphirerapids skx skylake-avx512 skylake_avx512 tigerlake x86-64-v4 znver4 znver5
            """);

    private Processors() {}

    private static Set<String> names(String list) {
        return Set.of(list.strip().split("\\s+", -1));
    }

    /** The empty name is the baseline's. */
    static boolean isKnown(String name) {
        return name.isEmpty() || WITH_SSE.contains(name) || WITH_AVX.contains(name) || WITH_AVX512.contains(name);
    }

    /** A batch of both targets has one {@code --mcpu}, which then is for its kernels. */
    static boolean isGpu(String name) {
        return name.startsWith("gfx");
    }

    static VectorLevel levelOf(String processor) {
        if (WITH_AVX512.contains(processor)) {
            return VectorLevel.AVX512;
        }
        return WITH_AVX.contains(processor) ? VectorLevel.AVX : VectorLevel.SSE2;
    }

    /** The level after a feature is turned on or off, with all that it needs or that needs it. */
    static VectorLevel apply(VectorLevel level, String feature, boolean on) {
        if (on) {
            VectorLevel needed = neededBy(feature);
            return level.has(needed) ? level : needed;
        }
        VectorLevel left = switch (feature) {
            case "sse", "sse2" -> VectorLevel.NONE;
            case "sse3", "ssse3", "sse4.1", "sse4.2", "avx" -> VectorLevel.SSE2;
            case "avx2", "f16c", "fma", "avx512f" -> VectorLevel.AVX;
            default -> level;
        };
        return level.has(left) ? left : level;
    }

    private static VectorLevel neededBy(String feature) {
        if (feature.startsWith("avx512") || feature.startsWith("avx10")) {
            return VectorLevel.AVX512;
        }
        if (feature.startsWith("avx") || List.of(NEEDING_AVX.split(", ", -1)).contains(feature)) {
            return VectorLevel.AVX;
        }
        return switch (feature) {
            case "sse2", "sse3", "ssse3", "sse4.1", "sse4.2", "sse4a", "aes", "gfni", "pclmul", "sha" ->
                VectorLevel.SSE2;
            default -> VectorLevel.NONE;
        };
    }
}
