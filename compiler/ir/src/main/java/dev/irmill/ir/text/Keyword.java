package dev.irmill.ir.text;

import dev.irmill.ir.Flags;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.schema.AttributeKind;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a bare word means, wherever the parser would otherwise search for it. One word can have several meanings. */
final class Keyword {
    static final Keyword NONE = new Keyword();

    /** The flags that are written as a keyword, in the order in which they are printed. */
    record Flag(String keyword, int bits) {}

    static final List<Flag> FLAGS = List.of(
            new Flag("inbounds", Flags.INBOUNDS),
            new Flag("nusw", Flags.NUSW),
            new Flag("nuw", Flags.NUW),
            new Flag("nsw", Flags.NSW),
            new Flag("exact", Flags.EXACT),
            new Flag("disjoint", Flags.DISJOINT),
            new Flag("nneg", Flags.NNEG),
            new Flag("samesign", Flags.SAMESIGN),
            new Flag("fast", Flags.FAST),
            new Flag("reassoc", Flags.REASSOC),
            new Flag("nnan", Flags.NNAN),
            new Flag("ninf", Flags.NINF),
            new Flag("nsz", Flags.NSZ),
            new Flag("arcp", Flags.ARCP),
            new Flag("contract", Flags.CONTRACT),
            new Flag("afn", Flags.AFN));

    private static final Map<String, Keyword> TABLE = new HashMap<>();

    static {
        for (Opcode opcode : Opcode.values()) {
            entry(opcode.keyword()).opcode = opcode == Opcode.COND_BR ? Opcode.BR : opcode;
        }
        for (Flag flag : FLAGS) {
            entry(flag.keyword()).flags = flag.bits();
        }
        for (Predicate predicate : Predicate.values()) {
            if (predicate.isFloat()) {
                entry(predicate.keyword()).floatPredicate = predicate;
            } else {
                entry(predicate.keyword()).intPredicate = predicate;
            }
        }
        for (AttributeKind attribute : AttributeKind.values()) {
            entry(attribute.keyword()).attribute = attribute;
        }
    }

    @Nullable
    Opcode opcode;

    @Nullable
    Predicate intPredicate;

    @Nullable
    Predicate floatPredicate;

    @Nullable
    AttributeKind attribute;

    int flags;

    private Keyword() {}

    static Keyword of(String word) {
        return TABLE.getOrDefault(word, NONE);
    }

    /** The keyword of a constant of {@link Linkage}, {@link Ordering} and their like. */
    static String spell(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    static <E extends Enum<E>> Map<String, E> spellings(E[] constants) {
        Map<String, E> spellings = new HashMap<>();
        for (E constant : constants) {
            spellings.put(spell(constant), constant);
        }
        return spellings;
    }

    private static Keyword entry(String word) {
        return TABLE.computeIfAbsent(word, unused -> new Keyword());
    }
}
