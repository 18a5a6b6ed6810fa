package dev.irmill.ir.text;

import dev.irmill.ir.Names;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Type;
import org.jspecify.annotations.Nullable;

/**
 * A name, keyword or number as it stands after any sigil. There is one for each spelling in a file, and it holds what
 * the spelling stands for in each name space.
 */
final class Word {
    static final Word NONE = new Word("", 0, 0);

    /** Empty for a number. */
    final String text;

    /** -1 for a name. */
    final int number;

    final int hash;

    /** The last eight bytes, which are all of most words. */
    final long tail;

    /** Set when the word is first seen bare. */
    @Nullable
    Keyword keyword;

    /** The type that the bare word names, once it has been parsed as one. */
    @Nullable
    Type builtinType;

    @Nullable
    Type namedType;

    /** The {@link Local} or {@link Block} of the current function. */
    @Nullable
    Object local;

    @Nullable
    Symbol symbol;

    Word(String text, int hash, long tail) {
        this.text = text;
        this.number = -1;
        this.hash = hash;
        this.tail = tail;
    }

    Word(int number) {
        this.text = "";
        this.number = number;
        this.hash = 0;
        this.tail = 0;
    }

    /** Null for a number. */
    @Nullable
    String name() {
        return text.isEmpty() ? null : text;
    }

    @Override
    public String toString() {
        return number >= 0 ? Integer.toString(number) : Names.display(text);
    }
}
