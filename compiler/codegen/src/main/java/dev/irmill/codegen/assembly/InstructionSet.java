package dev.irmill.codegen.assembly;

import dev.irmill.codegen.bytes.ByteSink;

/** What the assembler needs of a target. One serves one module, and may keep a state, such as the syntax in force. */
public interface InstructionSet {
    /** Reads a whole statement that is no label or directive, and emits it. */
    void assemble(Scanner in, Output out);

    /** Carries out a directive of the target's, whose name is read already. Returns whether it is one. */
    boolean directive(String name, Scanner in);

    /** The field that a data directive makes, of 1, 2, 4 or 8 bytes. */
    Fixup.Kind dataField(int size);

    /** Appends no-operations of so many bytes in all, none of them longer than {@code longest}. */
    void pad(ByteSink out, long count, int longest);

    /** A register's number in unwind tables, by its name in lower case; -1 if there is none. */
    int unwindNumber(String register);
}
