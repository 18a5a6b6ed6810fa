package dev.irmill.pipeline.demangle;

import java.util.HashMap;
import java.util.Map;

/** The two-letter codes of C++'s operators. */
final class Operators {
    private static final Map<String, String> UNARY = table("ps + ng - ad & de * co ~ nt ! pp ++ mm -- aw co_await");

    private static final Map<String, String> BINARY =
            table("pl + mi - ml * dv / rm % an & or | eo ^ aS = pL += mI -= mL *="
                    + " dV /= rM %= aN &= oR |= eO ^= ls << rs >> lS <<= rS >>= eq == ne != lt < gt > le <= ge >= ss <=>"
                    + " aa && oo || cm , pm ->* ds .*");

    private static final Map<String, String> OTHERS =
            table("nw new na new[] dl delete da delete[] pt -> cl () ix [] qu ?");

    private Operators() {}

    /** Reads codes and what each stands for, in turn. */
    private static Map<String, String> table(String pairs) {
        String[] words = pairs.split(" ", -1);
        Map<String, String> table = new HashMap<>();
        for (int i = 0; i < words.length; i += 2) {
            table.put(words[i], words[i + 1]);
        }
        return table;
    }

    static boolean isUnary(String code) {
        return UNARY.containsKey(code);
    }

    static boolean isBinary(String code) {
        return BINARY.containsKey(code);
    }

    static String signOf(String code) {
        String sign = UNARY.getOrDefault(code, BINARY.getOrDefault(code, OTHERS.get(code)));
        if (sign == null) {
            throw new Mangled.Unreadable();
        }
        return sign;
    }
}
