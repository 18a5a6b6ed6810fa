package dev.irmill.pipeline.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.Zstd;
import dev.irmill.ir.CompileException;
import dev.irmill.testing.Command;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.zip.UnixStat;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.apache.commons.compress.utils.SeekableInMemoryByteChannel;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InputSetTest {
    private static final int RECORD = 512;
    private static final List<String> FILES = List.of("./a.ll", "süb dir/B.BC", "README", "__MACOSX/._a.ll");

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"tar", "tar.gz", "tar.zst", "zip"})
    void findsModulesInAnArchiveWhateverItIsCalled(String format) throws IOException {
        InputSet set = setOf(pack(format, FILES), InputLimits.DEFAULT);

        assertThat(contents(set)).isEqualTo(Map.of("a.ll", "; ./a.ll", "süb dir/B.BC", "; süb dir/B.BC"));
        assertThat(set.skipped()).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"tar", "zip"})
    void keepsNamesInsideTheOutputFolder(String format) throws IOException {
        byte[] archive = pack(format, List.of("../../up.ll", "/root.ll", "a\\..\\..\\b.ll", "new\nline.ll"));

        assertThat(contents(setOf(archive, InputLimits.DEFAULT)))
                .containsOnlyKeys("up.ll", "root.ll", "a/b.ll", "new_line.ll");
    }

    @ParameterizedTest
    @ValueSource(strings = {"tar", "tar.gz", "tar.zst", "zip"})
    void refusesAnArchiveThatIsCutShort(String format) throws IOException {
        byte[] whole = pack(format, List.of("first.ll", "second.ll"));
        int length = format.equals("tar") ? 516 : 45;

        assertThatThrownBy(() -> setOf(Arrays.copyOf(whole, length), InputLimits.DEFAULT))
                .isInstanceOf(CompileException.class)
                .hasMessageContaining("damaged or cut short");
    }

    @ParameterizedTest
    @ValueSource(strings = {"tar", "tar.gz", "tar.zst", "zip"})
    void refusesAnArchiveWhereverItIsCut(String format) throws IOException {
        byte[] whole = pack(format, List.of("first.ll", "d".repeat(120) + "/second.ll"));
        // A tar ends with two records of zeros, and the first is enough.
        int needed = format.equals("tar") ? whole.length - RECORD : whole.length;

        for (int length = format.equals("tar") ? 300 : 4; length < needed; length++) {
            byte[] cut = Arrays.copyOf(whole, length);
            assertThatThrownBy(() -> namesIn(cut), "cut at %d", length).hasMessageContaining("damaged or cut short");
        }
    }

    @Test
    void refusesATarThatWasCutBeforeItWasCompressed() throws IOException {
        byte[] oneEntry = Arrays.copyOf(tar(List.of("a.ll", "b.ll")), 2 * RECORD);

        assertThatThrownBy(() -> namesIn(gzip(oneEntry))).hasMessageContaining("end marker is missing");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2 * RECORD})
    void refusesATarWithAWrongChecksum(int header) throws IOException {
        byte[] archive = tar(List.of("a.ll", "b.ll"));
        archive[header] = 'c';

        assertThatThrownBy(() -> namesIn(archive)).hasMessageContaining("wrong checksum");
    }

    @Test
    void refusesATarWhoseEntriesGoOnAfterZeros() throws IOException {
        byte[] blanked = tar(List.of("a.ll", "b.ll", "c.ll"));
        Arrays.fill(blanked, 2 * RECORD, 3 * RECORD, (byte) 0);
        byte[] joined = join(tar(List.of("a.ll")), tar(List.of("b.ll")));

        assertThatThrownBy(() -> namesIn(blanked)).hasMessageContaining("header is blank");
        assertThatThrownBy(() -> namesIn(joined)).hasMessageContaining("more entries follow");
    }

    @Test
    void refusesAZipWithAWrongCrc() throws IOException {
        byte[] archive = zipOf("a.ll", "; right", UnixStat.FILE_FLAG);
        archive[new String(archive, StandardCharsets.ISO_8859_1).indexOf("right")] = 'l';

        assertThatThrownBy(() -> namesIn(archive)).hasMessageContaining("damaged or cut short: Checksum");
    }

    @Test
    void skipsALinkInAZip() throws IOException {
        InputSet set = setOf(zipOf("link.ll", "a.ll", UnixStat.LINK_FLAG), InputLimits.DEFAULT);

        assertThat(set.members()).isEmpty();
        assertThat(set.skipped()).isOne();
    }

    @Test
    void readsGzipInSeveralMembersAndWithZerosAfterIt() throws IOException {
        byte[] plain = tar(List.of("a.ll", "b.ll"));
        byte[] members = join(gzip(Arrays.copyOf(plain, 700)), gzip(Arrays.copyOfRange(plain, 700, plain.length)));

        assertThat(namesIn(join(members, new byte[10_000]))).containsExactly("a.ll", "b.ll");
        assertThatThrownBy(() -> namesIn(join(members, contentOf("junk")))).hasMessageContaining("damaged");
    }

    @ParameterizedTest
    @ValueSource(strings = {"v7", "ustar", "oldgnu", "gnu", "pax"})
    void readsEachDialectOfTar(String dialect) throws IOException {
        Files.writeString(Files.createDirectories(folder.resolve("in/sub")).resolve("a.ll"), "; a");
        Path archive = folder.resolve("upload");
        Command.run("tar", "--format=" + dialect, "-cf", archive, "-C", folder.resolve("in"), ".")
                .succeeded();

        assertThat(contents(InputSet.of(List.of(archive), InputLimits.DEFAULT))).isEqualTo(Map.of("sub/a.ll", "; a"));
    }

    @Test
    void namesTheLimitThatAnArchivePasses() throws IOException {
        byte[] archive = pack("zip", FILES);

        assertThatThrownBy(() -> setOf(archive, new InputLimits(3, 1000))).hasMessageContaining("limit of 3 entries");
        assertThatThrownBy(() -> setOf(archive, new InputLimits(9, 20))).hasMessageContaining("limit of 20 bytes");
    }

    @Test
    void refusesModulesThatWouldShareAnOutput() {
        assertThatThrownBy(() -> setOf(pack("tar", List.of("x/a.ll", "x/a.bc")), InputLimits.DEFAULT))
                .hasMessage("x/a.ll and x/a.bc would be written to the same output");
    }

    @Test
    void walksAFolderLargestFirstAndSurvivesALinkToItself() throws IOException {
        Files.createDirectories(folder.resolve("sub"));
        Files.writeString(folder.resolve("small.ll"), ";");
        Files.writeString(folder.resolve("sub/large.LL"), "; large");
        Files.writeString(folder.resolve("notes.txt"), "");
        Files.createSymbolicLink(folder.resolve("sub/loop"), folder);

        InputSet set = InputSet.of(List.of(folder), InputLimits.DEFAULT);

        assertThat(contents(set).keySet()).containsExactly("sub/large.LL", "small.ll");
        assertThat(set.skipped()).isEqualTo(1);
    }

    @Test
    void takesAnUploadThatIsNoArchiveAsOneModule() throws IOException {
        List<String> names = new ArrayList<>();
        ModuleScanner scanner = new ModuleScanner(InputLimits.DEFAULT);

        scanner.scan(new SeekableInMemoryByteChannel(new byte[0]), null, (name, content) -> names.add(name));
        scanner.scan(new SeekableInMemoryByteChannel(gzip(new byte[9])), "b.ll.gz", (name, content) -> names.add(name));

        assertThat(names).containsExactly("module.ll", "b.ll");
    }

    private InputSet setOf(byte[] archive, InputLimits limits) throws IOException {
        return InputSet.of(List.of(Files.write(folder.resolve("upload"), archive)), limits);
    }

    private static List<String> namesIn(byte[] archive) throws IOException {
        List<String> names = new ArrayList<>();
        new ModuleScanner(InputLimits.DEFAULT)
                .scan(new SeekableInMemoryByteChannel(archive), null, (name, content) -> names.add(name));
        return names;
    }

    private static byte[] join(byte[] first, byte[] second) {
        return ByteBuffer.allocate(first.length + second.length)
                .put(first)
                .put(second)
                .array();
    }

    /** A zip of one entry, which is not compressed. */
    private static byte[] zipOf(String name, String content, int mode) throws IOException {
        SeekableInMemoryByteChannel bytes = new SeekableInMemoryByteChannel();
        try (ZipArchiveOutputStream zip = new ZipArchiveOutputStream(bytes)) {
            ZipArchiveEntry entry = new ZipArchiveEntry(name);
            entry.setMethod(ZipEntry.STORED);
            entry.setUnixMode(mode | UnixStat.DEFAULT_FILE_PERM);
            zip.putArchiveEntry(entry);
            zip.write(content.getBytes(StandardCharsets.UTF_8));
            zip.closeArchiveEntry();
            zip.finish();
            return Arrays.copyOf(bytes.array(), (int) bytes.size());
        }
    }

    private static Map<String, String> contents(InputSet set) throws IOException {
        Map<String, String> contents = new LinkedHashMap<>();
        set.forEach((member, in) -> contents.put(member.name(), new String(in.readAllBytes(), StandardCharsets.UTF_8)));
        return contents;
    }

    private static byte[] pack(String format, List<String> names) throws IOException {
        return switch (format) {
            case "zip" -> zip(names);
            case "tar.gz" -> gzip(tar(names));
            case "tar.zst" -> Zstd.compress(tar(names));
            default -> tar(names);
        };
    }

    private static byte[] contentOf(String name) {
        return ("; " + name).getBytes(StandardCharsets.UTF_8);
    }

    private static byte[] tar(List<String> names) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (TarArchiveOutputStream tar = new TarArchiveOutputStream(bytes, "UTF-8")) {
            tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
            for (String name : names) {
                TarArchiveEntry entry = new TarArchiveEntry(name, true);
                entry.setSize(contentOf(name).length);
                tar.putArchiveEntry(entry);
                tar.write(contentOf(name));
                tar.closeArchiveEntry();
            }
        }
        return bytes.toByteArray();
    }

    private static byte[] zip(List<String> names) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            for (String name : names) {
                zip.putNextEntry(new ZipEntry(name));
                zip.write(contentOf(name));
            }
        }
        return bytes.toByteArray();
    }

    private static byte[] gzip(byte[] plain) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream gzip = new GZIPOutputStream(bytes)) {
            gzip.write(plain);
        }
        return bytes.toByteArray();
    }
}
