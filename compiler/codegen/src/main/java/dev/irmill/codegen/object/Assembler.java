package dev.irmill.codegen.object;

import org.jspecify.annotations.Nullable;

/** The directives that a module is written in. One implementation makes an ELF file of them, the other text. */
interface Assembler {
    /** Goes on at the end of a section. */
    void section(Section section);

    void align(long bytes);

    /** Makes a label's binding, type and visibility known, whether or not it is defined here. */
    void declare(Label label);

    /** Defines a label at the current position. */
    void define(Label label);

    /** Defines a label as another, which is defined already, plus an offset. */
    void equate(Label label, Label base, long offset);

    void common(Label label, long size, long alignment);

    void size(Label label, long size);

    void bytes(byte[] bytes);

    void integer(long value, int size);

    void zeros(long count);

    /** A field that holds {@code target - minus + addend}. */
    void reference(Label target, @Nullable Label minus, long addend, int size);

    /** A 32-bit field with the distance from {@code minus} to a function, or to its entry in the linkage table. */
    void linkageReference(Label target, Label minus, long addend);

    /** A field of eight bytes with a thread-local variable's offset in its module's block. */
    void threadOffset(Label variable);

    /** A field of eight bytes with the address of a place in a function, which {@link FunctionCode} was told of. */
    void codeAddress(PlacedCode placed, int offset);

    /** The distance between two such places, in so many bytes, or as a LEB128 number for 0. */
    void codeDistance(PlacedCode placed, int from, int to, int size);

    /** A function's instructions, with its inner labels, its size, and its unwind and line information. */
    void code(PlacedCode placed);

    /** What the module's own assembly makes outside its functions. It comes before all else. */
    void moduleLevel(String text);

    /** Adds the name of a tool that had a part in the file to {@code .comment}. The current section may change. */
    void identify(String tool);

    /** The file's contents. */
    byte[] finish();
}
