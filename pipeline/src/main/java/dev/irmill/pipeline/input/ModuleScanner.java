package dev.irmill.pipeline.input;

import com.github.luben.zstd.ZstdInputStream;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.FailureKind;
import dev.irmill.pipeline.Texts;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Streams the modules out of one batch's inputs, each of them a module or an archive, without holding any in memory.
 *
 * <p>It refuses the whole batch, with a {@link CompileException}, for a damaged archive, a limit passed, or two modules
 * that would share an output.
 */
public final class ModuleScanner {
    private static final int BUFFER_BYTES = 1 << 16;

    /** Lets {@code zstd --long=30} archives through, at the price of a window of up to 1 GiB. */
    private static final int ZSTD_WINDOW_LOG = 30;

    /** Each name is held twice until the end, with an entry of a map. */
    private static final int BYTES_PER_NAME = 140;

    private static final long MAX_NAME_BYTES = Runtime.getRuntime().maxMemory() / 3;

    private static final List<String> ARCHIVE_EXTENSIONS =
            List.of(".tar", ".tar.gz", ".tgz", ".tar.zst", ".tzst", ".zip", ".tar.xz", ".tar.bz2");

    private static final int NAMED_SKIPS = 20;
    private static final int LONGEST_SKIPPED_NAME = 200;

    private final InputLimits limits;
    private final List<String> firstSkipped = new ArrayList<>();
    private final boolean keepsNames;
    private final Map<String, String> namesByStem = new HashMap<>();
    private int entries;
    private int skipped;
    private long unpackedBytes;
    private long nameBytes;

    public ModuleScanner(InputLimits limits) {
        this(limits, true);
    }

    private ModuleScanner(InputLimits limits, boolean keepsNames) {
        this.limits = limits;
        this.keepsNames = keepsNames;
    }

    /** A scanner whose memory does not grow, for a caller that finds modules which share an output by other means. */
    public static ModuleScanner forgettingNames(InputLimits limits) {
        return new ModuleScanner(limits, false);
    }

    /** How many files were not modules. */
    public int skipped() {
        return skipped;
    }

    /**
     * Hands over each module of one input, and leaves its channel open.
     *
     * @param name the module's name, if the input turns out to be a single one
     */
    public void scan(SeekableByteChannel file, @Nullable String name, ModuleSink sink) throws IOException {
        InputStream in = new BufferedInputStream(
                CloseShieldInputStream.wrap(Channels.newInputStream(file.position(0))), BUFFER_BYTES);
        String label = name == null ? "the upload" : name;
        Packaging packaging = Packaging.of(in);
        if (packaging == Packaging.ZIP) {
            scanArchive(openZip(file, label), label, sink);
            return;
        }
        Archive products = packaging == Packaging.NONE ? openProducts(file, name, label) : null;
        if (products != null) {
            scanArchive(products, label, sink);
            return;
        }
        if (packaging != Packaging.GZIP && packaging != Packaging.ZSTD) {
            scanPlain(in, packaging, name, label, sink);
            return;
        }
        try (InputStream decompressed = decompress(in, packaging, label)) {
            InputStream plain = new BufferedInputStream(new Unpacked(decompressed, label, false), BUFFER_BYTES);
            String plainName = name == null ? null : name.replaceFirst("(?i)\\.(gz|zst)$", "");
            scanPlain(plain, Packaging.of(plain), plainName, label, sink);
            // The checksum comes last, after the rest that the sink leaves unread.
            plain.transferTo(OutputStream.nullOutputStream());
        }
    }

    /** The same for a file on disk, which may also be a Parquet shard. Only the command line has that library. */
    void scan(Path file, String name, ModuleSink sink) throws IOException {
        if (!isShard(name)) {
            try (SeekableByteChannel in = Files.newByteChannel(file)) {
                scan(in, name, sink);
            }
            return;
        }
        Archive shard;
        try {
            shard = ParquetShard.open(file, name);
        } catch (IOException e) {
            throw damaged(name, e);
        }
        scanArchive(shard, name, sink);
    }

    static boolean isShard(String name) {
        return ModuleNames.endsWith(name, ".parquet");
    }

    /** Cleans a module's name and reserves its outputs. */
    String admit(String path) {
        String name = ModuleNames.clean(path);
        if (!keepsNames) {
            return name;
        }
        nameBytes += BYTES_PER_NAME + 2L * name.length();
        if (nameBytes > MAX_NAME_BYTES) {
            throw CompileException.limit("a heap of %d MB cannot hold more than %d such modules in one batch: split it"
                    .formatted(Runtime.getRuntime().maxMemory() >> 20, namesByStem.size()));
        }
        String earlier = namesByStem.putIfAbsent(ModuleNames.stem(name), name);
        if (earlier != null) {
            throw ModuleNames.clash(earlier, name);
        }
        return name;
    }

