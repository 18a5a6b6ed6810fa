package dev.irmill.pipeline.text;

import dev.irmill.ir.StableHash;

/**
 * Hashes what a function's fingerprint leaves out: its header, and in its body the metadata, the options of inline
 * assembly and which unnamed globals it uses. This runs on every module, so all else in a body is only skimmed.
 */
final class FunctionProperties {
    private static final TokenHash.Locals ALL = name -> true;

    private FunctionProperties() {}

    static long hash(String text, Span function, TokenHash tokens) {
        int end = Spelling.endOfLine(text, function.start());
        long hash = tokens.of(function.start(), end, ALL);
        int instructions = 0;
        while (end < function.end()) {
            int start = end + 1;
            end = Spelling.endOfLine(text, start);
            if (text.startsWith("  ", start) && !text.startsWith("    #dbg_", start)) {
                instructions++;
                long property = ofLine(text, start, end, tokens);
                hash = property == TokenHash.NOTHING ? hash : StableHash.mix(hash + instructions, property);
            }
        }
        return hash;
    }

    /** The uses of unnamed globals are summed, since the order of a phi's entries does not count. */
    private static long ofLine(String text, int start, int end, TokenHash tokens) {
        long sum = TokenHash.NOTHING;
        int at = start;
        while (at < end) {
            char next = text.charAt(at);
            if (next == '!') {
                return sum + tokens.of(at, end, ALL);
            }
            if (next == '"' && text.charAt(at - 1) == ' ') {
                return tokens.of(start, end, ALL);
            }
            if (next == '@' && at + 1 < end && Spelling.isDigit(text.charAt(at + 1))) {
                sum += tokens.of(at, at + 1, ALL);
            }
            at = next == '"' ? Spelling.endOfName(text, at) : at + 1;
        }
        return sum;
    }
}
