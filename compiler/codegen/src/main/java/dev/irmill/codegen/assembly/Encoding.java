package dev.irmill.codegen.assembly;

import java.util.List;

/** An instruction's bytes, with zeros where its fixups are. */
public record Encoding(byte[] bytes, List<Fixup> fixups) {}
