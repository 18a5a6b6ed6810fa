package dev.irmill.cli.output;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.UserDefinedFileAttributeView;
import java.time.Instant;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import org.jspecify.annotations.Nullable;

/**
 * The proof that irmill wrote a file. It is an extended attribute, which appears together with the file, costs the same
 * in a folder of any size, and leaves the folder to the artifacts. A file system without those gets a hidden file.
 *
 * @param content the file's size and checksum, which show whether someone has changed it since
 * @param origin names what it was compiled from, and how
 */
record Mark(String content, String origin) {
    private static final String ATTRIBUTE = "irmill";
    private static final int MAX_BYTES = 256;

    /** Copies the stream, and returns what a mark holds as its {@code content}. */
    static String copy(InputStream in, OutputStream out) throws IOException {
        CheckedInputStream checked = new CheckedInputStream(in, new CRC32C());
        long size = checked.transferTo(out);
        return size + "-" + Long.toHexString(checked.getChecksum().getValue());
    }

    static @Nullable Mark on(Path file) throws IOException {
        String text = attribute(file);
        if (text == null && Files.exists(hiddenFileOf(file))) {
            text = Files.readString(hiddenFileOf(file), StandardCharsets.ISO_8859_1);
        }
        String[] parts = text == null ? new String[0] : text.split(" ", 2);
        return parts.length == 2 ? new Mark(parts[0], parts[1]) : null;
    }

    boolean describes(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return content.equals(copy(in, OutputStream.nullOutputStream()));
        }
    }

    /** Marks a draft that is about to become the file. */
    void putOn(Path draft, Path file) throws IOException {
        if (!putOn(draft)) {
            Files.writeString(hiddenFileOf(file), content + " " + origin);
        }
    }

    /** Marks the file if its file system has extended attributes, and returns whether it has. */
    boolean putOn(Path file) {
        return setAttribute(file, content + " " + origin);
    }

    static void deleteWith(Path file) throws IOException {
        Files.deleteIfExists(file);
        Files.deleteIfExists(hiddenFileOf(file));
    }

    /** Notes, once, from when on irmill's files in the folder have marks. */
    static void beginIn(Path folder, FileTime time) {
        if (attribute(folder) == null) {
            setAttribute(folder, Long.toString(time.toMillis()));
        }
    }

    /** Whether irmill would have marked a file of this folder that it wrote at that time. */
    static boolean isExpectedIn(Path folder, FileTime time) {
        String since = attribute(folder);
        return since != null
                && since.matches("\\d{1,18}")
                && !time.toInstant().isBefore(Instant.ofEpochMilli(Long.parseLong(since)));
    }

    private static Path hiddenFileOf(Path file) {
        return file.resolveSibling("." + file.getFileName() + "." + ATTRIBUTE);
    }

    private static @Nullable String attribute(Path path) {
        UserDefinedFileAttributeView view = Files.getFileAttributeView(path, UserDefinedFileAttributeView.class);
        ByteBuffer value = ByteBuffer.allocate(MAX_BYTES);
        try {
            int length = view == null ? 0 : view.read(ATTRIBUTE, value);
            return length == 0 ? null : new String(value.array(), 0, length, StandardCharsets.ISO_8859_1);
        } catch (IOException absent) {
            return null;
        }
    }

    private static boolean setAttribute(Path path, String value) {
        UserDefinedFileAttributeView view = Files.getFileAttributeView(path, UserDefinedFileAttributeView.class);
        try {
            return view != null && view.write(ATTRIBUTE, StandardCharsets.ISO_8859_1.encode(value)) > 0;
        } catch (IOException unsupported) {
            return false;
        }
    }
}
