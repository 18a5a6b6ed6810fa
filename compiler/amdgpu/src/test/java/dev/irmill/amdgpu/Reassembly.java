package dev.irmill.amdgpu;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Checks the encoder against LLVM's assembler. */
final class Reassembly {
    private Reassembly() {}

    /** Fails unless the text beside each code object assembles to the same code, descriptors and note. */
    static void check(List<Path> objects, String processor) throws IOException {
        Path folder = Sample.workFolder();
        List<Path> texts = objects.stream()
                .map(object -> Path.of(object.toString().replace(".hsaco", ".s")))
                .toList();
        Sample.clang(folder, "-c", Dialect.target(processor), texts);
        for (Path object : objects) {
            byte[] ours = Files.readAllBytes(object);
            byte[] theirs = Files.readAllBytes(
                    folder.resolve(object.getFileName().toString().replace(".hsaco", ".o")));
            for (String name : List.of(".text", ".rodata", ".note")) {
                ByteBuffer expected = section(theirs, name);
                ByteBuffer actual = section(ours, name);
                clearRelocated(actual, section(theirs, ".rela" + name), name.equals(".text") ? 4 : 8);
                assertThat(actual.mismatch(expected))
                        .as("first difference in %s of %s", name, object)
                        .isEqualTo(-1);
            }
        }
    }

    private static void clearRelocated(ByteBuffer contents, ByteBuffer relocations, int size) {
        for (int at = 0; at < relocations.limit(); at += 24) {
            contents.put((int) relocations.getLong(at), new byte[size]);
        }
    }

    private static ByteBuffer section(byte[] bytes, String name) {
        ByteBuffer file = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        int table = (int) file.getLong(40);
        int names = (int) file.getLong(table + 64 * file.getShort(62) + 24);
        for (int header = table; header < table + 64 * file.getShort(60); header += 64) {
            int start = names + file.getInt(header);
            if (new String(bytes, start, name.length() + 1, StandardCharsets.ISO_8859_1).equals(name + "\0")) {
                return file.slice((int) file.getLong(header + 24), (int) file.getLong(header + 32))
                        .order(ByteOrder.LITTLE_ENDIAN);
            }
        }
        return ByteBuffer.allocate(0);
    }
}
