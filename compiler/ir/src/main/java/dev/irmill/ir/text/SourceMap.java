package dev.irmill.ir.text;

import dev.irmill.ir.CompileException;
import dev.irmill.ir.Global;
import dev.irmill.ir.Instruction;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/** Where a module's globals and instructions stand in its text, for messages about them. */
public final class SourceMap {
    private static final int LONGEST_EXCERPT = 400;

    /** A global's offset, and for a function, where its instructions' offsets are. */
    private record Span(int offset, int first, int count) {}

    private final byte[] source;
    private final IdentityHashMap<Global, Span> spans = new IdentityHashMap<>();
    private int[] offsets = new int[256];
    private int size;
    private int firstOfCurrent;

    SourceMap(byte[] source) {
        this.source = source;
    }

    void addInstruction(int offset) {
        if (size == offsets.length) {
            offsets = Arrays.copyOf(offsets, size * 2);
        }
        offsets[size++] = offset;
    }

    /** Adds a global, which owns the instructions that were added since the last one. */
    void addGlobal(Global global, int offset) {
        spans.put(global, new Span(offset, firstOfCurrent, size - firstOfCurrent));
        firstOfCurrent = size;
    }

    /**
     * The position of an instruction that still has the id that it was read with, or else of the global. One that an
     * upgrade made has the position of the next that was read.
     */
    public CompileException.@Nullable Position locate(Global global, @Nullable Instruction instruction) {
        Span span = spans.get(global);
        if (span == null) {
            return null;
        }
        for (Instruction at = instruction; at != null; at = at.next()) {
            int index = at.id() - at.function().arguments().size();
            if (index < span.count()) {
                return position(source, offsets[span.first() + index]);
            }
        }
        return position(source, span.offset());
    }

    static CompileException.Position position(byte[] source, int offset) {
        int line = 1;
        int lineStart = Lexer.startOfText(source);
        for (int i = lineStart; i < offset; i++) {
            if (source[i] == '\n' || (source[i] == '\r' && (i + 1 == source.length || source[i + 1] != '\n'))) {
                line++;
                lineStart = i + 1;
            }
        }
        int column = 1;
        for (int i = lineStart; i < offset; i++) {
            boolean continuesCharacter = (source[i] & 0xC0) == 0x80;
            column += continuesCharacter ? 0 : 1;
        }
        int end = lineStart;
        while (end < source.length && end - lineStart < LONGEST_EXCERPT && source[end] != '\n' && source[end] != '\r') {
            end++;
        }
        String text = new String(source, lineStart, end - lineStart, StandardCharsets.UTF_8);
        return new CompileException.Position(line, column, text);
    }
}