    /** The names of the first few files that were not modules. */
    public List<String> firstSkipped() {
        return List.copyOf(firstSkipped);
    }

    void skip(String path) {
        if (skipped++ < NAMED_SKIPS) {
            firstSkipped.add(Texts.storable(path, LONGEST_SKIPPED_NAME));
        }
    }

    static boolean isNamedAsArchive(String name) {
        return ARCHIVE_EXTENSIONS.stream().anyMatch(extension -> ModuleNames.endsWith(name, extension));
    }

    private static InputStream decompress(InputStream in, Packaging packaging, String label) {
        try {
            if (packaging == Packaging.ZSTD) {
                return new ZstdInputStream(in).setLongMax(ZSTD_WINDOW_LOG);
            }
            return new GzipMembers(in);
        } catch (IOException e) {
            throw damaged(label, e);
        }
    }

    /** Leaves the channel where it was, if the file is none of those. */
    static @Nullable Archive openProducts(SeekableByteChannel file, @Nullable String name, String label) {
        try {
            long position = file.position();
            Archive products = BuildProducts.open(file, name == null ? "module" : name);
            file.position(position);
            return products;
        } catch (IOException e) {
            throw damaged(label, e);
        }
    }

    private static Archive openZip(SeekableByteChannel file, String label) {
        try {
            return new ZipArchive(file, label);
        } catch (IOException e) {
            throw damaged(label, e);
        }
    }

    private void scanPlain(InputStream in, Packaging packaging, @Nullable String name, String label, ModuleSink sink)
            throws IOException {
        if (packaging == Packaging.TAR) {
            scanArchive(new TarArchive(CloseShieldInputStream.wrap(in)), label, sink);
        } else if (packaging == Packaging.ZIP) {
            throw CompileException.invalid(label + " is a zip that was compressed again: give the zip itself");
        } else if (name != null && isNamedAsArchive(name)) {
            throw CompileException.invalid(label + " is not a .tar, .tar.gz, .tar.zst or .zip archive");
        } else {
            sink.accept(admit(name == null ? ModuleNames.UNNAMED : name), new Unpacked(in, label, true));
        }
    }

    private void scanArchive(Archive archive, String label, ModuleSink sink) throws IOException {
        try (archive) {
            for (Archive.Entry entry = next(archive, label); entry != null; entry = next(archive, label)) {
                if (++entries > limits.entries()) {
                    throw CompileException.limit(label + " is over the limit of " + limits.entries() + " entries");
                }
                if (entry.size() > limits.unpackedBytes() - unpackedBytes) {
                    throw tooLarge(label);
                }
                InputStream content = new Unpacked(entry.content(), label, true);
                if (entry.isFile() && ModuleNames.isModule(entry.name())) {
                    sink.accept(admit(entry.name()), content);
                } else if (!entry.isFolder()) {
                    skip(entry.name());
                }
                content.transferTo(OutputStream.nullOutputStream());
            }
        }
    }

    private static Archive.@Nullable Entry next(Archive archive, String label) {
        try {
            return archive.next();
        } catch (IOException e) {
            throw damaged(label, e);
        }
    }

    private CompileException tooLarge(String label) {
        return CompileException.limit(
                label + " unpacks to more than the limit of " + limits.unpackedBytes() + " bytes");
    }

    private static CompileException damaged(String label, IOException cause) {
        String reason = Objects.requireNonNullElse(cause.getMessage(), "it ends too early");
        return new CompileException(
                FailureKind.INVALID_INPUT, label + " is damaged or cut short: " + reason, null, cause);
    }

    /**
     * Unpacked bytes. A failure to read them is the input's fault, and so is kept apart from an {@link IOException} of
     * the sink's own. Closing does nothing.
     */
    private final class Unpacked extends InputStream {
        private final InputStream in;
        private final String label;
        private final boolean isContent;
        private long count;

        /** Only content adds to the batch's total, lest it count twice; an outer layer is limited by itself. */
        Unpacked(InputStream in, String label, boolean isContent) {
            this.in = in;
            this.label = label;
            this.isContent = isContent;
        }

        @Override
        public int read() {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
        }

        @Override
        public int read(byte[] buffer, int offset, int length) {
            int read;
            try {
                read = in.read(buffer, offset, length);
            } catch (IOException e) {
                throw damaged(label, e);
            }
            if (read > 0) {
                count += read;
                unpackedBytes += isContent ? read : 0;
            }
            if (Math.max(count, unpackedBytes) > limits.unpackedBytes()) {
                throw tooLarge(label);
            }
            return read;
        }
    }
}
