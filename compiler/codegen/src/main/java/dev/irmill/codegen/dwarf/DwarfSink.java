package dev.irmill.codegen.dwarf;

import dev.irmill.ir.Function;
import dev.irmill.ir.Global;
import dev.irmill.ir.MetadataNode;

/** Where DWARF is written to. A mark is a number that stands for a place in one of its sections. */
public interface DwarfSink {
    void section(String name);

    void bytes(byte[] bytes);

    int newMark();

    /** Puts a mark at the current position. */
    void define(int mark);

    /** Four bytes: how far into its section a mark is. */
    void offsetOf(int mark);

    /** Four bytes: the distance between two marks. */
    void distance(int from, int to);

    /** Eight bytes: the address of a place in a function's code. */
    void codeAddress(Function function, int offset);

    /** The distance between two places in a function's code, in so many bytes, or as a LEB128 number for 0. */
    void codeDistance(Function function, int from, int to, int size);

    boolean isDefined(Global global);

    /** Eight bytes: the address of a global that is defined here, or a thread-local one's offset in its block. */
    void address(Global global);

    /** The number of a {@code DIFile} in the line table. */
    int fileNumber(MetadataNode file);
}
