package dev.irmill.pipeline.text;

import dev.irmill.ir.StableHash;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/**
 * Hashes printed IR token by token. An attribute group, a metadata node, a struct or a string literal counts by its
 * contents and not by its number or name. Comments and debug information do not count.
 *
 * <p>These hashes are stored, so the way they are made must not change.
 */
final class TokenHash {
    /** The hash of a stretch in which nothing counts. */
    static final long NOTHING = 0;

    private static final long LOCAL = 1;
    private static final long UNKNOWN = 2;
    private static final int MAX_DEPTH = 200;

    /** Tells a function's own names from those of types, and may take note of them. */
    interface Locals {
        Locals NONE = name -> false;

        boolean claim(String name);
    }

    private final ModuleText module;
    private final String text;
    private final Map<String, Long> known = new HashMap<>();
    private final Set<ModuleText.Part> visited = new LinkedHashSet<>();
    private int depth;

    TokenHash(ModuleText module) {
        this.module = module;
        this.text = module.text;
    }

    /** The definitions that have gone into the hashes so far. */
    Set<ModuleText.Part> visited() {
        return visited;
    }

    long of(int start, int end, Locals locals) {
        return of(start, end, locals, true);
    }

    private long of(int start, int end, Locals locals, boolean withStrings) {
        long hash = NOTHING;
        int at = start;
        while (at < end) {
            char first = text.charAt(at);
            int next = endOfToken(at, first);
            int pastIgnored = first == '!' ? endOfIgnoredAttachment(at, next) : at;
            boolean isBlank = first == ' ' || first == ',' || first == '\n' || first == ';';
            if (pastIgnored == at && !isBlank && (withStrings || first != '"')) {
                hash = StableHash.mix(hash, ofToken(at, next, locals));
            }
            at = Math.max(next, pastIgnored);
        }
        return hash;
    }

    private int endOfToken(int start, char first) {
        return switch (first) {
            case ';' -> Spelling.endOfLine(text, start);
            case '%', '@', '#' -> Spelling.endOfName(text, start + 1);
            case '!' -> text.startsWith("\"", start + 1) ? start + 1 : Spelling.endOfName(text, start + 1);
            default -> Math.max(start + 1, Spelling.endOfName(text, start));
        };
    }

    /** Where an attachment that only gives a place in the source ends; its start if it is anything else. */
    private int endOfIgnoredAttachment(int start, int kindEnd) {
        if (kindEnd == start + 1 || Spelling.isDigit(text.charAt(start + 1)) || !text.startsWith(" !", kindEnd)) {
            return start;
        }
        int end = Spelling.endOfName(text, kindEnd + 2);
        boolean ignored = text.startsWith("!dbg ", start)
                || text.startsWith("!srcloc ", start)
                || module.referent(text.substring(kindEnd + 1, end)) == null;
        return ignored ? end : start;
    }

    private long ofToken(int start, int end, Locals locals) {
        char first = text.charAt(start);
        if (end > start + 1 && (first == '%' || first == '@' || first == '#' || first == '!')) {
            return ofReference(text.substring(start, end), locals);
        }
        long hash = (long) end - start;
        for (int at = start; at < end; at++) {
            hash = StableHash.mix(hash, text.charAt(at));
        }
        return hash;
    }

    private long ofReference(String spelled, Locals locals) {
        char sigil = spelled.charAt(0);
        if (sigil == '%' && locals.claim(spelled)) {
            return LOCAL;
        }
        Long hash = known.get(spelled);
        if (hash != null) {
            return hash;
        }
        ModuleText.Part part = module.referent(spelled);
        if (part != null) {
            return depth < MAX_DEPTH ? ofDefinition(spelled, part) : UNKNOWN;
        }
        boolean isNumbering = sigil == '%' || (sigil != '@' && Spelling.isDigit(spelled.charAt(1)));
        return isNumbering ? UNKNOWN : StableHash.of(module.withoutNumbering(spelled));
    }

    /** The strings of a distinct node describe it, as those of an alias scope do with a local's name. */
    private long ofDefinition(String spelled, ModuleText.Part part) {
        known.put(spelled, UNKNOWN);
        visited.add(part);
        depth++;
        long hash = of(part.body(), part.span().end(), Locals.NONE, !text.startsWith(" = distinct", part.body()));
        depth--;
        known.put(spelled, hash);
        return hash;
    }
}
