package dev.irmill.it.upgrade;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * What one release stored, and what it then answered.
 *
 * @param database a plain SQL dump
 * @param answers for each route, what {@link Answers} made of it
 */
record Fixture(String database, JsonNode answers) {
    /** The label of the last batch, which had not ended when the dump was made. */
    static final String UNFINISHED = "unfinished";

    private static final String DATABASE = "database.sql.gz";
    private static final String ANSWERS = "answers.json.gz";

    static Fixture ofRelease(String commit) throws IOException {
        return new Fixture(read(commit, DATABASE), JsonMapper.shared().readTree(read(commit, ANSWERS)));
    }

    private static String read(String commit, String file) throws IOException {
        try (InputStream in =
                new GZIPInputStream(Fixture.class.getResourceAsStream("/releases/" + commit + "/" + file))) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    void writeTo(Path folder) throws IOException {
        Files.createDirectories(folder);
        write(folder.resolve(DATABASE), database);
        write(folder.resolve(ANSWERS), answers.toPrettyString());
    }

    private static void write(Path file, String text) throws IOException {
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
            out.write(text.getBytes(StandardCharsets.UTF_8));
        }
    }
}
